//! What the searches choose from: kinds of piece, their tiles, and each cell's domain.
//!
//! Identical pieces merge into one *kind*, and a *tile* is one way that a kind can look, so that a sequence of tiles is
//! a picture and no search finds a picture twice. A hint makes a kind of its own. Every variant is settled here,
//! once: to the searches, a cell takes a tile from its domain whose *joints* equal those of its neighbours, and a kind
//! is used at most `count` times. Only where `Puzzle::all_used` says so must it be used that often.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::model::puzzle::{Edges, LEFT, Label, Placement, Puzzle, Sides, TOP, facing, turned};

pub type TileId = u16;

/// A restriction on one piece, by which a count leaves out rotations of the board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pin {
    pub piece: usize,
    pub cell: Option<usize>,
    pub turns: Vec<usize>,
}

#[derive(Clone, Copy, Debug)]
pub struct Tile {
    pub edges: Edges,
    /// The labels, with the top and left ones replaced by their partners: joints match by equality in every variant.
    pub joints: Edges,
    pub kind: u16,
}

#[derive(Clone, Debug)]
pub struct Kind {
    /// Its stretch of `Pool::copies`.
    copies: Range<usize>,
    count: usize,
    pub tiles: Range<usize>,
    /// The cell that a hint or the pin holds it to.
    pub cell: Option<usize>,
    hinted_turns: Option<usize>,
    /// The turns of a copy that give each tile.
    pub repeats: u64,
}

impl Kind {
    /// The most times that it may be used. For a reusable tile that is once in each cell, so it never runs out.
    pub fn count(&self) -> usize {
        self.count
    }
}

#[derive(Debug)]
pub struct Pool {
    pub puzzle: Puzzle,
    /// In the input order of their first copies.
    pub kinds: Vec<Kind>,
    /// Kind by kind, as the labels of its first copy shift left.
    pub tiles: Vec<Tile>,
    copies: Vec<usize>,
    /// Cells with the same outer and blank sides, and no hint nearby share a domain.
    pub domains: Vec<Vec<TileId>>,
    pub domain_of: Vec<usize>,
}

/// What the hints and the pin ask of one piece. `turns` has a bit for each number of turns allowed.
#[derive(Clone, Copy)]
struct Demand {
    piece: usize,
    cell: Option<usize>,
    turns: u8,
    hinted_turns: Option<usize>,
    alone: bool,
}

impl Pool {
    /// The last group: kinds that have a cell to themselves.
    pub const HELD: usize = 5;

    /// The pin must name one of the pieces. Hints that clash are for `Puzzle::obstacle` to find: here the last wins.
    pub fn new(puzzle: &Puzzle, pin: Option<&Pin>) -> Self {
        let demands = demands(puzzle, pin);
        let key = |at: usize| (puzzle.likeness(puzzle.pieces[demands[at].piece]), demands[at].alone.then_some(at));
        let mut sorted: Vec<_> = (0..demands.len()).map(|at| (key(at), at)).collect();
        sorted.sort_unstable();
        let mut groups: Vec<_> = sorted.chunk_by(|one, other| one.0 == other.0).collect();
        groups.sort_unstable_by_key(|group| group[0].1);

        let (mut kinds, mut tiles, mut copies) = (Vec::new(), Vec::<Tile>::new(), Vec::new());
        for group in groups {
            let (first_tile, first_copy, demand) = (tiles.len(), copies.len(), demands[group[0].1]);
            copies.extend(group.iter().map(|&(_, at)| demands[at].piece));
            for turns in [0, 3, 2, 1].into_iter().filter(|turns| demand.turns >> turns & 1 == 1) {
                let edges = turned(puzzle.pieces[demand.piece], turns);
                let mut joints = edges;
                (joints[TOP], joints[LEFT]) = (puzzle.partner(edges[TOP]), puzzle.partner(edges[LEFT]));
                if tiles[first_tile..].iter().all(|tile| tile.edges != edges) {
                    tiles.push(Tile { edges, joints, kind: kinds.len() as u16 });
                }
            }
            let Demand { cell, hinted_turns, .. } = demand;
            let repeats = u64::from(demand.turns.count_ones()) / (tiles.len() - first_tile).max(1) as u64;
            kinds.push(Kind {
                copies: first_copy..copies.len(),
                count: if puzzle.reuses() && !demand.alone { puzzle.grid.cells() } else { group.len() },
                tiles: first_tile..tiles.len(),
                cell,
                hinted_turns,
                repeats,
            });
        }
        let mut pool =
            Self { puzzle: puzzle.clone(), kinds, tiles, copies, domains: Vec::new(), domain_of: Vec::new() };
        pool.fill_domains();
        pool
    }

