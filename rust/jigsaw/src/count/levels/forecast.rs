//! What each way of going on would cost, and so which to take.
//!
//! Probes tell how fast the levels grow, but not how many of their boards are equal. So a count merges first, from the
//! cheaper end, and sees. It goes on while a step costs less than it is likely to save of the work that is left, and
//! then finishes in the cheapest way. A prediction follows the same rule, with a model in place of the levels.

use std::f64::consts::LN_2;

use tilewright_control::{Control, Kernel, Stopped};

use crate::cost::probe::Probe;
use crate::count::levels::layout::{BACK, FRONT, Layout};
use crate::count::levels::level::Level;
use crate::count::levels::stream::{Course, MOST_WORDS, Room, list_bytes, stored_bytes};
use crate::count::levels::transition::JointBits;
use crate::tuning::*;

/// How most of a count's work is done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Every path of the search tree, depth first.
    Walk,
    /// Through sorted lists, with the two ends meeting.
    Stream,
    /// Level by level, with equal boards merged and the two ends meeting.
    Merge,
}

/// What a count may use.
#[derive(Clone, Copy, Debug)]
pub struct Means {
    /// The most bytes that its tables may take.
    pub memory: usize,
    /// For tests: the method to use wherever it can be, whatever it costs.
    pub forced: Option<Method>,
}

/// The level at one end, real or predicted.
#[derive(Clone, Copy, Debug)]
pub struct End {
    pub depth: usize,
    pub boards: f64,
    pub bytes: f64,
    pub merging: f64,
    pub weight_bits: f64,
}

