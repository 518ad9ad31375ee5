//! What each way of going on would cost, in nanoseconds of one thread, and so which to take.
//!
//! Probes tell how fast the levels grow, but not how many of their boards are equal. So a count merges first, from the
//! cheaper end, and sees. It goes on while a step costs less than it is likely to save of the work that is left, and
//! then finishes in the cheapest way. A prediction follows the same rule, with a model in place of the levels.

use tilewright_control::{Control, Kernel, Stopped};

use crate::count::levels::layout::{BACK, FRONT, Field, Layout};
use crate::count::levels::level::Level;
use crate::count::levels::probe::Probe;
use crate::count::levels::stream::{Course, MOST_WORDS, Room, list_bytes, stored_bytes};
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
pub struct Cost {
    pub nanos: f64,
    pub nodes: f64,
}

impl Cost {
    pub fn plus(self, other: Self) -> Self {
        Self { nanos: self.nanos + other.nanos, nodes: self.nodes + other.nodes }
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
    pub probes: [Probe; 2],
    pub means: Means,
    /// What a placement costs in a walk, if the tree can be walked.
    walk_nanos: Option<f64>,
    /// By end and depth, the fewest lists that the steps before it need.
    lists: [Vec<f64>; 2],
    settling_depths: [usize; 2],
    threads: usize,
    kernel: Kernel,
}

impl Forecast {
    pub fn new(
        layout: Layout,
        walk_nanos: Option<f64>,
        means: Means,
        size: usize,
        control: &Control,
    ) -> Result<Self, Stopped> {
        let probes = Probe::of_both_ends(&layout, size, control)?;
        let lists = layout.steps.each_ref().map(|steps| {
            let each = steps.iter().map(|step| 1.0 + Field::combinations(&step.known));
            each.fold(vec![0.0], |mut sums, lists| {
                sums.push(sums[sums.len() - 1] + lists);
                sums
            })
        });
        let (settling_depths, threads) = (layout.settling_depths(), control.threads());
        Ok(Self { layout, probes, means, walk_nanos, lists, settling_depths, threads, kernel: control.kernel })
    }

    /// The same, from probes of another size.
    pub fn probed(self, size: usize, control: &Control) -> Result<Self, Stopped> {
        Self::new(self.layout, self.walk_nanos, self.means, size, control)
    }

    /// The bytes that one step of merging may take, when the levels in hand take `held`. The steps after it need some.
    pub fn room(&self, held: f64) -> f64 {
        (LEVELS_MEMORY_SHARE * self.means.memory as f64 - held).max(0.0) / 2.0
    }

    /// What to do with two ends that have not met. The count began with `roots`, and has `spent` so much on merging.
    pub fn next(&self, roots: End, ends: [End; 2], spent: f64) -> (Next, Cost) {
        let steps = [FRONT, BACK].map(|end| self.merge_step(end, ends[end]));
        let end = usize::from(steps[BACK].nanos < steps[FRONT].nanos);
        let merge = (Next::Merge(end), steps[end]);
        let Some((finish, cost)) = self.finish(roots, ends) else { return merge };
        // Only merging drops the boards that have missed their last chance to place a kind.
        let settles = |&end: &usize| {
            ends[end].depth < self.settling_depths[end] && steps[end].nanos < SETTLING_SHARE * cost.nanos
        };
        if let Some(end) = [FRONT, BACK].into_iter().find(settles).filter(|_| self.means.forced.is_none()) {
            return (Next::Merge(end), steps[end]);
        }
        let saving = cost.nanos * (ends[end].merging - 1.0).clamp(LEAST_MERGE_SAVING, 1.0) / 2.0;
        let merges = match (self.means.forced, finish) {
            (Some(_), Next::Stream(_)) => 2 * (ends[FRONT].depth + ends[BACK].depth + 1) < self.layout.cells(),
            (Some(_), _) => false,
            (None, Next::Walk) => spent + steps[end].nanos < saving,
            (None, _) => steps[end].nanos < saving,
        };
        if merges { merge } else { (finish, cost) }
    }

    /// What to do when the next level has no room.
    pub fn without_room(&self, roots: End, ends: [End; 2]) -> (Next, Cost) {
        let (mut front, mut cost) = (ends[FRONT], Cost::default());
        let merging = libm::pow(front.merging, MERGING_IN_PIECES);
        while front.depth + ends[BACK].depth < self.layout.cells() {
            let step = self.merge_step(FRONT, front);
            (front.depth, front.boards, cost) = (front.depth + 1, (step.nodes / merging).min(VAST), cost.plus(step));
        }
        let cheaper = |(_, other): &(Next, Cost)| other.nanos <= cost.nanos || self.means.forced.is_some();
        self.finish(roots, ends).filter(cheaper).unwrap_or((Next::MergeInPieces, cost))
    }

    /// What each board of a sample's width costs, over all the steps.
    pub fn sample_nanos(&self) -> f64 {
        let level = |depth| End { depth, boards: TYPICAL_SAMPLE, bytes: 0.0, merging: 1.0, weight_bits: 0.0 };
        let half =
            |end| (0..self.layout.cells().div_ceil(2)).map(move |depth| self.merge_step(end, level(depth)).nanos);
        half(FRONT).chain(half(BACK)).sum::<f64>() / TYPICAL_SAMPLE
    }

