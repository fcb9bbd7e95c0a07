//! Text as people mistype it, and as messages quote it.

/// Up to `most` of the `names` that `typed` may be a slip for, the nearest first.
pub fn nearest<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>, most: usize) -> Vec<&'a str> {
    let typed = typed.to_lowercase();
    if typed.len() > 200 {
        return Vec::new();
    }
    let tolerance = typed.chars().count().div_ceil(3);
    let mut near: Vec<(usize, &str)> = names
        .into_iter()
        .filter(|name| name.len().abs_diff(typed.len()) <= 4 * tolerance)
        .map(|name| (strsim::osa_distance(&typed, &name.to_lowercase()), name))
        .filter(|&(distance, _)| distance <= tolerance)
        .collect();
    near.sort_by_key(|&(distance, _)| distance);
    near.into_iter().take(most).map(|(_, name)| name).collect()
}

/// `text`, cut short and with control characters spelt out, so that a message can quote it.
pub fn excerpt(text: &str) -> String {
    let spelt = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.to_string() };
    let head: String = text.chars().take(60).map(spelt).collect();
    if text.chars().nth(60).is_some() { head + "…" } else { head }
}
