//! Lays out results for people.

/// Aligned columns under a header.
pub fn table<const COLUMNS: usize>(
    header: [&str; COLUMNS],
    rows: impl IntoIterator<Item = [String; COLUMNS]>,
) -> String {
    let mut table = comfy_table::Table::new();
    table
        .load_style(comfy_table::presets::NOTHING)
        .set_header(header)
        .add_rows(rows);
    table
        .column_iter_mut()
        .for_each(|column| _ = column.set_padding((0, 3)));
    table.trim_fmt()
}

/// `value` to so many significant `figures`.
pub fn number(value: f64, figures: usize) -> String {
    let exponent = value.abs().log10().floor();
    match value {
        _ if value.is_nan() => "-".into(),
        f64::INFINITY => "infinite".into(),
        0.0 => "0".into(),
        _ if (-4.0..6.0).contains(&exponent) => format!(
            "{value:.*}",
            (figures as f64 - 1.0 - exponent).max(0.0) as usize
        ),
        _ => format!("{value:.*e}", figures - 1),
    }
}
