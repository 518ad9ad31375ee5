//! How the levels grow from one end, measured on a sample of each that is thinned evenly, as in `cost/probe.rs`.

use std::sync::{Mutex, OnceLock};

use tilewright_control::{Control, Stopped, next_task};

use crate::count::levels::layout::{BACK, FRONT, Layout};
use crate::model::rng::Rng;

#[derive(Clone, Debug)]
pub struct Probe {
    /// The most boards in the sample.
    pub size: usize,
    /// By depth, the children that a board has. Past the death of the whole sample, 1.
    pub growth: Vec<f64>,
    /// By depth, the tiles that fit a board's frontier, with a copy left or not.
    pub tried: Vec<f64>,
    /// The fewest boards that the sample had after it was first thinned. `None` if it never was, and so is exact.
    pub fewest: Option<usize>,
    /// The depth that the sample reached.
    pub reached: usize,
}

impl Probe {
    pub fn of_both_ends(layout: &Layout, size: usize, control: &Control) -> Result<[Self; 2], Stopped> {
        let (ends, probes) = (Mutex::new([FRONT, BACK].into_iter()), [OnceLock::new(), OnceLock::new()]);
        control.parallel(2, || {
            while let Some(end) = next_task(&ends) {
                probes[end].get_or_init(|| Self::new(layout, end, size, control));
            }
        });
        let [front, back] = probes.map(|probe| probe.into_inner().expect("the calling thread leaves no end"));
        Ok([front?, back?])
    }

    fn new(layout: &Layout, end: usize, size: usize, control: &Control) -> Result<Self, Stopped> {
        let (words, cells, mut rng) = (layout.words(), layout.cells(), Rng(size as u64));
        let mut probe = Self { size, growth: vec![1.0; cells], tried: vec![1.0; cells], fewest: None, reached: 0 };
        let (mut boards, mut next, mut children) = (layout.empty.clone(), Vec::new(), Vec::new());
        for (depth, step) in layout.steps[end].iter().enumerate() {
            control.check()?;
            let (parents, used_up, mut tried, mut count) = (boards.len() / words, layout.used_up(step), 0, 0);
            for (parent, board) in boards.chunks_exact(words).enumerate() {
                for placed in step.fitting(board[0]) {
                    let counter = layout.counter(placed);
                    let left =
                        |word: usize| board[word].wrapping_sub(if word == counter.word { counter.one() } else { 0 });
                    let lives = step.last_chance.is_empty() || (0..words).all(|word| left(word) & used_up[word] == 0);
                    children.truncate(count);
                    children.push((parent, placed));
                    (tried, count) = (tried + 1, count + usize::from(lives & counter.has_copy(board)));
                }
            }
            // A sample with no child says only that fewer than one in its size has any.
            probe.growth[depth] = (count as f64).max(0.5) / parents as f64;
            probe.tried[depth] = tried as f64 / parents as f64;
            let kept = count.min(size);
            probe.fewest = probe.fewest.or((kept < count).then_some(size)).map(|fewest| fewest.min(kept));
            if count == 0 {
                break;
            }
            probe.reached = depth + 1;
            next.clear();
            let gap = count as f64 / kept as f64;
            for at in 0..kept {
                let chosen = if kept == count { at } else { ((at as f64 + rng.fraction()) * gap) as usize };
                let (parent, placed) = children[chosen.min(count - 1)];
                next.extend(boards[parent * words..][..words].iter().copied());
                layout.place(&mut next[at * words..], placed);
            }
            std::mem::swap(&mut boards, &mut next);
        }
        Ok(probe)
    }

    /// The logarithm of the pictures, if any of the sample became one.
    pub fn ln_pictures(&self) -> Option<f64> {
        (self.reached == self.growth.len()).then(|| self.growth.iter().map(|&growth| libm::log(growth)).sum())
    }
}
