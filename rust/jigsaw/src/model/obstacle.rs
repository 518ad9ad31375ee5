//! Counting arguments: reasons, found without a search, why a puzzle has no solution.
//!
//! Each is a necessary condition, so none ever refuses a solvable puzzle. They come in the order that best explains a
//! typing slip.

use crate::model::puzzle::{BOTTOM, Edges, Hint, LEFT, Label, Puzzle, RIGHT, Sides, TOP, facing, ring_sides, turned};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// The hints at these two places in the list cannot both hold.
    HintsClash(usize, usize),
    /// This hint cannot hold: its piece does not fit the rim there, or may not turn.
    HintMisfits(usize),
    /// There are too few zeros for the rim, or an odd number to spare.
    Zeros { found: usize, needed: usize },
    /// Too few or too many pieces for the cells that have these outer sides, a bit each, clockwise from the top.
    RimPieces { outer_sides: u8, found: usize, needed: usize },
    /// A label, and how often it and its partner appear.
    Unpaired { label: Label, times: usize, partner_times: usize },
    /// Pieces do not turn, and the label is on this side more or less often than its partner is on the facing one.
    UnpairedOnSide { label: Label, side: usize, times: usize, partner_times: usize },
    /// With no border, more labels lack a partner than there are outer edges to take them. Where pieces do not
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

    /// The fit if each piece had, at its top, right, bottom and left, the labels that it now has on these sides.
    pub fn fit_reordered(&self, sides: [usize; 4]) -> Fit {
        let pieces = self.pieces.iter().map(|edges| sides.map(|side| edges[side % 4])).collect();
        let other = Self { pieces, hints: self.hints.clone(), ..*self };
        (rim_pieces(&other).map(|_| Fit::WrongRimPieces))
            .or_else(|| labels(&other).map(|_| Fit::WrongLabels))
            .or_else(|| hints(&other).map(|_| Fit::WrongHints))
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
            for (cell, edges) in self.pieces.iter().enumerate() {
                let has = edges.iter().filter(|&&each| usize::from(each) == label).count();
                spare[..has].iter_mut().for_each(|each| *each += 1);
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

    /// The ways that a hint's piece may lie.
    pub(crate) fn looks(&self, hint: Hint) -> impl Iterator<Item = Edges> {
        let edges = self.pieces[hint.piece];
        let allowed = move |&turns: &usize| hint.turns.is_none_or(|hinted| hinted == turns);
        (0..self.turns()).filter(allowed).map(move |turns| turned(edges, turns))
    }

    /// May these labels lie in a cell with those outer sides?
    pub(crate) fn suits_rim(&self, edges: Edges, outer: Sides) -> bool {
        let zeros = Sides::zeros(edges);
        if self.strict_rim { zeros == outer } else { !self.variants.border || zeros.covers(outer) }
    }
}

fn hints(puzzle: &Puzzle) -> Option<Obstacle> {
    if puzzle.hints.is_empty() {
        return None;
    }
    let (mut of_cell, mut of_piece) = (vec![None; puzzle.pieces.len()], vec![None; puzzle.pieces.len()]);
    let looks = |hint: Hint| {
        puzzle.looks(hint).filter(move |&edges| puzzle.suits_rim(edges, puzzle.grid.outer_sides(hint.cell)))
    };
    for (at, &hint) in puzzle.hints.iter().enumerate() {
        let differs = |&earlier: &usize| {
            let other: Hint = puzzle.hints[earlier];
            (other.cell, other.piece) != (hint.cell, hint.piece)
                || other.turns.or(hint.turns) != hint.turns.or(other.turns)
        };
        if let Some(earlier) = [of_cell[hint.cell], of_piece[hint.piece]].into_iter().flatten().find(differs) {
            return Some(Obstacle::HintsClash(earlier, at));
        }
        if looks(hint).next().is_none() {
            return Some(Obstacle::HintMisfits(at));
        }
        for (side, neighbour) in puzzle.grid.neighbours(hint.cell).into_iter().enumerate() {
            let Some(earlier) = neighbour.and_then(|cell| of_cell[cell]) else { continue };
            let meets = |ours: Edges| {
                looks(puzzle.hints[earlier]).any(|theirs| theirs[facing(side)] == puzzle.partner(ours[side]))
            };
            if !looks(hint).any(meets) {
                return Some(Obstacle::HintsClash(earlier, at));
            }
        }
        if hint.turns.is_some() || of_cell[hint.cell].is_none() {
            (of_cell[hint.cell], of_piece[hint.piece]) = (Some(at), Some(at));
        }
    }
    None
}

fn labels(puzzle: &Puzzle) -> Option<Obstacle> {
    let arguments: &[fn(&Puzzle) -> Option<Obstacle>] = if puzzle.variants.border {
        &[zeros, pairs, pairs_by_side, frame, unmet, connection]
    } else {
        &[spare_labels, connection]
    };
    arguments.iter().find_map(|argument| argument(puzzle))
}

fn rim_pieces(puzzle: &Puzzle) -> Option<Obstacle> {
    if !puzzle.variants.border {
        return None;
    }
    let (mut cells, mut pieces) = ([0; 16], [0; 16]);
    for (cell, &edges) in puzzle.pieces.iter().enumerate() {
        cells[usize::from(puzzle.grid.outer_sides(cell).0)] += 1;
        pieces[usize::from(Sides::zeros(edges).0)] += 1;
    }
    // How many have zeros that could be the outer sides of such a cell. Where zeros are to spare, more of them will do.
    let suiting = |counts: &[usize; 16], outer: Sides| -> usize {
        let serves = |zeros: Sides| if puzzle.strict_rim { zeros == outer } else { zeros.covers(outer) };
        let suits = |&zeros: &u8| (0..puzzle.turns()).any(|turns| serves(Sides(zeros).turned(turns)));
        (0..16)
            .filter(|&zeros| counts[usize::from(zeros)] > 0)
            .filter(suits)
            .map(|zeros| counts[usize::from(zeros)])
            .sum()
    };
    let corners_first = [15, 7, 11, 13, 14, 3, 6, 9, 12, 5, 10, 1, 2, 4, 8];
    corners_first.into_iter().filter(|&outer| cells[usize::from(outer)] > 0).map(Sides).find_map(|outer| {
        let (found, needed) = (suiting(&pieces, outer), suiting(&cells, outer));
        let wrong = if puzzle.strict_rim { found != needed } else { found < needed };
        wrong.then_some(Obstacle::RimPieces { outer_sides: outer.0, found, needed })
    })
}

fn zeros(puzzle: &Puzzle) -> Option<Obstacle> {
    let found = puzzle.pieces.as_flattened().iter().filter(|&&label| label == 0).count();
    let needed = puzzle.grid.outer_edges();
    (found < needed || found % 2 == 1).then_some(Obstacle::Zeros { found, needed })
}

fn pairs(puzzle: &Puzzle) -> Option<Obstacle> {
    let all = puzzle.tally(puzzle.pieces.as_flattened().iter().copied());
    let unpaired =
        |&(label, times, others): &_| if puzzle.partner(label) != label { times != others } else { times % 2 == 1 };
    let (label, times, partner_times) =
        puzzle.beside_partners(&all, &all).filter(unpaired).min_by_key(|each| each.1 == 0)?;
    Some(Obstacle::Unpaired { label, times, partner_times })
}

fn pairs_by_side(puzzle: &Puzzle) -> Option<Obstacle> {
    if puzzle.variants.turn {
        return None;
    }
    [TOP, RIGHT].into_iter().find_map(|side| {
        let (these, those) = (puzzle.tally_side(side), puzzle.tally_side(facing(side)));
        let (label, times, partner_times) = puzzle.beside_partners(&these, &those).find(|each| each.1 != each.2)?;
        Some(Obstacle::UnpairedOnSide { label, side, times, partner_times })
    })
}

fn spare_labels(puzzle: &Puzzle) -> Option<Obstacle> {
    let too_many = |side, unpaired, outer_edges| {
        (unpaired > outer_edges).then_some(Obstacle::TooManyUnpaired { side, unpaired, outer_edges })
    };
    if puzzle.variants.turn {
        let all = puzzle.tally(puzzle.pieces.as_flattened().iter().copied());
        let spare = |(label, times, others): (_, usize, _)| {
            if puzzle.partner(label) != label { times.saturating_sub(others) } else { times % 2 }
        };
        return too_many(
            TOP,
            all[0] % 2 + puzzle.beside_partners(&all, &all).map(spare).sum::<usize>(),
            puzzle.grid.outer_edges(),
        );
    }
    [(TOP, BOTTOM, puzzle.grid.cols), (RIGHT, LEFT, puzzle.grid.rows)].into_iter().find_map(|(one, other, length)| {
        let (these, those) = (puzzle.tally_side(one), puzzle.tally_side(other));
        let spare: usize = puzzle.beside_partners(&these, &those).map(|each| each.1.abs_diff(each.2)).sum();
        too_many(one, these[0].abs_diff(those[0]) + spare, 2 * length)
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
    let unpaired = puzzle.beside_partners(&on, &back).find(|each| each.1 != each.2);
    unpaired.map(|(label, times, partner_times)| Obstacle::UnpairedInFrame { label, times, partner_times }).or_else(
        || {
            apart(puzzle, ring(puzzle).map(|(piece, labels)| (piece, labels.map(|label| Some(link(puzzle, label, 0))))))
                .map(|(one, other)| Obstacle::ApartInFrame(one, other))
        },
    )
}

fn unmet(puzzle: &Puzzle) -> Option<Obstacle> {
    let all = puzzle.tally(puzzle.pieces.as_flattened().iter().copied());
    puzzle.pieces.iter().enumerate().find_map(|(piece, edges)| {
        let own = |label: Label| edges.iter().filter(|&&each| each == label).count();
        let others = |partner: Label| all[usize::from(partner)] - own(partner);
        let label = edges.iter().copied().find(|&label| label != 0 && own(label) > others(puzzle.partner(label)))?;
        Some(Obstacle::Unmet { piece, label })
    })
}

fn connection(puzzle: &Puzzle) -> Option<Obstacle> {
    let links = |edges: Edges| {
        std::array::from_fn::<_, 4, _>(|side| {
            let axis = if puzzle.variants.turn { 0 } else { side % 2 };
            let is_outer = (puzzle.strict_rim && edges[side] == 0)
                || (!puzzle.variants.turn && [puzzle.grid.rows, puzzle.grid.cols][axis] == 1);
            (!is_outer).then(|| link(puzzle, edges[side], axis))
        })
    };
    apart(puzzle, puzzle.pieces.iter().copied().map(links).enumerate()).map(|(one, other)| Obstacle::Apart(one, other))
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
