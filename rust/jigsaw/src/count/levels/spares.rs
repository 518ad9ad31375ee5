//! The pieces that a picture may leave out.
//!
//! Two halves meet only if together they account for every piece. So where a few are spare, the back end starts from
//! one board for each set of pieces that can be left out. Most sets cannot, since the labels of the others would not
//! pair up.

use crate::count::levels::picks::Picks;
use crate::model::puzzle::Label;
use crate::model::rng::mixed;
use crate::tuning::MOST_SPARE_SETS;

/// By kind, the least of the kinds that compete with it for cells: its *family*. Union-find.
pub fn families(picks: &Picks) -> Vec<usize> {
    let mut parents: Vec<usize> = (0..picks.copies.len()).collect();
    let root = |parents: &[usize], mut kind: usize| {
        while parents[kind] != kind {
            kind = parents[kind];
        }
        kind
    };
    for pair in picks.by_depth.iter().flat_map(|picks| picks.windows(2)) {
        let [one, other] = [0, 1].map(|at| root(&parents, pair[at].kind.into()));
        parents[one.max(other)] = one.min(other);
    }
    (0..parents.len()).map(|kind| root(&parents, kind)).collect()
}

/// By family, how many more pieces it has than cells.
pub fn surplus(picks: &Picks, families: &[usize]) -> Vec<usize> {
    let mut surplus = vec![0usize; families.len()];
    families.iter().zip(&picks.copies).for_each(|(&family, copies)| surplus[family] += copies);
    for family in picks.by_depth.iter().filter_map(|picks| Some(families[usize::from(picks.first()?.kind)])) {
        surplus[family] = surplus[family].saturating_sub(1);
    }
    surplus
}

/// Each set of pieces that a picture might leave out, as a list of kinds. `None` if there are too many to try.
pub fn sets(picks: &Picks, families: &[usize], surplus: &[usize]) -> Option<Vec<Vec<usize>>> {
    let mut sets = vec![Vec::new()];
    for (family, &count) in surplus.iter().enumerate().filter(|each| *each.1 > 0) {
        let kinds: Vec<usize> = (0..families.len()).filter(|&kind| families[kind] == family).collect();
        for taken in 0..count {
            // A family's kinds are taken in order, so that each set is made once.
            let may_follow = |set: &[usize], kind: usize| {
                (taken == 0 || set.last() <= Some(&kind))
                    && set.iter().rev().take_while(|&&each| each == kind).count() < picks.copies[kind]
            };
            let longer = sets.iter().flat_map(|set| {
                kinds.iter().filter(|&&kind| may_follow(set, kind)).map(|&kind| [&set[..], &[kind]].concat())
            });
            // Long sets take longer to copy, so fewer of them are tried.
            let most = MOST_SPARE_SETS / (1 + sets.first().map_or(0, Vec::len));
            sets = Some(longer.take(most + 1).collect::<Vec<_>>()).filter(|sets| sets.len() <= most)?;
        }
    }
    if picks.labels_pair_up {
        let mut by_kind = vec![Unpaired::default(); families.len()];
        let (puzzle, all) = (&picks.pool.puzzle, picks.by_depth.iter().flatten());
        all.for_each(|pick| by_kind[usize::from(pick.kind)] = Unpaired::of(pick.edges, |label| puzzle.partner(label)));
        let in_all = |kinds: &mut dyn Iterator<Item = usize>| {
            kinds.map(|kind| by_kind[kind]).fold(Unpaired::default(), Unpaired::plus)
        };
        let of_box = in_all(&mut (0..families.len()).flat_map(|kind| std::iter::repeat_n(kind, picks.copies[kind])));
        sets.retain(|set| in_all(&mut set.iter().copied()) == of_box);
    }
    Some(sets)
}

/// A hash of the labels that some pieces cannot pair among themselves: those that touch themselves cancel by XOR, and
/// halves by their sum. A collision only keeps a set that then meets nothing.
#[derive(Clone, Copy, Default, PartialEq)]
struct Unpaired(u64, u64);

impl Unpaired {
    fn of(edges: [Label; 4], partner: impl Fn(Label) -> Label) -> Self {
        let of_label = |label: Label| match partner(label) {
            other if other == label => Self(mixed(label.into()), 0),
            other => Self(0, mixed(label.into()).wrapping_sub(mixed(other.into()))),
        };
        // The rim's label needs no partner.
        edges.into_iter().filter(|&label| label != 0).map(of_label).fold(Self::default(), Self::plus)
    }

    fn plus(self, other: Self) -> Self {
        Self(self.0 ^ other.0, self.1.wrapping_add(other.1))
    }
}
