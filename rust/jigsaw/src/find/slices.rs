//! The complete depth-first search, cut into *slices*: the subtrees below a few hundred paths.
//!
//! A slice is charged what a probe forecasts, but the sizes of subtrees have a heavy tail. One that ran to its end could
//! hold up every later task for hours. So a slice that proves several times larger than its charge is put off to the
//! next round, in which charges are that many times higher. Its size alone decides that, even if it holds a solution,
//! because the size is the same on every kernel, and the moment at which a solution turns up is not.

use std::collections::BTreeSet;
use std::sync::Arc;

use tilewright_control::{Control, Stopped};

use crate::cost::pricing::{Model, Priced};
use crate::find::partial::Fullest;
use crate::tuning::{BULK_GLANCE, SLICE_CURSOR_NODES, SLICE_OVERRUN, SLICE_ROOT_NODES, SLICE_ROOTS, WALKER_COST};
use crate::walk::Check;
use crate::walk::bulk::Stacks;
use crate::walk::route::Path;
use crate::walk::sifter::{Sifter, Tree};
use crate::walk::walker::{Halt, Walker};

pub struct Slice {
    /// Its place in the round.
    pub number: usize,
    pub tree: Tree,
    roots: Vec<Path>,
    /// In placements by the bulk walk.
    pub charge: f64,
    /// The most placements that its tree may have.
    limit: Option<u64>,
}

pub enum SliceEnd {
    Solved(Path),
    Empty,
    PutOff,
}

/// What a thread keeps from one slice to the next.
pub struct SliceBuffers {
    sifter: Sifter,
    stacks: Option<Stacks>,
}

impl Slice {
    pub fn search(&mut self, buffers: &mut Option<SliceBuffers>, check: &mut Check) -> Result<SliceEnd, Stopped> {
        buffers.take_if(|buffers| !Arc::ptr_eq(&buffers.sifter.route, &self.tree.route));
        let SliceBuffers { sifter, stacks } = buffers.get_or_insert_with(|| SliceBuffers {
            sifter: Sifter::new(&self.tree),
            stacks: self.tree.program.clone().map(Stacks::new),
        });
        if let Some(limit) = self.limit {
            match self.count(limit, stacks.as_mut(), check)? {
                None => return Ok(SliceEnd::PutOff),
                Some(0) => return Ok(SliceEnd::Empty),
                Some(_) => {}
            }
        }
        let path = sifter.first(std::mem::take(&mut self.roots), check)?;
        // The slice is done, so a stop no longer concerns it.
        _ = check(std::mem::take(&mut sifter.nodes));
        Ok(path.map_or(SliceEnd::Empty, SliceEnd::Solved))
    }

    /// Its solutions, unless its tree has more placements than the limit.
    fn count(&self, limit: u64, stacks: Option<&mut Stacks>, check: &mut Check) -> Result<Option<u64>, Stopped> {
        let (route, mut nodes, mut solutions) = (&self.tree.route, 0, 0);
        let mut is_within_limit = |more: u64| {
            nodes += more;
            check(more).map(|()| nodes <= limit)
        };
        if let Some(stacks) = stacks {
            stacks.start(self.roots.clone());
            loop {
                let is_done = stacks.run(BULK_GLANCE);
                solutions += std::mem::take(&mut stacks.solutions);
                let is_within = is_within_limit(std::mem::take(&mut stacks.nodes))?;
                if is_done || !is_within {
                    return Ok(is_within.then_some(solutions));
                }
            }
        }
        for root in &self.roots {
            let (mut walker, mut halt) = (Walker::new(route, root, route.len()), Halt::Paused);
            while halt != Halt::Exhausted {
                halt = walker.advance(route, SLICE_CURSOR_NODES);
                solutions += u64::from(halt == Halt::Reached);
                if !is_within_limit(std::mem::take(&mut walker.nodes))? {
                    return Ok(None);
                }
            }
        }
        Ok(Some(solutions))
    }
}

/// A tree, with the depth at which it is cut and what each path to that depth is expected to cost.
struct CutTree {
    tree: Tree,
    depth: usize,
    root_cost: f64,
}

impl CutTree {
    fn new(Priced { route, probe, .. }: Priced, control: &Control) -> Result<Self, Stopped> {
        control.check()?;
        // A probe can die where the tree is narrow, as it is among hints, and miss a vast tree beyond. So the cut is below
        // any large tree that the model sees there.
        let (subtrees, probed) = (Model::new(&route.pool).subtrees(&route.order()), probe.levels.len() - 1);
        let (depth, root_nodes) = match (probed..route.len()).rfind(|&depth| subtrees[depth] > 3.0 * SLICE_ROOT_NODES) {
            Some(depth) => (depth + 1, subtrees[depth + 1]),
            None => {
                let depth = probe.depth_for(SLICE_ROOT_NODES);
                (depth, libm::exp(probe.ln_nodes_below(depth) - probe.levels[depth]))
            }
        };
        let root_cost = 100.0 + route.placement_cost() * root_nodes;
        Ok(Self { tree: Tree::compiled(route, control.kernel), depth, root_cost })
    }
}

pub struct Slices {
    /// Together they hold a solution if there is one.
    trees: Vec<CutTree>,
    /// Every slice runs to its end, so that the first solution found is the first in the trees' order.
    in_order: bool,
    /// The trees that this round has begun, and its place in the last of them.
    begun: usize,
    cursor: Option<Walker>,
    issued: usize,
    /// What this round multiplies charges by, and after the first round, the slices that it is for.
    scale: f64,
    due: Option<BTreeSet<usize>>,
    put_off: BTreeSet<usize>,
    running: usize,
    /// What has been handed out, and what all of the search is expected to cost.
    pub charged: f64,
    pub forecast: f64,
    /// The part of the forecast for the next round.
    owed: f64,
}

