//! Which lists some steps need, and how boards pass among them.
//!
//! The steps are cut into *stages* of a few cells. On entering a stage, a board is sorted into the list for the labels
//! that those cells will have to match. From then on a list and a tile settle the next list. Sorting costs more than a
//! placement, so stages are as long as the cache allows, and begin where the levels are narrowest.

use std::ops::Range;

use crate::count::levels::layout::Layout;
use crate::count::levels::stream::filter::{Change, LANES};
use crate::count::levels::transition::{JointBits, Move, Transition};
use crate::model::rng::Rng;
use crate::tuning::{LEAST_LIST_PRICE, LIST_LOADS, STAGE_LISTS};

/// What draining a list does. Boards only ever go to a list with a lower number.
#[derive(Clone)]
pub enum Action {
    /// They have made every step.
    Exit,
    /// The next cells have no tiles for them.
    Drop,
    Place(Range<u32>),
    /// A place in `Wiring::sorters`.
    Sort(u32),
}

/// A hash with no collisions, from the bits of a frontier to a list.
#[derive(Clone, Copy)]
pub struct Sorter {
    mask: u64,
    multiplier: u64,
    shift: u32,
    /// The list of hash 0. The others follow, and most are never used.
    pub first: usize,
}

impl Sorter {
    fn new(joints: &[JointBits], first: usize) -> Self {
        let keys = joints.iter().fold(vec![0], |keys, joint| {
            joint.values().flat_map(|value| keys.iter().map(move |key| key | value)).collect()
        });
        let (mask, mut rng, mut taken) = (JointBits::mask(joints), Rng(0), Vec::new());
        // The keys are sums of a few labels, so some multiplier soon spreads them evenly.
        let mut bits = 32 * (keys.len().next_power_of_two().ilog2() + 1);
        loop {
            let sorter = Self { mask, multiplier: rng.bits(), shift: 64 - bits / 32, first };
            taken.clear();
            taken.resize(sorter.len(), false);
            if keys.iter().all(|&key| !std::mem::replace(&mut taken[sorter.hash(key)], true)) {
                return sorter;
            }
            bits += 1;
        }
    }

    pub fn len(&self) -> usize {
        1 << (64 - self.shift)
    }

    /// Less than `len`.
    #[inline]
    pub fn hash(self, first_word: u64) -> usize {
        ((first_word & self.mask).wrapping_mul(self.multiplier) >> self.shift) as usize
    }
}

/// The last list is the entry.
pub struct Wiring<const W: usize> {
    pub actions: Vec<Action>,
    pub sorters: Vec<Sorter>,
    /// Each with the list that it fills.
    pub changes: Vec<(Change<W>, usize)>,
    /// A list is drained when it has so many boards.
    pub load: usize,
}

/// The bytes of one list.
pub fn list_bytes(words: usize, load: usize) -> usize {
    8 * words * (2 * load + LANES)
}

impl<const W: usize> Wiring<W> {
    /// Its lists take no more than `room` bytes, if any wiring's would. `growth` has the children of a board at each
    /// step.
    pub fn new(layout: &Layout, steps: &[Transition], growth: &[f64], room: usize) -> Self {
        let lists = (room / list_bytes(W, LIST_LOADS.end() / 2)) as f64;
        // Lists go where they save most: their price rises until the stages fit, or are all of one step.
        let prices = std::iter::successors(Some(LEAST_LIST_PRICE), |price| Some(2.0 * price).filter(|_| *price < 1.0));
        let mut stages = Stages::default();
        for price in prices {
            stages = Stages::cheapest(steps, growth, price);
            if stages.lists <= lists {
                break;
            }
        }
        let mut wiring = Self::in_stages(layout, steps, &stages.starts);
        while wiring.bytes() > room && wiring.load > *LIST_LOADS.start() {
            wiring.load /= 2;
        }
        wiring
    }

