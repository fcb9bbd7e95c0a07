//! A position in play, as data for a front end that draws it.

use serde_json::{Value as Json, json};

use super::board::Picture;
use super::notation::Notation;
use super::words;
use crate::game::{Look, elements};
use crate::{Budget, Component, Game, Graph, Int, Move, Result, Sum};

/// So many parts and vertices fit a page, and so many moves of a part, which are mostly behind its cells or stones.
const MAX_PARTS: usize = 100;
const MAX_VERTICES: usize = 300;
const MAX_MOVES: usize = 3000;

/// It is for the project's own front ends, and may change.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Turn {
    sum: Sum,
}

/// A graph by the names of its vertices, if it is small enough to draw.
fn drawing(names: impl ExactSizeIterator<Item = String>, edges: impl Iterator<Item = [usize; 2]>) -> Json {
    if names.len() > MAX_VERTICES {
        return Json::Null;
    }
    json!({ "vertices": Vec::from_iter(names), "edges": Vec::from_iter(edges) })
}

fn board_of_tokens(graph: &Graph) -> Json {
    let vertices = 0..graph.vertex_count();
    let edges = vertices.clone().flat_map(|tail| graph.options(tail).map(move |head| [tail, head]));
    drawing(vertices.map(|vertex| words::shown(graph.name(vertex))), edges)
}

/// The graph from a file that is the value of a parameter.
fn board_of_sets(game: &Game) -> Option<Json> {
    let vertices = game.vertices.as_ref()?;
    let lists = &game.given[vertices.parameter].as_ref()?.as_several()?.items;
    let edges = lists.iter().enumerate().flat_map(|(tail, heads)| {
        heads
            .as_several()
            .into_iter()
            .flat_map(|heads| heads.numbers())
            .filter_map(move |head| Some([tail, head.to_usize()?]))
    });
    Some(drawing((0..lists.len()).map(|vertex| words::shown(vertices.name(&vertex.into()))), edges))
}

impl Turn {
    pub fn new(sum: Sum) -> Turn {
        Turn { sum: sum.hasty() }
    }

    /// Makes a typed move. It gives the move in words, and whether that wins at once.
    pub fn play(&mut self, line: &str, budget: &Budget) -> Result<(String, bool)> {
        let made = Notation { sum: &self.sum }.read_move(line.trim(), budget)?;
        let said = words::describe(&self.sum, words::nouns(&self.sum).0, &made).to_string();
        self.sum = self.sum.after(&made);
        Ok((said, made.wins_at_once))
    }

    /// What to type for some move, if there is one.
    pub fn any_move(&self, budget: &Budget) -> Result<Option<String>> {
        let first = |at| self.sum.moves(at, 1, budget).map(|mut moves| moves.pop()).transpose();
        let any = (0..self.sum.components().len()).find_map(first).transpose()?;
        Ok(any.map(|made| Notation { sum: &self.sum }.typed(&made)))
    }

    /// The `verdict` for the player to move, its `status`, and a best move as it is `typed` and `said`.
    pub fn advice(&self, budget: &Budget) -> Result<Json> {
        let (solution, noun) = (self.sum.solve(budget)?, words::nouns(&self.sum).0);
        let best = solution.moves.first();
        Ok(json!({
            "verdict": words::verdict(&solution, "You can win", "Every move loses against perfect play"),
            "status": solution.status.to_string(),
            "typed": best.map(|made| Notation { sum: &self.sum }.typed(made)),
            "said": best.map(|made| words::describe(&self.sum, noun, made).to_string()),
        }))
    }

    /// The first `parts` with their first moves, how many `more` there are, and the `graph` that they stand on.
    pub fn scene(&self, budget: &Budget) -> Result<Json> {
        let all = self.sum.components();
        let parts = all.iter().enumerate().take(MAX_PARTS).map(|(at, part)| self.part(at, part, budget));
        let graph = |part: &Component| match part.as_token() {
            Some((graph, _)) => Some(board_of_tokens(graph)),
            None => board_of_sets(part.game()?),
        };
        Ok(json!({
            "parts": parts.collect::<Result<Vec<_>>>()?,
            "more": all.len().saturating_sub(MAX_PARTS),
            "graph": all.iter().find_map(graph),
        }))
    }

    fn part(&self, at: usize, part: &Component, budget: &Budget) -> Result<Json> {
        let (picture, moves) = (Picture::of(part), self.sum.moves(at, MAX_MOVES + 1, budget)?);
        let names = |own: &mut dyn Iterator<Item = &Int>| {
            picture
                .as_ref()
                .map(|picture| Vec::from_iter(own.map(|element| words::shown(picture.look.name(element)))))
        };
        let spell = |made: &Move| {
            let taking = made.taking.as_deref();
            json!({
                "typed": Notation { sum: &self.sum }.typed(made),
                "leaves": if made.wins_at_once { "win".to_owned() } else { words::parts(&made.to, " + ").to_string() },
                "to": (!made.wins_at_once).then(|| Vec::from_iter(made.to.iter().map(words::shown))),
                "need": taking.and_then(|taking| names(&mut taking.need.iter())),
                "removed": taking.and_then(|taking| names(&mut taking.removed.iter())),
            })
        };
        let grid = picture.as_ref().and_then(|picture| match picture.look {
            Look::Grid { rows, columns } if rows * columns <= MAX_MOVES => {
                let cells = Vec::from_iter((0..rows * columns).map(Int::from));
                Some(json!({ "columns": columns, "cells": names(&mut cells.iter()) }))
            }
            _ => None,
        });
        Ok(json!({
            "name": words::brief(part),
            "copies": part.copies().to_string(),
            "heap": words::heap(part).map(Int::to_string),
            "isToken": words::is_token(part),
            "elements": part.position().and_then(|position| names(&mut elements(position).into_iter().take(MAX_MOVES))),
            "grid": grid,
            "moves": Vec::from_iter(moves.iter().take(MAX_MOVES).map(spell)),
            "hasMoreMoves": moves.len() > MAX_MOVES,
        }))
    }
}
