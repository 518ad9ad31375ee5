//! Walking a tree hundreds of boards at a time, with no branch that depends on the puzzle.
//!
//! A recursive search spends most of its time on mispredicted branches. Here each pass has a stack of packed boards,
//! each with the candidates that it has still to try. A kernel takes a *load* from the deepest stack that holds one,
//! places one candidate on each board, and writes back the children that have candidates and the parents that have more.
//! A stack is never pushed to while it holds a load, so two loads are all the room that it needs.

#[cfg(x86_kernels)]
mod avx2;
#[cfg(x86_kernels)]
mod avx512;
mod layout;
mod portable;
#[cfg(x86_kernels)]
mod vector;

use std::sync::Arc;

use tilewright_control::Kernel;

use crate::tuning::KERNEL_LOAD as LOAD;
use crate::walk::route::{Path, Route};
use layout::Layout;

/// Two loads, and a vector to spare for the lanes that are written but not kept.
const CAPACITY: usize = 2 * LOAD + 16;

/// Packed boards, each followed by its candidates, arranged as the kernel likes.
struct Stack {
    memory: Vec<u64>,
    len: usize,
}

trait Expander: Send + Sync {
    /// The length of a stack's `memory`.
    fn stack_size(&self) -> usize;
    fn read(&self, stack: &Stack, at: usize, state: &mut [u64]);
    fn push(&self, stack: &mut Stack, state: &[u64]);
    /// Make one placement on each of the top `count` boards of a pass. `children` are the next step's stacks.
    fn expand(&self, pass: usize, parents: &mut Stack, count: usize, children: &mut [Stack]);
}

/// A route, compiled for one kernel.
pub struct Program {
    route: Arc<Route>,
    layout: Layout,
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
        let (layout, expander) = compiled.or_else(|| portable::compile(route))?;
        let fits = layout.passes.iter().map(|pass| layout.fits(pass)).collect();
        Some(Arc::new(Self { route: route.clone(), layout, fits, expander }))
    }

    /// The most that one thread's stacks take.
    pub fn stacks_bytes(&self) -> usize {
        (8 * self.expander.stack_size() * self.layout.passes.len()).max(1)
    }
}

/// Boards that one thread hands to another, by pass.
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
        let (stacks, state) = (program.layout.passes.iter().map(empty).collect(), vec![0; program.layout.words + 1]);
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
            for state in states.chunks_exact_mut(self.state.len()) {
                self.program.expander.read(stack, stack.len - 1, state);
                stack.len -= 1;
            }
            states
        };
        Parcel(self.stacks.iter_mut().map(halve).collect())
    }

    /// Make about `budget` placements. True once there are none left to make.
    pub fn run(&mut self, budget: u64) -> bool {
        let pause_at = self.nodes + budget;
        // The deepest stacks may never fill, and they hold the solutions. So each run begins by emptying them.
        let mut floor = self.deepest_full(0).map_or(0, |pass| pass + 1);
        while self.nodes < pause_at {
            if let Some(pass) = self.deepest_full(floor) {
                self.expand(pass);
            } else if let Some(root) = self.roots.pop_if(|_| floor == 0) {
                self.plant(&root);
            } else if let Some(pass) = (floor..self.stacks.len()).find(|&pass| self.stacks[pass].len > 0) {
                self.expand(pass);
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
        let Program { route, layout, fits, expander } = &*self.program;
        let Some(step) = layout.moves.get(root.len()) else { return self.solutions += 1 };
        layout.pack(route, root, &mut self.state);
        for pass in step.passes.clone() {
            let key = self.state[0] as usize & (fits[pass].len() - 1);
            self.state[layout.words] = fits[pass][key] & self.state[layout.passes[pass].word];
            if self.state[layout.words] != 0 {
                expander.push(&mut self.stacks[pass], &self.state);
            }
        }
        self.shallow_of = self.shallow_of.max(step.passes.end);
    }

    fn expand(&mut self, pass: usize) {
        let Program { layout, expander, .. } = &*self.program;
        let count = self.stacks[pass].len.min(LOAD);
        if let Some(next) = layout.moves.get(layout.passes[pass].depth + 1) {
            let (shallow, deep) = self.stacks.split_at_mut(next.passes.start);
            expander.expand(pass, &mut shallow[pass], count, &mut deep[..next.passes.len()]);
            self.nodes += count as u64;
            self.shallow_of = self.shallow_of.max(next.passes.end);
        } else {
            // In the last cell, every candidate is a solution.
            for at in 0..self.stacks[pass].len {
                expander.read(&self.stacks[pass], at, &mut self.state);
                let found = u64::from(self.state[layout.words].count_ones());
                self.solutions += found;
                self.nodes += found;
            }
            self.stacks[pass].len = 0;
        }
    }
}
