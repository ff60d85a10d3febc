//! The project's lock-free modules, built on loom's atomics and tried in every interleaving and
//! under every reordering that the memory model allows.
#![cfg(test)]
#![allow(dead_code)]

#[path = "../../src/base/pool/gate.rs"]
mod gate;
#[path = "../../src/tree/index.rs"]
mod index;
#[path = "../../src/tree/node.rs"]
mod node;
#[path = "../../src/base/pool/queue.rs"]
mod queue;
mod stand_ins;
#[path = "../../src/tree/table.rs"]
mod table;

use loom::cell::Cell;
use loom::sync::Arc;
use loom::thread;

use gate::Gate;
use index::Index;
use node::{Id, Node, Pace};
use queue::Queue;
use stand_ins::{base, region};
use table::{Entry, InternTable, Writer};

/// The results of `work` on two threads at once.
fn on_two_threads<S: 'static, R: 'static>(shared: &Arc<S>, work: fn(&S, usize) -> R) -> [R; 2] {
    let theirs = Arc::clone(shared);
    let other = thread::spawn(move || work(&theirs, 1));
    [work(shared, 0), other.join().unwrap()]
}

#[test]
fn a_result_under_an_old_tag_never_passes_for_the_new_one() {
    const NEW: Pace = Pace::Partial { tag: 8 };
    loom::model(|| {
        let node = Arc::new(Node::default());
        assert!(Pace::Partial { tag: 7 }.claim(&node));
        node.partial.set(Id::of_node(5));
        assert!(!Pace::Partial { tag: 7 }.claim(&node));
        let claimed = on_two_threads(&node, |node, _| !NEW.is_settled(node) && NEW.claim(node));
        assert!(claimed.contains(&true));
        assert_eq!(node.partial.get(), None);
    });
}

#[test]
fn equal_keys_get_one_place_and_others_their_own() {
    /// The keys are plain cells, so that loom checks each read against its write.
    struct Table {
        index: Index,
        wanted: [u8; 2],
        keys: [Cell<u8>; 3],
    }
    for wanted in [[7, 7], [7, 9]] {
        loom::model(move || {
            let index = Index::for_entries(4).unwrap();
            let table = Arc::new(Table { index, wanted, keys: [0; 3].map(Cell::new) });
            let places = on_two_threads(&table, |Table { index, wanted, keys }, thread| {
                let is_wanted = |place: u32| keys[place as usize].get() == wanted[thread];
                let (index, probe) = (index.view(), index.view().probe(42));
                let guess = index.guess(probe);
                if guess != 0 && is_wanted(guess) {
                    return guess;
                }
                index.find_or_insert(probe, true, is_wanted, || {
                    keys[thread + 1].set(wanted[thread]);
                    thread as u32 + 1
                })
            });
            assert_eq!(places[0] == places[1], wanted[0] == wanted[1]);
        });
    }
}

#[derive(Default)]
struct Number(u8);

impl Entry for Number {
    type Key = Self;
    const HAS_PLANES: bool = false;

    fn new(key: &Self) -> Self {
        Self(key.0)
    }

    fn key(entry: &[Self]) -> &[Self] {
        entry
    }

    fn same(a: &[Self], b: &[Self]) -> bool {
        a[0].0 == b[0].0
    }

    fn is_blank(key: &[Self]) -> bool {
        key[0].0 == 0
    }

    /// All collide, so that each writer reads the entries of the other.
    fn hash(_: &[Self]) -> u64 {
        42
    }
}

#[test]
fn writers_have_blocks_of_their_own_and_read_only_whole_entries() {
    fn intern_all(mut writer: Writer<Number>, keys: [u8; 2]) -> [u32; 2] {
        let places = keys.map(|key| writer.intern(&[Number(key)]));
        assert_eq!(places.map(|place| writer.table.get(place)[0].0), keys);
        places
    }
    loom::model(|| {
        let table = Box::into_raw(Box::new(InternTable::new(64, 1).unwrap()));
        // SAFETY: loom has no scoped threads. The table is freed only after both writers are gone.
        let mut writers = unsafe { &mut *table }.writers(2);
        let (ours, theirs) = (writers.next().unwrap(), writers.next().unwrap());
        let other = thread::spawn(move || intern_all(theirs, [7, 8]));
        let ([nine, seven], [their_seven, eight]) =
            (intern_all(ours, [9, 7]), other.join().unwrap());
        assert!(seven == their_seven && seven != eight && seven != nine && eight != nine);
        drop(writers);
        // SAFETY: as above.
        drop(unsafe { Box::from_raw(table) });
    });
}

#[test]
fn each_job_is_taken_once() {
    loom::model(|| {
        let queue = Arc::new(Queue::new(0..3, 2));
        let mut taken =
            on_two_threads(&queue, |queue, at| Vec::from_iter(queue.drain(at))).concat();
        taken.sort_unstable();
        assert_eq!(taken, [0, 1, 2]);
    });
}

#[test]
fn a_task_is_only_called_while_it_is_lent() {
    struct Borrowed(Cell<u32>);
    // SAFETY: loom fails the test on any access that is not ordered with the others.
    unsafe impl Sync for Borrowed {}
    impl Borrowed {
        fn add(&self, amount: u32) {
            self.0.set(self.0.get() + amount);
        }
    }
    loom::model(|| {
        on_two_threads(&Arc::new(Gate::default()), |gate, thread| {
            let mut last = 0;
            for _ in 0..2 {
                if thread == 0 {
                    let borrowed = Borrowed(Cell::new(0));
                    borrowed.add(10);
                    gate.lend(&|_| borrowed.add(1), 2, || ());
                    assert!([10, 11].contains(&borrowed.0.replace(0)));
                } else if let Some(invitation) = gate.invitation(1, last) {
                    gate.join(invitation, 1, &mut last);
                }
            }
        });
    });
}
