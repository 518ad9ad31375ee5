//! Making one group of the next level. Placing a tile subtracts the same number from each board of a sorted group,
//! which keeps them sorted. So the new group is a merge of a few sorted lists, in which equal boards meet.

use std::cmp::Ordering;

use tilewright_control::{Control, Stopped};

use crate::count::levels::layout::Counter;

/// Why a step was not made.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unmade {
    Stopped,
    NoRoom,
}

impl From<Stopped> for Unmade {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}

/// An empty vector with room for so many items. If the system refuses, the count stops.
pub fn reserved<T>(len: usize, control: &Control) -> Result<Vec<T>, Stopped> {
    let mut items = Vec::new();
    control.granted(items.try_reserve_exact(len)).map(|()| items)
}

pub fn zeros(len: usize, control: &Control) -> Result<Vec<u64>, Stopped> {
    let mut numbers = reserved(len, control)?;
    numbers.resize(len, 0);
    Ok(numbers)
}

/// The bits of the largest weight in these rows, each of which has `words` before its weight.
pub fn weight_bits(rows: &[u64], words: usize, stride: usize) -> usize {
    let bits = |at: usize| {
        let any = rows.chunks_exact(stride).fold(0, |any, row| any | row[at]);
        (any != 0).then(|| 64 * (at - words) + any.ilog2() as usize + 1)
    };
    (words..stride).rev().find_map(bits).unwrap_or(0)
}

/// One thread's room for making a group.
pub struct Merger<'a> {
    control: &'a Control<'a>,
    words: usize,
    parent_digits: usize,
    digits: usize,
    /// The group so far is the first `len` numbers of `rows`.
    rows: Vec<u64>,
    len: usize,
    children: Vec<u64>,
    spare: Vec<u64>,
    /// The placements since the last report and in all, and the distinct boards that they have made.
    pub unreported: usize,
    pub made: usize,
    pub distinct: usize,
}

impl<'a> Merger<'a> {
    pub fn new(words: usize, parent_digits: usize, digits: usize, control: &'a Control<'a>) -> Self {
        let [rows, children, spare] = Default::default();
        Self {
            control,
            words,
            parent_digits,
            digits,
            rows,
            len: 0,
            children,
            spare,
            unreported: 0,
            made: 0,
            distinct: 0,
        }
    }

    pub fn report(&mut self) {
        self.made += self.unreported;
        self.control.add_nodes(std::mem::take(&mut self.unreported) as u64);
    }

    /// Place a tile on the parents that have a copy of it, and merge the children in. `take` grants bytes.
    pub fn add(
        &mut self,
        parents: &[u64],
        counter: Counter,
        take: &impl Fn(usize) -> Result<(), Unmade>,
    ) -> Result<(), Unmade> {
        // With the sizes as constants, the loops over words and digits fold away.
        match (self.words, self.parent_digits, self.digits) {
            (1, 1, 1) => self.add_sized((1, 1, 1), parents, Counter { word: 0, ..counter }, take),
            (2, 1, 1) => self.add_sized((2, 1, 1), parents, counter, take),
            sizes => self.add_sized(sizes, parents, counter, take),
        }
    }

    #[inline(always)]
    fn add_sized(
        &mut self,
        (words, parent_digits, digits): (usize, usize, usize),
        parents: &[u64],
        counter: Counter,
        take: &impl Fn(usize) -> Result<(), Unmade>,
    ) -> Result<(), Unmade> {
        let (stride, parents) = (words + digits, parents.chunks_exact(words + parent_digits));
        let grow = |buffer: &mut Vec<u64>, len: usize| {
            if buffer.len() < len {
                take(8 * (len + len / 8 - buffer.len()))?;
                *buffer = Vec::new();
                *buffer = zeros(len + len / 8, self.control)?;
            }
            Ok::<_, Unmade>(())
        };
        grow(&mut self.children, parents.len() * stride)?;
        let (mut made, shared) = (0, words + digits.min(parent_digits));
        for parent in parents {
            let child = &mut self.children[made..made + stride];
            child[..shared].copy_from_slice(&parent[..shared]);
            child[shared..].fill(0);
            child[counter.word] = parent[counter.word].wrapping_sub(counter.one);
            made += stride * usize::from(counter.has_copy(parent));
        }
        self.unreported += made / stride;
        if self.len == 0 {
            std::mem::swap(&mut self.rows, &mut self.children);
            self.len = made;
        } else if made > 0 {
            grow(&mut self.spare, self.len + made)?;
            self.len = merge(words, stride, &self.rows[..self.len], &self.children[..made], &mut self.spare);
            std::mem::swap(&mut self.rows, &mut self.spare);
        }
        Ok(())
    }

    /// The group's rows, less those that have left a piece which is `used_up`.
    pub fn finish(&mut self, used_up: &[u64]) -> &[u64] {
        let (stride, mut len) = (self.words + self.digits, std::mem::take(&mut self.len));
        self.distinct += len / stride;
        if used_up.iter().any(|&mask| mask != 0) {
            let all = std::mem::take(&mut len);
            for at in (0..all).step_by(stride) {
                if used_up.iter().zip(&self.rows[at..]).all(|(mask, word)| mask & word == 0) {
                    self.rows.copy_within(at..at + stride, len);
                    len += stride;
                }
            }
        }
        &self.rows[..len]
    }
}

/// Merge two sorted lists of rows, adding the weights of equal boards, and return the length written.
#[inline(always)]
pub fn merge(words: usize, stride: usize, one: &[u64], other: &[u64], merged: &mut [u64]) -> usize {
    let (mut left, mut right, mut len) = (0, 0, 0);
    while left + stride <= one.len() && right + stride <= other.len() {
        let (ours, theirs, row) = (&one[left..][..stride], &other[right..][..stride], &mut merged[len..][..stride]);
        // Which list comes next cannot be predicted, so masks choose in place of branches.
        let order = (0..words).rev().fold(Ordering::Equal, |order, word| ours[word].cmp(&theirs[word]).then(order));
        let (from_ours, from_theirs) =
            if words == 1 { (ours[0] <= theirs[0], theirs[0] <= ours[0]) } else { (order.is_le(), order.is_ge()) };
        let (our_mask, their_mask) = (u64::from(from_ours).wrapping_neg(), u64::from(from_theirs).wrapping_neg());
        (0..words).for_each(|word| row[word] = ours[word] & our_mask | theirs[word] & their_mask);
        let mut carry = 0;
        for digit in words..stride {
            let sum = u128::from(ours[digit] & our_mask) + u128::from(theirs[digit] & their_mask) + carry;
            (row[digit], carry) = (sum as u64, sum >> 64);
        }
        (left, right, len) =
            (left + (stride & our_mask as usize), right + (stride & their_mask as usize), len + stride);
    }
    let rest = if left < one.len() { &one[left..] } else { &other[right..] };
    merged[len..len + rest.len()].copy_from_slice(rest);
    len + rest.len()
}
