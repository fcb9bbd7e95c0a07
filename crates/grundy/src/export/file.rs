//! The whole file, with only the imports, helpers and lists that the code uses.

use rustc_hash::FxHashSet;

use super::code::{atom, commas, fill};
use super::spelling::words;
use super::writer::Writer;

const NEEDS_INT128: &str = "It needs __int128, which GCC and Clang have on 64-bit targets, and MSVC lacks.";

/// The code below the comment.
pub(super) struct Source {
    pub(super) text: String,
    /// Whether it stops if a number outgrows its type, since that could not be ruled out.
    pub(super) may_overflow: bool,
    /// A sentence on what it needs beyond the standard language.
    pub(super) needs: Option<&'static str>,
}

impl Writer<'_> {
    /// `file` is the input's name, if it is not stdin.
    pub(super) fn finish(self, file: Option<&str>) -> Source {
        let (lang, has_tuples) = (self.lang, self.rules.has_tuples());
        let types = Vec::from_iter(self.rules.types.iter().map(|held| atom(self.type_name(held))));
        let position =
            fill(lang.lists.position[usize::from(!has_tuples)], &[&commas(&types), &atom(types.len())]);
        let (mut used, mut parts) = (FxHashSet::default(), Vec::new());
        let mut add = |used: &mut FxHashSet<String>, text: String| {
            used.extend(words(&text, lang.comment).into_iter().map(str::to_owned));
            parts.push(text);
        };
        // Each definition stands before its users, so one pass from the end finds all that are needed.
        for (name, text) in self.functions.into_iter().rev() {
            if !name.starts_with("set_") || used.contains(&name) {
                add(&mut used, text);
            }
        }
        let lists = self.lists.into_iter().filter(|list| used.contains(&list.0)).map(|list| list.1);
        let (lists, looks_ahead) = (lists.collect::<Vec<_>>().join("\n"), used.contains("more"));
        add(&mut used, lists);
        let source =
            fill(lang.source[usize::from(file.is_some())], &[&atom(lang.quoted(file.unwrap_or_default()))]);
        for (name, text) in lang.definitions().into_iter().rev() {
            if used.contains(&name) {
                let marks = [('?', looks_ahead), ('+', !has_tuples), ('-', has_tuples)];
                let lines = text
                    .lines()
                    .filter(|line| marks.iter().all(|&(mark, holds)| holds || !line.starts_with(mark)));
                let text =
                    lines.map(|line| line.trim_start_matches(['?', '+', '-'])).collect::<Vec<_>>().join("\n");
                let text = text.replace("else\n    if", "else if").replace("POSITION", &position.text);
                let text = ["position", "self.at"].iter().fold(text, |text, name| {
                    text.replace(
                        &format!("KEY({name})"),
                        &if has_tuples { (*name).to_owned() } else { format!("str({name})") },
                    )
                });
                add(&mut used, text.replace("SOURCE", &source.text));
            }
        }
        let is_needed = |causes: &str| causes.is_empty() || causes.split(' ').any(|word| used.contains(word));
        let imports: Vec<&str> =
            lang.imports.iter().filter(|import| is_needed(import.0)).map(|import| import.1).collect();
        parts.push(imports.join("\n").trim_end().to_owned());
        parts.retain(|part| !part.is_empty());
        parts.reverse();
        let may_overflow = lang.widths.is_some() && (used.contains("fit") || used.contains("fit128"));
        let needs = imports.iter().any(|import| import.contains("__int128")).then_some(NEEDS_INT128);
        Source { text: parts.join(lang.gap) + "\n", may_overflow, needs }
    }
}
