//! How a beam's boards came about: for each, its parent and its last tile.
//!
//! Most boards leave no descendant, and a few rows back all the living share a handful of ancestors. So a history that
//! forgets the dead takes a few times the beam's width, however long the beam runs.

#[derive(Default)]
pub struct History {
    /// By depth and board.
    levels: Vec<(Vec<u32>, Vec<u16>)>,
}

impl History {
    pub fn depth(&self) -> usize {
        self.levels.len()
    }

    pub fn push(&mut self, parents: Vec<u32>, tiles: Vec<u16>) {
        self.levels.push((parents, tiles));
    }

    /// The boards remembered, at all depths.
    pub fn size(&self) -> usize {
        self.levels.iter().map(|(parents, _)| parents.len()).sum()
    }

    /// The tiles of a board of the last level.
    pub fn path(&self, mut board: usize) -> Vec<u16> {
        let back = self.levels.iter().rev().map(|(parents, tiles)| {
            let tile = tiles[board];
            board = parents[board] as usize;
            tile
        });
        let mut path: Vec<u16> = back.collect();
        path.reverse();
        path
    }

    /// Keep only the ancestors of the last level, whose boards keep their numbers.
    pub fn forget_the_dead(&mut self) {
        let mut numbers = Vec::new();
        for depth in (1..self.levels.len()).rev() {
            let [(parents, tiles), (children, _)] = &mut self.levels[depth - 1..=depth] else { unreachable!() };
            numbers.clear();
            numbers.resize(parents.len(), 0);
            children.iter().for_each(|&parent| numbers[parent as usize] = 1);
            let mut living = 0;
            for (board, number) in numbers.iter_mut().enumerate() {
                (parents[living], tiles[living]) = (parents[board], tiles[board]);
                living += std::mem::replace(number, living as u32) as usize;
            }
            children.iter_mut().for_each(|parent| *parent = numbers[*parent as usize]);
            parents.truncate(living);
            parents.shrink_to_fit();
            tiles.truncate(living);
            tiles.shrink_to_fit();
        }
    }
}
