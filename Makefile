VERSION := $(shell cat .python-version)
PYTHON ?= python$(VERSION)
CONDA ?= $(shell command -v micromamba || command -v mamba || command -v conda)
COMMA := ,
CORES ?= all
BIN := .venv/bin
LOWEST_VENV := .venv/lowest
INSTALL ?= $(BIN)/python -m pip install
COMPILE := uv pip compile -q --upgrade --universal --python-version $(VERSION) --no-header --no-annotate

.PHONY: demo test test-conda test-install test-lowest test-slurm lint bench requirements docs

demo: .venv/installed
	$(BIN)/collegia run --cores $(CORES) --config config/config.yaml

test: .venv/installed-dev
	$(BIN)/python -m pytest -n 3 --dist worksteal

# Needs conda on the PATH.
test-conda: .venv/installed-dev
	$(BIN)/python -m pytest -m conda

test-install: .venv/installed-dev
	$(BIN)/python -m pytest -m install

# Installs the lowest version of each dependency that pyproject.toml allows, and tests on them.
# `make test-lowest TESTS=tests/corpus` runs some. The test tools have no bounds, so they come second.
test-lowest: .venv/installed-dev
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST_VENV)
	$(BIN)/uv pip install --python $(LOWEST_VENV) --resolution lowest-direct -r pyproject.toml -e .
	$(BIN)/uv pip install --quiet --python $(LOWEST_VENV) --group test
	$(LOWEST_VENV)/bin/python -m pytest $(TESTS)

# Needs root, and Debian's slurmctld, slurmd, slurm-client, munge and iproute2.
test-slurm: .venv/installed-dev
	$(BIN)/python -m pytest -m slurm

# Needs Node.js for the explorer's JavaScript.
lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/snakemake --lint
	npx --yes eslint@10 src

# Needs COLLEGIA_TEST_DATA. `make bench ONLY="sampler reading"` runs some.
bench: .venv/installed-dev
	$(BIN)/python -m benchmarks $(ONLY)

# Rewrites the settings, command and API references from the schema and the code.
docs: .venv/installed
	$(BIN)/python docs/generate.py

# Needs uv. Moves every pin to the latest release that fits pyproject.toml.
requirements:
	$(COMPILE) pyproject.toml -o requirements.txt
	$(COMPILE) --group test --group lint --group bench -c requirements.txt -o requirements-dev.txt

# Snakemake's dependency immutables has no wheel. Without Python or a C compiler, conda-forge
# provides both Python and a built immutables.
.venv/installed: pyproject.toml requirements.txt
	@if $(PYTHON) -c 'import sys; sys.exit(sys.version_info < ($(subst .,$(COMMA),$(VERSION))))' \
		2>/dev/null && command -v $(firstword $(CC)) >/dev/null; then \
		set -x; $(PYTHON) -m venv --clear .venv; \
	elif [ -n "$(CONDA)" ]; then \
		set -x; rm -rf .venv && "$(CONDA)" create --yes --quiet --prefix "$(CURDIR)/.venv" \
			--override-channels --channel conda-forge python=$(VERSION) pip \
			"$$(grep -o '^immutables==[^ ]*' requirements.txt)"; \
	else \
		echo "collegia needs Python $(VERSION) and a C compiler, or else conda or micromamba." \
			"To name a Python: make PYTHON=/path/to/python$(VERSION)" >&2; exit 1; \
	fi
	$(INSTALL) --quiet --no-deps -r requirements.txt -e .
	touch $@

.venv/installed-dev: .venv/installed requirements-dev.txt
	$(INSTALL) --quiet --no-deps -r requirements-dev.txt
	touch $@
