//! The expander that needs no special instructions: one board at a time, in 64-bit words.
//!
//! Both the child and the parent are always written, and a stack's length repackings on only if they have candidates
//! left. It is no instance of the vector expander, as with one lane a table in memory finds the tile sooner than
//! comparing bytes does: such an instance took two and a half times as long.

#![allow(unsafe_code)]

use super::packing::{Bank, Packing};
use super::{CAPACITY, Expander, LOAD, Stack};
use crate::walk::route::Route;

pub fn compile(route: &Route) -> Option<(Packing, Box<dyn Expander>)> {
    let packing = Packing::new(route, 64, &[1, 2, 3, 4, 6])?;
    let expander: Box<dyn Expander> = match packing.words {
        1 => Box::new(Portable::<1>::new(&packing)),
        2 => Box::new(Portable::<2>::new(&packing)),
        3 => Box::new(Portable::<3>::new(&packing)),
        4 => Box::new(Portable::<4>::new(&packing)),
        _ => Box::new(Portable::<6>::new(&packing)),
    };
    Some((packing, expander))
}

#[derive(Clone, Copy)]
#[repr(C)]
struct Row<const W: usize> {
    words: [u64; W],
    candidates: u64,
}

/// A slot of the parent, and the rotation that brings it to its place in the child's key.
#[derive(Clone, Copy)]
struct Recall {
    word: usize,
    rotation: u32,
    mask: u64,
}

struct Tables<const W: usize> {
    word: usize,
    /// By key. Its length is a power of two.
    fits: Vec<u64>,
    /// By `key * 64 + bit`, the place in `changes`.
    choices: Vec<u8>,
    /// What a placement adds to the words that the child keeps.
    changes: Box<[[u64; W]; 256]>,
    keep: [u64; W],
    recalls: Vec<Recall>,
    next: std::ops::Range<usize>,
}

struct Portable<const W: usize>(Vec<Tables<W>>);

impl<const W: usize> Tables<W> {
    fn new(packing: &Packing, bank: &Bank) -> Self {
        let (step, fits) = (&packing.repackings[bank.depth], packing.fits(bank));
        let (mut choices, mut changes) = (vec![0; fits.len() * 64], Box::new([[0u64; W]; 256]));
        for (place, choice) in bank.candidates.iter().enumerate() {
            choices[choice.key * 64 + choice.bit] = place as u8; // a word has at most 64 kinds, of four tiles each
            step.opens
                .iter()
                .zip(choice.opens)
                .for_each(|(slot, code)| changes[place][slot.word] |= code << slot.shift());
            changes[place][bank.word] = changes[place][bank.word].wrapping_sub(choice.take);
        }
        let recalls = step.recalls.iter().filter(|(slot, _)| slot.mask != 0).map(|&(slot, shift)| {
            let rotation = (64 + shift - slot.shift()) % 64;
            Recall { word: slot.word, rotation, mask: slot.mask.rotate_left(rotation) }
        });
        let next = packing.repackings.get(bank.depth + 1).map_or(0..0, |next| next.banks.clone());
        let keep = std::array::from_fn(|word| step.keep[word]);
        Self { word: bank.word, fits, choices, changes, keep, recalls: recalls.collect(), next }
    }

    /// Make one placement on each of `count` boards, hand each child to `keep_child`, and return the end of the parents
    /// that are left. `RECALLS` is the length of `recalls`.
    ///
    /// # Safety
    /// `first` must point at `count` rows, each with a candidate.
    #[inline(always)]
    unsafe fn place<const RECALLS: usize>(
        &self,
        first: *mut Row<W>,
        count: usize,
        mut keep_child: impl FnMut([u64; W]),
    ) -> *mut Row<W> {
        let (key_mask, keep, changes) = (self.fits.len() - 1, self.keep, &*self.changes);
        let choices = self.choices.as_ptr();
        let recalls: [Recall; RECALLS] = std::array::from_fn(|at| self.recalls[at]);
        let mut kept = first;
        // SAFETY: `kept` never banks the row being read. A masked key and a bit number are within `choices`, and the
        // packing puts every slot in one of the `W` words.
        unsafe {
            for at in 0..count {
                let row = first.add(at);
                let Row { words, candidates } = *row;
                std::hint::assert_unchecked(candidates != 0);
                let choice = *choices.add((words[0] as usize & key_mask) * 64 + candidates.trailing_zeros() as usize);
                let change = &changes[usize::from(choice)];
                let mut child: [u64; W] =
                    std::array::from_fn(|word| (words[word] & keep[word]).wrapping_add(change[word]));
                for recall in recalls {
                    let holder = if W == 1 { words[0] } else { *(*row).words.get_unchecked(recall.word) };
                    child[0] |= holder.rotate_left(recall.rotation) & recall.mask;
                }
                let rest = candidates & (candidates - 1);
                *kept = Row { words, candidates: rest };
                kept = kept.add(usize::from(rest != 0));
                keep_child(child);
            }
        }
        kept
    }

