name: ci
on: [push, pull_request]
jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: bash .ci/run
      - if: always()
        run: test ! -f reports/check.md || cat reports/check.md >> "$GITHUB_STEP_SUMMARY"
  parity:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.15"
      - run: python -m pip install . pytest hypothesis
      - run: python -m pytest -q -m "slow or not slow" tests/compiler/test_parity.py tests/compiler/test_ordinary_python.py
