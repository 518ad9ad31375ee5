//! How a beam's boards came about: for each, its parent and its last choice.
//!
//! Most boards leave no descendant, and a few rows back all the living share a handful of ancestors. So a history that
//! forgets the dead takes a few times the beam's width, however long the beam runs.

use std::collections::TryReserveError;

/// A parent and a choice.
const ENTRY_BYTES: usize = 6;
/// The dead are forgotten after about so many steps.
const STEPS_BETWEEN_SWEEPS: usize = 8;

pub struct History {
    /// By depth and board.
    levels: Vec<(Vec<u32>, Vec<u16>)>,
    /// The entries that there is room for, that there are, and that the last sweep left.
    room: usize,
    size: usize,
    survivors: usize,
}

impl History {
    pub fn new(bytes: usize) -> Self {
        Self { levels: Vec::new(), room: bytes / ENTRY_BYTES, size: 0, survivors: 0 }
    }

    pub fn depth(&self) -> usize {
        self.levels.len()
    }

    /// The boards that a step may add. Where few boards die, the history fills up, and the beam must narrow.
    pub fn room_for_a_step(&self) -> usize {
        self.room.saturating_sub(self.survivors) / STEPS_BETWEEN_SWEEPS
    }

    /// Add a level: each board's parent and choice.
    pub fn push(&mut self, boards: impl ExactSizeIterator<Item = (u32, u16)> + Clone) -> Result<(), TryReserveError> {
        let (mut parents, mut choices, width) = (Vec::new(), Vec::new(), boards.len());
        parents.try_reserve_exact(width).and(choices.try_reserve_exact(width))?;
        parents.extend(boards.clone().map(|(parent, _)| parent));
        choices.extend(boards.map(|(_, choice)| choice));
        self.levels.push((parents, choices));
        self.size += width;
        // A sweep takes time for every entry, so it waits until there is something to gain.
        let is_due = self.size + width > self.room.min(self.survivors + STEPS_BETWEEN_SWEEPS * width + (1 << 20));
        if is_due && self.size > self.survivors + self.survivors / 8 {
            self.forget_the_dead();
            self.size = self.levels.iter().map(|(parents, _)| parents.len()).sum();
            self.survivors = self.size;
        }
        Ok(())
    }

    /// The choices of a board of the last level.
    pub fn path(&self, mut board: usize) -> Vec<u16> {
        let back = self.levels.iter().rev().map(|(parents, choices)| {
            let choice = choices[board];
            board = parents[board] as usize;
            choice
        });
        let mut path: Vec<u16> = back.collect();
        path.reverse();
        path
    }

    /// Keep only the ancestors of the last level, whose boards keep their numbers.
    fn forget_the_dead(&mut self) {
        let mut numbers = Vec::new();
        for depth in (1..self.levels.len()).rev() {
            let [(parents, choices), (children, _)] = &mut self.levels[depth - 1..=depth] else { unreachable!() };
            numbers.clear();
            numbers.resize(parents.len(), 0);
            children.iter().for_each(|&parent| numbers[parent as usize] = 1);
            let mut living = 0;
            for (board, number) in numbers.iter_mut().enumerate() {
                (parents[living], choices[living]) = (parents[board], choices[board]);
                living += std::mem::replace(number, living as u32) as usize;
            }
            children.iter_mut().for_each(|parent| *parent = numbers[*parent as usize]);
            parents.truncate(living);
            parents.shrink_to_fit();
            choices.truncate(living);
            choices.shrink_to_fit();
        }
    }
}
