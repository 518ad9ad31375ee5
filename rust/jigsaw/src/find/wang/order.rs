//! Which edge to decide next: the one that has had most to do with recent conflicts, and until then, row by row.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::find::wang::tables::EdgeId;
use crate::tuning::WANG_ACTIVITY_DECAY;

pub struct Order {
    activity: Vec<f64>,
    /// What a conflict adds. It grows, so that older ones count for less.
    increment: f64,
    /// Edges by the bits of their activity. An entry whose edge has since become more active is out of date.
    heap: BinaryHeap<(u64, Reverse<EdgeId>)>,
    is_listed: Vec<bool>,
}

impl Order {
    pub fn new(edges: usize) -> Self {
        let heap = (0..edges as EdgeId).map(|edge| (0, Reverse(edge))).collect();
        Self { activity: vec![0.0; edges], increment: 1.0, heap, is_listed: vec![true; edges] }
    }

    fn entry(&self, edge: EdgeId) -> (u64, Reverse<EdgeId>) {
        (self.activity[edge as usize].to_bits(), Reverse(edge))
    }

    /// The edge is undecided again.
    pub fn reopen(&mut self, edge: EdgeId) {
        if !std::mem::replace(&mut self.is_listed[edge as usize], true) {
            self.heap.push(self.entry(edge));
        }
    }

    /// The next edge, which may have been decided already.
    pub fn next(&mut self) -> Option<EdgeId> {
        loop {
            let entry @ (_, Reverse(edge)) = self.heap.pop()?;
            if entry == self.entry(edge) && std::mem::take(&mut self.is_listed[edge as usize]) {
                return Some(edge);
            }
        }
    }

    pub fn favour(&mut self, edges: &[EdgeId]) {
        for &edge in edges {
            self.activity[edge as usize] += self.increment;
            if self.is_listed[edge as usize] {
                self.heap.push(self.entry(edge));
            }
        }
        self.increment /= WANG_ACTIVITY_DECAY;
        if self.increment > 1e100 || self.heap.len() > 4 * self.activity.len() {
            self.activity.iter_mut().for_each(|activity| *activity /= self.increment);
            self.increment = 1.0;
            let listed = (0..self.activity.len() as EdgeId).filter(|&edge| self.is_listed[edge as usize]);
            self.heap = listed.map(|edge| self.entry(edge)).collect();
        }
    }
}