    fn fill_domains(&mut self) {
        let grid = self.puzzle.grid.clone();
        let mut held: Vec<Option<Vec<TileId>>> = vec![None; grid.cells()];
        let mut loose = Vec::with_capacity(self.tiles.len());
        for kind in &self.kinds {
            let ids = kind.tiles.clone().map(|id| id as TileId);
            match kind.cell {
                // Two kinds held to one cell leave it nothing.
                Some(cell) if held[cell].is_some() => held[cell] = Some(Vec::new()),
                Some(cell) => held[cell] = Some(self.suiting(ids, cell)),
                None => loose.extend(ids),
            }
        }
        self.drop_unmet_turns(&mut held, &loose);
        let mut shared = [[None::<u16>; 16]; 16];
        for cell in 0..grid.cells() {
            let (outer, blank, neighbours) = (grid.outer_sides(cell), grid.blank_sides(cell), grid.neighbours(cell));
            let plain = usize::from(*shared[usize::from(outer.0)][usize::from(blank.0)].get_or_insert_with(|| {
                self.domains.push(self.suiting(loose.iter().copied(), cell));
                self.domains.len() as u16 - 1
            }));
            if held[cell].is_none() && neighbours.iter().flatten().all(|&other| held[other].is_none()) {
                self.domain_of.push(plain);
                continue;
            }
            let mut domain = held[cell].as_ref().unwrap_or(&self.domains[plain]).clone();
            for (side, theirs) in (0..4).filter_map(|side| Some((side, held[neighbours[side]?].as_ref()?))) {
                let shown: [_; 4] =
                    std::array::from_fn(|turn| theirs.get(turn).map_or(-1, |&id| self.joint(id, facing(side)).into()));
                domain.retain(|&id| shown.contains(&i32::from(self.joint(id, side))));
            }
            domain.shrink_to_fit();
            self.domain_of.push(self.domains.len());
            self.domains.push(domain);
        }
        // A cell that nothing can fill ends every search at its first step, whatever the order.
        if self.domain_of.iter().any(|&domain| self.domains[domain].is_empty()) {
            self.domains.iter_mut().for_each(Vec::clear);
        }
    }

    /// A held piece cannot lie so that it needs, from a free neighbour, a label that no loose piece has.
    fn drop_unmet_turns(&self, held: &mut [Option<Vec<TileId>>], loose: &[TileId]) {
        let is_held: Vec<bool> = held.iter().map(Option::is_some).collect();
        if !is_held.contains(&true) {
            return;
        }
        let mut offered = vec![[false; 4]; self.puzzle.labels];
        loose.iter().for_each(|&id| (0..4).for_each(|side| offered[usize::from(self.joint(id, side))][side] = true));
        for (cell, tiles) in held.iter_mut().enumerate().filter_map(|(cell, tiles)| Some((cell, tiles.as_mut()?))) {
            let free =
                Sides::such_that(self.puzzle.grid.neighbours(cell), |other| other.is_some_and(|other| !is_held[other]));
            tiles.retain(|&id| free.iter().all(|side| offered[usize::from(self.joint(id, side))][facing(side)]));
        }
    }

    fn suiting(&self, ids: impl Iterator<Item = TileId>, cell: usize) -> Vec<TileId> {
        ids.filter(|&id| self.puzzle.suits(self.tile(id).edges, cell)).collect()
    }

    pub fn tile(&self, id: TileId) -> &Tile {
        &self.tiles[usize::from(id)]
    }

    pub fn joint(&self, id: TileId, side: usize) -> Label {
        self.tile(id).joints[side]
    }

    pub fn kind_of(&self, id: TileId) -> usize {
        usize::from(self.tile(id).kind)
    }

