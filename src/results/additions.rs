//! Finds what another program has added to a results file.
//!
//! A save builds the whole file anew. It cannot carry additions over, since a variable over the old
//! grid or the old rows would not fit the new ones. So a file that has any is never replaced.

use super::grid::VARIABLES;
use crate::hdf::{self, Group};
use hdf5_metno::Location;

/// The members of each group, in any format.
const GROUPS: [(&str, &str); 6] = [
    (
        "cells",
        "row ensemble n p density requested requested_effective",
    ),
    (
        "samples",
        "row ensemble n p sample lower upper upper_method nodes seconds budget effort solver_version",
    ),
    ("effective", "row ensemble n p sample value size sem"),
    (
        "attempts",
        "row ensemble n p sample budget effort solver_version",
    ),
    ("unfinished", "byte state"),
    ("checked_text", "byte json"),
];

const ROOT_ATTRIBUTES: &str = "format_version program program_version seed sampler_version jobs";

/// Attributes that stroop, HDF5 or netCDF write to describe a variable's layout.
const LAYOUT_ATTRIBUTES: &str = "CLASS NAME DIMENSION_LIST REFERENCE_LIST flag_values flag_meanings \
    _FillValue _NCProperties _Netcdf4Coordinates _Netcdf4Dimid _nc3_strict";

/// The objects and attributes below `root` that stroop does not write.
pub(super) fn additions(root: &Group) -> hdf::Result<Vec<String>> {
    let mut found = added_attributes(root, ROOT_ATTRIBUTES)?;
    for name in root.member_names()? {
        let in_grid = VARIABLES.iter().any(|variable| variable.name == name);
        if let Some((_, members)) = GROUPS.iter().find(|(group, _)| *group == name) {
            let group = root.group(&name)?;
            found.extend(added_attributes(&group, "")?);
            for member in group.member_names()? {
                match lists(members, &member) {
                    true => found.extend(added_attributes(&*group.dataset(&member)?, "")?),
                    false => found.push(format!("/{name}/{member}")),
                }
            }
        } else if in_grid || lists("ensemble n p", &name) {
            found.extend(added_attributes(&*root.dataset(&name)?, "")?);
        } else {
            found.push(format!("/{name}"));
        }
    }
    Ok(found)
}

fn added_attributes(owner: &Location, own: &str) -> hdf::Result<Vec<String>> {
    let is_added = |name: &String| !lists(own, name) && !lists(LAYOUT_ATTRIBUTES, name);
    let added = owner.attr_names()?.into_iter().filter(is_added);
    let describe = |name| format!("the attribute `{name}` of {}", owner.name());
    Ok(added.map(describe).collect())
}

fn lists(names: &str, name: &str) -> bool {
    names.split(' ').any(|listed| listed == name)
}
