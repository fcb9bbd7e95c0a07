//! Loading a table from its checkpoint, and when to save it.

use std::cell::Cell;
use std::io;
use std::rc::Rc;
use std::time::Duration;

use super::Checkpoint;
use super::format::{self, Reader};
use super::identity::Identity;
use super::steps::pause_for;
use crate::game::Game;
use grundy_core::budget::Stopwatch;
use grundy_core::{Error, ErrorKind, GO_ON, Meter, Mover, Result, STOP};
use grundy_kernels::table::{Dense, Grid, Values};

/// The time to the next save is this share of the run so far, so that a crash loses little of it.
const AT_RISK: u32 = 16;
/// But it lies between these: nobody misses less, and saving more often than this for days wears a disk.
const INTERVAL: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(300)];
/// Whatever those say, it is this many times as long as the last save, which keeps saving to 2% of the time.
const SAVES_IN_INTERVAL: u32 = 50;

/// The time from one save to the next.
pub(super) fn interval(run: Duration, save: Duration) -> Duration {
    (run / AT_RISK).clamp(INTERVAL[0], INTERVAL[1]).max(save.saturating_mul(SAVES_IN_INTERVAL))
}

/// The heap with the largest value, if it has too few options for that. Kernels size their lists by that value, and
/// trust it, so it is checked where those lists would outgrow the table.
fn impossible_heap(table: &Dense, meter: &Meter) -> Result<Option<usize>> {
    let mut largest = None;
    for (heap, value) in
        table.values.iter().enumerate().filter(|&(_, value)| value as usize > table.values.len())
    {
        if Some((value, heap)) > largest && table.is_legal(heap, meter)? {
            largest = Some((value, heap));
        }
    }
    let Some((mut lacking, heap)) = largest else { return Ok(None) };
    let listing = Mover::new(&table.rules, meter).for_each(&table.grid.position(heap), &mut |_| {
        lacking -= 1;
        Ok(if lacking == 0 { STOP } else { GO_ON })
    })?;
    Ok(listing.is_continue().then_some(heap))
}

pub(crate) struct Keeper {
    checkpoint: Box<dyn Checkpoint>,
    name: String,
    identity: Identity,
    /// How many values the checkpoint is known to hold.
    saved: Cell<u64>,
    clock: Stopwatch,
    /// When the next save is.
    due: Cell<Duration>,
}

impl Keeper {
    /// The table of a game of one heap, with the first `most` of the values that were saved. It saves itself as it grows.
    pub(crate) fn open(
        checkpoint: Box<dyn Checkpoint>,
        game: &Game,
        most: usize,
        meter: &Meter,
    ) -> Result<(Rc<Keeper>, Dense)> {
        let (name, identity) = (checkpoint.name(), Identity::of(game, meter)?);
        let mut table = Dense::new(&identity.rules, Grid::default(), meter)?;
        let (saved, clock, due) = (Cell::new(0), Stopwatch::start(), Cell::default());
        let (keeper, before) =
            (Rc::new(Keeper { checkpoint, name, identity, saved, clock, due }), meter.spent());
        keeper.load(&mut table, most, meter).map_err(|error| match error.kind() {
            ErrorKind::Input => error,
            _ => error.reword(|cause| format!("the checkpoint `{}` was not loaded: {cause}", keeper.name)),
        })?;
        meter.attempted("the checkpoint", meter.spent() - before, || match table.values.len() {
            0 => "there is none yet".to_owned(),
            count => format!("it gives the first {count} values"),
        });
        // Loading took about as long as saving will.
        keeper.plan(Duration::ZERO);
        let own = keeper.clone();
        pause_for(&mut table, move |values, meter| match own.clock.elapsed() < own.due.get() {
            true => Ok(()),
            false => own.save(values, meter),
        });
        Ok((keeper, table))
    }

    /// Saves the values, whatever the run came to.
    pub(crate) fn close<T>(&self, values: &Values, result: Result<T>, meter: &Meter) -> Result<T> {
        self.save(values, meter)?;
        result.map_err(|error| match (error.kind(), self.saved.get()) {
            (ErrorKind::Input, _) | (_, 0) => error,
            (_, saved) => {
                error.reword(|cause| format!("{cause}; `{}` holds the first {saved} values", self.name))
            }
        })
    }

    fn load(&self, table: &mut Dense, most: usize, meter: &Meter) -> Result<()> {
        let Some(reader) = self.look(meter)? else { return Ok(()) };
        reader.values(&mut table.values, most, meter)?;
        match impossible_heap(table, meter)? {
            Some(heap) => {
                Err(format::damaged(&self.name, &format!("its value of the heap {heap} is impossible")))
            }
            None => Ok(()),
        }
    }

    /// What the checkpoint holds now, if anything. It must be of this game.
    fn look(&self, meter: &Meter) -> Result<Option<Reader<'_>>> {
        let reader = match self.checkpoint.open() {
            Ok(bytes) => Reader::new(bytes, &self.name, meter)?,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            Err(error) => return Err(format::unreadable(&self.name, &error)),
        };
        self.identity.check(&reader.identity, &self.name, meter)?;
        self.saved.set(reader.count);
        Ok(Some(reader))
    }

    /// No limit stops it, since it is needed most when one is reached. Nor is it charged: when it runs depends on the clock.
    fn save(&self, values: &Values, meter: &Meter) -> Result<()> {
        let (start, is_longer) = (self.clock.elapsed(), || values.len() as u64 > self.saved.get());
        // Another run may have written to it since.
        if is_longer()
            && let Err(error) = self.look(&meter.overtime(u64::MAX))
            && error.kind() == ErrorKind::Input
        {
            return Err(error);
        }
        if is_longer() {
            let written =
                self.checkpoint.replace(&mut |out| format::write(out, &self.identity.bytes, values));
            written.map_err(|error| {
                Error::input(format!("the checkpoint `{}` cannot be written: {error}", self.name)).with_help(
                    "what it held is kept; make room for a second copy of it, or move it, and run again",
                )
            })?;
            self.saved.set(values.len() as u64);
            self.plan(start);
        }
        Ok(())
    }

    /// Sets the next save, after one that began at `start`.
    fn plan(&self, start: Duration) {
        let now = self.clock.elapsed();
        self.due.set(now.saturating_add(interval(now, now - start)));
    }
}
