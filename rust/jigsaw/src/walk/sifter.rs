//! The solutions below some paths, in the walker's order and at nearly the bulk walk's speed.
//!
//! The bulk walk says whether a group of paths leads to any solution, but not to which. A group that does is halved
//! until one path is left, and the walker takes that. When the walker goes far without a solution, the branches that it
//! has not tried become groups again.

use std::sync::Arc;

use tilewright_control::{Kernel, Stopped};

use crate::model::pool::TileId;
use crate::tuning::{BULK_GLANCE, WALKER_PATIENCE};
use crate::walk::Check;
use crate::walk::bulk::{Program, Stacks};
use crate::walk::route::{Path, Route};
use crate::walk::walker::{Halt, Walker};

/// A route, and its program if it has one.
#[derive(Clone)]
pub struct Tree {
    pub route: Arc<Route>,
    pub program: Option<Arc<Program>>,
}

impl Tree {
    pub fn compiled(route: Arc<Route>, kernel: Kernel) -> Self {
        Self { program: Program::compile(&route, kernel), route }
    }
}

enum Doing {
    Idle,
    Testing(Vec<Path>),
    Walking(Walker),
}

pub struct Sifter {
    pub route: Arc<Route>,
    stacks: Option<Stacks>,
    /// The next to sift is the last.
    groups: Vec<Vec<Path>>,
    doing: Doing,
    /// Placements made, those made twice included.
    pub nodes: u64,
}

impl Sifter {
    pub fn new(tree: &Tree) -> Self {
        let stacks = tree.program.clone().map(Stacks::new);
        Self { route: tree.route.clone(), stacks, groups: Vec::new(), doing: Doing::Idle, nodes: 0 }
    }

    /// Drop whatever work is left, and take on these groups, the last first.
    pub fn start(&mut self, groups: Vec<Vec<Path>>) {
        (self.groups, self.doing) = (groups, Doing::Idle);
    }

    /// The solution that `advance` has just reached.
    pub fn solution(&self) -> &[TileId] {
        if let Doing::Walking(walker) = &self.doing { walker.path() } else { &[] }
    }

    /// Go on to the next solution, or for about a tenth of a millisecond.
    pub fn advance(&mut self) -> Halt {
        match (&mut self.doing, &mut self.stacks) {
            (Doing::Walking(walker), stacks) => {
                let halt = walker.advance(&self.route, WALKER_PATIENCE);
                self.nodes += std::mem::take(&mut walker.nodes);
                if halt == Halt::Reached || (halt == Halt::Paused && stacks.is_none()) {
                    return halt;
                }
                self.regroup();
            }
            (Doing::Testing(group), Some(stacks)) => {
                let finished = stacks.run(BULK_GLANCE);
                self.nodes += std::mem::take(&mut stacks.nodes);
                if std::mem::take(&mut stacks.solutions) > 0 {
                    let group = std::mem::take(group);
                    self.narrow(group);
                } else if finished {
                    self.doing = Doing::Idle;
                }
            }
            (_, stacks) => {
                let Some(group) = self.groups.pop() else { return Halt::Exhausted };
                if let Some(stacks) = stacks {
                    stacks.start(group.clone());
                    self.doing = Doing::Testing(group);
                } else {
                    self.narrow(group);
                }
            }
        }
        Halt::Paused
    }

    /// The first solution below these paths.
    pub fn first(&mut self, roots: Vec<Path>, check: &mut Check) -> Result<Option<Path>, Stopped> {
        self.start(vec![roots]);
        loop {
            match self.advance() {
                Halt::Reached => return Ok(Some(self.solution().to_vec())),
                Halt::Paused => check(std::mem::take(&mut self.nodes))?,
                Halt::Exhausted => return Ok(None),
            }
        }
    }

    /// Turn the work in hand back into groups.
    fn regroup(&mut self) {
        match std::mem::replace(&mut self.doing, Doing::Idle) {
            Doing::Walking(walker) => self.groups.extend(walker.unfinished()),
            Doing::Testing(group) => self.groups.push(group),
            Doing::Idle => {}
        }
    }

    /// The paths whose trees are still to sift.
    pub fn unfinished(mut self) -> Vec<Path> {
        self.regroup();
        self.groups.concat()
    }

    fn narrow(&mut self, mut group: Vec<Path>) {
        self.doing = Doing::Idle;
        if group.len() > 1 {
            self.groups.push(group.split_off(group.len() / 2));
            self.groups.push(group);
        } else if let Some(root) = group.first() {
            self.doing = Doing::Walking(Walker::new(&self.route, root, self.route.len()));
        }
    }

    /// Give away the work that would come last. There may be none to give.
    pub fn donate(&mut self) -> Vec<Path> {
        if !self.groups.is_empty() {
            return self.groups.remove(0);
        }
        match &mut self.doing {
            Doing::Walking(walker) => return walker.donate(),
            // The bulk walk's work so far is lost, but the group will be in parts that can be shared.
            Doing::Testing(group) => {
                let group = std::mem::take(group);
                self.narrow(group);
            }
            Doing::Idle => {}
        }
        Vec::new()
    }
}
