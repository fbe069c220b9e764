PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --no-compile --disable-pip-version-check -c constraints.txt
# Without stored bytecode, each of the tests' processes would spend seconds on its imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: report reports test test-slow test-newest test-wine lint check baselines learned bench \
  reference findings performance

report: .venv/run
	$(BIN)/balance sweep --game farmers --n 1e6

# make reports GAMES="farmers pig"
reports: .venv/run
	$(BIN)/python scripts/build_reports.py $(GAMES)

test: .venv/dev
	$(BIN)/pytest -q -n auto

test-slow: .venv/dev
	$(BIN)/pytest -q -n auto -m slow --durations 40

test-newest: .venv/dev
	bash scripts/newest_python.sh

WINE_FOLDER ?= $(HOME)/.cache/tabletop-balance-wine
test-wine: .venv/dev
	$(BIN)/python scripts/under_wine.py $(WINE_FOLDER)

lint: .venv/dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

check: .venv/run
	$(BIN)/balance check scenarios/checks --markdown reports/check.md

# Also the baseline that `balance init` hands out, which needs a workspace around it.
baselines: .venv/run
	$(BIN)/balance check scenarios/checks --update
	work=$$(mktemp -d) && $(BIN)/balance init $$work >/dev/null \
	  && $(BIN)/balance check $$work/scenarios --update \
	  && cp $$work/scenarios/*.baseline.json starter/scenarios/ && rm -r $$work

# make learned GAMES="farmers three-seeds"
learned: .venv/run
	$(BIN)/python -m scripts.build_learned $(GAMES)

# make bench YARDSTICK=path/to/command AGAINST=commit DESIGN=game.py ONLY="headline startup"
BENCH = $(BIN)/python -m benchmarks $(if $(YARDSTICK),--yardstick "$(YARDSTICK)") \
  $(if $(AGAINST),--against $(AGAINST)) $(if $(DESIGN),--design "$(DESIGN)")

bench: .venv/bench
	$(BENCH) $(ONLY)

performance: .venv/bench
	$(BENCH) --write $(ONLY)

reference: .venv/run
	$(BIN)/python -m scripts.build_reference

findings: .venv/run
	rm -rf runs/findings
	$(BIN)/python -m scripts.build_findings

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/run: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) -e .
	touch $@

.venv/dev: .venv/run
	$(PIP) -e ".[dev,cluster]"
	touch $@

.venv/bench: .venv/run
	$(PIP) -e ".[bench,cluster]"
	touch $@
