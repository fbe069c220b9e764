#!/usr/bin/env bash
# Runs the parity tests on the newest Python that Numba supports, since the compiler reads bytecode.
set -euo pipefail
cd "$(dirname "$0")/.."
version=3.15
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

python=$(command -v "python$version" || true)
if ! "$python" -c "" 2>/dev/null; then
  python=$version # uv fetches it.
  if command -v micromamba >/dev/null; then
    micromamba create --quiet --yes --prefix "$work/python" --channel conda-forge "python=$version"
    python=$work/python/bin/python
  fi
fi
# Not held to constraints.txt, whose versions were chosen for an older Python.
.venv/bin/uv venv --quiet --python "$python" "$work/venv"
.venv/bin/uv pip install --quiet --python "$work/venv/bin/python" . pytest pytest-xdist hypothesis
"$work/venv/bin/python" -m pytest -q -m '' tests/compiler/test_parity.py tests/compiler/test_ordinary_python.py
