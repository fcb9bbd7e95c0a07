//! `table --summary`

use std::io::{self, Write};

use grundy::{Status, Summary};

/// How many counts of the histogram the text shows.
const SHOWN: usize = 32;

pub(super) fn text(summary: &Summary, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "positions  {}", summary.count)?;
    if let Some((max, position)) = &summary.max {
        writeln!(out, "largest    {max}, first at {position}")?;
    }
    writeln!(out, "losing     {}\nchecksum   {:08X}", summary.losing, summary.checksum)?;
    let counts: Vec<String> = summary.histogram.iter().take(SHOWN).map(u64::to_string).collect();
    match summary.histogram.len() {
        0 => Ok(()),
        1..=SHOWN => writeln!(out, "histogram  {}", counts.join(" ")),
        all => writeln!(out, "histogram  {} … (--json has all {all})", counts.join(" ")),
    }
}

pub(super) fn json(summary: &Summary, status: Status, out: &mut dyn Write) -> io::Result<()> {
    let Summary { count, losing, checksum, .. } = summary;
    let (max, argmax) = match &summary.max {
        Some((max, position)) => (format!("\"{max}\""), format!("\"{position}\"")),
        None => ("null".to_owned(), "null".to_owned()),
    };
    write!(
        out,
        r#"{{"count":"{count}","max":{max},"argmax":{argmax},"losing":"{losing}","checksum":"{checksum:08X}","#
    )?;
    write!(out, r#""status":"{status}","histogram":["#)?;
    // There can be as many counts as positions.
    let (mut text, mut digits) = (String::new(), itoa::Buffer::new());
    for (block, counts) in summary.histogram.chunks(4096).enumerate() {
        text.clear();
        counts.iter().for_each(|&count| text.extend([",\"", digits.format(count), "\""]));
        out.write_all(&text.as_bytes()[usize::from(block == 0)..])?;
    }
    writeln!(out, "]}}")
}
