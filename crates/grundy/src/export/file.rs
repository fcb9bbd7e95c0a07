//! The whole file, with only the imports, helpers and lists that the code uses.

use rustc_hash::FxHashSet;

use super::code::{atom, fill};
use super::spelling::{Spelling, words};
use super::writer::Writer;

/// The words before the name in a definition.
const LEADS: &str = "noreturn void bool int ll i128 vector deque struct class def fn pub type derive Default";

const NEEDS_INT128: &str = "It needs __int128, which GCC and Clang have on 64-bit targets, and MSVC lacks.";

/// The name and the text of each helper of a language, in both widths where it has two.
pub(super) fn helpers(lang: &Spelling) -> Vec<(String, String)> {
    let widths = |text: &str| {
        let endings = if text.contains("_W") { &["", "128"][..] } else { &[""] };
        let spell =
            |ending: &&str| text.replace("_W", ending).replace("INT", lang.integer(!ending.is_empty()));
        endings.iter().map(spell).collect::<Vec<_>>()
    };
    let named = |text: String| {
        let name =
            words(&text, lang.comment).into_iter().find(|word| !LEADS.split(' ').any(|lead| lead == *word));
        (name.unwrap_or_default().to_owned(), text)
    };
    lang.helpers.split("\n\n").flat_map(widths).map(named).collect()
}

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
        let lang = self.lang;
        let mut used: FxHashSet<String> = FxHashSet::default();
        let note = |used: &mut FxHashSet<String>, text: &str| {
            used.extend(words(text, lang.comment).into_iter().map(str::to_owned));
        };
        // Each definition stands before its users, so one pass from the end finds all that are needed.
        let mut parts = Vec::new();
        for function in self.functions.iter().rev().filter(|function| !function.is_empty()) {
            let header = function.lines().next().unwrap_or_default();
            let name = words(header, lang.comment).into_iter().find(|word| word.starts_with("set_"));
            if name.is_none_or(|name| used.contains(name)) {
                note(&mut used, function);
                parts.push(function.clone());
            }
        }
        let lists: Vec<&str> =
            self.lists.iter().filter(|list| used.contains(&list.0)).map(|list| &*list.1).collect();
        if !lists.is_empty() {
            parts.push(lists.join("\n"));
            note(&mut used, &parts[parts.len() - 1]);
        }
        let looks_ahead = used.contains("more");
        let source =
            fill(lang.source[usize::from(file.is_some())], &[&atom(lang.quoted(file.unwrap_or_default()))]);
        for (name, text) in helpers(lang).into_iter().rev() {
            if used.contains(&name) {
                let lines = text.lines().filter(|line| looks_ahead || !line.starts_with('?'));
                let text = lines.map(|line| line.trim_start_matches('?')).collect::<Vec<_>>().join("\n");
                let text =
                    text.replace("else\n    if", "else if").replace("ARITY", &self.rules.arity().to_string());
                parts.push(text.replace("SOURCE", &source.text));
                note(&mut used, &parts[parts.len() - 1]);
            }
        }
        let is_needed = |causes: &str| causes.is_empty() || causes.split(' ').any(|word| used.contains(word));
        let imports: Vec<&str> =
            lang.imports.iter().filter(|import| is_needed(import.0)).map(|import| import.1).collect();
        parts.extend((!imports.is_empty()).then(|| imports.join("\n").trim_end().to_owned()));
        parts.reverse();
        let may_overflow = lang.widths.is_some() && (used.contains("fit") || used.contains("fit128"));
        let needs = imports.iter().any(|import| import.contains("__int128")).then_some(NEEDS_INT128);
        Source { text: parts.join(lang.gap) + "\n", may_overflow, needs }
    }
}
