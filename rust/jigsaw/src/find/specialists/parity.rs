//! Linear equations modulo 2: which switches to flip so that every lamp is off, but for two at most.
//!
//! A switch toggles a few lamps. Gaussian elimination keeps at most one combination of switches for each lamp, which
//! toggles that lamp and no lower one. Lamps are then put out from the lowest up.

use std::collections::HashMap;

use tilewright_control::Stopped;

use crate::model::rng::Rng;
use crate::walk::Check;

/// A bit for each lamp, and then one for each switch.
type Bits = Vec<u64>;

pub struct Equations<'a> {
    switches: &'a [[usize; 4]],
    /// By lamp, the combination whose lowest lamp it is.
    pivots: Vec<Option<Bits>>,
    /// By lamp, a random word, such that those of a set of lamps cancel when the set can be put out.
    fingerprints: Vec<u64>,
}

fn toggle(bits: &mut Bits, at: usize) {
    bits[at / 64] ^= 1 << (at % 64);
}

fn is_set(bits: &Bits, at: usize) -> bool {
    bits[at / 64] >> (at % 64) & 1 == 1
}

impl<'a> Equations<'a> {
    pub fn new(lamps: usize, switches: &'a [[usize; 4]], rng: &mut Rng, check: &mut Check) -> Result<Self, Stopped> {
        let mut equations = Self { switches, pivots: vec![None; lamps], fingerprints: vec![0; lamps] };
        for switch in 0..switches.len() {
            let mut bits = equations.all_off();
            equations.flip(&mut bits, switch);
            if let Some(lamp) = equations.put_out(&mut bits) {
                equations.pivots[lamp] = Some(bits);
            }
            check(0)?;
        }
        for lamp in (0..lamps).rev() {
            equations.fingerprints[lamp] = match &equations.pivots[lamp] {
                Some(bits) => equations.fingerprint((lamp + 1..lamps).filter(|&other| is_set(bits, other))),
                None => rng.bits(),
            };
            check(0)?;
        }
        Ok(equations)
    }

    fn all_off(&self) -> Bits {
        vec![0; (self.pivots.len() + self.switches.len()).div_ceil(64)]
    }

    fn flip(&self, bits: &mut Bits, switch: usize) {
        self.switches[switch].iter().for_each(|&lamp| toggle(bits, lamp));
        toggle(bits, self.pivots.len() + switch);
    }

    /// Returns the lowest lamp that cannot be put out, if there is one.
    fn put_out(&self, bits: &mut Bits) -> Option<usize> {
        for (lamp, pivot) in self.pivots.iter().enumerate() {
            if is_set(bits, lamp) {
                let Some(pivot) = pivot else { return Some(lamp) };
                bits.iter_mut().zip(pivot).skip(lamp / 64).for_each(|(ours, theirs)| *ours ^= theirs);
            }
        }
        None
    }

    fn fingerprint(&self, lamps: impl Iterator<Item = usize>) -> u64 {
        lamps.fold(0, |all, lamp| all ^ self.fingerprints[lamp])
    }

    /// By switch, whether to flip it: a random way to put out all but two lamps, after those in `lit` were toggled on.
    pub fn solve(&self, lit: &[usize], rng: &mut Rng) -> Option<Vec<bool>> {
        let (lamps, owed) = (self.pivots.len(), self.fingerprint(lit.iter().copied()));
        let mut order: Vec<usize> = (0..lamps).collect();
        rng.shuffle(&mut order);
        let by_fingerprint: HashMap<u64, usize> = order.iter().map(|&lamp| (self.fingerprints[lamp], lamp)).collect();
        let with_mate = |&lamp: &usize| Some([lamp, *by_fingerprint.get(&(owed ^ self.fingerprints[lamp]))?]);
        let (spared, mut bits) = (order.iter().find_map(with_mate)?, self.all_off());
        lit.iter().chain(&spared).for_each(|&lamp| toggle(&mut bits, lamp));
        (0..self.switches.len()).filter(|_| rng.below(2) == 0).for_each(|switch| self.flip(&mut bits, switch));
        let is_solved = self.put_out(&mut bits).is_none();
        is_solved.then(|| (0..self.switches.len()).map(|switch| is_set(&bits, lamps + switch)).collect())
    }
}
