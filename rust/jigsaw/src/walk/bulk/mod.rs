//! The *bulk walk*: depth-first search, hundreds of boards at a time, with no branch that depends on the puzzle.
//!
//! A recursive search spends most of its time on mispredicted branches. Here each bank of candidates has a stack of
//! packed boards, each with the candidates that it has still to try. The walk takes a *load* from the deepest stack
//! that holds one, places one candidate on each board, and writes back the children that have candidates and the
//! parents that have more. A stack is never pushed to while it holds a load, so two loads are all the room that it
//! needs.

mod packing;
mod portable;
#[cfg(x86_kernels)]
mod vector;

use std::sync::Arc;

use tilewright_control::Kernel;

use crate::tuning::STACK_LOAD as LOAD;
use crate::walk::route::{Path, Route};
use packing::Packing;

/// Two loads, and a vector to spare for the lanes that are written but not kept.
const CAPACITY: usize = 2 * LOAD + 16;

/// Packed boards, each followed by its candidates, arranged as the expander likes.
struct Stack {
    memory: Vec<u64>,
    len: usize,
}

trait Expander: Send + Sync {
    /// The length of a stack's `memory`.
    fn stack_size(&self) -> usize;
    fn pop(&self, stack: &mut Stack, state: &mut [u64]);
    fn push(&self, stack: &mut Stack, state: &[u64]);
    /// Make one placement on each of the top `count` boards of a bank. `children` are the next step's stacks.
    fn expand(&self, bank: usize, parents: &mut Stack, count: usize, children: &mut [Stack]);
}

/// A route, compiled for one kernel.
pub struct Program {
    route: Arc<Route>,
    packing: Packing,
    fits: Vec<Vec<u64>>,
    expander: Box<dyn Expander>,
}

impl Program {
    /// `None` where the order is no staircase, or the boards are too large to gain from packing.
    pub fn compile(route: &Arc<Route>, kernel: Kernel) -> Option<Arc<Self>> {
        #[cfg(x86_kernels)]
        let compiled = vector::compile(route, kernel);
        #[cfg(not(x86_kernels))]
        let compiled = {
            let _ = kernel;
            None
        };
        let (packing, expander) = compiled.or_else(|| portable::compile(route))?;
        let fits = packing.banks.iter().map(|bank| packing.fits(bank)).collect();
        Some(Arc::new(Self { route: route.clone(), packing, fits, expander }))
    }

    /// The most that one thread's stacks take.
    pub fn stacks_bytes(&self) -> usize {
        (8 * self.expander.stack_size() * self.packing.banks.len()).max(1)
    }
}

/// Boards that one thread hands to another, by bank.
pub struct Parcel(Vec<Vec<u64>>);

/// One thread's stacks.
pub struct Stacks {
    program: Arc<Program>,
    stacks: Vec<Stack>,
    roots: Vec<Path>,
    /// No stack from this one on holds a load.
    shallow_of: usize,
    state: Vec<u64>,
    pub nodes: u64,
    pub solutions: u64,
}

impl Stacks {
    pub fn new(program: Arc<Program>) -> Self {
        let empty = |_| Stack { memory: vec![0; program.expander.stack_size()], len: 0 };
        let (stacks, state) = (program.packing.banks.iter().map(empty).collect(), vec![0; program.packing.words + 1]);
        Self { program, stacks, roots: Vec::new(), shallow_of: 0, state, nodes: 0, solutions: 0 }
    }

    /// Drop whatever work is left, and take on the trees below these paths.
    pub fn start(&mut self, roots: Vec<Path>) {
        self.stacks.iter_mut().for_each(|stack| stack.len = 0);
        self.roots = roots;
    }

    /// Drop whatever work is left, and take on what another thread gave away.
    pub fn accept(&mut self, parcel: &Parcel) {
        self.start(Vec::new());
        for (stack, states) in self.stacks.iter_mut().zip(&parcel.0) {
            states.chunks_exact(self.state.len()).for_each(|state| self.program.expander.push(stack, state));
        }
        self.shallow_of = self.stacks.len();
    }

    /// Give away half of every stack, and so about half of the work in hand.
    pub fn donate(&mut self) -> Parcel {
        let halve = |stack: &mut Stack| {
            let mut states = vec![0; stack.len / 2 * self.state.len()];
            states.chunks_exact_mut(self.state.len()).for_each(|state| self.program.expander.pop(stack, state));
            states
        };
        Parcel(self.stacks.iter_mut().map(halve).collect())
    }

    /// Make about `budget` placements. True once there are none left to make.
    pub fn run(&mut self, budget: u64) -> bool {
        let pause_at = self.nodes + budget;
        // The deepest stacks may never fill, and they hold the solutions. So each run begins by emptying them.
        let mut floor = self.deepest_full(0).map_or(0, |bank| bank + 1);
        while self.nodes < pause_at {
            if let Some(bank) = self.deepest_full(floor) {
                self.expand(bank);
            } else if let Some(root) = self.roots.pop_if(|_| floor == 0) {
                self.plant(&root);
            } else if let Some(bank) = (floor..self.stacks.len()).find(|&bank| self.stacks[bank].len > 0) {
                self.expand(bank);
            } else if floor == 0 {
                return true;
            } else {
                floor = 0;
            }
        }
        false
    }

    fn deepest_full(&mut self, floor: usize) -> Option<usize> {
        while self.shallow_of > floor && self.stacks[self.shallow_of - 1].len < LOAD {
            self.shallow_of -= 1;
        }
        (self.shallow_of > floor).then(|| self.shallow_of - 1)
    }

    fn plant(&mut self, root: &Path) {
        let Program { route, packing, fits, expander } = &*self.program;
        let Some(step) = packing.repackings.get(root.len()) else { return self.solutions += 1 };
        packing.pack(route, root, &mut self.state);
        for bank in step.banks.clone() {
            let key = self.state[0] as usize & (fits[bank].len() - 1);
            self.state[packing.words] = fits[bank][key] & self.state[packing.banks[bank].word];
            if self.state[packing.words] != 0 {
                expander.push(&mut self.stacks[bank], &self.state);
            }
        }
        self.shallow_of = self.shallow_of.max(step.banks.end);
    }

    fn expand(&mut self, bank: usize) {
        let Program { packing, expander, .. } = &*self.program;
        let count = self.stacks[bank].len.min(LOAD);
        if let Some(next) = packing.repackings.get(packing.banks[bank].depth + 1) {
            let (shallow, deep) = self.stacks.split_at_mut(next.banks.start);
            expander.expand(bank, &mut shallow[bank], count, &mut deep[..next.banks.len()]);
            self.nodes += count as u64;
            self.shallow_of = self.shallow_of.max(next.banks.end);
        } else {
            // In the last cell, every candidate is a solution.
            while self.stacks[bank].len > 0 {
                expander.pop(&mut self.stacks[bank], &mut self.state);
                let found = u64::from(self.state[packing.words].count_ones());
                self.solutions += found;
                self.nodes += found;
            }
        }
    }
}
