//! Conflict analysis: from a dead end to a clause that rules out its cause.
//!
//! A conflict is blamed on labels that were removed from some edges. The trail is undone, and each removal that bears
//! blame passes it on to the removals that caused it, until only one edge bears blame since the last decision. Some
//! blamed label must then be on the board in every solution, which is the clause.

use crate::find::wang::labels::Labels;
use crate::find::wang::state::{Cause, Clause, Literal, State};
use crate::find::wang::tables::EdgeId;

pub struct Analysis<const W: usize> {
    /// By edge.
    blamed: Vec<Labels<W>>,
    /// By edge, whether a blamed label left it after the last decision; and how many such edges there are.
    is_recent: Vec<bool>,
    recent: usize,
    /// Every edge that has borne blame in this conflict, some more than once.
    pub involved: Vec<EdgeId>,
}

impl<const W: usize> Analysis<W> {
    pub fn new(edges: usize) -> Self {
        Self { blamed: vec![Labels::NONE; edges], is_recent: vec![false; edges], recent: 0, involved: Vec::new() }
    }

    /// The clause, with its one recent literal first and the next latest second, and that one's depth. `None` if no
    /// decision is to blame, so that there is no solution.
    pub fn run(&mut self, state: &mut State<W>, conflict: Cause) -> Option<(Clause<W>, u32)> {
        self.involved.clear();
        self.recent = 0;
        self.explain(state, conflict, None);
        while self.recent != 1 {
            if self.recent == 0 {
                // The blame lies wholly before the last decision, so that is taken back too.
                state.go_back(state.decisions.len().checked_sub(1)?);
                (0..self.involved.len()).for_each(|at| self.note_if_recent(state, self.involved[at]));
                continue;
            }
            let change = state.undo()?;
            let (edge, at) = (change.edge, change.edge as usize);
            if self.blamed[at].meets(&change.removed) {
                let labels = self.blamed[at] & change.removed;
                (self.blamed[at], self.is_recent[at]) = (self.blamed[at] - labels, false);
                self.recent -= 1;
                self.note_if_recent(state, edge);
                self.explain(state, change.cause, Some(Literal { edge, labels }));
            }
        }
        let mut literals = Vec::new();
        for &edge in &self.involved {
            let labels = std::mem::replace(&mut self.blamed[edge as usize], Labels::NONE);
            self.is_recent[edge as usize] = false;
            literals.extend((!labels.is_empty()).then(|| (state.depth_of(edge, &labels), Literal { edge, labels })));
        }
        literals.sort_by_key(|&(depth, _)| std::cmp::Reverse(depth));
        let (glue, depth) =
            (literals.chunk_by(|one, other| one.0 == other.0).count(), literals.get(1).map_or(0, |each| each.0));
        Some((Clause { literals: literals.into_iter().map(|each| each.1).collect(), glue }, depth))
    }

    fn note_if_recent(&mut self, state: &State<W>, edge: EdgeId) {
        let (at, depth) = (edge as usize, state.decisions.len() as u32);
        if !self.is_recent[at] && depth > 0 && state.depth_of(edge, &self.blamed[at]) == depth {
            (self.is_recent[at], self.recent) = (true, self.recent + 1);
        }
    }

    /// Labels that no decision removed are gone for good, and bear no blame.
    fn blame(&mut self, state: &State<W>, edge: EdgeId, labels: &Labels<W>) {
        let at = edge as usize;
        if state.depth_of(edge, labels) > 0 {
            if self.blamed[at].is_empty() {
                self.involved.push(edge);
            }
            self.blamed[at] = self.blamed[at] | *labels;
            self.note_if_recent(state, edge);
        }
    }

    /// Blame the removals by which `cause` ruled out these labels, or with none, all that was left.
    fn explain(&mut self, state: &State<W>, cause: Cause, ruled_out: Option<Literal<W>>) {
        match cause {
            Cause::Decision => unreachable!("a decision is the first change of its depth, so its edge is the last one"),
            Cause::Clause(number) => {
                let is_other = |literal: &&Literal<W>| ruled_out.is_none_or(|own| own.edge != literal.edge);
                for literal in state.clauses[number as usize].literals.iter().filter(is_other) {
                    self.blame(state, literal.edge, &literal.labels);
                }
            }
            Cause::Cell(cell) => {
                let edges = state.tables.edges[usize::from(cell)];
                let side = ruled_out.and_then(|own| edges.iter().position(|&edge| edge == own.edge)).unwrap_or(0);
                let labels = ruled_out.map_or_else(|| state.at_first(edges[0]), |own| own.labels);
                // Each of those tiles has a label that is gone. One that is blamed already will do, or else the oldest.
                state.tables.each_showing(cell.into(), side, &labels, |row| {
                    let sides = || edges.into_iter().zip(row.labels);
                    if !sides().any(|(edge, label)| self.blamed[edge as usize].has(label)) {
                        let gone = sides().filter(|&(edge, label)| !state.left[edge as usize].has(label));
                        let oldest = gone.min_by_key(|&(edge, label)| state.depth_of(edge, &Labels::only(label)));
                        let (edge, label) = oldest.expect("the tile does not fit");
                        self.blame(state, edge, &Labels::only(label));
                    }
                });
            }
        }
    }
}
