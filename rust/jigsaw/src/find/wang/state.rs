//! The labels left on each edge, the trail of changes that left them, and propagation.

use std::collections::VecDeque;

use crate::find::wang::labels::Labels;
use crate::find::wang::order::Order;
use crate::find::wang::supports::Supports;
use crate::find::wang::tables::{Constraints, EdgeId};
use crate::model::puzzle::Label;

/// The edge shows one of these labels.
#[derive(Clone, Copy)]
pub struct Literal<const W: usize> {
    pub edge: EdgeId,
    pub labels: Labels<W>,
}

/// At least one of its literals holds. The first two are watched: only a change to those can make it act.
pub struct Clause<const W: usize> {
    pub literals: Vec<Literal<W>>,
    /// The decisions that it spanned when it was learnt. The fewer, the more it is worth.
    pub glue: usize,
}

#[derive(Clone, Copy)]
pub enum Cause {
    Decision,
    Cell(u16),
    Clause(u32),
}

pub struct Narrowing<const W: usize> {
    pub edge: EdgeId,
    pub removed: Labels<W>,
    /// The labels that the edge had before.
    size: u16,
    pub cause: Cause,
    /// The decisions made before it, and with it.
    depth: u32,
    /// The place on the trail of the edge's change before this.
    previous: Option<u32>,
}

pub struct State<const W: usize> {
    pub tables: Constraints,
    supports: Supports<W>,
    /// By edge. Unless the puzzle's own domains are, none is ever empty: a conflict is reported in place of that.
    pub left: Vec<Labels<W>>,
    /// By edge, how many those are.
    pub sizes: Vec<u16>,
    /// The changes since the first decision.
    pub trail: Vec<Narrowing<W>>,
    /// Where each decision is on the trail.
    pub decisions: Vec<usize>,
    /// By edge, the place on the trail of its last change.
    latest: Vec<Option<u32>>,
    /// By edge, the label that it had when it last had only one.
    pub last_shown: Vec<Option<Label>>,
    pub order: Order,
    pub clauses: Vec<Clause<W>>,
    /// By edge, the clauses that watch it, each with the labels of its literal there.
    watches: Vec<Vec<(u32, Labels<W>)>>,
    /// What has still to hear of a change.
    stale_edges: Vec<EdgeId>,
    stale_cells: VecDeque<u16>,
    is_stale: Vec<bool>,
    /// The cells and clauses examined.
    pub steps: u64,
}

impl<const W: usize> State<W> {
    pub fn new(tables: Constraints, left: Vec<Labels<W>>) -> Self {
        let (edges, cells) = (left.len(), tables.edges.len());
        Self {
            supports: Supports::new(&tables),
            tables,
            sizes: left.iter().map(Labels::len).collect(),
            left,
            trail: Vec::new(),
            decisions: Vec::new(),
            latest: vec![None; edges],
            last_shown: vec![None; edges],
            order: Order::new(edges),
            clauses: Vec::new(),
            watches: vec![Vec::new(); edges],
            stale_edges: Vec::new(),
            stale_cells: (0..cells as u16).collect(),
            is_stale: vec![true; cells],
            steps: 0,
        }
    }

    /// Leave an edge only these labels, of which it must have one.
    #[inline(always)]
    pub fn narrow(&mut self, edge: EdgeId, labels: &Labels<W>, cause: Cause) {
        let (at, removed) = (edge as usize, self.left[edge as usize] - *labels);
        if removed.is_empty() {
            return;
        }
        self.left[at] = self.left[at] & *labels;
        let size = std::mem::replace(&mut self.sizes[at], self.left[at].len());
        if let Cause::Decision = cause {
            self.decisions.push(self.trail.len());
        }
        if !self.decisions.is_empty() {
            let previous = self.latest[at].replace(self.trail.len() as u32);
            self.trail.push(Narrowing { edge, removed, size, cause, depth: self.decisions.len() as u32, previous });
        }
        if !self.watches[at].is_empty() {
            self.stale_edges.push(edge);
        }
        for cell in self.tables.cells[at] {
            if !std::mem::replace(&mut self.is_stale[usize::from(cell)], true) {
                self.stale_cells.push_back(cell);
            }
        }
    }

    /// Take back the last change.
    pub fn undo(&mut self) -> Option<Narrowing<W>> {
        let change = self.trail.pop()?;
        let at = change.edge as usize;
        if std::mem::replace(&mut self.sizes[at], change.size) == 1 {
            self.last_shown[at] = self.left[at].iter().next();
            self.order.reopen(change.edge);
        }
        (self.left[at], self.latest[at]) = (self.left[at] | change.removed, change.previous);
        self.decisions.pop_if(|&mut place| place == self.trail.len());
        Some(change)
    }