    fn merge_step(&self, end: usize, level: End) -> Cost {
        let probe = &self.probes[end];
        let (growth, tried) = (probe.growth[level.depth], probe.tried[level.depth]);
        let groups = level.boards.min(self.layout.frontiers(end, level.depth));
        let numbers = self.layout.words() as f64 + (level.weight_bits / 64.0).floor() + 1.0;
        let nanos = MERGE_STEP_NANOS + tried * (level.boards * numbers * MERGE_NANOS + groups * GROUP_NANOS);
        Cost { nanos, nodes: level.boards * growth }
    }

    /// The cheapest way to finish with no more merging.
    fn finish(&self, roots: End, ends: [End; 2]) -> Option<(Next, Cost)> {
        let allows = |method| self.means.forced.is_none_or(|forced| forced == method);
        let walk = self.walk_nanos.filter(|_| allows(Method::Walk)).map(|nanos| {
            let nodes = self.flow(FRONT, roots, self.layout.cells()).last().map_or(0.0, |(_, cost)| cost.nodes);
            (Next::Walk, Cost { nanos: nodes * nanos, nodes })
        });
        let streams = [FRONT, BACK].map(|stored| self.stream(stored, ends).filter(|_| allows(Method::Stream)));
        streams.into_iter().chain([walk]).flatten().min_by(|one, other| one.1.nanos.total_cmp(&other.1.nanos))
    }

    /// For each depth from a level's up to `last`, the boards there, and the cost of reaching them through the lists.
    fn flow(&self, end: usize, level: End, last: usize) -> impl Iterator<Item = (f64, Cost)> {
        let (probe, words) = (&self.probes[end], self.layout.words() as f64);
        let filter_nanos = on_kernel(self.kernel, FILTER_NANOS);
        let step = move |(boards, cost): &mut (f64, Cost), depth: usize| {
            // The more lists a step needs, the shorter the stages, and the more often a board is sorted.
            let sorted =
                ((self.lists[end][depth + 1] - self.lists[end][depth]) / LISTS_SORTED_EVERY_STEP).sqrt().min(1.0);
            let nanos = *boards * words * (sorted * SORT_NANOS + probe.tried[depth] * filter_nanos);
            *boards = (*boards * probe.growth[depth]).min(VAST);
            *cost = cost.plus(Cost { nanos, nodes: *boards });
            Some((*boards, *cost))
        };
        let first = (level.boards, Cost::default());
        [first].into_iter().chain((level.depth..last).scan(first, step))
    }

    /// The cheapest seam at which to store that end, if there is any.
    fn stream(&self, stored_end: usize, ends: [End; 2]) -> Option<(Next, Cost)> {
        let (layout, flowing_end, forced) = (&self.layout, 1 - stored_end, self.means.forced.is_some());
        let (stored, flowing, words) = (ends[stored_end], ends[flowing_end], layout.words());
        let gap = layout.cells() - stored.depth - flowing.depth;
        if words > MOST_WORDS || gap > MOST_STREAMED_STEPS || stored.weight_bits.max(flowing.weight_bits) > 64.0 {
            return None;
        }
        let lists = self.lists[flowing_end][flowing.depth + gap] - self.lists[flowing_end][flowing.depth];
        let room = self.stream_room(lists, stored.bytes + flowing.bytes)?;
        let shared = layout.settled(ends.map(|end| end.depth)).filter(|&(_, is_shared)| is_shared);
        let passes = shared.take(MOST_PASSES).count().max(1);
        let runs = |level: End| level.boards.min(libm::exp2(RUNS_A_WEIGHT_BIT * level.weight_bits));
        let setting_up = lists * (LIST_NANOS + passes as f64 * RUN_NANOS * (runs(stored) + runs(flowing)));
        let flows: Vec<_> = self.flow(flowing_end, flowing, layout.cells()).collect();
        let pictures = flows[flows.len() - 1].0;
        let seam = |(steps, (all_stored, storing)): (usize, (f64, Cost))| {
            let ((arriving, flow), stored_boards) = (flows[gap - steps], all_stored / passes as f64);
            let look_up = LOOK_UP_NANOS * (1.0 + libm::log2(1.0 + stored_boards / CACHED_BOARDS));
            let meeting = all_stored * STORE_NANOS + (all_stored + arriving) * look_up;
            let nanos = setting_up + meeting + arriving.min(pictures) * MATCH_NANOS;
            let cost = storing.plus(flow).plus(Cost { nanos, nodes: 0.0 });
            let worth = |nanos: f64| 1 + (cost.nanos / nanos) as u32 as usize;
            let threads = if forced { self.threads } else { room.threads.min(worth(THREAD_NANOS)) };
            let turns = if threads == 1 { 1 } else { worth((passes * threads) as f64 * TASK_NANOS).min(MOST_TURNS) };
            let (stored_depth, room) = (stored.depth + steps, Room { threads, ..room });
            (
                Next::Stream(Course { stored_end, stored_depth, stored_boards, passes, tasks: turns * threads, room }),
                cost,
            )
        };
        let fits = |(_, (boards, _)): &(usize, (f64, Cost))| {
            boards * stored_bytes(words) as f64 <= room.store as f64 * passes as f64
        };
        let mut seams = self.flow(stored_end, stored, stored.depth + gap).enumerate();
        if forced {
            return seams.nth(gap / 2).map(seam);
        }
        seams.filter(fits).map(seam).min_by(|one, other| one.1.nanos.total_cmp(&other.1.nanos))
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
