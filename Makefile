# `make figure3` and `make test` first install the system packages that are missing.
# Without MPI or libclang, add MPI=no.

MPI ?= yes
PYTHON ?= python3
CARGO_TARGET_DIR ?= target

CARGO_FLAGS := --locked $(if $(filter no,$(MPI)),--no-default-features)
BUILD_PACKAGES := build $(if $(filter no,$(MPI)),,mpi)
RELEASE := $(CARGO_TARGET_DIR)/release/stroop
DEBUG := $(abspath $(CARGO_TARGET_DIR))/debug
PYTEST := STROOP='$(DEBUG)/stroop' PYTHONPATH='$(DEBUG)/python' .venv/bin/python -m pytest

export PYTHON

.PHONY: figure3 build install wheel test test-wheel test-slurm lint
.NOTPARALLEL:

figure3: build
	'$(RELEASE)' sweep jobs/figure3.toml -o figure3.h5
	'$(RELEASE)' plot figure3.h5 --kind surface -o figure3.png

build:
	@scripts/packages.sh $(BUILD_PACKAGES)
	scripts/cargo.sh build $(CARGO_FLAGS) --release

install: build
	scripts/cargo.sh install $(CARGO_FLAGS) --path . --target-dir '$(CARGO_TARGET_DIR)'

# Leaves the Python package in dist/. HDF5_DIR would replace the bundled HDF5 with this machine's.
wheel:
	@scripts/packages.sh compiler python
	@scripts/venv.sh requirements/wheel.txt
	rm -f dist/stroop-*.whl
	env -u HDF5_DIR PATH="$$PWD/.venv/bin:$$PATH" maturin build --release --out dist

test:
	@scripts/packages.sh $(BUILD_PACKAGES) python browser
	@scripts/venv.sh requirements/test.txt
	scripts/cargo.sh test $(CARGO_FLAGS) --workspace
	scripts/cargo.sh build $(CARGO_FLAGS) --workspace --lib --tests
	rm -rf '$(DEBUG)/python' && mkdir '$(DEBUG)/python' && cp -r python/stroop '$(DEBUG)/python'
	cp '$(DEBUG)/libstroop_native.so' '$(DEBUG)/python/stroop/_native.abi3.so'
	$(PYTEST) tests/python

test-wheel: wheel
	scripts/test-wheel.sh dist/stroop-*.whl

# Needs root, to start a two-node SLURM in a network namespace of its own.
test-slurm:
	@scripts/packages.sh build mpi python slurm
	@scripts/venv.sh requirements/test.txt
	scripts/cargo.sh test --locked --workspace --no-run
	slurm/test-cluster.sh env $(PYTEST) tests/slurm

lint:
	@scripts/packages.sh build mpi python shellcheck
	@scripts/venv.sh requirements/lint.txt
	cargo fmt --all --check
	scripts/cargo.sh clippy --locked --workspace --all-targets -- -D warnings
	scripts/cargo.sh clippy --locked --workspace --all-targets --no-default-features -- -D warnings
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/mypy
	shellcheck -x .ci/run scripts/*.sh slurm/*.sh slurm/*.sbatch src/slurm/scripts/*.sh
