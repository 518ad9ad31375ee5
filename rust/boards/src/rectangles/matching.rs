//! A maximum matching between horizontal and vertical chords, by push-relabel.
//!
//! Each vertical chord has a *distance*: a lower bound on the partners that would have to move on to free it. A
//! horizontal chord with no partner takes its nearest neighbour, and turns out whichever had it. Now and then a
//! breadth-first search makes every distance exact, which also ends the attempts that cannot succeed.

use std::collections::VecDeque;

use tilewright_vector::{LINE, prefetch};

use crate::error::Error;
use crate::memory::{Zeroed, as_u32, collected, filled};
use crate::meter::Meter;
use crate::tuning::{CHORDS_AHEAD, PUSHING_PART};

/// No partner, or no way to be freed.
const NONE: u32 = u32::MAX;

/// A list of neighbours for each chord of one direction. Two chords meet at a point, so there are under 2^32 in all.
pub struct Adjacency {
    starts: Vec<u32>,
    lists: Zeroed,
}

impl Adjacency {
    /// With lists of these lengths, yet to be filled.
    pub fn new(degrees: &[u32]) -> Result<Self, Error> {
        let mut starts = filled(0, degrees.len() + 1)?;
        (0..degrees.len()).for_each(|chord| starts[chord + 1] = starts[chord] + degrees[chord]);
        Ok(Self { lists: Zeroed::new(4 * starts[degrees.len()] as usize)?, starts })
    }

    /// Where each list starts, and all the lists.
    pub fn lists_mut(&mut self) -> Result<(Vec<u32>, &mut [u32]), Error> {
        let edges = self.edges();
        Ok((collected(self.starts.iter().copied())?, as_u32(&mut self.lists, edges)))
    }

    fn chords(&self) -> usize {
        self.starts.len() - 1
    }

    fn edges(&self) -> usize {
        self.starts[self.chords()] as usize
    }

    /// A function from a chord to its neighbours.
    fn neighbours<'a>(&'a self) -> impl Fn(u32) -> &'a [u32] {
        let lists: &[u32] = bytemuck::cast_slice(&self.lists[..4 * self.edges()]);
        |chord| &lists[self.starts[chord as usize] as usize..self.starts[chord as usize + 1] as usize]
    }

    /// Start to load the list of a chord that is to be read soon, and where that of a later one starts.
    #[inline]
    fn prefetch(&self, soon: Option<&u32>, later: Option<&u32>) {
        if let Some(&chord) = soon {
            let first = 4 * self.starts[chord as usize] as usize;
            (0..4).for_each(|line| prefetch(&self.lists, first + line * LINE));
        }
        later.inspect(|&&chord| prefetch(&self.starts, chord as usize));
    }

    /// The same edges, listed for each of so many chords of the other direction.
    fn reversed(&self, chords: usize, meter: &mut Meter) -> Result<Self, Error> {
        let (neighbours, mut degrees) = (self.neighbours(), filled(0, chords)?);
        for chord in 0..self.chords() as u32 {
            neighbours(chord).iter().for_each(|&other| degrees[other as usize] += 1);
            meter.spend(4 + size_of_val(neighbours(chord)))?;
        }
        let mut reversed = Self::new(&degrees)?;
        let (mut next, lists) = reversed.lists_mut()?;
        for chord in 0..self.chords() as u32 {
            for &other in neighbours(chord) {
                lists[next[other as usize] as usize] = chord;
                next[other as usize] += 1;
            }
            meter.spend(4 + size_of_val(neighbours(chord)))?;
        }
        Ok(reversed)
    }
}

/// For each vertical chord, whether some maximum matching leaves it out.
///
/// By König's theorem those, with the horizontal chords that touch none of them, are as many chords as can be drawn
/// without touching. They are the same whichever matching is found.
pub fn spare_verticals(crossings: &Adjacency, verticals: usize, meter: &mut Meter) -> Result<Vec<bool>, Error> {
    let reversed = crossings.reversed(verticals, meter)?;
    let mut matching = Matching {
        of_horizontal: filled(NONE, crossings.chords())?,
        of_vertical: filled(NONE, verticals)?,
        distances: filled(0, verticals)?,
        waiting: VecDeque::new(),
    };
    matching.waiting.try_reserve_exact(crossings.chords())?;
    matching.start(crossings, meter)?;
    let at_first = matching.waiting.len();
    loop {
        matching.relabel(&reversed, meter)?;
        if matching.waiting.is_empty() {
            return collected(matching.distances.iter().map(|&distance| distance != NONE));
        }
        // Each round settles a good share of those that wait, so the rounds left go by their logarithm.
        meter.reach(0.9 - 0.6 * (matching.waiting.len() as f64).ln() / (at_first as f64 + 1.0).ln());
        matching.push(crossings, meter)?;
    }
}