    /// Kinds that compete for the same cells have the same group. With a strict rim, it is their number of zeros.
    pub fn group_of(&self, kind: usize) -> usize {
        let Kind { cell, tiles, .. } = &self.kinds[kind];
        match self.tiles[tiles.clone()].first() {
            Some(tile) if cell.is_none() => usize::from(self.puzzle.strict_rim) * Sides::zeros(tile.edges).len(),
            _ => Self::HELD,
        }
    }

    pub fn domain(&self, cell: usize) -> &[TileId] {
        &self.domains[self.domain_of[cell]]
    }

    /// The copies of each kind.
    pub fn counts(&self) -> Vec<u16> {
        self.kinds.iter().map(|kind| kind.count() as u16).collect()
    }

    pub fn has_twins(&self) -> bool {
        self.kinds.len() < self.copies.len() && !self.puzzle.reuses()
    }

    /// The piece that a tile stands for when `left` copies of its kind are unused: copies go in input order. A
    /// reusable tile is always its first.
    fn next_copy(&self, id: TileId, left: u16) -> usize {
        let copies = &self.kinds[self.kind_of(id)].copies;
        self.copies[if self.puzzle.reuses() { copies.start } else { copies.end - usize::from(left) }]
    }

    fn first_turns(&self, piece: usize, id: TileId, among: [usize; 4]) -> usize {
        let shows = |&turns: &usize| turned(self.puzzle.pieces[piece], turns) == self.tile(id).edges;
        among.iter().position(shows).expect("a tile is a turn of every copy of its kind")
    }

    /// When the textbook search would try this tile: by piece, then by how far its labels shift left.
    pub fn textbook_rank(&self, id: TileId, left: u16) -> usize {
        let piece = self.next_copy(id, left);
        piece * 4 + self.first_turns(piece, id, [0, 3, 2, 1])
    }

    /// The pieces for these tiles, taken in turn.
    pub fn placer(&self) -> impl FnMut(TileId) -> Placement {
        let mut left = self.counts();
        move |id| {
            let kind = self.kind_of(id);
            let piece = self.next_copy(id, left[kind]);
            left[kind] -= 1;
            let turns = self.kinds[kind].hinted_turns.unwrap_or_else(|| self.first_turns(piece, id, [0, 1, 2, 3]));
            Placement { piece, turns }
        }
    }

    /// The tile that shows a piece so turned in that cell, if it may lie so.
    pub fn tile_for(&self, cell: usize, Placement { piece, turns }: Placement) -> Option<TileId> {
        let edges = turned(*self.puzzle.pieces.get(piece)?, turns);
        // A reusable tile has a kind for each cell in which it is hinted, after its own.
        let may_serve = |kind: &&Kind| !self.puzzle.reuses() || kind.cell.is_none_or(|held| held == cell);
        let mut kinds = self.kinds.iter().rev().filter(may_serve);
        let kind = kinds.find(|kind| self.copies[kind.copies.clone()].contains(&piece))?;
        kind.tiles.clone().find(|&id| self.tiles[id].edges == edges).map(|id| id as TileId)
    }
}

/// One for each piece. Reusable tiles stay free, and each hinted cell gets a further one.
fn demands(puzzle: &Puzzle, pin: Option<&Pin>) -> Vec<Demand> {
    let free = |piece| Demand { piece, cell: None, turns: (1 << puzzle.turns()) - 1, hinted_turns: None, alone: false };
    let mut demands: Vec<Demand> = (0..puzzle.pieces.len()).map(free).collect();
    let mut of_cell = BTreeMap::new();
    for hint in &puzzle.hints {
        let further = || {
            demands.push(free(hint.piece));
            demands.len() - 1
        };
        let at =
            if puzzle.reuses() { *of_cell.entry((hint.cell, hint.piece)).or_insert_with(further) } else { hint.piece };
        let demand = &mut demands[at];
        (demand.cell, demand.alone) = (Some(hint.cell), true);
        if let Some(turns) = hint.turns {
            demand.turns &= 1 << turns;
            demand.hinted_turns = Some(turns);
        }
    }
    if let Some(pin) = pin {
        let demand = &mut demands[pin.piece];
        (demand.cell, demand.alone) = (demand.cell.or(pin.cell), true);
        demand.turns &= pin.turns.iter().fold(0, |set, turns| set | 1 << turns);
    }
    demands
}

/// A board, full or not, cell by cell.
pub type Picture = Vec<Option<TileId>>;
