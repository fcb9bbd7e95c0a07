//! What a language must supply: a template for each construct, and its helper functions.
//!
//! In a template, `$0` is the first argument as it stands. The other marks put it in brackets if it binds more
//! loosely than `or` (`%0`), than a sum (`#0`), or than a name (`@0`). A language gives what differs from C++.

use super::code::Code;

/// The words before the name in a definition.
const LEADS: &str = "noreturn void bool int ll i128 vector deque string template T using struct class def fn pub type derive Default";

type Template = &'static str;

pub(super) struct Spelling {
    pub(super) comment: Template,
    /// Keywords, and the names that the templates use, between spaces.
    pub(super) reserved: &'static str,
    /// Whether a name that is not reserved can be a variable's as it is.
    pub(super) allows: fn(&str) -> bool,
    /// Lines for the top of the file, each after the words that call for it. With no words it always stands.
    pub(super) imports: &'static [(&'static str, &'static str)],
    /// Definitions, with a blank line between them and each before its users. `INT` is an integer type and `_W`
    /// the ending for it, `POSITION` the type of a position, `KEY(…)` its key in a table, and `SOURCE` the input. A
    /// line that starts with `?` stands only in a program that looks ahead in its input, one with `+` only if
    /// positions hold lists, and one with `-` only if they do not.
    pub(super) helpers: &'static str,
    /// What separates two definitions.
    pub(super) gap: &'static str,
    /// `None` if integers have any size.
    pub(super) widths: Option<Widths>,
    /// Whether a narrower number is widened without being told to.
    pub(super) promotes: bool,
    pub(super) types: Types,

    pub(super) truths: [Template; 2],
    pub(super) and: Template,
    pub(super) or: Template,
    pub(super) not: Template,
    pub(super) invert: Template,
    pub(super) divide: Template,
    pub(super) select: Template,
    pub(super) count_truth: Template,
    /// These three get the operands, and then the type.
    pub(super) abs: Template,
    pub(super) min: Template,
    pub(super) max: Template,

    /// These two get a name, the contents and the length.
    pub(super) number_table: Template,
    pub(super) letter_table: Template,
    /// What breaks the line inside a string.
    pub(super) string_break: Template,
    pub(super) item: Template,
    pub(super) letter: Template,
    pub(super) length: Template,
    pub(super) list: Template,
    pub(super) position: Template,
    /// Declares a list: a name, the value of every item, the length and the type.
    pub(super) filled: Template,
    pub(super) borrow: Template,
    pub(super) lend: Template,
    pub(super) contains: Template,

    pub(super) lists: Lists,

    /// These two get a name, the parameters and the type of the result.
    pub(super) function: Template,
    pub(super) inner_function: Template,
    /// A name and a type. A parameter is read, changed or unused.
    pub(super) parameter: [Template; 3],
    /// A name, a type and a value. A variable is constant or changed.
    pub(super) variable: [Template; 2],
    pub(super) end: Template,
    pub(super) block: [Template; 2],
    /// A header and its one statement.
    pub(super) one_line: Option<Template>,
    pub(super) when: Template,
    pub(super) repeat_while: Template,
    pub(super) forever: Template,
    /// A name and a count.
    pub(super) times: Template,
    /// A name, both ends, the end plus one, and a step. The first is for a step of 1.
    pub(super) range: [Template; 2],
    /// A name and a list of numbers. The second is for a name that is unused.
    pub(super) each: [Template; 2],
    /// What stands for a loop's variable that is unused, if its name will not do.
    pub(super) unused: Option<Template>,
    /// The last statement of a function.
    pub(super) result: Template,
    pub(super) push: Template,
    pub(super) add_move: Template,

    pub(super) main: Template,
    /// Stands before a `main` with variables whose first values may never be read.
    pub(super) lenient: Option<Template>,
    pub(super) after_main: Option<Template>,
    /// The first lines of `main`, for stdin and for a file.
    pub(super) open: [Template; 2],
    /// `SOURCE`, for stdin and for a file.
    pub(super) source: [Template; 2],
    /// What the helpers that read get as their first argument.
    pub(super) input: Option<Template>,
    /// A line for a program whose output is not ASCII.
    pub(super) unicode: Option<Template>,
    /// Spells a character that cannot stand for itself in a string.
    pub(super) escape: fn(char) -> Option<String>,
    pub(super) print: fn(&[Printed]) -> String,
}

