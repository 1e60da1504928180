#!/bin/bash
# Usage: packages.sh GROUP...    (compiler, build, mpi, python, browser, slurm, shellcheck, arm, clang)
#
# Looks for what each group needs, wherever it came from: the system, Homebrew, conda or a module.
# As root on Debian or Ubuntu it installs what is missing. Otherwise it prints the step to take, and fails.
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin
# shellcheck source=scripts/find.sh
source "$(dirname "$0")/find.sh"

apt=() conda=() modules=() brew=() dnf=()

can_install() { ((EUID == 0)) && has apt-get; }
has_venv() { "${PYTHON:-python3}" -c 'import ensurepip, venv' 2>/dev/null; }
has_browser() { has chromium || has chromium-browser || has google-chrome || [[ -d '/Applications/Google Chrome.app' ]]; }

# lacks APT CONDA MODULE BREW DNF: the names of one missing thing, blank where there is none.
lacks() {
    read -ra names <<<"$1"
    apt+=("${names[@]}")
    conda+=(${2:+"$2"})
    modules+=(${3:+"$3"})
    brew+=(${4:+"$4"})
    dnf+=(${5:+"$5"})
}

for group; do
    case $group in
    build | compiler)
        has cargo || { echo "Rust is missing: see https://rustup.rs" >&2 && exit 1; }
        has cc || lacks build-essential c-compiler gcc '' gcc
        if [[ $group == compiler ]] || find_hdf5; then
            continue
        elif can_install && ! pkg-config --exists hdf5 2>/dev/null; then
            lacks 'pkg-config libhdf5-dev' '' ''
        else
            # cargo.sh will build the bundled HDF5, and can fetch its cmake with pip.
            has_cmake || has_venv || lacks python3-venv cmake cmake hdf5 cmake
        fi
        ;;
    mpi)
        find_mpi || lacks 'libopenmpi-dev openmpi-bin' openmpi openmpi open-mpi openmpi-devel
        find_libclang || lacks libclang-dev libclang llvm llvm clang-devel
        ;;
    python) has_venv || lacks python3-venv python python python python3.11 ;;
    browser) has_browser || lacks chromium '' '' google-chrome chromium ;;
    shellcheck) has shellcheck || lacks shellcheck shellcheck '' shellcheck ShellCheck ;;
    clang) has clang || lacks clang clang llvm llvm clang ;;
    slurm)
        { has slurmctld && has slurmd && has sbatch; } || lacks slurm-wlm '' ''
        has munged || lacks munge '' ''
        has ip || lacks iproute2 '' ''
        ;;
    arm)
        has aarch64-linux-gnu-gcc || lacks 'gcc-aarch64-linux-gnu libc6-dev-arm64-cross'
        has qemu-aarch64 || lacks qemu-user
        ;;
    *) echo "packages.sh: no group is called $group" >&2 && exit 2 ;;
    esac
done

((${#apt[@]})) || exit 0

if can_install; then
    echo "Installing the missing system packages with apt: ${apt[*]}"
    export DEBIAN_FRONTEND=noninteractive
    apt-get update -qq
    exec apt-get install -qq -y --no-install-recommends "${apt[@]}"
fi

{
    echo "Some system packages are missing. Take one of these steps, then run make again."
    if is_mac; then
        echo "  Homebrew:          xcode-select --install${brew[*]+; brew install ${brew[*]}}"
    else
        echo "  Debian or Ubuntu:  sudo apt-get update && sudo apt-get install ${apt[*]}"
        if ((${#dnf[@]})); then
            echo "  Red Hat:           sudo dnf install ${dnf[*]}    (its Open MPI then needs \`module load mpi\`)"
        fi
    fi
    if ((${#conda[@]})); then
        echo "  Without root:      conda install -c conda-forge ${conda[*]}"
    fi
    if ((${#modules[@]})) && ! is_mac; then
        echo "  On a cluster:      module load ${modules[*]}    (\`module avail\` has your site's names)"
    fi
    if [[ ${apt[*]} == *libopenmpi* || ${apt[*]} == *libclang* ]]; then
        echo "Open MPI and libclang serve only multi-node runs: add MPI=no to build without them."
    fi
} >&2
exit 1
