//! Sums of tokens on graphs and ordinary finite games: who wins, and how.
//!
//! Moving to any zero can circle for ever. But after any move from a zero there is an answer back to zero
//! that leaves a lower total of [ranks](super::Labels::rank) than before that move, unless both moves are in
//! finite games. So the move to zero that lowers the total most always ends in a win.

use super::{Graph, GraphValues};
use crate::outcome::Winner;
use grundy_core::{Int, Meter, Nimber, Result};

/// `copies` tokens on one vertex.
pub(crate) struct Token<'g> {
    pub(crate) graph: &'g Graph,
    pub(crate) vertex: u32,
    pub(crate) copies: Int,
}

/// One copy of `tokens[token]` slides to the vertex `to`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TokenMove {
    pub(crate) token: usize,
    pub(crate) to: u32,
}

/// The outcome of a sum, and the good moves: those that keep a win, or else a draw.
#[derive(Debug)]
pub(crate) struct Verdict {
    pub(crate) winner: Winner,
    /// The value of the whole sum, if it is finite.
    pub(crate) value: Option<Nimber>,
    /// Every good move of a token, best first. Only the best move is sure to make progress.
    pub(crate) moves: Vec<TokenMove>,
    /// A move in the other components is good if it changes their xor to this.
    pub(crate) others_target: Option<Nimber>,
    /// The best move is one to `others_target`, which is then below their xor, so that such a move exists.
    pub(crate) others_first: bool,
    /// In a draw, a move in the other components is good unless it changes their xor to one of these.
    pub(crate) others_avoid: Vec<Nimber>,
}

/// Solves the sum of `tokens` and of finite games whose values have the xor `others`.
pub(crate) fn solve_tokens(tokens: &[Token<'_>], others: &Nimber, meter: &Meter) -> Result<Verdict> {
    let mut present = Vec::new();
    let mut xor = 0;
    // The tokens of infinite value. Beyond three, the number makes no difference even after a move.
    let mut infinite = Vec::new();
    for (index, token) in tokens.iter().enumerate().filter(|(_, token)| token.copies.is_positive()) {
        let values = GraphValues { graph: token.graph, labels: token.graph.labels(meter)? };
        match values.labels.get(token.vertex) {
            Some(value) if token.copies.is_odd() => xor ^= u64::from(value),
            Some(_) => {}
            None => {
                let copies = token.copies.to_usize().unwrap_or(3).min(3 - infinite.len());
                infinite.extend((0..copies).map(|_| (index, values.exits(token.vertex))));
            }
        }
        present.push((index, token.vertex, values));
    }
    // A value too large for this is as far out of any token's reach as the stand-in.
    let finite = xor ^ others.0.to_u64().unwrap_or(u64::MAX);
    let has = |exits: &[u32], value: u64| u32::try_from(value).is_ok_and(|v| exits.binary_search(&v).is_ok());
    let winner = match &infinite[..] {
        [] if finite == 0 => Winner::Second,
        [] => Winner::First,
        [(_, exits)] if has(exits, finite) => Winner::First,
        _ => Winner::Draw,
    };

    let (mut moves, mut lease) = (Vec::new(), meter.lease(0)?);
    for (token, from, values) in present {
        let (old, options) = (values.labels.get(from), values.graph.successors(from));
        meter.tick(20 + 10 * options.len() as u64)?;
        // Sorting them takes as much again.
        lease.resize(2 * ((moves.len() + options.len()) * size_of::<(i64, TokenMove)>()) as u64)?;
        let mut staying: Vec<&[u32]> = infinite.iter().map(|(_, exits)| &exits[..]).collect();
        if old.is_none() {
            staying.remove(infinite.iter().position(|&(index, _)| index == token).unwrap_or(0));
        }
        for &to in options {
            let new = values.labels.get(to);
            let after = finite ^ u64::from(old.unwrap_or(0) ^ new.unwrap_or(0));
            let good = match (&staying[..], new) {
                ([], Some(_)) => after == 0,
                _ if winner != Winner::Draw => false,
                ([], None) => {
                    meter.tick(20 * values.graph.successors(to).len() as u64)?;
                    !has(&values.exits(to), after)
                }
                ([exits], Some(_)) => !has(exits, after),
                _ => true,
            };
            if good {
                let rise = i64::from(values.labels.rank(to)) - i64::from(values.labels.rank(from));
                moves.push((if winner == Winner::First { rise } else { 0 }, TokenMove { token, to }));
            }
        }
    }
    moves.sort_by_key(|&(rise, _)| rise);

    let beside_tokens = |value: u64| Nimber::from(value ^ xor);
    let (others_target, others_avoid) = match (winner, &infinite[..]) {
        (Winner::First, []) => (Some(beside_tokens(0)), Vec::new()),
        (Winner::Draw, [(_, exits)]) => {
            let mex = exits.iter().zip(0..).take_while(|&(&exit, value)| exit == value).count();
            (Some(beside_tokens(mex as u64)), exits.iter().map(|&exit| beside_tokens(exit.into())).collect())
        }
        _ => (None, Vec::new()),
    };
    Ok(Verdict {
        winner,
        value: infinite.is_empty().then(|| Nimber::from(xor) + others.clone()),
        others_first: others_target.is_some() && moves.first().is_none_or(|&(rise, _)| rise > 0),
        moves: moves.into_iter().map(|(_, token_move)| token_move).collect(),
        others_target,
        others_avoid,
    })
}
