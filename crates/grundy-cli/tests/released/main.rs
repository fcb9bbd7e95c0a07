//! Runs the command lines of each release, on that release's files, and compares what they give with what the
//! release gave. README.md says what may differ, and how to record a release.

#[path = "../common/mod.rs"]
mod common;

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

/// JSON fields that hold wording. They must stay, with their type.
const WORDING: [&str; 8] =
    ["reason", "formula", "condition", "code", "explanation", "text", "description", "rules"];

/// Whether a program that read `old` from the JSON field `name` is as well served by `new`.
fn keeps(name: &str, old: &Value, new: &Value) -> bool {
    match (old, new) {
        // What was unknown may become known, but a law that held outright must not gain a condition.
        (Value::Null, _) => name != "condition" || new.is_null(),
        (_, Value::Null) => name == "condition",
        _ if WORDING.contains(&name) => std::mem::discriminant(old) == std::mem::discriminant(new),
        _ if name == "status" => old == new || new == "proved" || new == "computed",
        (Value::Object(old), Value::Object(new)) => old.iter().all(|(name, was)| match new.get(name) {
            // Unless all winning moves were asked for, any one will do.
            Some(now) if name == "moves" && !old.contains_key("move_count") => {
                was[0].is_null() || now[0]["component"].is_u64() && now[0]["to"].is_array()
            }
            now => now.is_some_and(|now| keeps(name, was, now)),
        }),
        (Value::Array(old), Value::Array(new)) if name == "moves" => {
            old.len() == new.len() && old.iter().all(|old| new.iter().any(|new| keeps("", old, new)))
        }
        (Value::Array(old), Value::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| keeps("", old, new))
        }
        _ => old == new,
    }
}

/// The exit code and result of a case, and its stderr.
fn outcome(case: &Value, folder: &Path) -> (Value, String) {
    let words = shlex::split(case["run"].as_str().unwrap()).unwrap();
    let run = common::grundy(folder, &words, case["stdin"].as_str().unwrap_or_default().as_bytes());
    let out = if let Some(facts) = case["shows"].as_array() {
        let text = match case["writes"].as_str() {
            Some(file) => String::from_utf8_lossy(&fs::read(folder.join(file)).unwrap_or_default()).into(),
            None => run.out,
        };
        facts.iter().map(|fact| text.contains(fact.as_str().unwrap())).collect()
    } else {
        serde_json::from_str(&run.out).ok().filter(Value::is_object).unwrap_or(run.out.into())
    };
    (json!({ "exit": run.code, "out": out }), run.err)
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy_folder(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

#[test]
fn released_command_lines_give_what_they_gave() {
    let releases = fs::read_dir(common::root().join("crates/grundy-cli/tests/released")).unwrap();
    let (mut failures, mut compared) = (Vec::new(), 0);
    for release in releases.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()) {
        // Some commands write files.
        let scratch = tempfile::tempdir().unwrap();
        copy_folder(&release, scratch.path());
        let (list, mut recorded) = (release.join("cases.jsonl"), String::new());
        let is_recording = std::env::var_os("RECORD_RELEASE").as_deref() == release.file_name();
        for line in fs::read_to_string(&list).unwrap().lines() {
            let mut case: Value = serde_json::from_str(line).unwrap();
            let (now, errors) = outcome(&case, scratch.path());
            if is_recording {
                case["gave"] = now;
                recorded += &format!("{case}\n");
            } else if case["gave"].is_null() || !keeps("", &case["gave"], &now) {
                failures
                    .push(format!("grundy {}\n  gave {}\n  now  {now}\n{errors}", case["run"], case["gave"]));
            }
            compared += 1;
        }
        if is_recording {
            fs::write(list, recorded).unwrap();
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(compared > 100);
}

#[test]
fn only_compatible_changes_pass() {
    let made = |to: &str| json!({ "component": 0, "to": [to] });
    let one_way = [
        (json!({ "value": "1" }), json!({ "value": "1", "added": true })),
        (json!({ "value": null }), json!({ "value": "1" })),
        (json!({ "status": "conjectured" }), json!({ "status": "proved" })),
        (json!({ "condition": "k >= 1" }), json!({ "condition": null })),
        (json!({ "moves": [] }), json!({ "moves": [made("1")] })),
    ];
    for (weak, strong) in one_way {
        assert!(keeps("", &weak, &strong) && !keeps("", &strong, &weak), "{weak} and {strong}");
    }
    assert!(keeps("reason", &json!("so"), &json!("thus")) && !keeps("reason", &json!("so"), &json!(["so"])));
    assert!(!keeps("value", &json!("1"), &json!("2")) && !keeps("value", &json!("1"), &json!(1)));
    let all = |first, second| json!({ "move_count": "2", "moves": [made(first), made(second)] });
    assert!(keeps("", &all("1", "2"), &all("2", "1")) && !keeps("", &all("1", "2"), &all("1", "3")));
}
