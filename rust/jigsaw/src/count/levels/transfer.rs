//! One step of the transfer-matrix method, for reusable tiles: a level is just its frontiers, sorted, with their
//! weights.
//!
//! A tile changes every frontier that it fits by the same amount, which keeps them sorted. So the next level is a merge
//! of one sorted run for each tile.

use tilewright_control::Control;

use crate::count::levels::merger::{Unmade, merge, zeros};
use crate::count::levels::transition::Transition;
use crate::tuning::BATCH_BOARDS;

/// The next level's rows, and the placements made. A row is a frontier and then a weight. `strides` has the numbers in
/// a parent's row and in a child's.
pub fn transfer(
    parents: &[u64],
    strides: (usize, usize),
    step: &Transition,
    room: usize,
    control: &Control,
) -> Result<(Vec<u64>, usize), Unmade> {
    // With the sizes as constants, the loops over digits fold away.
    match strides {
        (2, 2) => transfer_sized(parents, (2, 2), step, room, control),
        (3, 3) => transfer_sized(parents, (3, 3), step, room, control),
        _ => transfer_sized(parents, strides, step, room, control),
    }
}

#[inline(always)]
fn transfer_sized(
    parents: &[u64],
    (parent_stride, stride): (usize, usize),
    step: &Transition,
    room: usize,
    control: &Control,
) -> Result<(Vec<u64>, usize), Unmade> {
    let (mut runs, mut made) = (vec![Vec::new(); step.moves.all().len()], 0);
    for batch in parents.chunks(BATCH_BOARDS * parent_stride) {
        control.check()?;
        for parent in batch.chunks_exact(parent_stride) {
            for placed in step.moves.get(parent[0]) {
                let run: &mut Vec<u64> = &mut runs[placed.rank as usize];
                control.granted(run.try_reserve(stride))?;
                run.push(parent[0] ^ placed.known ^ placed.open);
                run.extend((1..stride).map(|digit| parent.get(digit).copied().unwrap_or(0)));
                made += 1;
            }
        }
        // A run's vector may be half empty, and merging needs room for a copy.
        if 3 * 8 * stride * made > room {
            return Err(Unmade::NoRoom);
        }
    }
    control.add_nodes(made as u64);
    // Neighbouring runs show the same labels, and so have the most frontiers in common.
    runs.retain(|run| !run.is_empty());
    while runs.len() > 1 {
        let mut pairs = std::mem::take(&mut runs).into_iter();
        while let Some(mut run) = pairs.next() {
            if let Some(other) = pairs.next() {
                control.check()?;
                let mut merged = zeros(run.len() + other.len(), control)?;
                let len = merge(1, stride, &run, &other, &mut merged);
                merged.truncate(len);
                run = merged;
            }
            runs.push(run);
        }
    }
    Ok((runs.pop().unwrap_or_default(), made))
}
