//! The inner loops of the lists. To place one tile on a list of boards, keep those that have a copy left, and
//! add a constant to each.
//!
//! ```text
//! boards         |  a  |  b  |  c  |  d  |
//! & counter      |  0  |  x  |  0  |  x  |
//! written        | b+k | d+k |  ?  |  ?  |     and the list grows by two
//! ```
//!
//! A list is a column for each word. Every lane is written, and only the length depends on the boards, so there is no
//! branch to mispredict.

use tilewright_control::prefetch;
use tilewright_vector::compress::{Compress, Lanes64Job};

use crate::count::levels::layout::Layout;
use crate::count::levels::transition::Move;

/// A list's boards are read, and written, up to a multiple of this. Those read past the end must be zeros.
pub const LANES: usize = 8;

/// Placing one tile.
#[derive(Clone, Copy)]
pub struct Change<const W: usize> {
    /// The word and the bits of its kind's counter.
    word: usize,
    counter: u64,
    add: [u64; W],
}

impl<const W: usize> Change<W> {
    pub fn new(layout: &Layout, placed: &Move) -> Self {
        let (counter, mut add) = (layout.counter(placed), [0; W]);
        add[0] = placed.open.wrapping_sub(placed.known);
        add[counter.word] = add[counter.word].wrapping_sub(counter.one);
        Self { word: counter.word, counter: counter.mask, add }
    }
}

/// Where a list's next board goes, and where it would go if the list had a load.
#[derive(Clone, Copy)]
pub struct Top {
    pub next: u32,
    pub full_at: u32,
}

impl Top {
    pub fn is_full(self) -> bool {
        self.next >= self.full_at
    }
}

/// Append each board to the list that the `hash` of its first word names, and tell of those that reach a load.
#[inline(never)]
pub fn sort<const W: usize>(
    boards: [&[u64]; W],
    hash: impl Fn(u64) -> usize + Copy,
    tops: &mut [Top],
    memory: &mut [u64],
    column: usize,
    mut filled: impl FnMut(usize),
) {
    let mut at = 0;
    // With no call inside it, the inner loop keeps everything in registers.
    while let Some(list) = (at..boards[0].len()).find_map(|board| {
        let list = hash(boards[0][board]);
        let top = &mut tops[list];
        // The lists are too many for the processor to see that each is written in order.
        (0..W).for_each(|word| prefetch(memory, top.next as usize + word * column + LANES));
        (0..W).for_each(|word| memory[top.next as usize + word * column] = boards[word][board]);
        (top.next, at) = (top.next + 1, board + 1);
        (top.next == top.full_at).then_some(list)
    }) {
        filled(list);
    }
}

/// Placing tiles on the first `count` boards of `from`, each for a list in `memory`, until one of those has a load. In
/// both, each column starts `column` numbers after the last.
pub struct Filter<'a, const W: usize> {
    pub changes: &'a [(Change<W>, usize)],
    pub from: &'a [u64],
    pub count: usize,
    pub tops: &'a mut [Top],
    pub memory: &'a mut [u64],
    pub column: usize,
}

impl<const W: usize> Lanes64Job for Filter<'_, W> {
    /// The tiles that were placed, and the children that they made.
    type Output = (usize, usize);

    #[inline(always)]
    fn run<V: Compress<Lane = u64>>(self) -> (usize, usize) {
        let Self { changes, from, count, tops, memory, column } = self;
        let bunches = |word: usize| &from[word * column..].as_chunks::<LANES>().0[..count.div_ceil(LANES)];
        let (boards, mut children): ([_; W], _) = (std::array::from_fn(bunches), 0);
        for (at, &(Change { word, counter, add }, list)) in changes.iter().enumerate() {
            let (first, tested) = (tops[list].next as usize, boards[word % W]);
            let mut next = first;
            for (bunch, tested) in tested.iter().enumerate() {
                // One check of the bounds serves a whole bunch, as the compiler can see that it writes no further.
                let (to, mut made) = (&mut memory[next..next + (W - 1) * column + LANES], 0);
                for lane in (0..LANES).step_by(V::LEN) {
                    let (chosen, count) = V::load(tested, lane).and(V::splat(counter)).choose();
                    for word in 0..W {
                        let parents = if W == 1 { tested } else { &boards[word][bunch] };
                        // This compiles to an addition, which needs no copy of the register, as a subtraction would.
                        let placed = V::load(parents, lane).sub(V::splat(add[word].wrapping_neg()));
                        placed.store_chosen(chosen, &mut to[word * column..][..LANES], made);
                    }
                    made += count;
                }
                next += made;
            }
            (tops[list].next, children) = (next as u32, children + next - first);
            if tops[list].is_full() {
                return (at + 1, children);
            }
        }
        (changes.len(), children)
    }
}
