//! The comment at the top: the rules, the formula, its status and the range of exact input.

use super::condition::here;
use super::method::Method;
use super::spelling::Spelling;
use crate::game::Game;
use grundy_core::{Arguments, Binary, Expr, Rules, Status, Type};

const WIDTH: usize = 100;
/// The most lines of the rules, and letters of a formula, in the comment.
const MAX_RULE_LINES: usize = 12;
const MAX_SHOWN: usize = 400;
const SEARCH: &str =
    "A search finds the values that it needs, and keeps them while the parameters stay the same.";
const ALONE: &str = "This is misere play of one position. The values of several do not add up by xor.";
const QUOTIENT: &str = "This is misere play. Start from the element 0, and let add_heap take in each heap of a sum. Then \
    loses tells whether the player to move loses.";
const TAME: &str = "The values are those of normal play. This game is proved to be tame, so in misere play the winner \
    differs only where no part has a value above 1.";

/// Lines of a comment that cannot end it, join the next line to it or turn its text round.
pub(super) fn comment(lang: &Spelling, paragraphs: &[String]) -> String {
    let is_odd = |c: char| {
        c.is_control()
            || matches!(c, '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let mut lines = Vec::new();
    for paragraph in paragraphs {
        let mut line = String::new();
        for word in paragraph.replace(is_odd, " ").replace("??/", "?? /").split(' ') {
            if line.len() + word.len() > WIDTH && !line.trim().is_empty() {
                lines.push(std::mem::replace(&mut line, "    ".to_owned()));
            }
            line = line + " " + word;
        }
        lines.push(line);
    }
    let spell = |line: &String| {
        let line = line.trim_end();
        format!("{}{line}{}\n", lang.comment, if line.ends_with('\\') { " ." } else { "" })
    };
    lines.iter().map(spell).collect()
}

fn shortened(text: &str) -> String {
    match text.char_indices().nth(MAX_SHOWN) {
        Some((end, _)) => format!("{} ...", &text[..end]),
        None => text.to_owned(),
    }
}

/// The comment on the rules and the method. Python reads an encoding from the first two lines, so they are fixed.
pub(super) fn describe(game: &Game, arguments: &Arguments, method: &Method) -> Vec<String> {
    let (rules, position) = (&game.rules, game.rules.names.join(", "));
    let mut lines = vec!["Written by `grundy export`.".to_owned(), "Rules:".to_owned()];
    let stated: Vec<&str> = rules.text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
    lines.extend(stated.iter().take(MAX_RULE_LINES).map(|line| format!("  {}", shortened(line))));
    lines.extend((stated.len() > MAX_RULE_LINES).then(|| "  ...".to_owned()));
    let given = rules.spell_arguments(arguments);
    lines.extend((!given.is_empty()).then(|| format!("  with {}", shortened(&given))));
    match method {
        Method::Pattern(pattern) => {
            let formula = pattern.formula.as_deref().filter(|formula| formula.len() <= MAX_SHOWN);
            lines.push(match (formula, pattern.periodicity) {
                (Some(formula), _) if pattern.law.is_outcome() => {
                    format!("The player to move wins if {formula}")
                }
                (None, _) if pattern.law.automaton().is_some() => pattern.description[..2].join(" "),
                (None, Some(repeats)) => {
                    let rise =
                        if repeats.saltus == 0 { String::new() } else { format!(" + {}", repeats.saltus) };
                    let (period, start) = (repeats.period, repeats.preperiod);
                    format!("g({position} + {period}) = g({position}){rise} for {position} >= {start}")
                }
                _ => format!("g({position}) = {}", shortened(pattern.formula.as_deref().unwrap_or_default())),
            });
            lines.push(match pattern.status {
                Status::Conjectured => format!("Warning: conjectured, not proved: {}.", pattern.reason),
                status => format!("Status: {status}: {}.", pattern.reason),
            });
        }
        Method::Quotient(quotient) => {
            lines.extend([
                QUOTIENT.to_owned(),
                format!("Status: proved: {}.", quotient.reason.replace('è', "e")),
            ]);
            return lines;
        }
        _ => {
            let how = match method {
                Method::Search => SEARCH.to_owned(),
                Method::Outcomes => {
                    "Only who wins is needed, so a search stops at the first option of value 0.".to_owned()
                }
                Method::Listed { .. } if method.is_outcome() => {
                    "The positions of value 0 were worked out beforehand.".to_owned()
                }
                Method::Listed { .. } => "The values were worked out beforehand.".to_owned(),
                _ => format!(
                    "The table has it at [{}].",
                    rules.printer().show(&method.cell(&here(rules.arity())))
                ),
            };
            lines.push(format!("g({position}) is the mex of its options' values. {how}"));
            lines.push("Status: computed.".to_owned());
        }
    }
    lines.extend(
        rules.wins.as_ref().map(|_| {
            "A position that wins at once has no value, and a move to one counts as none.".to_owned()
        }),
    );
    lines.extend(rules.misere_of.as_ref().map(|_| ALONE.to_owned()));
    lines.extend(rules.misere.then(|| TAME.to_owned()));
    lines
}

pub(super) fn exact_range(rules: &Rules, free: &[usize], method: &Method) -> String {
    let parameter = |&index: &usize| {
        let name = &rules.params[index].name;
        match rules.params[index].of_type {
            Type::Number => name.clone(),
            Type::Set => format!("the members of {name} (ascending, without repeats)"),
            _ => format!("the numbers of {name}, or their negatives,"),
        }
    };
    let (mut ranges, mut numbers, mut conditions) =
        (Vec::new(), Vec::new(), rules.stated_requires().to_vec());
    match method.corner() {
        corner @ [_, ..] => {
            ranges.extend(rules.names.iter().zip(corner).map(|(name, side)| format!("{name} in 0..{side}")))
        }
        _ => numbers.extend(rules.names.iter().zip(&rules.types).map(|(name, held)| match held {
            Type::Number => name.clone(),
            _ => format!("the numbers of {name}, or their negatives,"),
        })),
    }
    numbers.extend(free.iter().map(parameter));
    ranges.extend(
        (!numbers.is_empty()).then(|| format!("{} in 0..10^18", numbers.join(", ").replace(",,", ","))),
    );
    let mut claim = "Exact";
    if let Method::Pattern(pattern) = method {
        conditions.extend(pattern.conditions.iter().cloned());
        if !pattern.status.is_certain() {
            claim = "If the conjecture holds, exact";
        }
    }
    let condition = Expr::join(Binary::And, &conditions).map(|all| shortened(&rules.printer().show(&all)));
    let condition = condition.map(|condition| format!(", where {condition}")).unwrap_or_default();
    let end = if method.is_search() { ", as far as time and memory last" } else { "" };
    format!("{claim} for {}{condition}{end}.", ranges.join(" and "))
}
