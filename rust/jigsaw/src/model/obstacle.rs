//! Counting arguments: reasons, found without a search, why a puzzle has no solution.
//!
//! Each is a necessary condition, so none ever refuses a solvable puzzle. They come in the order that best explains a
//! typing slip. Most count the labels of all the pieces, so they take an `AllUsed`.

use crate::model::grid::{RIGHT, Sides, TOP, facing};
use crate::model::puzzle::{AllUsed, Edges, Hint, Label, Puzzle, ring_sides};
use crate::model::rim::{self, Shortage};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// The hints at these two places in the list cannot both hold.
    HintsClash(usize, usize),
    /// This hint cannot hold: its piece does not fit the rim there, or may not turn.
    HintMisfits(usize),
    /// There are too few zeros for the rim, or an odd number to spare.
    Zeros { found: usize, needed: usize },
    /// Too few pieces suit some cells' outer and blank sides. If those cells are just the ones that have certain outer
    /// sides, however turned, `outer_sides` has a bit for each, clockwise from the top. Otherwise it is 0.
    RimPieces { outer_sides: u8, found: usize, needed: usize },
    /// A label, and how often it and its partner appear.
    Unpaired { label: Label, times: usize, partner_times: usize },
    /// Pieces do not turn, and the label is on this side more or less often than its partner is on the facing one.
    UnpairedOnSide { label: Label, side: usize, times: usize, partner_times: usize },
    /// More labels lack a partner than there are edges that touch nothing. Where pieces do not
    /// turn, that is among the edges on this side and the facing one.
    TooManyUnpaired { side: usize, unpaired: usize, outer_edges: usize },
    /// Round the frame, the label leads on clockwise more or less often than its partner leads back.
    UnpairedInFrame { label: Label, times: usize, partner_times: usize },
    /// This piece has the label more often than the other pieces have its partner.
    Unmet { piece: usize, label: Label },
    /// No chain of matching labels joins these two pieces.
    Apart(usize, usize),
    /// No chain of matching labels along the frame joins these two of its pieces.
    ApartInFrame(usize, usize),
}

/// How far a puzzle gets through the counting arguments. It ranks the ways in which one file could be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    WrongRimPieces,
    WrongLabels,
    WrongHints,
    NoObstacle,
}

impl Puzzle {
    /// Takes time linear in the pieces, the hints and the labels.
    pub fn obstacle(&self) -> Option<Obstacle> {
        hints(self).or_else(|| rim_pieces(self)).or_else(|| labels(self))
    }

    /// By cell, the place in the list of its strictest hint. Or else why no board, matched or not, can keep the hints.
    pub(crate) fn hint_by_cell(&self) -> Result<Vec<Option<usize>>, Obstacle> {
        let (mut of_cell, mut of_piece) = (vec![None; self.grid.cells()], vec![None; self.pieces.len()]);
        for (at, &hint) in self.hints.iter().enumerate() {
            let differs = |&earlier: &usize| {
                let other: Hint = self.hints[earlier];
                (other.cell, other.piece) != (hint.cell, hint.piece)
                    || other.turns.or(hint.turns) != hint.turns.or(other.turns)
            };
            let rivals = [of_cell[hint.cell], of_piece[hint.piece].filter(|_| !self.reuses())];
            if let Some(earlier) = rivals.into_iter().flatten().find(differs) {
                return Err(Obstacle::HintsClash(earlier, at));
            }
            if !self.looks(hint).any(|edges| self.suits(edges, hint.cell)) {
                return Err(Obstacle::HintMisfits(at));
            }
            if hint.turns.is_some() || of_cell[hint.cell].is_none() {
                (of_cell[hint.cell], of_piece[hint.piece]) = (Some(at), Some(at));
            }
        }
        Ok(of_cell)
    }

