//! The options of a position with lists, sets or texts, for either search.

use std::cell::{OnceCell, RefCell};

use crate::layout::Layout;
use crate::moves::Visitor;
use crate::program::{DONE, EARLY, MAX_ROOM};
use crate::run::{Frame, Routine, Tier, World};
use crate::write::{Builder, POSITION_SLOT};
use grundy_core::eval::Flow;
use grundy_core::{GO_ON, Lease, Meter, Result, Rules};

/// The slots of a new frame have so many words, which hold the lists of most games.
const FIRST_ROOM: usize = 64;

/// The program of one game's options. It is written when it is first needed.
#[derive(Default)]
pub struct ListMoves {
    tier: Tier,
    /// `None` inside if no program can be written.
    routine: OnceCell<Option<Routine>>,
    /// A visit may ask for the options of another position, which takes another frame.
    #[expect(clippy::vec_box, reason = "a frame is taken and put back for every position")]
    spare: RefCell<Vec<Box<Desk>>>,
}

/// A frame whose numbers are slots for lists, each of `room` words.
struct Desk {
    frame: Frame,
    room: usize,
    lease: Option<Lease>,
}

impl Desk {
    fn widen(&mut self, room: usize, slots: usize, meter: &Meter) -> Option<()> {
        if room > self.room {
            let room = Some(room.next_power_of_two()).filter(|&room| room <= MAX_ROOM as usize)?;
            (self.frame.numbers, self.lease) = (Vec::new(), None);
            self.lease = Some(meter.lease(8 * (room * slots) as u64).ok()?);
            (self.frame.numbers, self.room) = (vec![0; room * slots], room);
        }
        Some(())
    }
}

/// The parts of an option: the words of each, and whether its copies are odd.
pub struct Parts<'p>(&'p [i64]);

impl<'p> Iterator for Parts<'p> {
    type Item = (&'p [i64], bool);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let &[len, is_odd] = self.0.split_off(..2)? else { return None };
        Some((self.0.split_off(..len as usize)?, is_odd != 0))
    }
}

impl ListMoves {
    pub fn new(tier: Tier) -> Self {
        ListMoves { tier, ..ListMoves::default() }
    }

    fn write(&self, rules: &Rules, layout: &Layout, meter: &Meter) -> Option<Routine> {
        let (mut builder, inputs, _) = Builder::new(&[(1, MAX_ROOM), (0, MAX_ROOM)], meter);
        // Each frame of a deep search would keep results of its own.
        builder.keeps_from = usize::MAX;
        builder.list_options(rules, layout, inputs[0], inputs[1]);
        builder.program.may_restart = true;
        Some(Routine::new(builder.finish()?, self.tier))
    }

    /// Visits the legal options of a legal position in the order of the definition, but may start again with the first.
    /// The rules and the layout must always be the same. `None`, perhaps after some of the options, leaves the position
    /// to the definition.
    #[inline]
    pub fn for_each(
        &self,
        (rules, layout): (&Rules, &Layout),
        position: &[i64],
        meter: &Meter,
        mut visit: impl FnMut(Parts) -> Result<Flow>,
    ) -> Result<Option<Flow>> {
        let Some(routine) = self.routine.get_or_init(|| self.write(rules, layout, meter)) else {
            return Ok(None);
        };
        let new = || Box::new(Desk { frame: routine.frame(), room: 0, lease: None });
        let mut desk = self.spare.borrow_mut().pop().unwrap_or_else(new);
        let mut visitor = Visitor { visit: &mut |numbers| visit(Parts(numbers)), flow: Ok(GO_ON) };
        let mut room = position.len().max(FIRST_ROOM);
        while desk.widen(room, routine.program.slots, meter).is_some() {
            let Desk { frame, room: words, .. } = &mut *desk;
            frame.numbers[POSITION_SLOT * *words..][..position.len()].copy_from_slice(position);
            frame.registers[..2].copy_from_slice(&[*words as i64, position.len() as i64]);
            let end = routine.run(frame, World::new(&mut visitor, meter));
            // It ends early if a list has outgrown its slot.
            if end != EARLY {
                self.spare.borrow_mut().push(desk);
                return visitor.flow.map(|flow| (end == DONE || flow.is_break()).then_some(flow));
            }
            room = 2 * desk.room;
        }
        Ok(None)
    }
}
