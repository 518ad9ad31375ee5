//! A pool and a fill order together define a search tree. A *path* in it is the tiles of the first few cells.

use std::sync::Arc;

use crate::model::pool::{Picture, Pool, TileId};
use crate::model::puzzle::{Edges, Placement, Sides};
use crate::tuning::WALKER_COST;

pub type Path = Vec<TileId>;

/// Filling one cell.
#[derive(Clone, Debug)]
pub struct Step {
    pub cell: usize,
    /// The sides whose neighbours are filled already, and those whose neighbours come later.
    pub known: Sides,
    pub open: Sides,
    /// The depth at which each neighbour is filled. Beyond the rim, the number of cells.
    pub neighbours: [u16; 4],
    index: Index,
}

/// A hash table over a domain, by the joints on the known sides: `1 << (64 - shift)` buckets from `first`.
#[derive(Clone, Copy, Debug)]
struct Index {
    mask: u64,
    shift: u32,
    first: usize,
}

impl Index {
    fn bucket(self, key: u64) -> usize {
        self.first + (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> self.shift) as usize
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Entry {
    joints: u64,
    pub tile: TileId,
    pub kind: u16,
}

pub fn packed(joints: Edges) -> u64 {
    joints.into_iter().rev().fold(0, |all, joint| all << 16 | u64::from(joint))
}

#[derive(Debug)]
pub struct Route {
    pub pool: Arc<Pool>,
    pub steps: Vec<Step>,
    /// Candidates come in the order of the textbook search, whichever copies are left.
    pub textbook: bool,
    buckets: Vec<u32>,
    entries: Vec<Entry>,
}

impl Route {
    /// `order` must hold every cell once.
    pub fn new(pool: Arc<Pool>, order: &[usize]) -> Self {
        let mut depth_of = vec![0; order.len()];
        order.iter().enumerate().for_each(|(depth, &cell)| depth_of[cell] = depth);
        let mut indexes = vec![[None; 16]; pool.domains.len()];
        let (steps, entries) = (Vec::with_capacity(order.len()), Vec::with_capacity(2 * pool.tiles.len()));
        let mut route = Self { pool: pool.clone(), steps, textbook: false, buckets: vec![0], entries };
        for (depth, &cell) in order.iter().enumerate() {
            let neighbours = pool.puzzle.grid.neighbours(cell).map(|other| other.map(|other| depth_of[other]));
            let known = Sides::such_that(neighbours, |other| other.is_some_and(|other| other < depth));
            let open = Sides::such_that(neighbours, |other| other.is_some_and(|other| other > depth));
            let index = &mut indexes[pool.domain_of[cell]][usize::from(known.0)];
            let index = *index.get_or_insert_with(|| route.add_index(pool.domain(cell), known));
            let neighbours = neighbours.map(|other| other.unwrap_or(order.len()) as u16);
            route.steps.push(Step { cell, known, open, neighbours, index });
        }
        route
    }

    /// Row by row, with candidates in the textbook's order.
    pub fn textbook(pool: Arc<Pool>) -> Self {
        let order: Vec<usize> = (0..pool.puzzle.grid.cells()).collect();
        Self { textbook: true, ..Self::new(pool, &order) }
    }

    fn add_index(&mut self, domain: &[TileId], known: Sides) -> Index {
        let size = (2 * domain.len()).next_power_of_two().max(2);
        let mask = packed(std::array::from_fn(|side| if known.has(side) { u16::MAX } else { 0 }));
        let index = Index { mask, shift: 64 - size.ilog2(), first: self.buckets.len() };
        let entry = |&tile: &TileId| Entry {
            joints: packed(self.pool.tile(tile).joints),
            tile,
            kind: self.pool.tile(tile).kind,
        };
        // A counting sort. Each bucket's mark starts at its end and finishes at its start, with one more to close the last.
        self.buckets.resize(index.first + size + 1, 0);
        domain.iter().map(entry).for_each(|entry| self.buckets[index.bucket(entry.joints & mask)] += 1);
        let mut end = self.entries.len() as u32;
        for mark in &mut self.buckets[index.first..] {
            end += *mark;
            *mark = end;
        }
        self.entries.resize(end as usize, Entry::default());
        for entry in domain.iter().rev().map(entry) {
            let mark = &mut self.buckets[index.bucket(entry.joints & mask)];
            *mark -= 1;
            self.entries[*mark as usize] = entry;
        }
        index
    }

    pub fn len(&self) -> usize {
        self.steps.len()
    }

    /// No cell has more than two filled neighbours or two empty ones, which the kernels need.
    pub fn is_staircase(&self) -> bool {
        self.steps.iter().all(|step| step.known.len().max(step.open.len()) <= 2)
    }

    /// About how long a placement takes, in those of the kernel on a small puzzle. It is the same for every kernel, as
    /// the answer depends on it.
    pub fn placement_cost(&self) -> f64 {
        let kinds = self.pool.kinds.len() as f64;
        if self.is_staircase() { (kinds / 40.0).clamp(1.0, WALKER_COST) } else { WALKER_COST }
    }

    pub fn order(&self) -> Vec<usize> {
        self.steps.iter().map(|step| step.cell).collect()
    }

    /// The tiles of the domain, in its order, that have these `packed` joints on the known sides.
    #[inline]
    pub fn fitting(&self, depth: usize, joints: u64) -> impl DoubleEndedIterator<Item = &Entry> {
        let index = self.steps[depth].index;
        let key = joints & index.mask;
        let bucket = index.bucket(key);
        let entries = &self.entries[self.buckets[bucket] as usize..self.buckets[bucket + 1] as usize];
        entries.iter().filter(move |entry| entry.joints & index.mask == key)
    }

    /// The pieces of a full path, row by row.
    pub fn solution(&self, path: &[TileId]) -> Vec<Placement> {
        self.picture(path).into_iter().flatten().map(self.pool.placer()).collect()
    }

    /// The tile in each cell.
    pub fn picture(&self, path: &[TileId]) -> Picture {
        let mut picture = vec![None; self.len()];
        self.steps.iter().zip(path).for_each(|(step, &tile)| picture[step.cell] = Some(tile));
        picture
    }
}

pub fn placements(pool: &Pool, picture: &Picture) -> Vec<Option<Placement>> {
    let mut place = pool.placer();
    picture.iter().map(|tile| tile.map(&mut place)).collect()
}
