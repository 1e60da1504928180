# `make figure3` and `make test` first install the system packages that are missing.
# Without MPI or libclang, add MPI=no.

MPI ?= yes
PYTHON ?= python3
CARGO_TARGET_DIR ?= target

CARGO_FLAGS := --locked $(if $(filter no,$(MPI)),--no-default-features)
BUILD_PACKAGES := build $(if $(filter no,$(MPI)),,mpi)
RELEASE := $(CARGO_TARGET_DIR)/release/stroop
DEBUG := $(abspath $(CARGO_TARGET_DIR))/debug
IS_MAC := $(filter Darwin,$(shell uname))
MODULE := $(DEBUG)/libstroop_native.$(if $(IS_MAC),dylib,so)
# Zig links against glibc 2.28, as in Red Hat 8, whichever glibc this machine has.
WHEEL_FLAGS := $(if $(IS_MAC),,--zig --compatibility manylinux_2_28)
PYTEST := STROOP='$(DEBUG)/stroop' PYTHONPATH='$(DEBUG)/python' .venv/bin/python -m pytest

export PYTHON

.PHONY: figure3 build install wheel test notices test-wheel test-slurm test-arm check-macos lint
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
	rm -f dist/stroop*.whl
	env -u HDF5_DIR PATH="$$PWD/.venv/bin:$$PATH" maturin build --release --out dist $(WHEEL_FLAGS)

# Writes the licences of all that the wheel contains. Run it when Cargo.lock changes.
notices:
	@command -v cargo-about >/dev/null || cargo install --locked cargo-about --features cli
	cargo fetch --locked
	cargo about generate --frozen --fail --config python/notices/about.toml --manifest-path python/Cargo.toml \
		--features bundled-hdf5 --output-file THIRD-PARTY-NOTICES.txt python/notices/template.hbs

test:
	@scripts/packages.sh $(BUILD_PACKAGES) python browser
	@scripts/venv.sh requirements/test.txt
	scripts/cargo.sh test $(CARGO_FLAGS) --workspace
	scripts/cargo.sh build $(CARGO_FLAGS) --workspace --lib --tests
	rm -rf '$(DEBUG)/python' && mkdir '$(DEBUG)/python' && cp -r python/stroop '$(DEBUG)/python'
	cp '$(MODULE)' '$(DEBUG)/python/stroop/_native.abi3.so'
	$(PYTEST) tests/python

test-wheel: wheel
	scripts/test-wheel.sh dist/stroop_capacity-*.whl

# Needs root, to start a two-node SLURM in a network namespace of its own.
test-slurm:
	@scripts/packages.sh build mpi python slurm
	@scripts/venv.sh requirements/test.txt
	scripts/cargo.sh test --locked --workspace --no-run
	slurm/test-cluster.sh env $(PYTEST) tests/slurm

# Shards may come from different processors, so the pinned bounds and networks must hold on Arm too.
test-arm:
	@scripts/packages.sh compiler arm
	scripts/cross.sh aarch64-unknown-linux-gnu test -p stroop-kernels -p stroop-core --lib --tests

# Type-checks all but the calls to MPI, whose bindings need the Mac's own headers.
check-macos:
	@scripts/packages.sh build python clang
	scripts/cross.sh aarch64-apple-darwin check --workspace --all-targets --no-default-features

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
