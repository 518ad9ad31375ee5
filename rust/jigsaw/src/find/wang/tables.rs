//! The puzzle as a constraint problem: a variable for each edge, and for each cell a table of the tiles that it may take.

use std::array::from_fn;

use crate::find::wang::labels::Labels;
use crate::model::grid::facing;
use crate::model::pool::{Pool, TileId};
use crate::model::puzzle::Edges;

/// A joint, or an edge of one cell only.
pub type EdgeId = u32;

#[derive(Clone, Copy)]
pub struct TableRow {
    /// The tile's joints, renumbered from 0 with no gaps.
    pub labels: Edges,
    pub tile: TileId,
}

pub struct Constraints {
    pub labels: usize,
    /// By cell and side. They are numbered as the cells are met, row by row.
    pub edges: Vec<[EdgeId; 4]>,
    /// By edge, the cells on either side. One that is no joint has its cell twice.
    pub cells: Vec<[u16; 2]>,
    rows: Vec<TableRow>,
    /// By label and side, the tiles that show it there, but for those of hints.
    showing: Vec<[Vec<TableRow>; 4]>,
    /// By cell, its own table if it has a hint.
    hinted: Vec<Option<Vec<TableRow>>>,
}

impl Constraints {
    pub fn new(pool: &Pool) -> Self {
        let (mut numbers, mut labels) = (vec![None; pool.puzzle.labels], 0);
        let mut number = |joint: u16| {
            *numbers[usize::from(joint)].get_or_insert_with(|| {
                labels += 1;
                labels - 1
            })
        };
        let rows: Vec<TableRow> = pool
            .tiles
            .iter()
            .zip(0..)
            .map(|(each, tile)| TableRow { labels: each.joints.map(&mut number), tile })
            .collect();
        let grid = &pool.puzzle.grid;
        let (mut showing, mut hinted) =
            (vec![<[Vec<TableRow>; 4]>::default(); labels.into()], vec![None; grid.cells()]);
        for kind in &pool.kinds {
            if let Some(cell) = kind.cell {
                hinted[cell] = Some(rows[kind.tiles.clone()].to_vec());
                continue;
            }
            for &row in &rows[kind.tiles.clone()] {
                (0..4).for_each(|side| showing[usize::from(row.labels[side])][side].push(row));
            }
        }
        let (mut edges, mut cells) = (Vec::<[EdgeId; 4]>::new(), Vec::new());
        for cell in 0..grid.cells() {
            let neighbours = grid.neighbours(cell);
            edges.push(from_fn(|side| match neighbours[side] {
                Some(other) if other < cell => edges[other][facing(side)],
                other => {
                    cells.push([cell as u16, other.unwrap_or(cell) as u16]);
                    cells.len() as EdgeId - 1
                }
            }));
        }
        Self { labels: labels.into(), edges, cells, rows, showing, hinted }
    }

    /// By edge, the labels that the domains on both sides of it offer. That is all that a cell's table needs to know of
    /// the rim and of hints nearby, since those restrict each side by itself.
    pub fn offered<const W: usize>(&self, pool: &Pool) -> Vec<Labels<W>> {
        let shown = |domain: &Vec<TileId>| {
            let mut shown = [Labels::NONE; 4];
            for &tile in domain {
                (0..4).for_each(|side| shown[side].add(self.rows[usize::from(tile)].labels[side]));
            }
            shown
        };
        let shown: Vec<[Labels<W>; 4]> = pool.domains.iter().map(shown).collect();
        let mut offered: Vec<Labels<W>> = Vec::with_capacity(self.cells.len());
        for (edges, &domain) in self.edges.iter().zip(&pool.domain_of) {
            for (&edge, &labels) in edges.iter().zip(&shown[domain]) {
                match offered.get_mut(edge as usize) {
                    Some(earlier) => *earlier = *earlier & labels,
                    None => offered.push(labels),
                }
            }
        }
        offered
    }

    /// Visit the tiles of a cell that show one of these labels on that side.
    #[inline(always)]
    pub fn each_showing<const W: usize>(
        &self,
        cell: usize,
        side: usize,
        labels: &Labels<W>,
        mut visit: impl FnMut(&TableRow),
    ) {
        if let Some(rows) = &self.hinted[cell] {
            return rows.iter().filter(|row| labels.has(row.labels[side])).for_each(visit);
        }
        for label in labels.iter() {
            for row in &self.showing[usize::from(label)][side] {
                visit(row);
            }
        }
    }

    /// The ways to give a tile four neighbours, each taken alone.
    pub fn surroundings(&self, row: &TableRow) -> f64 {
        (0..4).map(|side| self.showing[usize::from(row.labels[side])][facing(side)].len().max(1) as f64).product()
    }

    pub fn tiles(&self) -> usize {
        self.rows.len()
    }

    pub fn is_hinted(&self, cell: usize) -> bool {
        self.hinted[cell].is_some()
    }

    /// Visit the tiles of a cell whose four labels are all left on its edges.
    #[inline]
    pub fn each_fitting<const W: usize>(&self, cell: usize, left: &[Labels<W>], mut visit: impl FnMut(&TableRow)) {
        let sides = self.edges[cell].map(|edge| &left[edge as usize]);
        let side = (0..4).min_by_key(|&side| sides[side].len()).unwrap_or(0);
        self.each_showing(cell, side, sides[side], |row| {
            if (0..4).fold(true, |fits, side| fits & sides[side].has(row.labels[side])) {
                visit(row);
            }
        });
    }
}
