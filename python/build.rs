//! Links the module so that it finds the libraries that the `stroop` crate was built with.

use std::env::{split_paths, var, var_os};

fn main() {
    let folders = var_os("DEP_STROOP_LIBRARY_FOLDERS").filter(|folders| !folders.is_empty());
    for folder in folders.iter().flat_map(split_paths) {
        println!("cargo::rustc-link-arg=-Wl,-rpath,{}", folder.display());
    }
    // Python's own functions come from the interpreter that loads the module.
    if var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "macos") {
        println!("cargo::rustc-cdylib-link-arg=-Wl,-undefined,dynamic_lookup");
    }
}
