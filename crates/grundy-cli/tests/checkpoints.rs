//! `--checkpoint` on real files, and those that releases wrote.

mod common;

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

fn run(folder: &Path, line: &str) -> common::Run {
    common::grundy(folder, &shlex::split(line).unwrap(), b"")
}

/// Runs a table from the checkpoint `file`, compares it with one that has none, and gives how many values were loaded.
fn resume(folder: &Path, table: &str, file: &str) -> usize {
    let line = format!("table {table} --format bfile");
    let resumed = run(folder, &format!("{line} --checkpoint {file} --verbose"));
    assert!(resumed.code == 0 && resumed.out == run(folder, &line).out, "{table}: {}", resumed.err);
    number_after("it gives the first ", &resumed.err)
}

fn number_after(words: &str, text: &str) -> usize {
    text.split_once(words).map_or(0, |(_, rest)| rest.split(' ').next().unwrap().parse().unwrap())
}

#[test]
fn the_files_of_version_1_open_for_ever() {
    let cases = [
        ("officers.table", "0.6 --to 2000", 1001),
        ("shares.table", "'param d, S = {1}; take 1..n/d; take S' d=2 S=5,9 --to 900", 601),
        ("shares.table", "'take 1..n/2; take {5, 9}' --to 900", 601),
        ("gaps.table", "'take squares; require n % 7 != 5; n -> win if n == 50' --to 300", 101),
        ("wide.table", "'n -> [a for a in 0..n-1 if m >> a & 1] for m in 0..2**n-1' --to 17", 18),
    ];
    for (name, table, count) in cases {
        let folder = tempfile::tempdir().unwrap();
        let stored = common::root().join("crates/grundy-cli/tests/checkpoints/version-1").join(name);
        fs::copy(stored, folder.path().join(name)).unwrap();
        assert_eq!(resume(folder.path(), table, name), count, "{table}");
    }
}

#[test]
fn a_killed_run_leaves_what_it_last_saved() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_grundy"));
    command.args("table 0.007 --to 1e9 --summary --timeout 600 --checkpoint saved".split(' '));
    let mut child = command.current_dir(&folder).stdout(Stdio::null()).spawn().unwrap();
    while !folder.path().join("saved").exists() {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(resume(folder.path(), "0.007 --to 20000", "saved") > 0);
}

#[test]
fn a_hunt_that_runs_out_of_memory_goes_on_with_more() {
    let folder = tempfile::tempdir().unwrap();
    let first = run(folder.path(), "pattern 0.16 --memory 300K --timeout 600 --checkpoint saved");
    let saved = number_after("`saved` holds the first ", &first.err);
    assert!(first.code == 3 && saved > 0, "{}", first.err);
    let second = run(folder.path(), "pattern 0.16 --timeout 600 --checkpoint saved --verbose");
    assert!(second.out.contains("period 149459") && second.out.contains("proved"), "{}", second.err);
    assert_eq!(number_after("it gives the first ", &second.err), saved);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_wrong_file_is_bad_input_and_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("notes"), "take 1..n").unwrap();
    assert_eq!(resume(folder.path(), "kayles --to 99", "kayles"), 0);
    let cases = [
        ("table nim --to 9", "notes", "`notes` is not a checkpoint"),
        ("pattern nim", "kayles", "`kayles` is of another game: `octal 0.77`"),
        ("table wythoff --to 9", "kayles", "leave out `--checkpoint`"),
        ("table --graph notes", "kayles", "cannot be used with"),
        ("table nim --to 9", "no/folder", "there is no folder"),
        ("pattern nim", ".", "not a plain file"),
    ];
    for (line, file, cause) in cases {
        let before = fs::read(folder.path().join(file)).ok();
        let run = run(folder.path(), &format!("{line} --checkpoint {file}"));
        assert!(run.code == 2 && run.out.is_empty() && run.err.contains(cause), "{line}: {}", run.err);
        assert_eq!(fs::read(folder.path().join(file)).ok(), before);
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2);
}
