//! Solves the games of `bench/patterns.toml`, and fails if an answer is wrong or weaker than the file records.
//!
//! Methods are chosen by counted work, so with a timeout that is never reached the results are the same on
//! every machine. `GAMES=wythoff,euclid` runs only those.

mod common;

use std::sync::Mutex;

use serde_json::Value;

/// The command's JSON, or its complaint.
fn ask(command: &str, game: &Value, query: &str) -> Result<Value, String> {
    let words = [command, game["rule"].as_str().unwrap(), "--json", "--threads", "1", "--timeout", "600"];
    let words: Vec<String> = words.into_iter().chain(query.split_whitespace()).map(String::from).collect();
    let run = common::grundy(&common::root(), &words, b"");
    serde_json::from_str(&run.out).map_err(|_| format!("exit code {}: {}", run.code, run.err))
}

fn ensure(holds: bool, fault: &str, found: &Value) -> Result<(), String> {
    if holds { Ok(()) } else { Err(format!("{fault}: {found}")) }
}

/// Computed and proved answers are equally certain.
fn is_as_certain(status: &Value, recorded: &Value) -> bool {
    assert!(recorded.is_string(), "a game has no recorded status");
    status == recorded || status == "proved" || status == "computed"
}

fn check_answer(game: &Value, query: &str, known: &Value) -> Result<(), String> {
    let answer = ask("solve", game, query)?;
    let wins = known != "second" && known != "0";
    let is_value_right = known == "first" || known == "second" || answer["value"] == *known;
    ensure(is_value_right && answer["winner"] == if wins { "first" } else { "second" }, "wrong", &answer)?;
    let recorded = game["status_at"].get(query).unwrap_or(&game["status"]);
    ensure(is_as_certain(&answer["status"], recorded), "a weaker status", &answer)?;
    ensure(!wins || answer["moves"][0].is_object() || game["finds_move"] == false, "no winning move", &answer)
}

fn check_law(game: &Value, recorded: &Value) -> Result<(), String> {
    let law = ask("pattern", game, "")?;
    // Any other kind gives all the values, so one may stand for another.
    ensure(law["kind"] != "outcome" || recorded["kind"] == "outcome", "only who wins", &law)?;
    ensure(law["condition"].is_null() || recorded["condition"].is_string(), "a new condition", &law)?;
    ensure(is_as_certain(&law["status"], &recorded["status"]), "a weaker status", &law)
}

fn faults(name: &str, game: &Value) -> Vec<String> {
    let answers = game["answers"].as_object().unwrap().iter();
    answers
        .map(|(query, known)| (query.as_str(), check_answer(game, query, known)))
        .chain(game.get("law").map(|law| ("its law", check_law(game, law))))
        .filter_map(|(what, result)| Some(format!("{name}, {what}: {}", result.err()?)))
        .collect()
}

#[test]
#[ignore = "takes about three minutes of CPU; .ci/run runs it"]
fn benchmark_games_keep_their_answers_laws_and_statuses() {
    let text = std::fs::read_to_string(common::root().join("bench/patterns.toml")).unwrap();
    let groups: Value = toml::from_str(&text).unwrap();
    let mut games: Vec<_> =
        groups.as_object().unwrap().values().flat_map(|group| group.as_object().unwrap()).collect();
    assert!(games.len() >= 75, "games are missing");
    if let Ok(chosen) = std::env::var("GAMES") {
        games.retain(|(name, _)| chosen.split(',').any(|wanted| wanted == *name));
        assert_eq!(games.len(), chosen.split(',').count(), "GAMES names an unknown game");
    }
    let (waiting, failures) = (Mutex::new(games), Mutex::new(Vec::new()));
    let next = || waiting.lock().unwrap().pop();
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                while let Some((name, game)) = next() {
                    let found = faults(name, game);
                    failures.lock().unwrap().extend(found);
                }
            });
        }
    });
    let failures = failures.into_inner().unwrap();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
