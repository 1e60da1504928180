//! Numbers, lists and names, as reports and figures write them.

use crate::ensemble::Ensemble;

/// `random regular networks`, or `ring networks`.
pub fn networks(ensemble: Ensemble) -> String {
    if let Ensemble::Deep(layers) = ensemble {
        return format!("random {layers}-layer networks");
    }
    let random = if ensemble.is_random() { "random " } else { "" };
    format!("{random}{ensemble} networks")
}

/// `a, b and c`, with `conjunction` before the last.
pub fn list(items: impl IntoIterator<Item = impl ToString>, conjunction: &str) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// `low to high`, or just one if they are the same.
pub fn from_to(low: String, high: String) -> String {
    if low == high {
        low
    } else {
        format!("{low} to {high}")
    }
}

/// The least and greatest of whole `values`, if there are any.
pub fn span(values: impl Iterator<Item = impl Into<u64>>) -> Option<String> {
    let ends = values.map(Into::into).map(|value: u64| (value, value));
    let (low, high) = ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
    Some(from_to(numeral(low as f64, 0), numeral(high as f64, 0)))
}

/// A range to three figures, or to as many as six if it is narrow. Unless it is one value, it is rounded outwards.
pub fn range([low, high]: [f64; 2]) -> String {
    let [fewest, most] = [3, 6].map(|figures| decimals(low.abs().max(high.abs()), figures));
    if low == high {
        return numeral(low, fewest);
    }
    let decimals = decimals((high - low) / 3.0, 1).clamp(fewest, most);
    let unit = 10f64.powi(decimals as i32);
    let ends = [(low * unit + 1e-9).floor(), (high * unit - 1e-9).ceil()];
    let [low, high] = ends.map(|end| numeral(end / unit, decimals));
    from_to(low, high)
}

/// `value` to about four figures, without trailing zeros.
pub fn rounded(value: f64) -> String {
    let text = numeral(value, decimals(value, 4));
    if text.contains('.') && !text.contains('e') {
        text.trim_end_matches('0').trim_end_matches('.').into()
    } else {
        text
    }
}

/// A standard error or deviation, to two figures.
pub fn error(value: f64) -> String {
    numeral(value, decimals(value, 2))
}

fn decimals(value: f64, figures: u8) -> usize {
    (f64::from(figures) - 1.0 - value.abs().log10().floor()).clamp(0.0, 8.0) as usize
}

/// `value` with a true minus sign, and with commas from 10,000 on.
pub fn numeral(value: f64, decimals: usize) -> String {
    let size = value.abs();
    let mut text = format!("{size:.decimals$}");
    if size > 1e9 || (size > 0.0 && size < 1e-5) {
        text = format!("{:e}", format!("{size:.3e}").parse().unwrap_or(size));
    } else if size >= 1e4 {
        let units = text.find('.').unwrap_or(text.len());
        for place in (1..units).rev().skip(2).step_by(3) {
            text.insert(place, ',');
        }
    } else if size == 0.0 {
        text = "0".into();
    }
    if value < 0.0 {
        text.insert(0, '−');
    }
    text
}