struct Matching {
    /// Each chord's partner.
    of_horizontal: Vec<u32>,
    of_vertical: Vec<u32>,
    distances: Vec<u32>,
    /// The horizontal chords that have no partner, and might get one.
    waiting: VecDeque<u32>,
}

impl Matching {
    /// From the top down, each takes the free neighbour that ends first, which later ones are least likely to need.
    fn start(&mut self, crossings: &Adjacency, meter: &mut Meter) -> Result<(), Error> {
        let neighbours = crossings.neighbours();
        for chord in 0..crossings.chords() as u32 {
            let free = |&other: &u32| if self.of_vertical[other as usize] == NONE { other } else { NONE };
            match neighbours(chord).iter().map(free).min() {
                Some(NONE) => self.waiting.push_back(chord),
                Some(other) => (self.of_horizontal[chord as usize], self.of_vertical[other as usize]) = (other, chord),
                None => {}
            }
            meter.spend(4 + size_of_val(neighbours(chord)))?;
        }
        Ok(())
    }

    /// Make every distance exact, by a breadth-first search from the vertical chords that are free.
    fn relabel(&mut self, reversed: &Adjacency, meter: &mut Meter) -> Result<(), Error> {
        let (neighbours, mut queue) = (reversed.neighbours(), Vec::new());
        queue.try_reserve_exact(reversed.chords())?;
        queue.extend((0..reversed.chords() as u32).filter(|&chord| self.of_vertical[chord as usize] == NONE));
        self.distances.fill(NONE);
        queue.iter().for_each(|&chord| self.distances[chord as usize] = 0);
        // A horizontal chord's partner, until the search has passed through it.
        let (mut unseen, mut done) = (collected(self.of_horizontal.iter().copied())?, 0);
        while let Some(&chord) = queue.get(done) {
            reversed.prefetch(queue.get(done + CHORDS_AHEAD), queue.get(done + 2 * CHORDS_AHEAD));
            let further = self.distances[chord as usize] + 1;
            for &other in neighbours(chord) {
                let partner = unseen[other as usize];
                if partner != NONE {
                    (unseen[other as usize], self.distances[partner as usize]) = (NONE, further);
                    queue.push(partner);
                }
            }
            meter.spend(16 + size_of_val(neighbours(chord)))?;
            done += 1;
        }
        Ok(())
    }

    /// Give the waiting chords partners, until none waits or the distances are worth measuring again.
    fn push(&mut self, crossings: &Adjacency, meter: &mut Meter) -> Result<(), Error> {
        let (neighbours, mut work) = (crossings.neighbours(), 0);
        while work * PUSHING_PART <= crossings.edges() + crossings.chords()
            && let Some(chord) = self.waiting.pop_front()
        {
            crossings.prefetch(self.waiting.get(CHORDS_AHEAD), self.waiting.get(2 * CHORDS_AHEAD));
            // A distance and its chord make one number, so that the nearest two are found with no branch.
            let (mut nearest, mut second) = (u64::MAX, u64::MAX);
            for &other in neighbours(chord) {
                let entry = u64::from(self.distances[other as usize]) << 32 | u64::from(other);
                (nearest, second) = (nearest.min(entry), second.min(nearest.max(entry)));
            }
            work += 1 + neighbours(chord).len();
            meter.spend(16 + size_of_val(neighbours(chord)))?;
            if (nearest >> 32) as u32 == NONE {
                continue;
            }
            let taken = nearest as u32;
            self.distances[taken as usize] = ((second >> 32) as u32).saturating_add(1);
            self.of_horizontal[chord as usize] = taken;
            let turned_out = std::mem::replace(&mut self.of_vertical[taken as usize], chord);
            if turned_out != NONE {
                self.of_horizontal[turned_out as usize] = NONE;
                self.waiting.push_back(turned_out);
            }
        }
        Ok(())
    }
}
