//! The fullest board reached, for when time runs out.

use std::sync::{Arc, Mutex};

use crate::exchange::locked;
use crate::puzzle::Placement;
use crate::repair::Repair;
use crate::route::{self, Picture, Route};

/// The effort of the last repair: a few hundredths of a second, as it comes after the time limit.
const LAST_EFFORT: usize = 8_000_000;

/// What the threads of a search offer their boards to.
#[derive(Default)]
pub struct Fullest(Mutex<Option<(usize, Arc<Route>, Picture)>>);

impl Fullest {
    pub fn offer(&self, route: &Arc<Route>, picture: Picture) {
        let (pieces, mut fullest) = (picture.iter().flatten().count(), locked(&self.0));
        if fullest.as_ref().is_none_or(|known| known.0 < pieces) {
            *fullest = Some((pieces, route.clone(), picture));
        }
    }

    /// Row by row, after a last repair. Empty if nothing was offered.
    pub fn placements(&self) -> Vec<Option<Placement>> {
        let Some((_, route, picture)) = locked(&self.0).take() else { return Vec::new() };
        let mut repair = Repair::new(&route, picture, 0);
        repair.run(LAST_EFFORT);
        route::placements(&route.pool, &repair.fullest)
    }
}
