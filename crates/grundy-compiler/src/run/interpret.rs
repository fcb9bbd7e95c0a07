//! The meaning of a program's steps. It relies on no slack, and checks every access.

use super::{INTERPRETED, Run};
use crate::program::{DONE, DOUBT, EARLY, Label, Loop, MAX_TURNS, Step};

/// Steps either end, or go to a label.
type Flow = Result<(), Label>;

impl Run<'_, '_> {
    pub(super) fn interpret(&mut self) -> Label {
        let program = self.program;
        match self.pay(program.weight, INTERPRETED) {
            Some(()) => self.steps(&program.steps).err().unwrap_or(DONE),
            None => DOUBT,
        }
    }

    fn steps(&mut self, steps: &[Step]) -> Flow {
        for step in steps {
            let registers = &self.frame.registers;
            let (to, word) = match *step {
                Step::Op { op, to, a, b } => (to, op.apply(registers[a], registers[b])),
                Step::Select { to, condition, a, b } => {
                    (to, registers[if registers[condition] != 0 { a } else { b }])
                }
                Step::Copy { to, from } => (to, registers[from]),
                Step::Leave { when, label, .. } if registers[when] != 0 => return Err(label),
                Step::Leave { .. } => continue,
                Step::Item { to, index } => {
                    let data = &self.program.data;
                    (to, data[(registers[index] as u64).min(data.len() as u64 - 1) as usize])
                }
                Step::Member { to, call, index } => {
                    let index = usize::try_from(registers[index]).unwrap_or(usize::MAX);
                    (to, self.frame.buffers[call].words.get(index).copied().unwrap_or(0))
                }
                Step::Cell { to, fixed, moving, limit, .. } => {
                    let offset = registers[fixed].wrapping_add(registers[moving]);
                    match (offset as u64) < registers[limit] as u64 {
                        true => (to, self.world.table.load(offset as usize)),
                        false if self.program.waits => (to, self.world.neighbours.late(offset).ok_or(DOUBT)?),
                        false => return Err(EARLY),
                    }
                }
                Step::Get { to, index } => {
                    let index = usize::try_from(registers[index]).unwrap_or(usize::MAX);
                    (to, *self.frame.numbers.get(index).ok_or(DOUBT)?)
                }
                Step::Call { to, call } => (to, self.call(call)),
                Step::Ask { to, count } => (to, self.ask(registers[count]).ok_or(DOUBT)?),
                _ => {
                    self.act(step)?;
                    continue;
                }
            };
            self.frame.registers[to] = word;
        }
        Ok(())
    }

    /// A step with no result.
    #[inline(always)]
    fn act(&mut self, step: &Step) -> Flow {
        let registers = &self.frame.registers;
        match *step {
            Step::Block { label, ref body } => self.block(body, label)?,
            Step::Loop(ref turns) => self.repeat(turns)?,
            Step::Store { offset, value } => {
                self.world.table.store(registers[offset] as usize, registers[value])
            }
            Step::Mark { value } => {
                let (value, marks) = (registers[value], &mut self.world.marks);
                match (value as u64) < marks.bytes.len() as u64 - 1 {
                    true => marks.bytes[value as usize] = marks.stamp,
                    false => self.world.neighbours.defer(value).ok_or(DOUBT)?,
                }
            }
            Step::Put { index, number } => {
                let place = usize::try_from(registers[index])
                    .ok()
                    .and_then(|index| self.frame.numbers.get_mut(index));
                *place.ok_or(DOUBT)? = registers[number];
            }
            _ => {}
        }
        Ok(())
    }

    #[inline(always)]
    fn block(&mut self, body: &[Step], own: Label) -> Flow {
        self.steps(body).or_else(|label| if label == own { Ok(()) } else { Err(label) })
    }

    fn repeat(&mut self, turns: &Loop) -> Flow {
        let (from, to) = (self.frame.registers[turns.from], self.frame.registers[turns.to]);
        let Some(swept) = turns.sweep.and_then(|sweep| self.sweep(sweep)) else {
            return self.count(turns, from, to);
        };
        self.count(turns, from, swept.start)?;
        self.count(turns, swept.end, to)
    }

    fn count(&mut self, turns: &Loop, from: i64, to: i64) -> Flow {
        let is_lazy = !turns.manner.is_prepaid();
        if !is_lazy && from < to {
            let count = Some(to.abs_diff(from)).filter(|&count| count <= MAX_TURNS as u64).ok_or(DOUBT)?;
            self.pay(count * turns.weight, INTERPRETED).ok_or(DOUBT)?;
        }
        for turn in from..to {
            if is_lazy {
                self.pay(turns.weight, INTERPRETED).ok_or(DOUBT)?;
            }
            let registers = &mut self.frame.registers;
            registers[turns.turn] = turn;
            for &(multiple, slope) in &turns.multiples {
                registers[multiple] = turn.wrapping_mul(registers[slope]);
            }
            self.block(&turns.body, turns.label)?;
        }
        Ok(())
    }
}
