//! One row or column, as an Euler trail: labels are the vertices, and each piece is an edge between two of its labels.
//!
//! If the pieces can make a strip at all, Hierholzer's algorithm finds one with no backtracking: walk until stuck, and
//! splice in the loops that were passed by. That settles a strip with a border, or one whose pieces do not turn.
//!
//! Otherwise each piece has two *axes*, and either may lie along the strip. In a trail, every label but those at the
//! two ends is on an even number of edges. That is a system of linear equations in the choices of axis (see `parity`),
//! and a random solution of it is often connected, which is all that a trail then needs. Labels that come in pairs must
//! also balance, which the equations cannot say, so for those it succeeds only where the solutions are few.

use tilewright_control::Stopped;

use crate::find::specialists::parity::Equations;
use crate::model::pool::{Picture, Pool, TileId};
use crate::model::puzzle::{BOTTOM, Label, RIGHT, facing, turned};
use crate::model::rng::Rng;
use crate::tuning::{STRIP_PIECE_COST, STRIP_TRIES};
use crate::walk::Check;

/// The tiles that lay one piece along one axis: forwards, and backwards if it may turn.
type Axis = Vec<TileId>;

pub fn has_choice_of_axis(pool: &Pool) -> bool {
    pool.puzzle.variants.turn && !pool.puzzle.variants.border
}

/// With no choice of axis, one attempt says all that there is to say.
pub fn cost(pool: &Pool, length: f64) -> Option<f64> {
    let (pieces, labels) = (pool.puzzle.pieces.len(), pool.puzzle.labels);
    let try_cost = STRIP_PIECE_COST * (pieces + labels) as f64;
    if !has_choice_of_axis(pool) {
        return (length == 1.0).then_some(try_cost);
    }
    // A row is added to about a sixteenth of the others, 64 bits at a time.
    let elimination = pieces * pieces.min(labels) / 16 * (pieces + labels).div_ceil(64);
    Some(elimination as f64 + STRIP_TRIES * length * try_cost)
}

pub fn attempt(pool: &Pool, length: f64, rng: &mut Rng, check: &mut Check) -> Result<Option<Picture>, Stopped> {
    let strip = Strip { pool, on: if pool.puzzle.grid.rows == 1 { RIGHT } else { BOTTOM } };
    let Some(axes) = strip.axes() else { return Ok(None) };
    if !has_choice_of_axis(pool) {
        return check(axes.len() as u64).map(|()| strip.trail(&axes.iter().map(|both| &both[0]).collect::<Vec<_>>()));
    }
    // A label shares its lamp with its partner. Changing a piece's axis toggles the lamps of all four of its labels.
    let lamps = |axis: &Axis| strip.ends(axis[0]).map(|joint| usize::from(joint.min(pool.puzzle.partner(joint))));
    let switches: Vec<[usize; 4]> =
        axes.iter().map(|both| std::array::from_fn(|end| lamps(&both[end / 2])[end % 2])).collect();
    let lit: Vec<usize> = axes.iter().flat_map(|both| lamps(&both[0])).collect();
    let equations = Equations::new(pool.puzzle.labels, &switches, rng, check)?;
    for _ in 0..(STRIP_TRIES * length) as usize {
        let Some(flips) = equations.solve(&lit, rng) else { break };
        let chosen: Vec<&Axis> = axes.iter().zip(flips).map(|(both, flip)| &both[usize::from(flip)]).collect();
        check(chosen.len() as u64)?;
        if let Some(picture) = strip.trail(&chosen) {
            return Ok(Some(picture));
        }
    }
    Ok(None)
}

struct Strip<'a> {
    pool: &'a Pool,
    /// The side that leads to the next cell.
    on: usize,
}

impl Strip<'_> {
    /// The joints towards the cell before and the cell after.
    fn ends(&self, tile: TileId) -> [Label; 2] {
        [facing(self.on), self.on].map(|side| self.pool.joint(tile, side))
    }

    /// By piece. One that has a single axis has it twice. `None` if one has none.
    fn axes(&self) -> Option<Vec<[Axis; 2]>> {
        let (pool, mut axes) = (self.pool, Vec::new());
        let edges = |tile: TileId| pool.tile(tile).edges;
        let suits_rim = |&tile: &TileId| {
            !pool.puzzle.variants.border || [1, 3].iter().all(|turns| edges(tile)[(self.on + turns) % 4] == 0)
        };
        for kind in &pool.kinds {
            let tiles: Vec<TileId> = kind.tiles.clone().map(|id| id as TileId).filter(suits_rim).collect();
            let first = edges(*tiles.first()?);
            let (along, across): (Axis, Axis) =
                tiles.iter().partition(|&&tile| edges(tile) == first || edges(tile) == turned(first, 2));
            let across = if across.is_empty() { along.clone() } else { across };
            axes.extend(std::iter::repeat_n([along, across], kind.count()));
        }
        Some(axes)
    }

    /// The joint that a trail must start from: one that more pieces can follow than lead to, if there is one.
    fn start(&self, pieces: &[&Axis]) -> Label {
        let puzzle = &self.pool.puzzle;
        if puzzle.variants.border {
            return 0;
        }
        let mut surplus = vec![0i32; puzzle.labels];
        for [before, after] in pieces.iter().map(|axis| self.ends(axis[0])) {
            surplus[usize::from(before)] += 1;
            surplus[usize::from(after)] -= 1;
        }
        // Turning a piece round swaps its ends for each other's partners, which leaves these figures as they are.
        let is_start = |&joint: &usize| match usize::from(puzzle.partner(joint as Label)) {
            _ if !puzzle.variants.turn => surplus[joint] > 0,
            partner if partner == joint => surplus[joint] % 2 != 0,
            partner => surplus[joint] > surplus[partner],
        };
        (0..puzzle.labels).find(is_start).map_or(self.ends(pieces[0][0])[0], |joint| joint as Label)
    }

    /// Hierholzer's algorithm. `None` if the pieces make no strip along these axes.
    fn trail(&self, pieces: &[&Axis]) -> Option<Picture> {
        let mut following = vec![Vec::new(); self.pool.puzzle.labels];
        for (piece, axis) in pieces.iter().enumerate() {
            axis.iter().for_each(|&tile| following[usize::from(self.ends(tile)[0])].push((piece, tile)));
        }
        let (start, mut used) = (self.start(pieces), vec![false; pieces.len()]);
        let (mut walk, mut trail) = (Vec::new(), Vec::new());
        loop {
            let joint = walk.last().map_or(start, |&tile| self.ends(tile)[1]);
            match following[usize::from(joint)].pop() {
                Some((piece, tile)) if !std::mem::replace(&mut used[piece], true) => walk.push(tile),
                Some(_) => {}
                None if walk.is_empty() => break,
                None => trail.extend(walk.pop()),
            }
        }
        trail.reverse();
        let is_whole = trail.len() == pieces.len()
            && trail.windows(2).all(|pair| self.ends(pair[0])[1] == self.ends(pair[1])[0])
            && trail.iter().enumerate().all(|(cell, tile)| self.pool.domain(cell).binary_search(tile).is_ok());
        is_whole.then(|| trail.into_iter().map(Some).collect())
    }
}