    /// Built from the last step back, so that no board goes to a list from which its stage cannot be finished.
    fn in_stages(layout: &Layout, steps: &[Transition], starts: &[bool]) -> Self {
        let mut wiring =
            Self { actions: vec![Action::Exit], sorters: Vec::new(), changes: Vec::new(), load: *LIST_LOADS.end() };
        // The joints that the rest of the stage reads, and the list for each value of them.
        let (mut joints, mut lists) = (Vec::new(), vec![(0, 0)]);
        for (step, &starts_stage) in steps.iter().zip(starts).rev() {
            let links = links_into(step, JointBits::mask(&joints), &lists);
            read_earlier(&mut joints, step);
            let sorter = starts_stage.then(|| Sorter::new(&joints, wiring.actions.len()));
            wiring.actions.resize(wiring.actions.len() + sorter.map_or(0, |sorter| sorter.len()), Action::Drop);
            lists.clear();
            for links in links.chunk_by(|one, other| one.0 == other.0) {
                let (key, first) = (links[0].0, wiring.changes.len() as u32);
                wiring.changes.extend(links.iter().map(|&(_, placed, to)| (Change::new(layout, placed), to)));
                let action = Action::Place(first..wiring.changes.len() as u32);
                if let Some(sorter) = sorter {
                    wiring.actions[sorter.first + sorter.hash(key)] = action;
                } else {
                    lists.push((key, wiring.actions.len()));
                    wiring.actions.push(action);
                }
            }
            if let Some(sorter) = sorter {
                (joints, lists) = (Vec::new(), vec![(0, wiring.actions.len())]);
                wiring.actions.push(Action::Sort(wiring.sorters.len() as u32));
                wiring.sorters.push(sorter);
            }
        }
        wiring
    }

    /// The lists that drop their boards all share one place.
    pub fn bytes(&self) -> usize {
        (1 + self.actions.iter().filter(|action| !matches!(action, Action::Drop)).count()) * list_bytes(W, self.load)
    }
}

/// Begin a stage one step earlier: it no longer waits for the joints that the step makes, but for those that it reads.
fn read_earlier(joints: &mut Vec<JointBits>, step: &Transition) {
    joints.retain(|joint| joint.mask & step.open_mask == 0);
    joints.extend(&step.known);
}

#[derive(Default)]
struct Stages {
    /// Whether each step starts one.
    starts: Vec<bool>,
    /// The most that they need.
    lists: f64,
}

impl Stages {
    /// Those that sort the fewest boards, if a list costs as much as sorting that share of the widest level.
    fn cheapest(steps: &[Transition], growth: &[f64], price: f64) -> Self {
        let ln_boards = growth.iter().scan(0.0, |ln, &growth| Some(std::mem::replace(ln, *ln + libm::log(growth))));
        let widest = ln_boards.clone().fold(0.0, f64::max);
        let boards: Vec<f64> = ln_boards.map(|ln| libm::exp(ln - widest)).collect();
        // By the step that starts a stage: the least cost from there on, its lists, and where the next stage starts.
        let mut best = vec![(f64::INFINITY, 0.0, steps.len()); steps.len() + 1];
        best[steps.len()].0 = 0.0;
        for end in (1..=steps.len()).rev() {
            let (mut joints, mut lists) = (Vec::new(), 0.0);
            for start in (0..end).rev() {
                read_earlier(&mut joints, &steps[start]);
                lists += JointBits::combinations(&joints);
                if start + 1 < end && JointBits::combinations(&joints) > STAGE_LISTS {
                    break;
                }
                let cost = boards[start] + price * lists + best[end].0;
                if cost <= best[start].0 {
                    best[start] = (cost, lists + best[end].1, end);
                }
            }
        }
        let (mut starts, mut at) = (vec![false; steps.len()], 0);
        while at < steps.len() {
            (starts[at], at) = (true, best[at].2);
        }
        Self { starts, lists: best[0].1 }
    }
}

/// Each way into one of `lists`: the bits that a board must have before the step, the move, and the list. Sorted.
fn links_into<'a>(step: &'a Transition, mask: u64, lists: &[(u64, usize)]) -> Vec<(u64, &'a Move, usize)> {
    let mut by_open: Vec<_> = step.moves.all().map(|each| (each.open & mask, each)).collect();
    by_open.sort_unstable_by_key(|each| each.0);
    let mut links = Vec::new();
    for &(key, list) in lists {
        let open = key & step.open_mask;
        let moves = by_open[by_open.partition_point(|each| each.0 < open)..].iter().take_while(|each| each.0 == open);
        links.extend(moves.map(|&(_, placed)| (key ^ open | placed.known, placed, list)));
    }
    links.sort_unstable_by_key(|&(key, placed, list)| (key, placed.rank, list));
    links
}