    /// The fit if each piece had, at its top, right, bottom and left, the labels that it now has on these sides.
    pub fn fit_reordered(&self, sides: [usize; 4]) -> Fit {
        let pieces = self.pieces.iter().map(|edges| sides.map(|side| edges[side % 4])).collect();
        let unhinted = Self { pieces, hints: Vec::new(), grid: self.grid.clone(), ..*self };
        (rim::shortage(&unhinted).map(|_| Fit::WrongRimPieces))
            .or_else(|| labels(&unhinted).map(|_| Fit::WrongLabels))
            .or_else(|| hints(&Self { hints: self.hints.clone(), ..unhinted }).map(|_| Fit::WrongHints))
            .unwrap_or(Fit::NoObstacle)
    }

    /// The label other than 0 that is on just the edges that a rim takes, in whatever order a piece lists them.
    /// If there are no zeros at all, one with edges to spare will do, since the rim's label may touch inside too.
    pub fn likely_rim(&self) -> Option<Label> {
        let all = self.tally(self.pieces.as_flattened().iter().copied());
        let needed = self.grid.outer_edges();
        let covers_the_rim = |&label: &usize| {
            // For each number from 1 to 4, the pieces with that many such edges, less the cells that need them.
            let mut spare = [0_isize; 4];
            for edges in &self.pieces {
                let has = edges.iter().filter(|&&each| usize::from(each) == label).count();
                spare[..has].iter_mut().for_each(|each| *each += 1);
            }
            for cell in 0..self.grid.cells() {
                spare[..self.grid.outer_sides(cell).len()].iter_mut().for_each(|each| *each -= 1);
            }
            spare.iter().all(|&each| each >= 0)
        };
        (1..self.labels)
            .filter(|&label| self.partner(label as Label) == label as Label || all[label ^ 1] == 0)
            .filter(|&label| {
                all[label] == needed || (all[0] == 0 && all[label] > needed && all[label].is_multiple_of(2))
            })
            .filter(covers_the_rim)
            .min_by_key(|&label| all[label])
            .map(|label| label as Label)
    }

    fn tally(&self, labels: impl Iterator<Item = Label>) -> Vec<usize> {
        let mut times = vec![0; self.labels];
        labels.for_each(|label| times[usize::from(label)] += 1);
        times
    }

    fn tally_side(&self, side: usize) -> Vec<usize> {
        self.tally(self.pieces.iter().map(|edges| edges[side]))
    }

    /// Each label but the rim's, with its count in `these` and its partner's in `those`.
    fn beside_partners(&self, these: &[usize], those: &[usize]) -> impl Iterator<Item = (Label, usize, usize)> {
        (1..self.labels).map(|at| (at as Label, these[at], those[usize::from(self.partner(at as Label))]))
    }
}

fn hints(puzzle: &Puzzle) -> Option<Obstacle> {
    if puzzle.hints.is_empty() {
        return None;
    }
    let of_cell = match puzzle.hint_by_cell() {
        Ok(of_cell) => of_cell,
        Err(obstacle) => return Some(obstacle),
    };
    let looks = |at: usize| {
        let hint = puzzle.hints[at];
        puzzle.looks(hint).filter(move |&edges| puzzle.suits(edges, hint.cell))
    };
    puzzle.hints.iter().enumerate().find_map(|(at, hint)| {
        puzzle.grid.neighbours(hint.cell).into_iter().enumerate().find_map(|(side, neighbour)| {
            let earlier = of_cell[neighbour?].filter(|&other| other < at)?;
            let meets = |ours: Edges| looks(earlier).any(|theirs| theirs[facing(side)] == puzzle.partner(ours[side]));
            (!looks(at).any(meets)).then_some(Obstacle::HintsClash(earlier, at))
        })
    })
}

fn labels(puzzle: &Puzzle) -> Option<Obstacle> {
    let Some(puzzle) = puzzle.all_used() else { return zeros(puzzle).or_else(|| frame(puzzle)) };
    let every_label_touches = puzzle.variants.border && puzzle.grid.blank_edges() == 0;
    let paired =
        || pairs(puzzle).or_else(|| pairs_by_side(puzzle)).or_else(|| frame(&puzzle)).or_else(|| unmet(puzzle));
    zeros(&puzzle)
        .or_else(|| if every_label_touches { paired() } else { loose_labels(puzzle) })
        .or_else(|| connection(puzzle))
}

