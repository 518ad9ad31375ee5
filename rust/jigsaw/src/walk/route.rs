//! A pool and a fill order together define a search tree. A *path* in it is the tiles of the first few cells.

use std::ops::Deref;
use std::sync::Arc;

use crate::model::index::{Index, packed};
use crate::model::network::Network;
use crate::model::pool::{Picture, Pool, TileId};
use crate::model::puzzle::Placement;
use crate::tuning::WALKER_COST;

pub type Path = Vec<TileId>;

#[derive(Clone, Copy, Debug, Default)]
pub struct Entry {
    pub tile: TileId,
    pub kind: u16,
}

#[derive(Debug)]
pub struct Route {
    pub pool: Arc<Pool>,
    network: Network,
    /// Candidates come in the order of the textbook search, whichever copies are left.
    pub textbook: bool,
    /// By depth. Steps with the same domain and the same known sides share one.
    indexes: Vec<Arc<Index<Entry>>>,
}

impl Deref for Route {
    type Target = Network;

    fn deref(&self) -> &Network {
        &self.network
    }
}

impl Route {
    /// `order` must hold every cell once.
    pub fn new(pool: Arc<Pool>, order: &[usize]) -> Self {
        let network = Network::new(&pool.puzzle.grid, order);
        let mut made = vec![[const { None }; 16]; pool.domains.len()];
        let entry = |&tile: &TileId| (packed(pool.tile(tile).joints), Entry { tile, kind: pool.tile(tile).kind });
        let indexes = network.steps.iter().map(|step| {
            let index = made[pool.domain_of[step.cell]][usize::from(step.known.0)].get_or_insert_with(|| {
                let mask = packed(std::array::from_fn(|side| if step.known.has(side) { u16::MAX } else { 0 }));
                Arc::new(Index::new(mask, pool.domain(step.cell).iter().map(entry)))
            });
            Arc::clone(index)
        });
        Self { indexes: indexes.collect(), pool, network, textbook: false }
    }

    /// Row by row, with candidates in the textbook's order.
    pub fn textbook(pool: Arc<Pool>) -> Self {
        let order: Vec<usize> = (0..pool.puzzle.grid.cells()).collect();
        Self { textbook: true, ..Self::new(pool, &order) }
    }

    pub fn len(&self) -> usize {
        self.steps.len()
    }

    /// What a placement costs. It is the same for every kernel, as the answer depends on it.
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
        self.indexes[depth].get(joints)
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
