//! A count's method and cost, before it starts.
//!
//! A level has no more distinct boards than it has paths, nor than there are ways to choose its unused pieces and its
//! frontier. The model takes a smooth minimum of the two.

use crate::count::levels::forecast::{Effort, End, Forecast, Method, Next, VAST};
use crate::count::levels::layout::{BACK, FRONT, Layout};
use crate::tuning::{BOARDS_BLEND, MOST_MODELLED_COPIES, PARITY_SHARE};

#[derive(Clone, Copy, Debug)]
pub struct Prediction {
    pub method: Method,
    pub effort: Effort,
    /// The levels will not fit the memory, so that the cost is little better than a guess.
    pub is_cramped: bool,
}

impl Forecast {
    /// For the boards that grow from `roots` boards of that depth.
    pub fn predict(&self, depth: usize, roots: f64) -> Prediction {
        let (layout, ln_choices) = (&self.layout, ln_choices(&self.layout));
        let level = |end: usize, depth: usize, paths: f64, merging: f64| {
            let (frontiers, from_front) = (layout.frontiers(end, depth), [depth, layout.len() - depth][end]);
            let ln_most = (ln_choices[from_front] + libm::log(frontiers)).max(0.0);
            let crowding = libm::exp(BOARDS_BLEND * (libm::log(paths) - ln_most));
            let boards = (paths / libm::pow(1.0 + crowding, 1.0 / BOARDS_BLEND)).max(1.0);
            let groups = if layout.reuses { 1.0 } else { frontiers };
            let weight_bits = 1.0 + 1.5 * libm::log2(paths / boards).max(0.0);
            let bytes = boards * (8.0 * (layout.words() + 1) as f64 + weight_bits / 8.0) + 80.0 * boards.min(groups);
            End { depth, boards, bytes, merging, weight_bits }
        };
        let spare_sets = layout.starts[BACK].len().max(1) as f64;
        let (mut paths, mut spent) = ([roots, spare_sets], Effort::default());
        let mut ends = [level(FRONT, depth, roots, 1.0), level(BACK, 0, spare_sets, 1.0)];
        // A walk merges nothing, not even its roots.
        let roots = End { boards: roots, ..ends[FRONT] };
        while ends[FRONT].depth + ends[BACK].depth < layout.len() {
            let (mut next, mut effort) = self.next(roots, ends, spent.cost);
            if let Next::Merge(end) = next {
                paths[end] = (paths[end] * self.growth[end][ends[end].depth]).clamp(1.0, VAST);
                let mut grown = level(end, ends[end].depth + 1, paths[end], 1.0);
                grown.merging = (2.0 * ends[end].merging + (effort.nodes / grown.boards).max(1.0)) / 3.0;
                if grown.bytes <= self.room(ends[FRONT].bytes + ends[BACK].bytes) {
                    (ends[end], spent) = (grown, spent.plus(effort));
                    continue;
                }
                // Pieces of a level cannot merge better than the whole level would.
                let (first, mut ahead) = (ends[FRONT].depth, vec![paths[FRONT]]);
                self.growth[FRONT][first..]
                    .iter()
                    .for_each(|growth| ahead.push((ahead[ahead.len() - 1] * growth).min(VAST)));
                let distinct = |depth: usize| level(FRONT, depth, ahead[depth - first].max(1.0), 1.0).boards;
                (next, effort) = self.without_room(roots, ends, distinct);
            }
            let method = match next {
                Next::Walk => Method::Walk,
                Next::Stream(_) if effort.cost > spent.cost => Method::Stream,
                _ => Method::Merge,
            };
            return Prediction { method, effort: spent.plus(effort), is_cramped: matches!(next, Next::MergeInPieces) };
        }
        Prediction { method: Method::Merge, effort: spent, is_cramped: false }
    }
}

/// By depth from the front, the logarithm of the sets of pieces that can have been used and suit a given frontier.
fn ln_choices(layout: &Layout) -> Vec<f64> {
    let (steps, families) = (&layout.steps[FRONT], &layout.families);
    if layout.reuses {
        return vec![0.0; steps.len() + 1];
    }
    // By family, the ways to choose each number of its pieces.
    let mut ways = vec![vec![1.0]; families.len()];
    for (kind, counter) in layout.counters.iter().enumerate().filter(|(_, counter)| counter.mask != 0) {
        let copies = ((layout.empty[counter.word] & counter.mask) / counter.one) as usize;
        let ways = &mut ways[families[kind]];
        let with_kind = |all: usize| ways.iter().take(all + 1).skip(all.saturating_sub(copies)).sum::<f64>().min(VAST);
        *ways = (0..(ways.len() + copies).min(MOST_MODELLED_COPIES)).map(with_kind).collect();
    }
    let (mut used, mut ln, mut by_depth) = (vec![0; families.len()], 0.0, vec![0.0]);
    for step in steps {
        if let Some(family) = step.moves.all().next().map(|first| families[usize::from(first.kind)]) {
            let ln_ways = |used: usize| libm::log(ways[family][used.min(ways[family].len() - 1)]);
            ln += ln_ways(used[family] + 1) - ln_ways(used[family]);
            used[family] += 1;
        }
        // The labels that are not on the frontier must pair up, which most sets of pieces fail.
        by_depth.push(ln * (1.0 - PARITY_SHARE));
    }
    by_depth
}
