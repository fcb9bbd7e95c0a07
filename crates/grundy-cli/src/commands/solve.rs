//! `grundy solve`

use super::*;

/// Name the winner of a position, or of a sum of games, and a winning move
#[derive(Args)]
#[command(after_help = "\
Examples:
  grundy solve 'take 1..n/2' 10 11 1e18
  grundy solve osho b=6 11 b=3 2 + wythoff 3,5 + kayles 7:3
  grundy solve cram r=5 c=6 + node-kayles G=@ring.dot
  grundy solve --graph moves.txt a c c")]
pub(crate) struct Solve {
    /// List every winning move
    #[arg(long)]
    all_moves: bool,
    /// Show the options, the mex and the xor behind the answer
    #[arg(long)]
    explain: bool,
    /// Spend the whole budget on a computed or proved answer, and give no conjecture
    #[arg(long)]
    certain: bool,
    #[command(flatten)]
    sum: SumArgs,
    #[command(flatten)]
    limits: Limits,
}

impl Solve {
    pub(crate) fn run(self, matches: &ArgMatches) -> Result {
        let sum = self.sum.sum(matches, &self.limits.budget(DefaultTimeout::TenSeconds))?;
        let sum = sum.all_moves(self.all_moves).explain(self.explain).certain(self.certain);
        let solution = self.limits.run(DefaultTimeout::TenSeconds, |budget| sum.solve(budget))?;
        self.limits.print(Report::solution(&sum, &solution, self.all_moves, self.explain))
    }
}