    /// Write a board where `top` points, and return the new top: the next row if it has candidates, else the same.
    ///
    /// # Safety
    /// `top` must point at a row, and `fits` and `word` be a bank's.
    #[inline(always)]
    unsafe fn offer(fits: &[u64], word: usize, words: [u64; W], top: *mut Row<W>) -> *mut Row<W> {
        // SAFETY: the caller vouches for `top` and `word`, and the key is masked.
        unsafe {
            (*top).words = words;
            let kinds = if W == 1 { words[0] } else { *(*top).words.get_unchecked(word) };
            let candidates = fits.get_unchecked(words[0] as usize & (fits.len() - 1)) & kinds;
            (*top).candidates = candidates;
            top.add(usize::from(candidates != 0))
        }
    }
}

impl<const W: usize> Portable<W> {
    fn new(packing: &Packing) -> Self {
        Self(packing.banks.iter().map(|bank| Tables::new(packing, bank)).collect())
    }

    fn expand_with<const RECALLS: usize>(
        &self,
        bank: usize,
        parents: &mut Stack,
        count: usize,
        children: &mut [Stack],
    ) {
        let (tables, rows) = (&self.0[bank], |stack: &mut Stack| stack.memory.as_mut_ptr().cast::<Row<W>>());
        let next = &self.0[tables.next.clone()];
        assert!(count <= parents.len.min(LOAD) && children.iter().all(|stack| stack.len < LOAD));
        // SAFETY: every stack has `CAPACITY` rows, so each child's has room for `count` more, and a board is on a stack
        // only while it has a candidate.
        unsafe {
            let first = rows(parents).add(parents.len - count);
            let kept = if let ([next], [child]) = (next, &mut *children) {
                let (fits, word, mut top) = (&next.fits[..], next.word, rows(child).add(child.len));
                let kept = tables.place::<RECALLS>(first, count, |words| top = Tables::offer(fits, word, words, top));
                child.len = top.offset_from_unsigned(rows(child));
                kept
            } else {
                tables.place::<RECALLS>(first, count, |words| {
                    for (next, child) in next.iter().zip(&mut *children) {
                        let top = Tables::offer(&next.fits, next.word, words, rows(child).add(child.len));
                        child.len = top.offset_from_unsigned(rows(child));
                    }
                })
            };
            parents.len = kept.offset_from_unsigned(rows(parents));
        }
    }
}

impl<const W: usize> Expander for Portable<W> {
    fn stack_size(&self) -> usize {
        CAPACITY * (W + 1)
    }

    fn pop(&self, stack: &mut Stack, state: &mut [u64]) {
        stack.len -= 1;
        state.copy_from_slice(&stack.memory[stack.len * (W + 1)..][..W + 1]);
    }

    fn push(&self, stack: &mut Stack, state: &[u64]) {
        stack.memory[stack.len * (W + 1)..][..W + 1].copy_from_slice(state);
        stack.len += 1;
    }

    fn expand(&self, bank: usize, parents: &mut Stack, count: usize, children: &mut [Stack]) {
        match self.0[bank].recalls.len() {
            0 => self.expand_with::<0>(bank, parents, count, children),
            1 => self.expand_with::<1>(bank, parents, count, children),
            _ => self.expand_with::<2>(bank, parents, count, children),
        }
    }
}