impl Slices {
    pub fn new(trees: Vec<Priced>, in_order: bool, control: &Control) -> Result<Self, Stopped> {
        Ok(Self {
            forecast: trees.iter().map(|priced| libm::exp(priced.ln_cost())).sum(),
            trees: trees.into_iter().rev().map(|priced| CutTree::new(priced, control)).collect::<Result<_, _>>()?,
            in_order,
            begun: 0,
            cursor: None,
            issued: 0,
            scale: 1.0,
            due: None,
            put_off: BTreeSet::new(),
            running: 0,
            charged: 0.0,
            owed: 0.0,
        })
    }

    pub fn is_handed_out(&self) -> bool {
        self.begun == self.trees.len() && self.cursor.is_none()
    }

    /// The round must not be all handed out.
    pub fn next(&mut self, fullest: &Fullest, control: &Control) -> Slice {
        self.begun += usize::from(self.cursor.is_none());
        let CutTree { tree, depth, root_cost } = &self.trees[self.begun - 1];
        let cursor = self.cursor.get_or_insert_with(|| Walker::new(&tree.route, &[], *depth));
        let (mut roots, mut halt) = (Vec::new(), Halt::Reached);
        while halt == Halt::Reached && roots.len() < SLICE_ROOTS {
            halt = cursor.advance(&tree.route, SLICE_CURSOR_NODES - cursor.nodes);
            roots.extend((halt == Halt::Reached).then(|| cursor.path().to_vec()));
        }
        let nodes = std::mem::take(&mut cursor.nodes);
        control.add_nodes(nodes);
        control.credit("walk", nodes, 0);
        fullest.offer(&tree.route.pool, &tree.route.picture(cursor.longest()));
        if halt == Halt::Exhausted {
            self.cursor = None;
        }
        let is_due = self.due.as_ref().is_none_or(|due| due.contains(&self.issued));
        roots.retain(|_| is_due);
        let charge =
            (nodes as f64 * WALKER_COST + roots.len() as f64 * root_cost) * if is_due { self.scale } else { 1.0 };
        let limit = (!self.in_order).then(|| (SLICE_OVERRUN * charge / tree.route.placement_cost()) as u64);
        (self.issued, self.running, self.charged) = (self.issued + 1, self.running + 1, self.charged + charge);
        Slice { number: self.issued - 1, tree: tree.clone(), roots, charge, limit }
    }

    /// Record a slice that gave no solution. True if none is left, so that the puzzle has none.
    pub fn strike_off(&mut self, slice: &Slice, is_put_off: bool) -> bool {
        self.running -= 1;
        if is_put_off {
            self.put_off.insert(slice.number);
            // Whole numbers add up to the same in any order.
            self.owed += (SLICE_OVERRUN * slice.charge).round();
        }
        self.is_handed_out() && self.running == 0 && self.put_off.is_empty()
    }

    /// Begin the next round, if this one is over and has put some slices off.
    pub fn begin_round(&mut self) -> bool {
        let is_wanted = self.is_handed_out() && self.running == 0 && !self.put_off.is_empty();
        if is_wanted {
            (self.begun, self.issued, self.scale) = (0, 0, self.scale * SLICE_OVERRUN);
            self.due = Some(std::mem::take(&mut self.put_off));
            self.forecast = self.charged + std::mem::take(&mut self.owed);
        }
        is_wanted
    }
}

#[cfg(test)]
mod tests {
    use tilewright_control::Kernel;

    use super::*;
    use crate::find::portfolio;
    use crate::find::schedule::Schedule;
    use crate::model::rng::Rng;
    use crate::testing::*;

    #[test]
    fn slices_that_are_put_off_lose_no_solution_and_give_one_answer() {
        let mut outcomes = [0; 2];
        for seed in 0..16 {
            let (mut puzzle, mut rng) = (planted(5, 5, 5 + seed as usize % 3, USUAL, seed), Rng(!seed));
            let inner: Vec<usize> = (0..25).filter(|&piece| !puzzle.pieces[piece].contains(&0)).collect();
            puzzle.pieces[inner[rng.below(inner.len())]].swap(0, seed as usize % 2);
            let answer = |kernel, threads| {
                let control = Control::new(kernel, threads);
                let mut schedule = Schedule::in_order(short_rows(&puzzle), &control).unwrap();
                let slices = schedule.slices.as_mut().unwrap();
                // A forecast that is far too low.
                (slices.in_order, slices.scale, slices.trees[0].depth, slices.trees[0].root_cost) =
                    (false, 1e-4, 6, 1.0);
                let answer = portfolio::run(&mut schedule, &Fullest::default(), &control).unwrap();
                assert!(schedule.slices.unwrap().due.is_some());
                answer
            };
            let first = answer(Kernel::PORTABLE, 1);
            assert_eq!(first.is_none(), walked(&short_rows(&puzzle), &[]).0.is_empty());
            Kernel::to_test().for_each(|kernel| assert_eq!(answer(kernel, 3), first));
            outcomes[usize::from(first.is_none())] += 1;
        }
        assert!(outcomes.iter().all(|&times| times > 1), "{outcomes:?}");
    }
}