    /// Keep only so many decisions.
    pub fn go_back(&mut self, depth: usize) {
        while self.decisions.len() > depth {
            self.undo();
        }
    }

    /// The changes to an edge, the last first.
    #[inline]
    fn changes(&self, edge: EdgeId) -> impl Iterator<Item = &Narrowing<W>> {
        let change = |place: Option<u32>| place.map(|place| &self.trail[place as usize]);
        std::iter::successors(change(self.latest[edge as usize]), move |later| change(later.previous))
    }

    /// The depth by which all these labels had left the edge. It is 0 for those that no decision removed.
    #[inline]
    pub fn depth_of(&self, edge: EdgeId, labels: &Labels<W>) -> u32 {
        self.changes(edge).find(|change| change.removed.meets(labels)).map_or(0, |change| change.depth)
    }

    /// The labels that the edge had before the first decision.
    pub fn at_first(&self, edge: EdgeId) -> Labels<W> {
        self.changes(edge).fold(self.left[edge as usize], |labels, change| labels | change.removed)
    }

    pub fn is_settled(&self) -> bool {
        self.stale_cells.is_empty() && self.stale_edges.is_empty()
    }

    /// Work towards arc consistency, for at most so many cells. The error is what can no longer be satisfied.
    pub fn propagate(&mut self, cells: usize) -> Result<(), Cause> {
        let mut run = || {
            for _ in 0..cells {
                while let Some(edge) = self.stale_edges.pop() {
                    self.tell_clauses(edge)?;
                }
                let Some(&cell) = self.stale_cells.front() else { break };
                self.revise(cell)?;
                self.stale_cells.pop_front();
                self.is_stale[usize::from(cell)] = false;
            }
            Ok(())
        };
        run().inspect_err(|_| {
            self.stale_edges.clear();
            self.stale_cells.drain(..).for_each(|cell| self.is_stale[usize::from(cell)] = false);
        })
    }

    /// Remove from a cell's edges the labels that none of its fitting tiles shows.
    fn revise(&mut self, cell: u16) -> Result<(), Cause> {
        self.steps += 1;
        let Some(shown) = self.supports.of(&self.tables, cell.into(), &self.left, &self.sizes) else { return Ok(()) };
        if shown[0].is_empty() {
            return Err(Cause::Cell(cell));
        }
        for (edge, labels) in self.tables.edges[usize::from(cell)].into_iter().zip(&shown) {
            self.narrow(edge, labels, Cause::Cell(cell));
        }
        Ok(())
    }

    /// Each clause whose watched literal has failed on this edge watches another, or enforces its last.
    fn tell_clauses(&mut self, edge: EdgeId) -> Result<(), Cause> {
        let mut next = 0;
        while let Some((number, labels)) = self.watches[edge as usize].get(next) {
            next += 1;
            if labels.meets(&self.left[edge as usize]) {
                continue;
            }
            let (number, literals) = (*number, &mut self.clauses[*number as usize].literals);
            self.steps += 1;
            if literals[0].edge == edge {
                literals.swap(0, 1);
            }
            let (other, may_hold) =
                (literals[0], |each: &Literal<W>| each.labels.meets(&self.left[each.edge as usize]));
            if (self.left[other.edge as usize] - other.labels).is_empty() {
                continue;
            }
            if let Some(at) = literals[2..].iter().position(may_hold) {
                literals.swap(1, 2 + at);
                self.watches[literals[1].edge as usize].push((number, literals[1].labels));
                next -= 1;
                self.watches[edge as usize].swap_remove(next);
            } else if may_hold(&other) {
                self.narrow(other.edge, &other.labels, Cause::Clause(number));
            } else {
                return Err(Cause::Clause(number));
            }
        }
        Ok(())
    }

    /// Add a clause whose first literal alone may still hold, and enforce that.
    pub fn learn(&mut self, clause: Clause<W>) {
        let first = clause.literals[0];
        self.narrow(first.edge, &first.labels, Cause::Clause(self.clauses.len() as u32));
        if clause.literals.len() > 1 {
            self.watch(clause);
        }
    }

    fn watch(&mut self, clause: Clause<W>) {
        for literal in &clause.literals[..2] {
            self.watches[literal.edge as usize].push((self.clauses.len() as u32, literal.labels));
        }
        self.clauses.push(clause);
    }

    /// Keep the better half of the clauses. No decision may be in force.
    pub fn forget(&mut self) {
        let mut clauses = std::mem::take(&mut self.clauses);
        clauses.reverse();
        clauses.sort_by_key(|clause| clause.glue);
        clauses.truncate(clauses.len() / 2);
        self.watches.iter_mut().for_each(Vec::clear);
        clauses.into_iter().rev().for_each(|clause| self.watch(clause));
    }
}
