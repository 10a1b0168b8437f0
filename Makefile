# The interpreter that creates .venv. Choose another with `make test PYTHON=python3.14`.
PYTHON ?= python3
BIN := .venv/bin
# Each target installs only the extra of pyproject.toml that it needs.
LAB := .venv/.has-book
BUILD := .venv/.has-build
DEV := .venv/.has-dev
# The stamp files of the extras that each extra includes.
INCLUDED_BY_build := $(LAB)
INCLUDED_BY_dev := $(LAB) $(BUILD)
# With two workers on two cores, OpenBLAS's own threads would only compete.
PYTEST := OPENBLAS_NUM_THREADS=1 $(BIN)/pytest --numprocesses=2 --no-loadscope-reorder
COURSE = $(if $(WORD),--word="$(WORD)") $(if $(PRIVATE),--private="$(PRIVATE)")
GRADEBOOK = $(if $(ROSTER),--roster="$(ROSTER)") $(if $(COLUMN),--column="$(COLUMN)") \
	$(if $(DUE),--due="$(DUE)") $(if $(OVERWRITE),--overwrite="$(OVERWRITE)")

.PHONY: book serve test lab handouts slides homework marks quiz pdf
.PHONY: test-browser test-delivery test-built lint outputs diffs bench lock clean

book: $(BUILD)
	$(BIN)/jupyter-book build . --warningiserror

serve: book
	$(BIN)/python -m tools.serve

test: $(BUILD)
	$(PYTEST) --dist=loadfile --nbval

lab: $(LAB)
	$(BIN)/jupyter lab chapters/00-start-here.ipynb --notebook-dir=.

handouts: $(BUILD)
	$(BIN)/python -m tools.handouts $(CHAPTERS)

slides: $(BUILD)
	$(BIN)/python -m teaching.slides

homework: $(BUILD)
	$(BIN)/python -m teaching.homework $(COURSE) $(if $(SHEET),--sheet=$(SHEET))

marks: $(BUILD)
	$(BIN)/python -m teaching.marks "$(FOLDER)" $(COURSE) $(if $(SHEET),--sheet=$(SHEET)) $(GRADEBOOK)

quiz: $(BUILD)
	$(BIN)/python -m teaching.quizzes $(COURSE) $(if $(VERSIONS),--versions=$(VERSIONS))

pdf: $(DEV) book
	$(BIN)/python -m tools.pdf

test-browser: SUITES := tests/browser
test-delivery: SUITES := tests/distribution
test-built: SUITES := tests/browser tests/distribution
test-browser test-delivery test-built: $(DEV) book
	$(PYTEST) --dist=loadgroup $(SUITES)

lint: $(DEV)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

outputs: $(BUILD)
	$(BIN)/python -m tools.rerun $(NOTEBOOKS)

# Has `git diff` in this clone show a notebook's text and results, without its images.
diffs: $(DEV)
	git config diff.jupyternotebook.command "$(BIN)/git-nbdiffdriver diff"

bench: $(DEV)
	$(BIN)/python -m benchmarks

# The lock stays as it is where it can; UPGRADE=--upgrade takes the newest of everything.
lock: $(DEV)
	$(BIN)/uv pip compile pyproject.toml --all-extras --quiet --universal --python-version 3.13 \
		--no-header --no-annotate --output-file constraints.txt $(UPGRADE)

clean:
	rm -rf _build

# A .venv that is missing, half made or from an unsuitable Python is made afresh.
# Compiling ahead would add 200 MB, mostly for modules that are never imported. So Python must be
# free to keep what it compiles later, or every notebook would start three times as slowly.
unexport PYTHONDONTWRITEBYTECODE
.venv/.has-%: constraints.txt pyproject.toml
	@{ $(BIN)/python tools/check_python.py && $(BIN)/python -m pip --version; } >/dev/null 2>&1 \
		|| { $(PYTHON) tools/check_python.py && $(PYTHON) -m venv --clear .venv; }
	$(BIN)/python -m pip install --quiet --no-compile --constraint constraints.txt --editable ".[$*]"
	@touch $@ $(INCLUDED_BY_$*)