pub(super) struct Widths {
    /// The names of the types of 64 and of 128 bits.
    pub(super) names: [&'static str; 2],
    pub(super) literal: [Template; 2],
    pub(super) widen: [Template; 2],
    pub(super) narrow: Template,
}

/// Lists, sets and texts are all lists here: a set of its members in order, and a text of its characters as numbers.
pub(super) struct Lists {
    /// The type, given that of an entry: owned, and as a parameter.
    pub(super) of_type: [Template; 2],
    /// The entries and the type of one. The second is for no entries.
    pub(super) literal: [Template; 2],
    /// A copy that can be kept.
    pub(super) own: Template,
    /// What can be compared.
    pub(super) whole: Template,
    pub(super) entry: Template,
    /// A name and a list whose entries are lists.
    pub(super) each: Template,
    /// A name and the type of the result, and what ends the definition.
    pub(super) closure: [Template; 2],
    /// The body of a closure as one expression, if the language has a way to say it.
    pub(super) fold: fn(&[&str]) -> Option<String>,
    /// Makes room in a new list, where growing from one entry takes most of a search's time.
    pub(super) reserve: Option<Template>,
    /// The helpers that the language has a spelling for.
    pub(super) built_in: &'static [(&'static str, Template)],
    /// The type of a position, given its entries' types and their number: of numbers alone, and of others.
    pub(super) position: [Template; 2],
    /// An entry of the position that a search is at, given the search and the index.
    pub(super) at: Template,
}

pub(super) struct Types {
    pub(super) list: Holder,
    pub(super) table: Holder,
    pub(super) search: Holder,
    pub(super) outcomes: Holder,
    pub(super) parts: Holder,
    pub(super) moves: Holder,
}

/// A type that holds many numbers.
pub(super) struct Holder {
    pub(super) owned: &'static str,
    /// As a parameter.
    pub(super) passed: &'static str,
    pub(super) empty: &'static str,
}

/// A piece of the output.
pub(super) enum Printed {
    Text(String),
    Value(Code),
}

impl Spelling {
    /// The type of 64 bits, or of 128.
    pub(super) fn integer(&self, is_wide: bool) -> &'static str {
        self.widths.as_ref().map_or("int", |widths| widths.names[usize::from(is_wide)])
    }

    /// The name and the text of each helper, in both widths where it has two.
    pub(super) fn definitions(&self) -> Vec<(String, String)> {
        let widths = |text: &str| {
            let endings = if text.contains("_W") { &["", "128"][..] } else { &[""] };
            let spell =
                |ending: &&str| text.replace("_W", ending).replace("INT", self.integer(!ending.is_empty()));
            endings.iter().map(spell).collect::<Vec<_>>()
        };
        let named = |text: String| {
            let name = words(&text, self.comment)
                .into_iter()
                .find(|word| !LEADS.split(' ').any(|lead| lead == *word));
            (name.unwrap_or_default().to_owned(), text)
        };
        self.helpers.trim_end().split("\n\n").flat_map(widths).map(named).collect()
    }

    /// What stands between the quotes of a string.
    pub(super) fn escaped(&self, text: &str) -> String {
        let spell = |c| match c {
            '"' | '\\' | '\n' => c.escape_default().to_string(),
            _ => (self.escape)(c).unwrap_or_else(|| c.to_string()),
        };
        text.chars().map(spell).collect()
    }

    pub(super) fn quoted(&self, text: &str) -> String {
        format!("\"{}\"", self.escaped(text))
    }
}

/// Text for a format string.
pub(super) fn double_braces(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}")
}

/// The names in some code, outside its strings and comments, and in the fields of its f-strings.
pub(super) fn words<'c>(code: &'c str, comment: &str) -> Vec<&'c str> {
    let is_letter = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let (mut found, mut rest, mut in_string) = (Vec::new(), code, false);
    while let Some(first) = rest.chars().next() {
        in_string ^= first == '"';
        if in_string && first == '"' && code[..code.len() - rest.len()].ends_with("(f") {
            let fields =
                rest.lines().next().unwrap_or_default().split('{').filter_map(|field| field.split_once('}'));
            found.extend(fields.flat_map(|(field, _)| field.split(|c| !is_letter(c))));
        }
        let length = match first {
            // What is escaped is ASCII.
            '\\' if in_string => 2,
            _ if !in_string && rest.starts_with(comment) => rest.find('\n').unwrap_or(rest.len()),
            _ if !in_string && is_letter(first) => {
                let length = rest.find(|c| !is_letter(c)).unwrap_or(rest.len());
                found.push(&rest[..length]);
                length
            }
            _ => first.len_utf8(),
        };
        rest = &rest[length..];
    }
    found
}
