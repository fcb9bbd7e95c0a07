//! Compiles and runs exported code.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::sync::LazyLock;

/// The languages whose tools are here.
pub(crate) static LANGUAGES: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let is_here = |&(language, tool): &(&str, &str)| {
        let found = Command::new(tool).arg("--version").output().is_ok_and(|output| output.status.success());
        if !found {
            assert!(std::env::var_os("GRUNDY_ALL_LANGUAGES").is_none(), "`{tool}` is missing");
            // The harness hides what `eprintln!` prints.
            let note = format!("note: `{tool}` is missing, so exported {language} is left out\n");
            std::io::stderr().write_all(note.as_bytes()).unwrap();
        }
        found
    };
    let tools = [("cpp", "g++"), ("python", "python3"), ("rust", "rustc")];
    tools.into_iter().filter(is_here).map(|(language, _)| language).collect()
});

/// Compiles one file, with every warning an error, and gives the command that runs it.
pub(crate) fn build(language: &str, code: &str, flags: &[&str], folder: &Path, name: &str) -> Vec<String> {
    let (source, mut compiler) = match language {
        "cpp" => (format!("{name}.cpp"), Command::new("g++")),
        "rust" => (format!("{name}.rs"), Command::new("rustc")),
        _ => (format!("{name}.py"), Command::new("python3")),
    };
    fs::write(folder.join(&source), code).unwrap();
    match language {
        // An overflow or a bad shift stops the program, as it does in Rust.
        "cpp" => compiler.args([
            "-std=c++17",
            "-Wall",
            "-Wextra",
            "-Werror",
            "-fsanitize=undefined",
            "-fsanitize-undefined-trap-on-error",
        ]),
        "rust" => compiler.args(["-D", "warnings"]),
        _ => return ["python3", "-S", "-W", "error", &source].map(str::to_owned).into(),
    };
    let output = compiler.args(flags).args([&source, "-o", name]).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    vec![folder.join(name).display().to_string()]
}

/// The command for each program. They are compiled as one, which its argument tells what to run.
pub(crate) fn build_all(language: &str, programs: &[String], folder: &Path) -> Vec<Vec<String>> {
    let (mut top, mut bodies, mut choices) = (String::new(), String::new(), String::new());
    for (index, code) in programs.iter().enumerate() {
        if language == "cpp" {
            let (includes, rest): (Vec<_>, Vec<_>) =
                code.lines().partition(|line| line.starts_with("#include"));
            top += &(includes.join("\n") + "\n");
            bodies += &format!(
                "namespace p{index} {{\n{}\n}}\n",
                rest.join("\n").replace("int main()", "void run()")
            );
            choices += &format!("case {index}: p{index}::run(); break;\n");
        } else {
            bodies += &format!("mod p{index} {{\n{}\n}}\n", code.replace("fn main()", "pub fn run()"));
            choices += &format!("\"{index}\" => p{index}::run(),\n");
        }
    }
    let command = match language {
        "cpp" => {
            let main = format!("int main(int, char** words) {{ switch (atoi(words[1])) {{ {choices} }} }}");
            build(language, &(top + &bodies + &main), &[], folder, "all")
        }
        "rust" => {
            let main =
                format!("fn main() {{ match &*std::env::args().nth(1).unwrap() {{ {choices} _ => {{}} }} }}");
            build(language, &(bodies + &main), &["--edition", "2021"], folder, "all")
        }
        _ => {
            return (0..)
                .zip(programs)
                .map(|(i, code)| build(language, code, &[], folder, &format!("p{i}")))
                .collect();
        }
    };
    (0..programs.len()).map(|index| [&command[..], &[index.to_string()]].concat()).collect()
}

pub(crate) fn run(command: &[String], input: &str, folder: &Path) -> Output {
    fs::write(folder.join("stdin"), input).unwrap();
    let stdin = Stdio::from(File::open(folder.join("stdin")).unwrap());
    Command::new(&command[0]).args(&command[1..]).stdin(stdin).current_dir(folder).output().unwrap()
}
