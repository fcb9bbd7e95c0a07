//! `grundy export`

use grundy::{Language, Position};

use super::*;

/// Write the pattern as code, or as a whole program to submit
#[derive(Args)]
#[command(after_help = "\
Examples:
  grundy export halving --lang cpp --program > a.cpp
  grundy export 'param k; require k >= 3; take 1, 2, k' --lang python
  grundy export 'take fibonacci' --lang rust --to 1000")]
pub(crate) struct Export {
    #[arg(help = GAME_HELP)]
    game: String,
    /// Values for parameters, such as b=6; the code takes the others as arguments
    #[arg(value_name = "PARAMETER")]
    parameters: Vec<String>,
    /// The language to write
    #[arg(long, value_enum, ignore_case = true)]
    lang: Lang,
    /// Write a whole program, which reads a contest's input and prints its output
    #[arg(long)]
    program: bool,
    /// Have the program read this file in place of stdin
    #[arg(long, value_name = "NAME")]
    file: Option<String>,
    #[command(flatten)]
    formats: judge::Formats,
    /// Write the mex loop for the positions up to this one, in place of a pattern
    #[arg(long, value_name = "CORNER", allow_hyphen_values = true)]
    to: Option<String>,
    /// Refuse a pattern that is only conjectured
    #[arg(long)]
    certain: bool,
    /// The last player to move loses
    #[arg(long)]
    misere: bool,
    #[command(flatten)]
    limits: Limits,
}

#[derive(Clone, Copy, ValueEnum)]
enum Lang {
    #[value(alias = "c++")]
    Cpp,
    #[value(aliases = ["py", "python3"])]
    Python,
    #[value(alias = "rs")]
    Rust,
}

impl Export {
    pub(crate) fn run(self) -> Result {
        let for_programs = [
            ("--file", self.file.is_some()),
            ("--input", self.formats.input.is_some()),
            ("--output", !self.formats.output.is_empty()),
        ];
        if let Some((flag, _)) = for_programs.iter().find(|flag| flag.1 && !self.program) {
            return Err(Failure::usage(format!("`{flag}` is for a whole program"), "add `--program`"));
        }
        let game = self.formats.apply(game_arg::load_with(&self.game, &self.parameters, &self.limits)?)?;
        let game = if self.misere { game.misere() } else { game };
        let mut request = grundy::Export::new(match self.lang {
            Lang::Cpp => Language::Cpp,
            Lang::Python => Language::Python,
            Lang::Rust => Language::Rust,
        });
        if self.program {
            request = self.file.iter().fold(request.program(), |request, file| request.program_reading(file));
        }
        if let Some(corner) = &self.to {
            request = request.table(corner.parse::<Position>()?);
        }
        if self.certain {
            request = request.certain();
        }
        let exported = self.limits.run(DefaultTimeout::TenSeconds, |budget| game.export(&request, budget))?;
        exported.warnings.iter().for_each(crate::failure::warn);
        self.limits.print(Report::code(&exported))
    }
}
