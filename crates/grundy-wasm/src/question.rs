//! The questions of the page, each as a call of the library.

use grundy::report::Report;
use grundy::{Budget, Check, Counting, Error, Export, Game, Int, Language, Position, Result};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::play::Match;
use crate::source::Source;
use crate::{explore, reply};

/// A field that is empty has its default.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub(crate) enum Question {
    Library {},
    Outline {},
    Table { from: String, to: String, width: usize },
    Pattern {},
    Solve { positions: String, all_moves: bool, certain: bool },
    Check { formula: String, wins: bool },
    Count { family: String, times: String, sum: String, modulus: String, certain: bool },
    Quotient { to: String },
    Judge { input: String, certain: bool },
    Export { language: String, to: String, certain: bool },
    Play(Match),
    Hint(Match),
    Reply(Match),
}

fn filled(field: &str) -> Option<&str> {
    Some(field.trim()).filter(|field| !field.is_empty())
}

fn number(field: &str) -> Result<Option<Int>> {
    filled(field).map(str::parse).transpose()
}

fn outline(source: &Source, budget: &Budget) -> Result<Json> {
    if source.is_graph {
        let (graph, notes) = source.graph(budget)?;
        let example = if graph.vertex_count() > 0 { graph.name(0) } else { Default::default() };
        let notes = Vec::from_iter(notes.iter().map(reply::note));
        return Ok(
            json!({ "names": [], "parameters": [], "warnings": [], "notes": notes, "example": example }),
        );
    }
    // A fault in a parameter must not take its field away.
    let (game, notes) =
        source.game_with(|_| true, budget).or_else(|_| source.rules(budget).map(|own| (own, Vec::new())))?;
    let outline = game.outline();
    let parameters = outline.parameters.iter().map(|own| {
        json!({ "name": own.name, "isNumber": own.holds.is_number, "isGraph": own.is_graph, "hasDefault": own.has_default, "isRead": own.is_read })
    });
    Ok(json!({
        "names": game.position_names(), "parameters": Vec::from_iter(parameters), "example": outline.example,
        "hasTables": outline.has_tables, "hasStart": outline.has_start, "isMisere": outline.is_misere,
        "warnings": Vec::from_iter(game.warnings().iter().map(reply::diagnostic)),
        "notes": Vec::from_iter(notes.iter().map(reply::note)),
    }))
}

/// The game without the parameters that a contest's input gives.
fn for_contest(source: &Source, budget: &Budget) -> Result<Game> {
    source.game_with(|own| !own.is_read, budget).map(|own| own.0)
}

fn judge(game: &Game, input: &str, certain: bool, budget: &Budget) -> Result<Json> {
    let mut output = Vec::new();
    let judged = game
        .judge(input.as_bytes(), &mut output, certain, budget)
        .map_err(|error| Error::no_answer(error.to_string()))?;
    let output = String::from_utf8_lossy(&output);
    Ok(match judged {
        Ok(own) => {
            json!({ "output": output, "status": own.status.to_string(), "notes": Report::judgement(&own, &[][..]).notes })
        }
        Err(error) => json!({ "output": output, "fault": reply::fault(&error), "notes": [] }),
    })
}

impl Question {
    pub(crate) fn answer(&self, source: &Source, budget: &Budget) -> Result<Json> {
        Ok(match self {
            Question::Library {} => {
                let [keywords, functions, sets] = grundy_core::lang::vocabulary();
                let games = &reply::data(Report::games(None)?)?["games"];
                json!({ "games": games, "keywords": keywords, "functions": functions, "sets": sets })
            }
            Question::Outline {} => outline(source, budget)?,
            Question::Table { from, to, width } => explore::table(source, [from, to], *width, budget)?,
            Question::Pattern {} => {
                let game = source.game(budget)?;
                let pattern = game.pattern(budget)?;
                json!({ "report": reply::stated(Report::pattern(&game, &pattern, false), pattern.status), "steps": pattern.explanation })
            }
            Question::Solve { positions, all_moves, certain } => {
                let sum =
                    source.sum(positions, budget)?.all_moves(*all_moves).certain(*certain).explain(true);
                let solution = sum.solve(budget)?;
                reply::stated(Report::solution(&sum, &solution, *all_moves, true), solution.status)
            }
            Question::Check { formula, wins } => {
                let game = source.game(budget)?;
                let check =
                    if *wins { game.check_wins(formula, budget) } else { game.check(formula, budget) }?;
                let status = if let Check::Holds { status, .. } = &check {
                    status.to_string()
                } else {
                    "refuted".to_owned()
                };
                reply::stated(Report::check(&game, &check, *wins, true), status)
            }
            Question::Count { family, times, sum, modulus, certain } => {
                let counting = filled(sum).into_iter().fold(Counting::new(family), Counting::sum);
                let counting = number(times)?.into_iter().fold(counting, Counting::times);
                let counting = number(modulus)?.into_iter().fold(counting, Counting::modulo);
                let count = source
                    .game(budget)?
                    .count(&if *certain { counting.certain() } else { counting }, budget)?;
                reply::stated(Report::count(&count, true), count.status)
            }
            Question::Quotient { to } => {
                let game = source.game(budget)?;
                let quotient =
                    number(to)?.map_or_else(|| game.quotient(budget), |to| game.quotient_to(to, budget))?;
                reply::stated(Report::quotient(&quotient), quotient.status)
            }
            Question::Judge { input, certain } => {
                judge(&for_contest(source, budget)?, input, *certain, budget)?
            }
            Question::Export { language, to, certain } => {
                let request = Export::new(match &**language {
                    "python" => Language::Python,
                    "rust" => Language::Rust,
                    _ => Language::Cpp,
                });
                let request = filled(to)
                    .map(str::parse::<Position>)
                    .transpose()?
                    .into_iter()
                    .fold(request.program(), Export::table);
                let own = for_contest(source, budget)?
                    .export(&if *certain { request.certain() } else { request }, budget)?;
                json!({ "code": own.code, "status": own.status.to_string(), "notes": Vec::from_iter(own.warnings.iter().map(reply::note)) })
            }
            Question::Play(own) => own.scene(source, budget)?,
            Question::Reply(own) => own.reply(source, budget)?,
            Question::Hint(own) => own.hint(source, budget)?,
        })
    }
}
