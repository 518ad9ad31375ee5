//! Counting level by level, as the forecast directs.

use num_bigint::BigUint;
use tilewright_control::{Control, Stopped};

use crate::count::levels::forecast::{End, Forecast, Next};
use crate::count::levels::layout::{BACK, FRONT};
use crate::count::levels::level::Level;
use crate::count::levels::merger::Unmade;
use crate::count::levels::stream::{Found, stream};
use crate::walk::route::Path;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Counted,
    /// Nothing was counted, since a walk will be quicker.
    Declined,
}

/// Tell `found` of the pictures that begin with `paths`, which are all of one length.
pub fn count(forecast: &Forecast, paths: &[Path], found: Found, control: &Control) -> Result<Ending, Stopped> {
    let (layout, depth) = (&forecast.layout, paths.first().map_or(0, Vec::len));
    let front = Level::new(layout, FRONT, depth, paths.iter().filter_map(|path| layout.board(path)).collect());
    let (roots, mut levels, mut spent) = (End::of(&front), [front, Level::start(layout, BACK)], 0.0);
    while levels[FRONT].depth + levels[BACK].depth < layout.len() {
        let ends = levels.each_ref().map(End::of);
        if ends.iter().any(|end| end.boards == 0.0) {
            return Ok(Ending::Counted);
        }
        let (mut next, effort) = forecast.next(roots, ends, spent);
        if let Next::Merge(end) = next {
            match levels[end].next(layout, forecast.room(ends[FRONT].bytes + ends[BACK].bytes) as usize, control) {
                Ok(level) => (levels[end], spent) = (level, spent + effort.cost),
                Err(Unmade::Stopped) => return Err(Stopped),
                Err(Unmade::NoRoom) => next = forecast.without_room(roots, ends, |_| 0.0).0,
            }
        }
        match next {
            Next::Merge(_) => found(BigUint::ZERO)?,
            Next::MergeInPieces => return in_pieces(forecast, levels, found, control).map(|()| Ending::Counted),
            Next::Stream(course) => {
                return stream(layout, &forecast.growth, levels, course, found, control).map(|()| Ending::Counted);
            }
            Next::Walk => return Ok(Ending::Declined),
        }
    }
    found(levels[FRONT].meet(&levels[BACK], layout, control)?.0).map(|()| Ending::Counted)
}

/// Take the front to the back, halving any level whose next has no room, and finishing one half before the other.
fn in_pieces(forecast: &Forecast, [front, back]: [Level; 2], found: Found, control: &Control) -> Result<(), Stopped> {
    let (layout, mut held) = (&forecast.layout, front.bytes() + back.bytes());
    let mut waiting = vec![front];
    while let Some(mut level) = waiting.pop() {
        let (bytes, room, before) = (level.bytes(), forecast.room(held as f64) as usize, waiting.len());
        if level.depth + back.depth == layout.len() {
            found(level.meet(&back, layout, control)?.0)?;
        } else if bytes > 0 {
            let room = if level.boards() == 1 { usize::MAX } else { room };
            match if bytes > room { Err(Unmade::NoRoom) } else { level.next(layout, room, control) } {
                Ok(next) => waiting.push(next),
                Err(Unmade::Stopped) => return Err(Stopped),
                Err(Unmade::NoRoom) => waiting.extend([level.split_off(control)?, level]),
            }
        }
        held = held - bytes + waiting[before..].iter().map(Level::bytes).sum::<usize>();
    }
    Ok(())
}

/// Some of the pictures, found by keeping only a few boards of each level.
#[derive(Default)]
pub struct Sample {
    pub pictures: BigUint,
    /// The pairs of boards that made them, and the pictures that each stands for.
    pub pairs: usize,
    pub scale: f64,
}

/// The ends meet at `seam` steps from the front, if there are two. A level keeps no more than `width` boards.
pub fn sample(forecast: &Forecast, seam: usize, width: usize, control: &Control) -> Result<Sample, Stopped> {
    let layout = &forecast.layout;
    let seam = if layout.has_two_ends { seam } else { layout.len() };
    let (mut levels, mut scale) = ([FRONT, BACK].map(|end| Level::start(layout, end)), 1.0);
    for (end, depth) in [(FRONT, seam), (BACK, layout.len() - seam)] {
        while levels[end].depth < depth {
            let gap = levels[end].boards().div_ceil(width.max(1)).max(1);
            levels[end].thin(gap);
            scale *= gap as f64;
            let room = forecast.room((levels[FRONT].bytes() + levels[BACK].bytes()) as f64);
            levels[end] = match levels[end].next(layout, room as usize, control) {
                Ok(next) => next,
                Err(Unmade::NoRoom) => return Ok(Sample::default()),
                Err(Unmade::Stopped) => return Err(Stopped),
            };
        }
    }
    let (pictures, pairs) = levels[FRONT].meet(&levels[BACK], layout, control)?;
    Ok(Sample { pictures, pairs, scale })
}
