//! Text as people save and mistype it.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The encoding of a file that starts with `head`, and the length of its byte order mark.
/// Without a mark, zero bytes give UTF-16 away.
pub(crate) fn sniff(head: &[u8]) -> (&'static Encoding, usize) {
    Encoding::for_bom(head).unwrap_or_else(|| {
        let head = &head[..head.len().min(256) & !1];
        let zeros = |offset| head.iter().skip(offset).step_by(2).filter(|&&byte| byte == 0).count();
        match (zeros(0), zeros(1)) {
            (even, odd) if odd > even && odd * 8 >= head.len() => (UTF_16LE, 0),
            (even, odd) if even > odd && even * 8 >= head.len() => (UTF_16BE, 0),
            _ => (UTF_8, 0),
        }
    })
}

/// The text of a file: UTF-8 or UTF-16, with or without a byte order mark, or else Windows-1252.
///
/// ```
/// assert_eq!(grundy::decode(b"\xFF\xFEo\0k\0"), "ok");
/// ```
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let (encoding, mark) = sniff(bytes);
    match encoding.decode_without_bom_handling(&bytes[mark..]) {
        (_, true) if encoding == UTF_8 && mark == 0 => WINDOWS_1252.decode_without_bom_handling(bytes).0,
        (text, _) => text,
    }
}

/// Up to `most` of the `names` that `typed` may be a slip for, the nearest first.
pub(crate) fn nearest<'a>(
    typed: &str,
    names: impl IntoIterator<Item = &'a str>,
    most: usize,
) -> Vec<&'a str> {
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
pub(crate) fn excerpt(text: &str) -> String {
    let spelt = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.to_string() };
    let head: String = text.chars().take(60).map(spelt).collect();
    if text.chars().nth(60).is_some() { head + "…" } else { head }
}
