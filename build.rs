//! Refuses an HDF5 that is too old. Also records where HDF5 and MPI were found, so that the program
//! and the Python module start without `LD_LIBRARY_PATH` when they come from conda or a module.

use std::env::var_os;
use std::path::PathBuf;
use std::process::Command;

fn main() {
    for variable in ["HDF5_DIR", "MPICC", "CONDA_PREFIX"] {
        println!("cargo::rerun-if-env-changed={variable}");
    }
    check_hdf5();
    let hdf5 = var_os("HDF5_DIR").map(|root| PathBuf::from(root).join("lib"));
    let mpi = var_os("CARGO_FEATURE_MPI").map(|_| mpi_folders());
    let mut folders = Vec::from_iter(hdf5.into_iter().chain(mpi.into_iter().flatten()));
    // The loader looks there anyway, and must not prefer it to a later folder.
    folders.retain(|folder| !folder.starts_with("/usr/lib") && !folder.starts_with("/usr/lib64"));
    for folder in &folders {
        println!("cargo::rustc-link-arg=-Wl,-rpath,{}", folder.display());
    }
    // The Python module's build script reads this.
    let list = std::env::join_paths(folders).unwrap_or_default();
    println!("cargo::metadata=library_folders={}", list.display());
}

fn check_hdf5() {
    let is_at_least = |version| var_os(format!("DEP_HDF5_VERSION_{version}")).is_some();
    if !is_at_least("1_10_7") || is_at_least("1_12_0") && !is_at_least("1_12_1") {
        println!(
            "cargo::error=stroop needs HDF5 1.10.7, 1.12.1 or later. Run `make build`, which then \
             uses the bundled HDF5, or unset HDF5_DIR and add `--features bundled-hdf5`."
        );
    }
}

/// The folders with which MPI's compiler links.
fn mpi_folders() -> Vec<PathBuf> {
    let compiler = var_os("MPICC").unwrap_or("mpicc".into());
    let shown = Command::new(compiler).arg("-show").output();
    let line = shown.map(|shown| shown.stdout).unwrap_or_default();
    let line = String::from_utf8_lossy(&line);
    let words = line.split_whitespace();
    let folders = words.filter_map(|word| word.strip_prefix("-L"));
    folders.map(PathBuf::from).collect()
}