fn rim_pieces(puzzle: &Puzzle) -> Option<Obstacle> {
    let Shortage { cells, pieces } = rim::shortage(puzzle)?;
    let outer = |&cell: &usize| puzzle.grid.outer_sides(cell);
    let fewest = cells.iter().map(outer).min_by_key(|sides| sides.len())?;
    let has_them = |sides: Sides| (0..puzzle.turns()).any(|turns| sides.turned(turns).covers(fewest));
    let is_plain = puzzle.hints.is_empty() && puzzle.grid.blank_edges() == 0 && cells.iter().map(outer).all(has_them);
    let needed = if puzzle.reuses() { 1 } else { cells.len() };
    Some(Obstacle::RimPieces { outer_sides: if is_plain { fewest.0 } else { 0 }, found: pieces, needed })
}

fn zeros(puzzle: &Puzzle) -> Option<Obstacle> {
    if !puzzle.variants.border || puzzle.reuses() {
        return None;
    }
    let found = puzzle.pieces.as_flattened().iter().filter(|&&label| label == 0).count();
    let needed = puzzle.grid.outer_edges();
    (found < needed || (puzzle.all_used().is_some() && (found - needed) % 2 == 1))
        .then_some(Obstacle::Zeros { found, needed })
}

/// Of the labels that do not pair up, the rarest is the likeliest slip. One that appears nowhere cannot be looked for.
fn rarity(&(_, times, partner_times): &(Label, usize, usize)) -> (usize, bool) {
    (times + partner_times, times == 0)
}

fn pairs(puzzle: AllUsed) -> Option<Obstacle> {
    let all = puzzle.tally(puzzle.pieces.as_flattened().iter().copied());
    let unpaired =
        |&(label, times, others): &_| if puzzle.partner(label) != label { times != others } else { times % 2 == 1 };
    let (label, times, partner_times) = puzzle.beside_partners(&all, &all).filter(unpaired).min_by_key(rarity)?;
    Some(Obstacle::Unpaired { label, times, partner_times })
}

fn pairs_by_side(puzzle: AllUsed) -> Option<Obstacle> {
    if puzzle.variants.turn {
        return None;
    }
    [TOP, RIGHT].into_iter().find_map(|side| {
        let (these, those) = (puzzle.tally_side(side), puzzle.tally_side(facing(side)));
        let (label, times, partner_times) =
            puzzle.beside_partners(&these, &those).filter(|each| each.1 != each.2).min_by_key(rarity)?;
        Some(Obstacle::UnpairedOnSide { label, side, times, partner_times })
    })
}

/// Labels with no partner must lie where nothing touches them: towards a blank, or outside if there is no border.
fn loose_labels(puzzle: AllUsed) -> Option<Obstacle> {
    let (grid, border) = (&puzzle.grid, puzzle.variants.border);
    let too_many = |sides: &[usize], unpaired, zeros| {
        let is_loose = |cell, side| grid.blank_sides(cell).has(side) || (!border && grid.outer_sides(cell).has(side));
        let loose = |&side: &usize| (0..grid.cells()).filter(|&cell| is_loose(cell, side)).count();
        let (unpaired, outer_edges) = (if border { unpaired } else { unpaired + zeros }, sides.iter().map(loose).sum());
        (unpaired > outer_edges).then_some(Obstacle::TooManyUnpaired { side: sides[0], unpaired, outer_edges })
    };
    if puzzle.variants.turn {
        let all = puzzle.tally(puzzle.pieces.as_flattened().iter().copied());
        let unpaired = |(label, times, others): (_, usize, _)| {
            if puzzle.partner(label) != label { times.saturating_sub(others) } else { times % 2 }
        };
        return too_many(&[0, 1, 2, 3], puzzle.beside_partners(&all, &all).map(unpaired).sum::<usize>(), all[0] % 2);
    }
    [TOP, RIGHT].into_iter().find_map(|side| {
        let (these, those) = (puzzle.tally_side(side), puzzle.tally_side(facing(side)));
        let unpaired = puzzle.beside_partners(&these, &those).map(|each| each.1.abs_diff(each.2)).sum();
        too_many(&[side, facing(side)], unpaired, these[0].abs_diff(those[0]))
    })
}

