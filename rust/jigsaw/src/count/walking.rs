//! Counting by walking a tree whole, on every thread. It needs next to no memory, takes boards of any size, and can
//! look at each picture.

use tilewright_control::Stopped;

use crate::count::choice::Prepared;
use crate::count::exchange::Exchange;
use crate::count::ledger::Ledger;
use crate::count::part::Part;
use crate::count::plan;
use crate::model::symmetry::Symmetry;
use crate::tuning::{COUNT_SLICE, SHORT_COUNT, SMALL_TREE};
use crate::walk::bulk::{Parcel, Stacks};
use crate::walk::route::Path;
use crate::walk::sifter::{Sifter, Tree};
use crate::walk::walker::Halt;

pub fn walk(prepared: &Prepared, mut roots: Vec<Path>, ledger: &Ledger) -> Result<(), Stopped> {
    let (Prepared { part, route, prediction, memory, .. }, control) = (prepared, ledger.control);
    let (walking, size) =
        (Walking { part, symmetry: Symmetry::of(&route.pool.puzzle), ledger }, prediction.effort.nodes);
    // A probe can miss the one large branch of a small-looking tree, so a small tree only gets a trial.
    if size < SMALL_TREE {
        let mut sifter = Sifter::new(&Tree { route: route.clone(), program: None });
        sifter.start(vec![roots]);
        if walking.sift(&mut sifter, COUNT_SLICE)? {
            return Ok(());
        }
        roots = sifter.unfinished();
    }
    let tree = Tree::compiled(route.clone(), control.kernel);
    let roots = plan::spread(route, roots, (size / 2e6).clamp(1.0, 1024.0) as usize, control)?;
    let exchange = Exchange::new(roots.into_iter().map(|root| Work::Paths(vec![root])).collect());
    let with_room = tree.program.as_ref().map_or(usize::MAX, |program| memory / program.stacks_bytes());
    let threads = if size >= SMALL_TREE && prediction.effort.cost < SHORT_COUNT { 1 } else { with_room };
    let outcomes = control.parallel(threads, || {
        let mut worker = match (&tree.program, part.weight) {
            (Some(program), Some(_)) => Worker::Counting(Stacks::new(program.clone())),
            _ => Worker::Sifting(Sifter::new(&tree).into()),
        };
        exchange.serve(control, |work| {
            worker.start(work);
            while !walking.slice(&mut worker)? {
                exchange.offer(|| worker.donate());
            }
            Ok(())
        })
    });
    outcomes.into_iter().collect()
}

struct Walking<'a> {
    part: &'a Part,
    symmetry: Symmetry,
    ledger: &'a Ledger<'a>,
}

impl Walking<'_> {
    /// True once the worker has nothing left.
    fn slice(&self, worker: &mut Worker) -> Result<bool, Stopped> {
        match worker {
            Worker::Counting(stacks) => {
                let finished = stacks.run(COUNT_SLICE);
                self.ledger.control.add_nodes(std::mem::take(&mut stacks.nodes));
                self.ledger.add_pictures(self.part, std::mem::take(&mut stacks.solutions).into())?;
                if finished { Ok(true) } else { self.ledger.control.check().map(|()| false) }
            }
            Worker::Sifting(sifter) => self.sift(sifter, COUNT_SLICE / 8),
        }
    }

    fn sift(&self, sifter: &mut Sifter, budget: u64) -> Result<bool, Stopped> {
        let (mut pictures, mut twelfths, mut effort, mut halt) = (0u64, 0, 0, Halt::Paused);
        while halt != Halt::Exhausted && sifter.nodes + effort < budget {
            halt = sifter.advance();
            effort += 1;
            pictures += u64::from(halt == Halt::Reached);
            if halt == Halt::Reached && self.part.weight.is_none() {
                let route = &sifter.route;
                twelfths += 12 / self.symmetry.class(&route.pool, &route.picture(sifter.solution())).len();
                effort += route.len() as u64;
            }
        }
        self.ledger.control.add_nodes(std::mem::take(&mut sifter.nodes));
        match self.part.weight {
            Some(_) => self.ledger.add_pictures(self.part, pictures.into())?,
            None => self.ledger.add(pictures.into(), twelfths.into())?,
        }
        if halt == Halt::Exhausted { Ok(true) } else { self.ledger.control.check().map(|()| false) }
    }
}

enum Work {
    Paths(Vec<Path>),
    Boards(Parcel),
}

/// One thread's means of walking: the bulk walk alone where the pictures need not be seen.
enum Worker {
    Counting(Stacks),
    Sifting(Box<Sifter>),
}

impl Worker {
    fn start(&mut self, work: Work) {
        match (self, work) {
            (Self::Counting(stacks), Work::Paths(paths)) => stacks.start(paths),
            (Self::Counting(stacks), Work::Boards(parcel)) => stacks.accept(&parcel),
            (Self::Sifting(sifter), Work::Paths(paths)) => sifter.start(vec![paths]),
            (Self::Sifting(_), Work::Boards(_)) => unreachable!("the workers on one tree are all of one sort"),
        }
    }

    fn donate(&mut self) -> Option<Work> {
        match self {
            Self::Counting(stacks) => Some(Work::Boards(stacks.donate())),
            Self::Sifting(sifter) => Some(sifter.donate()).filter(|paths| !paths.is_empty()).map(Work::Paths),
        }
    }
}
