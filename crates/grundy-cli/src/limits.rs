//! The flags of every command that answers a question.

use std::time::Duration;

use clap::Args;
use grundy::Budget;
use grundy::report::Report;

use crate::{failure, output, progress};

/// How long a command runs when `--timeout` does not say.
#[derive(Clone, Copy)]
pub(crate) enum DefaultTimeout {
    TenSeconds,
    Unlimited,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Output and limits")]
pub(crate) struct Limits {
    /// Print JSON, with every integer as a decimal string
    #[arg(long)]
    pub(crate) json: bool,
    /// Say on stderr each method that is tried, and why it stops
    #[arg(long, short)]
    pub(crate) verbose: bool,
    /// Give up after this long [default: 10; none for table, judge and plot]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub(crate) timeout: Option<Duration>,
    /// The most memory to use, with a unit: 512M, 4G
    #[arg(long, value_name = "SIZE", value_parser = size, default_value = "4G")]
    pub(crate) memory: u64,
    /// The most threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Limits {
    /// The budget, for work that shows no progress.
    pub(crate) fn budget(&self, default: DefaultTimeout) -> Budget {
        let default = matches!(default, DefaultTimeout::TenSeconds).then_some(Duration::from_secs(10));
        let budget =
            self.timeout.or(default).into_iter().fold(Budget::new().memory(self.memory), Budget::timeout);
        let budget = if self.verbose { budget.on_attempt(failure::note) } else { budget };
        self.threads.into_iter().map(usize::from).fold(budget, Budget::threads)
    }

    /// Does `work` under the budget, with a progress bar on a terminal if it takes over a second.
    pub(crate) fn run<T>(&self, default: DefaultTimeout, work: impl FnOnce(&Budget) -> T) -> T {
        progress::watch(self.budget(default), work)
    }

    pub(crate) fn print(&self, report: Report<'_>) -> failure::Result {
        report.methods.iter().filter(|_| self.verbose).for_each(failure::note);
        output::print(report, self.json)
    }
}

fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.strip_suffix('s').unwrap_or(text).parse::<f64>().ok().filter(|&seconds| seconds > 0.0);
    let seconds = seconds.ok_or("give a number of seconds above 0, such as 30 or 0.5")?;
    Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
}

fn size(text: &str) -> Result<u64, String> {
    let upper = text.to_ascii_uppercase();
    let sized = upper.strip_suffix("IB").or_else(|| upper.strip_suffix('B')).unwrap_or(&upper);
    let bytes = ['K', 'M', 'G', 'T'].iter().zip(1..).find_map(|(&unit, power)| {
        Some(sized.strip_suffix(unit)?.trim().parse::<f64>().ok()? * 1024f64.powi(power))
    });
    bytes
        .filter(|&bytes| bytes >= 1.0)
        .map(|bytes| bytes as u64)
        .ok_or_else(|| "give a size with a unit, such as 512M or 4G".to_owned())
}