fn ring(puzzle: &Puzzle) -> impl Iterator<Item = (usize, [Label; 2])> + Clone {
    let along =
        |(piece, &edges): (usize, &Edges)| ring_sides(edges).map(|(on, back)| (piece, [edges[on], edges[back]]));
    puzzle.pieces.iter().enumerate().filter_map(along)
}

fn frame(puzzle: &Puzzle) -> Option<Obstacle> {
    if !puzzle.has_frame() {
        return None;
    }
    let [on, back] = [0, 1].map(|way| puzzle.tally(ring(puzzle).map(|(_, labels)| labels[way])));
    let unpaired = puzzle.beside_partners(&on, &back).filter(|each| each.1 != each.2).min_by_key(rarity);
    unpaired.map(|(label, times, partner_times)| Obstacle::UnpairedInFrame { label, times, partner_times }).or_else(
        || {
            apart(puzzle, ring(puzzle).map(|(piece, labels)| (piece, labels.map(|label| Some(link(puzzle, label, 0))))))
                .map(|(one, other)| Obstacle::ApartInFrame(one, other))
        },
    )
}

fn unmet(puzzle: AllUsed) -> Option<Obstacle> {
    let all = puzzle.tally(puzzle.pieces.as_flattened().iter().copied());
    puzzle.pieces.iter().enumerate().find_map(|(piece, edges)| {
        let own = |label: Label| edges.iter().filter(|&&each| each == label).count();
        let others = |partner: Label| all[usize::from(partner)] - own(partner);
        let label = edges.iter().copied().find(|&label| label != 0 && own(label) > others(puzzle.partner(label)))?;
        Some(Obstacle::Unmet { piece, label })
    })
}

fn connection(puzzle: AllUsed) -> Option<Obstacle> {
    if !puzzle.grid.is_rectangle() && puzzle.grid.components(|_, _| true).len() > 1 {
        return None;
    }
    let links = |edges: Edges| {
        std::array::from_fn::<_, 4, _>(|side| {
            let axis = if puzzle.variants.turn { 0 } else { side % 2 };
            let is_outer = (puzzle.strict_rim && edges[side] == 0)
                || (!puzzle.variants.turn && [puzzle.grid.rows, puzzle.grid.cols][axis] == 1);
            (!is_outer).then(|| link(&puzzle, edges[side], axis))
        })
    };
    apart(&puzzle, puzzle.pieces.iter().copied().map(links).enumerate()).map(|(one, other)| Obstacle::Apart(one, other))
}

/// The same number for edges that can touch.
fn link(puzzle: &Puzzle, label: Label, axis: usize) -> usize {
    2 * usize::from(label.min(puzzle.partner(label))) + axis
}

/// Two of these pieces that their links do not connect.
fn apart<const N: usize>(
    puzzle: &Puzzle,
    pieces: impl Iterator<Item = (usize, [Option<usize>; N])> + Clone,
) -> Option<(usize, usize)> {
    let mut leader: Vec<usize> = (0..2 * puzzle.labels).collect();
    let group = |leader: &mut [usize], mut at: usize| {
        while leader[at] != at {
            leader[at] = leader[leader[at]];
            at = leader[at];
        }
        at
    };
    for (_, links) in pieces.clone() {
        let mut joined = None;
        for link in links.into_iter().flatten() {
            let other = group(&mut leader, link);
            leader[other] = *joined.get_or_insert(other);
        }
    }
    let any = |links: [Option<usize>; N]| links.into_iter().flatten().next();
    let mut groups = pieces.map(|(piece, links)| (piece, any(links).map(|link| group(&mut leader, link))));
    let first = groups.next()?;
    groups.find(|each| each.1 != first.1).map(|each| (first.0, each.0))
}