impl End {
    pub fn of(level: &Level) -> Self {
        let (boards, bytes, weight_bits) = (level.boards() as f64, level.bytes() as f64, level.weight_bits as f64);
        Self { depth: level.depth, boards, bytes, merging: level.merging, weight_bits }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Next {
    /// Make the next level at this end.
    Merge(usize),
    /// Go on merging from the front, a piece of each level at a time.
    MergeInPieces,
    Stream(Course),
    /// Drop the levels, and walk the tree from its roots.
    Walk,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Effort {
    /// What it costs one thread, and the placements that it makes.
    pub cost: f64,
    pub nodes: f64,
}

impl Effort {
    pub fn plus(self, other: Self) -> Self {
        Self { cost: self.cost + other.cost, nodes: self.nodes + other.nodes }
    }
}

/// One of the costs for AVX-512, AVX2 and the portable kernel.
pub fn on_kernel(kernel: Kernel, costs: [f64; 3]) -> f64 {
    costs[usize::from(!kernel.has_avx512()) + usize::from(!kernel.has_avx2())]
}

/// Sizes stop here, so that sums and products of them stay finite.
pub const VAST: f64 = 1e280;

pub struct Forecast {
    pub layout: Layout,
    /// From each end, and the most boards that each kept.
    pub probes: Vec<Probe>,
    pub probe_size: usize,
    /// By end and depth, the children that a board has. Past the death of the whole sample, 1.
    pub growth: [Vec<f64>; 2],
    pub means: Means,
    /// What a placement costs in a walk, if the tree can be walked.
    walk_cost: Option<f64>,
    /// By end and depth, the fewest lists that the steps before it need.
    lists: [Vec<f64>; 2],
    settling_depths: [usize; 2],
    threads: usize,
    kernel: Kernel,
}

impl Forecast {
    pub fn new(
        layout: Layout,
        walk_cost: Option<f64>,
        means: Means,
        size: usize,
        control: &Control,
    ) -> Result<Self, Stopped> {
        let probe = |end| {
            Probe::of(&layout.end(end), layout.starts[end].concat(), 0, size, size as u64, &mut || control.check())
        };
        let probes = control.map(2, [FRONT, BACK], probe)?;
        let growth = [FRONT, BACK].map(|end| {
            let (Probe { levels, ln_weight, .. }, last) = (&probes[end], probes[end].levels.len() - 1);
            // A sample with no child says only that fewer than one of its boards has any.
            let ln_growth =
                levels.windows(2).map(|pair| pair[1] - pair[0]).chain([(ln_weight - levels[last]).min(0.0) - LN_2]);
            ln_growth.map(libm::exp).chain(std::iter::repeat(1.0)).take(layout.len()).collect()
        });
        let lists = layout.steps.each_ref().map(|steps| {
            let each = steps.iter().map(|step| 1.0 + JointBits::combinations(&step.known));
            each.fold(vec![0.0], |mut sums, lists| {
                sums.push(sums[sums.len() - 1] + lists);
                sums
            })
        });
        let (settling_depths, threads) = (layout.settling_depths(), control.threads());
        Ok(Self {
            layout,
            probes,
            probe_size: size,
            growth,
            means,
            walk_cost,
            lists,
            settling_depths,
            threads,
            kernel: control.kernel,
        })
    }

    /// The same, from probes of another size.
    pub fn probed(self, size: usize, control: &Control) -> Result<Self, Stopped> {
        Self::new(self.layout, self.walk_cost, self.means, size, control)
    }

    /// The bytes that one step of merging may take, when the levels in hand take `held`. The steps after it need some.
    pub fn room(&self, held: f64) -> f64 {
        (LEVELS_MEMORY_SHARE * self.means.memory as f64 - held).max(0.0) / 2.0
    }

    /// What to do with two ends that have not met. The count began with `roots`, and has `spent` so much on merging.
    pub fn next(&self, roots: End, ends: [End; 2], spent: f64) -> (Next, Effort) {
        let steps = [FRONT, BACK].map(|end| self.merge_step(end, ends[end]));
        let end = usize::from(self.layout.has_two_ends && steps[BACK].cost < steps[FRONT].cost);
        let merge = (Next::Merge(end), steps[end]);
        // Most paths through reusable tiles may be dead ends, which blinds a probe. And their levels nearly always
        // merge.
        if self.layout.reuses && self.means.forced.is_none() {
            return merge;
        }
        let Some((finish, effort)) = self.finish(roots, ends) else { return merge };
        // Only merging drops the boards that have missed their last chance to place a kind.
        let settles = |&end: &usize| {
            let may_grow = end == FRONT || self.layout.has_two_ends;
            may_grow && ends[end].depth < self.settling_depths[end] && steps[end].cost < SETTLING_SHARE * effort.cost
        };
        if let Some(end) = [FRONT, BACK].into_iter().find(settles).filter(|_| self.means.forced.is_none()) {
            return (Next::Merge(end), steps[end]);
        }
        let saving = effort.cost * (ends[end].merging - 1.0).clamp(LEAST_MERGE_SAVING, 1.0) / 2.0;
        let merges = match (self.means.forced, finish) {
            (Some(_), Next::Stream(_)) => 2 * (ends[FRONT].depth + ends[BACK].depth + 1) < self.layout.len(),
            (Some(_), _) => false,
            (None, Next::Walk) => spent + steps[end].cost < saving,
            (None, _) => steps[end].cost < saving,
        };
        if merges { merge } else { (finish, effort) }
    }

    /// What to do when the next level has no room. `distinct` has, by depth, the fewest boards that a level can have.
    pub fn without_room(&self, roots: End, ends: [End; 2], distinct: impl Fn(usize) -> f64) -> (Next, Effort) {
        let (mut front, mut effort) = (ends[FRONT], Effort::default());
        // The first few levels from an end are too small to tell how the large ones will merge.
        let larger = ends[usize::from(ends[BACK].boards > front.boards)];
        let merging = libm::pow(larger.merging, MERGING_IN_PIECES);
        while front.depth + ends[BACK].depth < self.layout.len() {
            let step = self.merge_step(FRONT, front);
            (front.depth, front.boards, effort) =
                (front.depth + 1, (step.nodes / merging).max(distinct(front.depth + 1)).min(VAST), effort.plus(step));
        }
        let cheaper = |(_, other): &(Next, Effort)| other.cost <= effort.cost || self.means.forced.is_some();
        self.finish(roots, ends).filter(cheaper).unwrap_or((Next::MergeInPieces, effort))
    }

    /// What each board of a sample's width costs, over all the steps.
    pub fn sample_cost(&self) -> f64 {
        let boards = BATCH_BOARDS as f64;
        let level = |depth| End { depth, boards, bytes: 0.0, merging: 1.0, weight_bits: 0.0 };
        let half = |end| (0..self.layout.len().div_ceil(2)).map(move |depth| self.merge_step(end, level(depth)).cost);
        half(FRONT).chain(half(BACK)).sum::<f64>() / boards
    }

    /// What each board of a pair of probes costs.
    pub fn probe_cost(&self) -> f64 {
        let offered: f64 = self.probes.iter().flat_map(|probe| &probe.offered).sum();
        BOARD_COST * (offered + (4 * self.layout.len() * self.layout.words()) as f64)
    }

    /// The tiles that fit a board's frontier, with a copy left or not.
    fn offered(&self, end: usize, depth: usize) -> f64 {
        self.probes[end].offered.get(depth).copied().unwrap_or(1.0)
    }

    fn merge_step(&self, end: usize, level: End) -> Effort {
        let (growth, tried) = (self.growth[end][level.depth], self.offered(end, level.depth));
        // Reusable tiles have one group, but merge each board several times.
        let (groups, merges) = if self.layout.reuses {
            (1.0, 4.0)
        } else {
            (level.boards.min(self.layout.frontiers(end, level.depth)), 1.0)
        };
        let numbers = self.layout.words() as f64 + (level.weight_bits / 64.0).floor() + 1.0;
        let cost = SETUP_COST + tried * (level.boards * numbers * merges * MOVE_COST + groups * MISS_COST);
        Effort { cost, nodes: level.boards * growth }
    }

    /// The cheapest way to finish with no more merging.
    fn finish(&self, roots: End, ends: [End; 2]) -> Option<(Next, Effort)> {
        let allows = |method| self.means.forced.is_none_or(|forced| forced == method);
        let walk = self.walk_cost.filter(|_| allows(Method::Walk)).map(|cost| {
            let nodes = self.flow(FRONT, roots, self.layout.len()).last().map_or(0.0, |(_, effort)| effort.nodes);
            (Next::Walk, Effort { cost: nodes * cost, nodes })
        });
        let streams = [FRONT, BACK].map(|stored| self.stream(stored, ends).filter(|_| allows(Method::Stream)));
        streams.into_iter().chain([walk]).flatten().min_by(|one, other| one.1.cost.total_cmp(&other.1.cost))
    }

    /// For each depth from a level's up to `last`, the boards there, and the cost of reaching them through the lists.
    fn flow(&self, end: usize, level: End, last: usize) -> impl Iterator<Item = (f64, Effort)> {
        let words = self.layout.words() as f64;
        let filter_cost = on_kernel(self.kernel, FILTER_COST);
        let step = move |(boards, effort): &mut (f64, Effort), depth: usize| {
            // The more lists a step needs, the shorter the stages, and the more often a board is sorted.
            let sorted =
                ((self.lists[end][depth + 1] - self.lists[end][depth]) / LISTS_SORTED_EVERY_STEP).sqrt().min(1.0);
            let cost = *boards * words * (sorted * MOVE_COST + self.offered(end, depth) * filter_cost);
            *boards = (*boards * self.growth[end][depth]).min(VAST);
            *effort = effort.plus(Effort { cost, nodes: *boards });
            Some((*boards, *effort))
        };
        let first = (level.boards, Effort::default());
        [first].into_iter().chain((level.depth..last).scan(first, step))
    }

    /// The cheapest seam at which to store that end, if there is any.
    fn stream(&self, stored_end: usize, ends: [End; 2]) -> Option<(Next, Effort)> {
        let (layout, flowing_end, forced) = (&self.layout, 1 - stored_end, self.means.forced.is_some());
        let (stored, flowing, words) = (ends[stored_end], ends[flowing_end], layout.words());
        let gap = layout.len() - stored.depth - flowing.depth;
        if !layout.has_two_ends
            || words > MOST_WORDS
            || gap > MOST_STREAMED_STEPS
            || stored.weight_bits.max(flowing.weight_bits) > 64.0
        {
            return None;
        }
        let lists = self.lists[flowing_end][flowing.depth + gap] - self.lists[flowing_end][flowing.depth];
        let room = self.stream_room(lists, stored.bytes + flowing.bytes)?;
        let shared = layout.settled(ends.map(|end| end.depth)).filter(|&(_, is_shared)| is_shared);
        let passes = shared.take(MOST_PASSES).count().max(1);
        let runs = |level: End| level.boards.min(libm::exp2(RUNS_A_WEIGHT_BIT * level.weight_bits));
        let setting_up = lists * (SETUP_COST + passes as f64 * MISS_COST * (runs(stored) + runs(flowing)));
        let flows: Vec<_> = self.flow(flowing_end, flowing, layout.len()).collect();
        let pictures = flows[flows.len() - 1].0;
        let seam = |(steps, (all_stored, storing)): (usize, (f64, Effort))| {
            let ((arriving, flow), stored_boards) = (flows[gap - steps], all_stored / passes as f64);
            let look_up = LOOK_UP_COST * (1.0 + libm::log2(1.0 + stored_boards / CACHED_BOARDS));
            let meeting = all_stored * BOARD_COST + (all_stored + arriving) * look_up;
            let cost = setting_up + meeting + arriving.min(pictures) * MISS_COST;
            let effort = storing.plus(flow).plus(Effort { cost, nodes: 0.0 });
            let worth = |cost: f64| 1 + (effort.cost / cost) as u32 as usize;
            let threads = if forced { self.threads } else { room.threads.min(worth(SHORT_COUNT)) };
            let each =
                if threads == 1 { 1 } else { worth((passes * threads) as f64 * TASK_COST).min(MOST_TASKS_A_THREAD) };
            let (stored_depth, room) = (stored.depth + steps, Room { threads, ..room });
            (
                Next::Stream(Course { stored_end, stored_depth, stored_boards, passes, tasks: each * threads, room }),
                effort,
            )
        };
        let fits = |(_, (boards, _)): &(usize, (f64, Effort))| {
            boards * stored_bytes(words) as f64 <= room.store as f64 * passes as f64
        };
        let mut seams = self.flow(stored_end, stored, stored.depth + gap).enumerate();
        if forced {
            return seams.nth(gap / 2).map(seam);
        }
        seams.filter(fits).map(seam).min_by(|one, other| one.1.cost.total_cmp(&other.1.cost))
    }

    /// How to share out the memory, if so many lists fit beside levels that take `held` bytes.
    fn stream_room(&self, lists: f64, held: f64) -> Option<Room> {
        // Each level is copied once more, to be divided among the passes.
        let free = (self.means.memory as f64 - 3.0 * held).max(0.0);
        let least_lists = lists * list_bytes(self.layout.words(), *LIST_LOADS.start()) as f64;
        let all_lists = (free / 2.0).min(LISTS_BYTES * self.threads as f64);
        let threads = ((all_lists / (4.0 * least_lists)) as usize).clamp(1, self.threads);
        let room = Room {
            threads,
            lists: LISTS_BYTES.min(all_lists / threads as f64) as usize,
            store: (free - all_lists) as usize,
        };
        let most = if self.means.forced.is_some() { LISTS_BYTES } else { room.lists as f64 };
        (least_lists <= most).then_some(room)
    }
}
