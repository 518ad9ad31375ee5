//! The exact search of a region's last cells.
//!
//! With few pieces left, `worth` says little and every way to finish a board can be tried. The search is depth first,
//! matching tiles before mismatched ones, and turns back as soon as a board has as many mismatches as the best one
//! known. That bound is shared by all the boards of a beam, so most of them are refuted in a step or two.

use tilewright_control::{Control, Stopped};

use crate::best::region::Region;

pub struct Endgame<'a> {
    region: &'a Region,
    control: &'a Control<'a>,
    first: usize,
    /// A row for each depth from `first` on, the choices made, and a stack of those still to try.
    rows: Vec<u64>,
    path: Vec<u16>,
    untried: Vec<u16>,
    /// The last choices of the best filling, and its mismatches in the whole region.
    pub best: Vec<u16>,
    pub fewest: usize,
    pub nodes: u64,
}

impl<'a> Endgame<'a> {
    /// It fills the steps from `first` on.
    pub fn new(region: &'a Region, first: usize, allowance: usize, control: &'a Control<'a>) -> Self {
        let rows = vec![0; (region.steps.len() - first + 1) * region.empty_row.len()];
        let (path, untried, best) = Default::default();
        Self { region, control, first, rows, path, untried, best, fewest: allowance + 1, nodes: 0 }
    }

    /// Can a board that has so many mismatches be finished with fewer than any before?
    pub fn improve(&mut self, row: &[u64], mismatches: usize) -> Result<bool, Stopped> {
        let before = self.fewest;
        self.rows[..row.len()].copy_from_slice(row);
        self.descend(mismatches)?;
        Ok(self.fewest < before)
    }

    fn descend(&mut self, so_far: usize) -> Result<(), Stopped> {
        let (words, made) = (self.region.empty_row.len(), self.path.len());
        if so_far >= self.fewest {
            return Ok(());
        }
        if self.first + made == self.region.steps.len() {
            (self.best, self.fewest) = (self.path.clone(), so_far);
            return Ok(());
        }
        self.nodes += 1;
        if self.nodes.is_multiple_of(4096) {
            self.control.check()?;
        }
        let (cell, here) = (self.region.cell(self.first + made), made * words..(made + 1) * words);
        let (wanted, _) = cell.release(&mut self.rows[here.clone()]);
        for mismatches in 0..=cell.step.joints.len() {
            if so_far + mismatches >= self.fewest {
                break;
            }
            let (row, below) = (&self.rows[here.clone()], self.untried.len());
            let found = |choice, fits| self.untried.extend((fits && cell.keeps_rim(row, choice)).then_some(choice));
            match mismatches {
                0 => cell.matching(row, wanted, found),
                _ => cell.mismatching(row, wanted, mismatches, found),
            }
            for at in below..self.untried.len() {
                self.rows.copy_within(here.clone(), here.end);
                cell.place(&mut self.rows[here.end..][..words], self.untried[at]);
                self.path.push(self.untried[at]);
                self.descend(so_far + mismatches)?;
                self.path.pop();
            }
            self.untried.truncate(below);
        }
        Ok(())
    }
}
