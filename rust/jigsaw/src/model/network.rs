//! The graph of cells and joints that every search reads: some cells in a fill order, and the sides that join them.
//!
//! A picture that a turn of the board leaves unchanged is settled by one cell of each set that the turn carries into
//! one another. Those cells, joined as if the board were *folded* onto itself, are a network like any other.

use crate::model::grid::{Grid, Sides, facing};

/// Filling one cell. A side that is outer, or faces a cell outside the order, is neither known nor open.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub cell: usize,
    /// The sides whose neighbours are filled already, and those whose neighbours come later.
    pub(crate) known: Sides,
    pub(crate) open: Sides,
    /// The depth at which each neighbour is filled. Where there is none, the number of steps.
    pub neighbours: [u16; 4],
    /// The neighbour's side that each one touches. Only in a folded network is it not the facing one.
    touches: [u8; 4],
}

impl Step {
    fn new(depth: usize, cell: usize, across: [Option<(u16, usize)>; 4], steps: usize) -> Self {
        Self {
            cell,
            known: Sides::such_that(across, |other| other.is_some_and(|other| usize::from(other.0) < depth)),
            open: Sides::such_that(across, |other| other.is_some_and(|other| usize::from(other.0) > depth)),
            neighbours: across.map(|other| other.map_or(steps as u16, |other| other.0)),
            touches: across.map(|other| other.map_or(0, |other| other.1 as u8)),
        }
    }

    /// The depth and the side at the other end of a joint.
    pub fn across(&self, side: usize) -> (usize, usize) {
        (self.neighbours[side].into(), self.touches[side].into())
    }
}

#[derive(Clone, Debug)]
pub struct Network {
    pub steps: Vec<Step>,
}

impl Network {
    /// `order` has some or all of the cells, each once.
    pub fn new(grid: &Grid, order: &[usize]) -> Self {
        let mut depth_of = vec![None; grid.cells()];
        order.iter().enumerate().for_each(|(depth, &cell)| depth_of[cell] = Some(depth as u16));
        let step = |(depth, &cell): (usize, &usize)| {
            let others = grid.neighbours(cell);
            let across = std::array::from_fn(|side| Some((depth_of[others[side]?]?, facing(side))));
            Step::new(depth, cell, across, order.len())
        };
        Self { steps: order.iter().enumerate().map(step).collect() }
    }

    /// The first cell of each set that these `turns` carry into one another. They are a group, with 0 first.
    ///
    /// A cell may then touch itself. The centre's tile must be symmetric, since only one side of each set is joined.
    pub fn folded(grid: &Grid, order: &[usize], turns: &[usize]) -> Self {
        // By cell, the depth of the cell that stands for it, and the turns that carry that one here.
        let (mut image, mut cells) = (vec![None; grid.cells()], Vec::new());
        for &cell in order {
            if image[cell].is_none() {
                turns.iter().for_each(|&by| _ = image[grid.turned_cell(cell, by)].get_or_insert((cells.len(), by)));
                cells.push(cell);
            }
        }
        let mut across = vec![[None; 4]; cells.len()];
        for (depth, side) in (0..cells.len()).flat_map(|depth| (0..4).map(move |side| (depth, side))) {
            let Some((other, by)) = grid.neighbours(cells[depth])[side].and_then(|other| image[other]) else {
                continue;
            };
            let theirs = (facing(side) + 4 - by) % 4;
            if across[depth][side].is_none() && across[other][theirs].is_none() {
                (across[depth][side], across[other][theirs]) =
                    (Some((other as u16, theirs)), Some((depth as u16, side)));
            }
        }
        let step = |depth: usize| Step::new(depth, cells[depth], across[depth], cells.len());
        Self { steps: (0..cells.len()).map(step).collect() }
    }

    /// No cell has more than two filled neighbours or two empty ones.
    pub fn is_staircase(&self) -> bool {
        self.steps.iter().all(|step| step.known.len().max(step.open.len()) <= 2)
    }
}
