//! An automaton as a function that walks its table.

use super::code::{Code, Kind, MAX_INPUT, atom, between, fill};
use super::condition::binary;
use super::writer::Writer;
use grundy_core::law::{Automaton, Form};
use grundy_core::{Binary, Expr};

impl Writer<'_> {
    pub(super) fn automaton(&mut self, law: &Automaton) {
        let (lang, long, numeration) = (self.lang, self.lang.integer(false), law.numeration());
        let weights =
            numeration.weights().map_while(|weight| weight.to_i64().filter(|&weight| weight <= MAX_INPUT));
        let mut weights = Vec::from_iter(weights);
        weights.reverse();
        let [next, outputs] =
            [law.next(), law.outputs()].map(|list| Vec::from_iter(list.iter().map(|&x| i64::from(x))));
        let (name, result) = if law.is_outcome() { ("wins", "bool") } else { ("grundy", long) };
        self.function(lang.function, name, result, |writer| {
            let numbers = writer.take_position("");
            for number in &numbers {
                writer.fail_if(
                    &atom(format!("{number} > {}", writer.literal(&MAX_INPUT.into()))),
                    "a number is above 10^18",
                );
            }
            let state = writer.variable("state", long, 0);
            let (place, last) = (writer.name("place"), weights.len() as i64 - 1);
            let header = fill(lang.range[0], &[&place, &atom(0), &atom(last), &atom(last + 1), &atom(1)]);
            let body = writer.body(|writer| {
                let weight = writer.entry_of(&weights, place.clone());
                let weight = writer.keep("weight", weight);
                for number in &numbers {
                    let cell =
                        format!("{state} * {} + {number} {} {weight}", numeration.radix(), lang.divide);
                    let cell = writer.keep("cell", atom(cell));
                    let after = writer.entry_of(&next, cell);
                    writer.assign(&state, "", after);
                    writer.assign(number, "%", &weight);
                }
            });
            writer.wrap(header, body);
            let mut value = writer.entry_of(&outputs, state);
            if law.is_outcome() {
                let wins = binary(writer.standing_for(value), Binary::Ne, 0);
                value = writer.test(&wins);
            }
            writer.result(&value);
        });
    }

    fn entry_of(&mut self, list: &[i64], index: Code) -> Code {
        let index = self.standing_for(index.of(Kind::Long, between(0, list.len() as i64 - 1)));
        self.item_of(list, &index)
    }

    fn standing_for(&mut self, code: Code) -> Expr {
        let var = self.scope.spare();
        self.scope.bind(var, code);
        var.into()
    }
}
