//! A set of labels, as `W` words of bits.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, Sub};

use tilewright_vector::ones;

use crate::model::puzzle::Label;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Labels<const W: usize>([u64; W]);

impl<const W: usize> Labels<W> {
    pub const NONE: Self = Self([0; W]);

    pub fn only(label: Label) -> Self {
        let mut labels = Self::NONE;
        labels.add(label);
        labels
    }

    #[inline]
    pub fn add(&mut self, label: Label) {
        self.0[usize::from(label) / 64 % W] |= 1 << (label % 64);
    }

    /// With no branch.
    #[inline]
    pub fn add_if(&mut self, label: Label, condition: bool) {
        self.0[usize::from(label) / 64 % W] |= u64::from(condition) << (label % 64);
    }

    #[inline]
    pub fn has(&self, label: Label) -> bool {
        self.0[usize::from(label) / 64 % W] >> (label % 64) & 1 == 1
    }

    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).fold(0, |common, (ours, theirs)| common | ours & theirs) != 0
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        !self.meets(self)
    }

    #[inline]
    pub fn len(&self) -> u16 {
        self.0.iter().map(|word| word.count_ones() as u16).sum()
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Label> {
        self.0.iter().enumerate().flat_map(|(at, &word)| ones(word).map(move |bit| (64 * at + bit) as Label))
    }
}

impl<const W: usize> BitAnd for Labels<W> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(from_fn(|at| self.0[at] & other.0[at]))
    }
}

impl<const W: usize> BitOr for Labels<W> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(from_fn(|at| self.0[at] | other.0[at]))
    }
}

impl<const W: usize> Sub for Labels<W> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(from_fn(|at| self.0[at] & !other.0[at]))
    }
}
