//! Runs the `console` blocks of the README and the manual, and the links between their pages.
//!
//! A line `$ grundy …` is followed by what it prints, stderr first. `...` stands for any lines, and `[..]`
//! for any text in a line. With `UPDATE_MANUAL=1`, output that differs is written into the page.

mod common;

use std::fs;
use std::path::{Path, PathBuf};

fn pages() -> Vec<PathBuf> {
    let docs = fs::read_dir(common::root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension().is_some_and(|ending| ending == "md"))
        .chain([common::root().join("README.md")])
        .collect()
}

/// The little of a shell that the examples use: `echo` or `printf` into a pipe, `cat`, `<` and `>`.
fn shell(line: &str, folder: &Path) -> String {
    let mut words = shlex::split(line).unwrap_or_else(|| panic!("bad quoting in `{line}`"));
    let mut stdin = Vec::new();
    if let Some(pipe) = words.iter().position(|word| word == "|") {
        let source: Vec<String> = words.drain(..=pipe).collect();
        stdin = match (source[0].as_str(), source[1..pipe].join(" ")) {
            ("echo", text) => text + "\n",
            ("printf", text) => text.replace("\\n", "\n"),
            _ => panic!("`{line}` pipes from something else than echo or printf"),
        }
        .into_bytes();
    }
    let mut redirect = |sign: &str| {
        words
            .iter()
            .position(|word| word == sign)
            .map(|at| folder.join(words.drain(at..at + 2).next_back().unwrap()))
    };
    let (source, target) = (redirect("<"), redirect(">"));
    stdin.extend(source.iter().flat_map(|path| fs::read(path).unwrap()));
    match words[0].as_str() {
        "cat" => fs::read_to_string(folder.join(&words[1])).unwrap(),
        "grundy" => {
            let run = common::grundy(folder, &words[1..], &stdin);
            assert!(run.code <= 3, "`{line}` crashed: {}", run.err);
            target.iter().for_each(|path| fs::write(path, &run.out).unwrap());
            if target.is_some() { run.err } else { run.err + &run.out }
        }
        _ => panic!("`{line}` belongs in an `sh` block"),
    }
}

fn line_matches(pattern: &str, line: &str) -> bool {
    let Some((head, tail)) = pattern.split_once("[..]") else { return pattern == line };
    line.strip_prefix(head).is_some_and(|rest| {
        (0..=rest.len()).any(|at| rest.get(at..).is_some_and(|rest| line_matches(tail, rest)))
    })
}

fn lines_match(patterns: &[&str], lines: &[&str]) -> bool {
    match patterns.split_first() {
        None => lines.iter().all(|line| line.is_empty()),
        Some((&"...", rest)) => (0..=lines.len()).any(|at| lines_match(rest, &lines[at..])),
        Some((pattern, rest)) => {
            line_matches(pattern, lines.first().unwrap_or(&"").trim_end())
                && lines_match(rest, lines.get(1..).unwrap_or_default())
        }
    }
}

/// A scratch folder with a copy of the examples, so that commands can write files.
fn scratch() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir_all(folder.path().join("docs/img")).unwrap();
    for name in ["examples", "docs/recipes"] {
        fs::create_dir(folder.path().join(name)).unwrap();
        for entry in fs::read_dir(common::root().join(name)).unwrap().map(Result::unwrap) {
            fs::copy(entry.path(), folder.path().join(name).join(entry.file_name())).unwrap();
        }
    }
    folder
}

#[test]
fn examples_print_what_the_manual_says() {
    let (mut failures, mut commands) = (Vec::new(), 0);
    for page in pages() {
        let (text, folder) = (fs::read_to_string(&page).unwrap(), scratch());
        let (mut lines, mut in_console, mut updated) = (text.lines().peekable(), false, Vec::new());
        while let Some(line) = lines.next() {
            updated.push(line.to_owned());
            in_console = if line.starts_with("```") { line == "```console" } else { in_console };
            let Some(command) = line.strip_prefix("$ ").filter(|_| in_console) else { continue };
            let expected: Vec<&str> = std::iter::from_fn(|| {
                lines.next_if(|next| !next.starts_with("$ ") && !next.starts_with("```"))
            })
            .collect();
            let printed = shell(command, folder.path());
            commands += 1;
            if lines_match(&expected, &printed.lines().collect::<Vec<_>>()) {
                updated.extend(expected.iter().map(|&line| line.to_owned()));
            } else {
                failures.push(format!("{}: `{command}` printed\n{printed}", page.display()));
                updated.extend(
                    printed
                        .lines()
                        .chain(expected.last().filter(|last| last.is_empty()).copied())
                        .map(|line| line.trim_end().to_owned()),
                );
            }
        }
        if std::env::var_os("UPDATE_MANUAL").is_some() {
            fs::write(&page, updated.join("\n") + "\n").unwrap();
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(commands > 20);
}

#[test]
fn links_lead_to_files_and_the_readme_lists_every_page() {
    let readme = fs::read_to_string(common::root().join("README.md")).unwrap();
    for page in pages() {
        let (text, name) = (fs::read_to_string(&page).unwrap(), page.file_name().unwrap().to_str().unwrap());
        let prose: String =
            text.split("```").step_by(2).flat_map(|part| part.split('`').step_by(2)).collect();
        for link in prose.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
            assert!(
                link.starts_with("http") || page.with_file_name("").join(link).exists(),
                "{name} links to {link}"
            );
        }
        assert!(
            name == "README.md" || readme.contains(&format!("docs/{name}")),
            "the README does not list {name}"
        );
    }
}
