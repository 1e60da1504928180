#!/bin/bash
# Usage: test-wheel.sh WHEEL
#
# Tries a wheel in a fresh environment outside the checkout: first with NumPy alone, and then with
# the package's tests.
set -euo pipefail

checkout=$PWD
wheel=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset PYTHONPATH

if [[ $(uname) == Linux ]]; then
    tag=$("$checkout/.venv/bin/auditwheel" show "$wheel" | tr '\n' ' ' | grep -oP 'platform +tag: +"manylinux_2_\K\d+')
    ((tag <= 28)) || { echo "The wheel needs glibc 2.$tag, and Red Hat 8 has 2.28." >&2 && exit 1; }
fi

"${PYTHON:-python3}" -m venv fresh
install() { fresh/bin/pip install --quiet --disable-pip-version-check --no-compile "$@"; }
install "$wheel"
grep -q 'The HDF Group' fresh/lib/*/site-packages/stroop_capacity-*/licenses/THIRD-PARTY-NOTICES.txt
if [[ $(uname) == Linux ]] && ldd fresh/lib/*/site-packages/stroop/*.so | grep -E 'hdf5|mpi|libz'; then
    echo "The wheel depends on these libraries of the machine that built it." >&2 && exit 1
fi
fresh/bin/python -c 'import stroop; assert stroop.solve(stroop.generate("ring", 12, 3)).lower == 6'
fresh/bin/python -m stroop sweep --n 1:5 -o small.h5
fresh/bin/stroop report small.h5 >/dev/null

install -r "$checkout/requirements/test.txt"
STROOP=$scratch/fresh/bin/stroop fresh/bin/python -m pytest -p no:cacheprovider \
    "$checkout"/tests/python/test_{package*,results,formats}.py
