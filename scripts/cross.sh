#!/bin/bash
# Usage: cross.sh TARGET COMMAND ARGUMENT...
#
# Runs cargo for another system. Programs for aarch64 Linux run under qemu.
set -euo pipefail

target=$1
folder=$(realpath -m "${CARGO_TARGET_DIR:-target}")

# Rust's standard library for the target comes from conda-forge where micromamba is at hand, since
# that leaves the user's own toolchain as it is.
if [[ -d $(rustc --print target-libdir --target "$target") ]]; then
    :
elif command -v micromamba >/dev/null; then
    version=1.94.0 toolchain=$folder/cross-rust
    [[ -d $toolchain/lib/rustlib/$target ]] ||
        micromamba create --quiet --yes --prefix "$toolchain" --channel conda-forge \
            {rust,rust-std-aarch64-unknown-linux-gnu,rust-std-aarch64-apple-darwin}=$version
    # Only Rust is taken from it: its C compiler would not match the system's libraries.
    export RUSTC=$toolchain/bin/rustc RUSTDOC=$toolchain/bin/rustdoc
    export CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER=cc
else
    rustup target add "$target"
fi

export CARGO_TARGET_DIR=$folder/cross
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER='qemu-aarch64 -cpu neoverse-n1 -L /usr/aarch64-linux-gnu'
# One dependency has some assembly, which only clang can translate for a Mac.
export CC_aarch64_apple_darwin=clang
# A check links nothing, so this machine's HDF5 can stand in for the target's.
export PKG_CONFIG_ALLOW_CROSS=1
exec cargo "$2" --locked --target "$target" "${@:3}"
