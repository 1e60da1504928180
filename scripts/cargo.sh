#!/bin/bash
# Usage: cargo.sh COMMAND ARGUMENT...
#
# Runs cargo with the HDF5, MPI and libclang that are here. If no HDF5 serves, it builds the bundled one.
set -euo pipefail
# shellcheck source=scripts/find.sh
source "$(dirname "$0")/find.sh"

find_mpi || true
find_libclang || true
if find_hdf5; then
    exec cargo "$@"
fi

echo "There is no HDF5 1.10.7, 1.12.1 or later here, so the bundled one is used. Its first build takes a few minutes." >&2
if is_mac; then
    echo "To avoid that, run: brew install hdf5" >&2
fi
if ! has_cmake; then
    scripts/venv.sh requirements/cmake.txt
    export CMAKE=$PWD/.venv/bin/cmake
fi
exec cargo "$1" --features stroop/bundled-hdf5 "${@:2}"
