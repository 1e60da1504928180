# shellcheck shell=bash
# Finds what the build needs, wherever it came from: the system, Homebrew, conda or a module.

has() { command -v "$1" >/dev/null; }

is_mac() { [[ $(uname) == Darwin ]]; }

# Where Homebrew keeps a formula, which need not be installed. Prints nothing without Homebrew.
brewed() { brew --prefix "$1" 2>/dev/null || true; }

# Whether the HDF5 that these compiler flags name can compress, and is 1.10.7, 1.12.1 or later.
hdf5_serves() {
    cc "$@" -E -x c - &>/dev/null <<'C'
#include <H5public.h>
#if !H5_VERSION_GE(1, 10, 7) || (H5_VERS_MINOR == 12 && H5_VERS_RELEASE == 0) || !defined H5_HAVE_FILTER_DEFLATE
#error
#endif
C
}

# Succeeds if there is an HDF5 that serves, and sets HDF5_DIR where the build would not find it alone.
find_hdf5() {
    local root flags
    for root in "${HDF5_DIR:-}" "${CONDA_PREFIX:-}" "$(brewed hdf5)"; do
        if [[ $root && -f $root/include/hdf5.h ]] && hdf5_serves "-I$root/include"; then
            export HDF5_DIR=$root
            return
        fi
    done
    unset HDF5_DIR
    if pkg-config --exists hdf5 2>/dev/null; then
        read -ra flags < <(pkg-config --cflags hdf5)
        hdf5_serves ${flags[@]+"${flags[@]}"}
    else
        hdf5_serves
    fi
}

# Succeeds if there is a libclang, and sets LIBCLANG_PATH to it.
find_libclang() {
    local place llvm tools
    llvm=$(brewed llvm) tools=$(xcode-select --print-path 2>/dev/null || true)
    for place in "${LIBCLANG_PATH:-}" "${CONDA_PREFIX:+$CONDA_PREFIX/lib}" "$(llvm-config --libdir 2>/dev/null)" \
        "${llvm:+$llvm/lib}" "${tools:+$tools/usr/lib}" "${tools:+$tools/Toolchains/XcodeDefault.xctoolchain/usr/lib}" \
        /usr/lib/llvm-*/lib /usr/lib64 /usr/lib /usr/local/lib; do
        if [[ -f $place || ($place && (-f $place/libclang.dylib || -n $(compgen -G "$place/libclang.so*"))) ]]; then
            export LIBCLANG_PATH=$place
            # conda's libclang comes without the compiler's own headers, such as stddef.h.
            if [[ $place == "${CONDA_PREFIX:-}/lib" ]]; then
                BINDGEN_EXTRA_CLANG_ARGS+=" -idirafter $(cc -print-file-name=include)"
                export BINDGEN_EXTRA_CLANG_ARGS
            fi
            return
        fi
    done
    return 1
}

# Succeeds if there is an MPI. conda's mpicc names conda's compiler, which may not be installed.
find_mpi() {
    local compiler brewed_mpi
    brewed_mpi=$(brewed open-mpi)
    has mpicc || [[ -z $brewed_mpi ]] || export PATH=$PATH:$brewed_mpi/bin
    read -r compiler _ < <(mpicc -show 2>/dev/null) || return
    has "$compiler" || export OMPI_CC=cc MPICH_CC=cc
    mpicc -E -x c - <<<'#include <mpi.h>' &>/dev/null && has mpirun
}

# The bundled HDF5 needs cmake 3.26.
has_cmake() {
    [[ $(cmake --version 2>/dev/null) =~ ([0-9]+)\.([0-9]+) ]] && ((100 * BASH_REMATCH[1] + BASH_REMATCH[2] >= 326))
}
