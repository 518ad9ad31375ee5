//! The fullest board reached, for when time runs out.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use tilewright_control::locked;

use crate::find::repair::Repair;
use crate::model::pool::Picture;
use crate::model::puzzle::Placement;
use crate::walk::route::{self, Route};

/// The last repair comes after the time limit. It takes about a quarter as long as the search did, within these bounds on
/// its effort: a few hundredths of a second at most.
const LAST_EFFORT: (u128, u128) = (100_000, 8_000_000);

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

    /// Row by row, after a last repair to a search that took that long. Empty if nothing was offered.
    pub fn placements(&self, searched: Duration) -> Vec<Option<Placement>> {
        let Some((_, route, picture)) = locked(&self.0).take() else { return Vec::new() };
        let mut repair = Repair::new(&route, picture, 0);
        repair.run((searched.as_nanos() / 10).clamp(LAST_EFFORT.0, LAST_EFFORT.1) as usize);
        route::placements(&route.pool, &repair.fullest)
    }
}
