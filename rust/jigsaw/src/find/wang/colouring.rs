//! The chessboard argument, which clause learning would take exponential time to rediscover.
//!
//! Colour the cells as a chessboard. Every joint lies between a black cell and a white one. So within a region, the
//! black cells show each label on its joints just as often as the white cells do. Each cell's tiles bound its share.

use std::collections::BTreeMap;

use tilewright_control::{Control, Stopped};

use crate::find::wang::state::State;
use crate::model::grid::Grid;

/// Does some label fail to balance? A region is a set of cells that undecided joints connect.
pub fn is_unbalanced<const W: usize>(state: &State<W>, grid: &Grid, control: &Control) -> Result<bool, Stopped> {
    let is_open = |cell: usize, side: usize| {
        grid.neighbours(cell)[side].is_some() && state.sizes[state.tables.edges[cell][side] as usize] > 1
    };
    for region in grid.components(is_open) {
        // By label and colour, the least and the most times that it is shown.
        let mut totals = BTreeMap::<_, [[usize; 2]; 2]>::new();
        for cell in region {
            control.check()?;
            let open: Vec<usize> = (0..4).filter(|&side| is_open(cell, side)).collect();
            // By label, the tiles that show it at least once, twice, three and four times.
            let (mut tiles, mut showing) = (0, vec![[0; 4]; state.tables.labels]);
            state.tables.each_fitting(cell, &state.left, |row| {
                tiles += 1;
                for (at, &side) in open.iter().enumerate() {
                    let earlier = open[..at].iter().filter(|&&other| row.labels[other] == row.labels[side]).count();
                    showing[usize::from(row.labels[side])][earlier] += 1;
                }
            });
            let (row, col) = grid.place(cell);
            for (label, times) in showing.iter().enumerate().filter(|(_, times)| times[0] > 0) {
                let [least, most] = &mut totals.entry(label).or_default()[(row + col) % 2];
                *least += times.iter().filter(|&&count| count == tiles).count();
                *most += times.iter().filter(|&&count| count > 0).count();
            }
        }
        if totals.values().any(|[black, white]| black[0] > white[1] || white[0] > black[1]) {
            return Ok(true);
        }
    }
    Ok(false)
}
