//! Listing solutions. The walk starts from one that the portfolio found and works outwards, since a walk from the top
//! can take for ever to meet its first solution, while the neighbours of one solution often hold more.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;

use tilewright_control::{Control, Kernel, Stopped};

use crate::cost::pricing::{self, Priced};
use crate::find::partial::Fullest;
use crate::find::portfolio;
use crate::find::schedule::Schedule;
use crate::model::pool::{Pool, TileId};
use crate::model::puzzle::{Edges, Placement, Puzzle};
use crate::model::symmetry::Symmetry;
use crate::tuning::{SAMPLE_LEAST_COST, SAMPLE_MOST_CLASSES, SAMPLE_SHARE, SMALL_TREE};
use crate::walk::route::Route;
use crate::walk::sifter::{Sifter, Tree};
use crate::walk::walker::{self, Board, Halt};

/// Every picture once, or one of each class.
pub struct Solutions {
    route: Arc<Route>,
    sifter: Sifter,
    /// If only one picture of each class is wanted.
    symmetry: Option<Symmetry>,
    /// By cell, the labels of the solution that the walk starts from, if it starts from one.
    centre: Vec<Edges>,
}

impl Solutions {
    /// `None` where there are none.
    pub fn new(puzzle: &Puzzle, up_to_rotation: bool, control: &Control) -> Result<Option<Self>, Stopped> {
        let symmetry = up_to_rotation.then(|| Symmetry::of(puzzle));
        Ok(Self::all(puzzle, control)?.map(|all| Self { symmetry, ..all }))
    }

    fn all(puzzle: &Puzzle, control: &Control) -> Result<Option<Self>, Stopped> {
        if puzzle.obstacle().is_some() {
            return Ok(None);
        }
        let pool = Arc::new(Pool::new(puzzle, None));
        let glance = Priced::glance(pool.clone(), control)?;
        if glance.is_small() {
            let mut sifter = Sifter::new(&Tree { route: glance.route.clone(), program: None });
            sifter.start(vec![vec![Vec::new()]]);
            return Ok(Some(Self { route: glance.route, sifter, symmetry: None, centre: Vec::new() }));
        }
        let Some(first) = search(&pool, 0, f64::INFINITY, control)? else { return Ok(None) };
        let shortlist = pricing::shortlist(&pool, &pricing::staircases(&puzzle.grid));
        let route = pricing::cheapest(&pool, &shortlist, glance.nodes().min(1e4 * SMALL_TREE), control)?.route;
        Ok(Some(Self::around(route, &first, control.kernel)))
    }

    /// Walk `route`, starting from a solution, which is given row by row.
    fn around(route: Arc<Route>, solution: &[Placement], kernel: Kernel) -> Self {
        let tiles = route.steps.iter().filter_map(|step| route.pool.tile_for(step.cell, solution[step.cell]));
        let (mut board, mut groups) = (Board::new(&route, &[]), Vec::new());
        for tile in tiles {
            let siblings = board.candidates(&route).into_iter().filter(|&sibling| sibling != tile);
            groups.push(siblings.map(|sibling| walker::extended(board.path(), sibling)).collect());
            board.push(&route, tile);
        }
        groups.push(vec![board.path().to_vec()]);
        let mut sifter = Sifter::new(&Tree::compiled(route.clone(), kernel));
        sifter.start(groups);
        let centre =
            route.picture(board.path()).into_iter().flatten().map(|tile| route.pool.tile(tile).edges).collect();
        Self { route, sifter, symmetry: None, centre }
    }

    /// Does this solution stand for its class? The one that keeps to the centre for longest does, since the walk comes
    /// to that one first. Any rule that ignored the walk might pass over all the solutions within reach.
    fn is_listed(&self, path: &[TileId]) -> bool {
        let Some(symmetry) = &self.symmetry else { return true };
        let class = symmetry.class(&self.route.pool, &self.route.picture(path));
        let rank = |picture: &Vec<Edges>| {
            let at = |cell: usize| (self.centre.get(cell) != Some(&picture[cell]), picture[cell]);
            self.route.steps.iter().map(|step| at(step.cell)).collect::<Vec<_>>()
        };
        class.iter().min_by_key(|picture| rank(picture)) == class.first()
    }

    /// The next picture, row by row, or `None` after the last. A stop loses nothing: the call can be made again.
    pub fn next(&mut self, control: &Control) -> Result<Option<Vec<Placement>>, Stopped> {
        loop {
            control.check()?;
            match self.sifter.advance() {
                Halt::Reached if self.is_listed(self.sifter.solution()) => {
                    return Ok(Some(self.route.solution(self.sifter.solution())));
                }
                Halt::Exhausted => return Ok(None),
                Halt::Reached | Halt::Paused => {}
            }
        }
    }
}

fn search(pool: &Arc<Pool>, seed: u64, budget: f64, control: &Control) -> Result<Option<Vec<Placement>>, Stopped> {
    portfolio::run(&mut Schedule::mixed(pool, seed, budget, control)?, &Fullest::default(), control)
}

/// Look for `wanted` classes, for a small share of a count of `nodes` placements. If they are found, their pictures.
pub fn sample(puzzle: &Puzzle, wanted: u64, nodes: f64, control: &Control) -> Result<Option<u64>, Stopped> {
    let (pool, symmetry) = (Arc::new(Pool::new(puzzle, None)), Symmetry::of(puzzle));
    let (mut classes, mut pictures, mut route) = (HashSet::new(), 0, None);
    let (mut budget, mut seed) = (SAMPLE_SHARE * nodes, 0);
    while budget > SAMPLE_LEAST_COST as f64 && wanted <= SAMPLE_MOST_CLASSES {
        let before = control.nodes();
        let Ok(Some(solution)) = search(&pool, seed, budget, control) else { break };
        let route = route.get_or_insert_with(|| {
            Arc::new(Route::new(pool.clone(), &pricing::shortlist(&pool, &pricing::staircases(&puzzle.grid))[0].1))
        });
        let Solutions { route, mut sifter, .. } = Solutions::around(route.clone(), &solution, control.kernel);
        // The neighbourhood is worth going on with for as long as it yields new classes sooner than a new search.
        let patience = SAMPLE_LEAST_COST + 10 * (control.nodes() - before);
        let mut give_up_at = patience;
        while sifter.nodes < give_up_at && (sifter.nodes as f64) < budget {
            control.check()?;
            match sifter.advance() {
                Halt::Reached => {
                    let class = symmetry.class(&pool, &route.picture(sifter.solution()));
                    if classes.insert(BuildHasherDefault::<DefaultHasher>::default().hash_one(class.iter().min())) {
                        (pictures, give_up_at) = (pictures + class.len() as u64, sifter.nodes + patience);
                    }
                    if classes.len() as u64 == wanted {
                        return Ok(Some(pictures));
                    }
                }
                Halt::Exhausted => return Ok(None),
                Halt::Paused => {}
            }
        }
        control.add_nodes(sifter.nodes);
        (budget, seed) = (budget - (patience + sifter.nodes) as f64, seed + 1);
    }
    control.check().map(|()| None)
}
