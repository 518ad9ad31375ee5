//! A count's method and cost, before it starts.
//!
//! A level has no more distinct boards than it has paths, nor than there are ways to choose its unused pieces and its
//! frontier. The model takes a smooth minimum of the two.

use crate::count::levels::forecast::{Cost, End, Forecast, Method, Next, VAST};
use crate::count::levels::layout::{BACK, FRONT, Layout};
use crate::tuning::{BOARDS_BLEND, MOST_MODELLED_COPIES, PARITY_SHARE};

#[derive(Clone, Copy, Debug)]
pub struct Prediction {
    pub method: Method,
    pub cost: Cost,
    /// The levels will not fit the memory, so that the cost is little better than a guess.
    pub is_cramped: bool,
}

impl Forecast {
    /// For the boards that grow from `roots` boards of that depth.
    pub fn predict(&self, depth: usize, roots: f64) -> Prediction {
        let (layout, ln_choices) = (&self.layout, ln_choices(&self.layout));
        let level = |end: usize, depth: usize, paths: f64, merging: f64| {
            let (frontiers, from_front) = (layout.frontiers(end, depth), [depth, layout.cells() - depth][end]);
            let ln_most = (ln_choices[from_front] + libm::log(frontiers)).max(0.0);
            let crowding = libm::exp(BOARDS_BLEND * (libm::log(paths) - ln_most));
            let boards = (paths / libm::pow(1.0 + crowding, 1.0 / BOARDS_BLEND)).max(1.0);
            let weight_bits = 1.0 + 1.5 * libm::log2(paths / boards).max(0.0);
            let bytes = boards * (8.0 * (layout.words() + 1) as f64 + weight_bits / 8.0) + 80.0 * boards.min(frontiers);
            End { depth, boards, bytes, merging, weight_bits }
        };
        let (mut paths, mut spent) = ([roots, 1.0], Cost::default());
        let mut ends = [level(FRONT, depth, roots, 1.0), level(BACK, 0, 1.0, 1.0)];
        // A walk merges nothing, not even its roots.
        let roots = End { boards: roots, ..ends[FRONT] };
        while ends[FRONT].depth + ends[BACK].depth < layout.cells() {
            let (mut next, mut cost) = self.next(roots, ends, spent.nanos);
            if let Next::Merge(end) = next {
                paths[end] = (paths[end] * self.probes[end].growth[ends[end].depth]).clamp(1.0, VAST);
                let mut grown = level(end, ends[end].depth + 1, paths[end], 1.0);
                grown.merging = (2.0 * ends[end].merging + (cost.nodes / grown.boards).max(1.0)) / 3.0;
                if grown.bytes <= self.room(ends[FRONT].bytes + ends[BACK].bytes) {
                    (ends[end], spent) = (grown, spent.plus(cost));
                    continue;
                }
                (next, cost) = self.without_room(roots, ends);
            }
            let method = match next {
                Next::Walk => Method::Walk,
                Next::Stream(_) if cost.nanos > spent.nanos => Method::Stream,
                _ => Method::Merge,
            };
            return Prediction { method, cost: spent.plus(cost), is_cramped: matches!(next, Next::MergeInPieces) };
        }
        Prediction { method: Method::Merge, cost: spent, is_cramped: false }
    }
}

/// By depth from the front, the logarithm of the sets of pieces that can have been used and suit a given frontier.
fn ln_choices(layout: &Layout) -> Vec<f64> {
    // Kinds that share a cell are of one family, which is named by one of them.
    let (steps, mut family) = (&layout.steps[FRONT], (0..layout.counters.len()).collect::<Vec<_>>());
    let name = |family: &[usize], kind: u16| {
        std::iter::successors(Some(usize::from(kind)), |&at| (family[at] != at).then(|| family[at])).last().unwrap_or(0)
    };
    for pair in steps.iter().flat_map(|step| step.moves.windows(2)) {
        let (one, other) = (name(&family, pair[0].kind), name(&family, pair[1].kind));
        family[one.max(other)] = one.min(other);
    }
    // By family, the ways to choose each number of its pieces.
    let mut ways = vec![vec![1.0]; family.len()];
    for (kind, counter) in layout.counters.iter().enumerate().filter(|(_, counter)| counter.mask != 0) {
        let copies = ((layout.empty[counter.word] & counter.mask) / counter.one()) as usize;
        let ways = &mut ways[name(&family, kind as u16)];
        let with_kind = |all: usize| ways.iter().take(all + 1).skip(all.saturating_sub(copies)).sum::<f64>().min(VAST);
        *ways = (0..(ways.len() + copies).min(MOST_MODELLED_COPIES)).map(with_kind).collect();
    }
    let (mut used, mut ln, mut by_depth) = (vec![0; family.len()], 0.0, vec![0.0]);
    for step in steps {
        if let Some(family) = step.moves.first().map(|first| name(&family, first.kind)) {
            let ln_ways = |used: usize| libm::log(ways[family][used.min(ways[family].len() - 1)]);
            ln += ln_ways(used[family] + 1) - ln_ways(used[family]);
            used[family] += 1;
        }
        // The labels that are not on the frontier must pair up, which most sets of pieces fail.
        by_depth.push(ln * (1.0 - PARITY_SHARE));
    }
    by_depth
}
