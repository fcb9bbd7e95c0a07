//! `grundy plot`

use std::path::{Path, PathBuf};

use super::*;
use crate::output_file::OutputFile;

/// Draw the Grundy values, in the terminal or as SVG or PNG
#[derive(Args)]
#[command(after_help = "\
Examples:
  grundy plot halving --to 1000
  grundy plot wythoff --to 300 -o wythoff.png
  grundy plot --graph moves.txt -o moves.svg")]
pub(crate) struct Plot {
    /// Write the picture to a file that ends in .svg or .png
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The picture's title [default: the game]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    #[command(flatten)]
    args: TableArgs,
}

type Encoder = fn(&grundy::Plot) -> Vec<u8>;

fn encoder(path: &Path) -> Result<Encoder> {
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("svg") => Ok(|plot| plot.svg().into_bytes()),
        Some("png") => Ok(grundy::Plot::png),
        _ => Err(Failure::usage(
            format!("`{}` does not end in .svg or .png", path.display()),
            "the ending chooses the format; leave out -o to draw in the terminal",
        )),
    }
}

impl Plot {
    pub(crate) fn run(self) -> Result {
        let (args, path) = (&self.args, self.output.as_deref());
        let file =
            path.map(|path| Ok::<_, Failure>((encoder(path)?, OutputFile::check(path)?))).transpose()?;
        let show = |plot: grundy::Plot, title: Option<String>, table| {
            let plot = title.iter().chain(&self.title).fold(plot, |plot, title| plot.title(title));
            file.iter().try_for_each(|(encode, file)| file.write(&encode(&plot)))?;
            let (columns, rows) = output::screen().unwrap_or(output::USUAL_SCREEN);
            let text =
                file.is_none().then(|| plot.text(columns, rows, output::has_colour() && !args.limits.json));
            args.limits.print(Report::picture(
                table,
                path.map(|path| path.display().to_string()),
                text.as_deref(),
            ))
        };
        if let Some(path) = &args.graph {
            let title = path.file_name().filter(|&name| name != "-").map(|name| name.display().to_string());
            return args.with_graph(path, |values, roots| {
                show(args.run(|budget| values.plot(roots, budget))?, title, None)
            });
        }
        let game = args.game()?;
        if let count @ 3.. = args.axes(&game)? {
            let message = format!("a plot shows games of one or two numbers, and this one has {count}");
            return Err(Failure::usage(message, "`grundy table` shows it a slice at a time"));
        }
        let title: Vec<&str> = args.words().into_iter().flat_map(str::split_whitespace).collect();
        let table = args.table(&game, None)?;
        show(table.plot()?, Some(title.join(" ")), Some(&table))
    }
}
