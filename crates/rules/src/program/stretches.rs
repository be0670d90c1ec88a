//! The calculations between one deed and the next, each as one chain of formulas.
//!
//! A stretch may branch, but its paths never join: where the list's do, another stretch starts. So
//! each of its exits knows how many effects lie behind it, and nothing has to be counted on the way.

use skirmish_formula::{Chain, Progress, Routine, Writing};

use super::{Address, Deed, Op, Party, Word};

/// A stretch ends once it has this many instructions, as a chain must not be long.
const LONGEST: usize = 64;

/// The stretches of every list of effects.
#[derive(Clone, Debug, Default)]
pub struct Stretches {
    /// By address, the stretch that starts there.
    by_address: Vec<Option<Stretch>>,
}

/// A calculation up to a deed.
#[derive(Clone, Debug)]
pub struct Stretch {
    /// Its formulas.
    pub chain: Chain<Writing>,
    /// Whom it may come to hit, or else its owner. It is only for use while that one stands.
    pub victim: Party,
    /// The ways out of it, by the numbers that its chain gives.
    pub exits: Box<[Exit]>,
    /// Each effect in it, in order.
    passages: Box<[Passage]>,
}

/// Where a list stands after a stretch.
#[derive(Clone, Copy, Debug)]
pub struct Exit {
    /// What it goes on with.
    pub address: Address,
    /// How many effects the stretch has run.
    pub effects: u32,
    /// Whether nothing is left of the list.
    pub ends: bool,
    /// What the stretch has come to.
    pub arrival: Arrival,
}

/// What a stretch has come to.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the fields are those of `Deed::Damage` and `Op::Do`")]
#[repr(u8)]
pub enum Arrival {
    /// A `Damage`, whose amount is the chain's value.
    Hit { to: Party, mitigated: bool, one_of_several: bool, quiet: bool, kind: Option<Word> },
    /// The end of the list.
    End,
    /// A `Say`, which is yet to be done.
    Say,
    /// Another deed or part of a loop, which is yet to be done.
    Other,
    /// Another stretch.
    Join,
}

#[derive(Clone, Copy, Debug)]
struct Passage {
    /// The place where it starts.
    start: u32,
    address: Address,
    /// How many effects its stretch has run before it.
    effects: u32,
}

impl Stretches {
    /// The stretch that starts at `address`, if one does.
    #[inline(always)]
    pub fn at(&self, address: Address) -> Option<&Stretch> {
        self.by_address.get(address as usize)?.as_ref()
    }

    /// Adds the list that `code` has just been extended by.
    pub(crate) fn extend(&mut self, code: &[Op]) {
        let first = self.by_address.len();
        let starts = find_starts(code, first);
        let is_start = |address: Address| starts[address as usize - first];
        for address in first as Address..code.len() as Address {
            self.by_address.push(is_start(address).then(|| Stretch::new(code, address, is_start)));
        }
    }
}

impl Stretch {
    /// The effect in which its chain is stuck, how many came before it, and how far its formula has come.
    pub fn locate(&self, stuck: Progress) -> (Address, u32, Progress) {
        let passage =
            self.passages[self.passages.partition_point(|passage| passage.start <= stuck.place()) - 1];
        (passage.address, passage.effects, stuck.since(passage.start))
    }

    /// Lays out the stretch that starts at `start`, one path after the other.
    fn new(code: &[Op], start: Address, is_start: impl Fn(Address) -> bool) -> Self {
        let (mut routine, mut exits, mut passages) = (Routine::default(), Vec::new(), Vec::new());
        let (mut paths, mut victim) = (vec![(None, start, 0)], None);
        while let Some((failures, mut address, mut effects)) = paths.pop() {
            failures.into_iter().for_each(|failures| routine.land(failures));
            let exit = loop {
                let (op, here) = (&code[address as usize], routine.end());
                let passage = Passage { start: here, address, effects };
                let exit = |arrival, ends| Exit { address: address + 1, effects: effects + 1, ends, arrival };
                match *op {
                    Op::Set { .. } | Op::Branch { .. } | Op::Do { deed: Deed::Damage { .. }, .. }
                        if address != start && is_start(address) =>
                    {
                        break Exit { address, effects, ends: false, arrival: Arrival::Join };
                    }
                    Op::Jump(to) => {
                        address = to;
                        continue;
                    }
                    Op::Set { slot, ref value } => routine.store(&value.code, slot),
                    Op::Branch { ref when, otherwise } => {
                        paths.push((Some(routine.test(&when.code)), otherwise, effects + 1))
                    }
                    Op::Do {
                        deed: Deed::Damage { ref amount, kind, mitigated, one_of_several },
                        to,
                        quiet,
                        last,
                    } => {
                        passages.push(passage);
                        if *victim.get_or_insert(to) != to {
                            routine.give_up();
                        }
                        routine.value(&amount.code);
                        break exit(Arrival::Hit { to, mitigated, one_of_several, quiet, kind }, last);
                    }
                    Op::Do { deed: Deed::Say(_), last, .. } => break exit(Arrival::Say, last),
                    Op::Do { last, .. } => break exit(Arrival::Other, last),
                    Op::StartCount { .. } | Op::Select { .. } => break exit(Arrival::Other, false),
                    Op::Count { .. } | Op::NextTarget { .. } => {
                        break Exit { effects, ..exit(Arrival::Other, false) };
                    }
                    Op::Return(_) => break Exit { effects, ..exit(Arrival::End, true) },
                }
                passages.push(passage);
                (address, effects) = (address + 1, effects + 1);
            };
            routine.exit(exits.len() as u32);
            exits.push(exit);
        }
        let victim = victim.unwrap_or(Party::Owner);
        Self { chain: routine.chain(), victim, exits: exits.into(), passages: passages.into() }
    }
}

/// For each address from `first` on, whether a stretch starts there: where a list goes on after a
/// stop, where two paths join, and where the last has grown too long.
fn find_starts(code: &[Op], first: usize) -> Vec<bool> {
    // A way in from a stop counts as two.
    let mut ways_in = vec![0_u32; code.len() + 1 - first];
    let mut add = |address: usize, ways| ways_in[address - first] += ways;
    add(first, 2);
    let mut size = 0;
    for (address, op) in code.iter().enumerate().skip(first) {
        size = match op {
            Op::Set { value: formula, .. } | Op::Branch { when: formula, .. } => {
                size + formula.code.size() + 1
            }
            _ => size,
        };
        if size >= LONGEST {
            add(address + 1, 2);
            size = 0;
        }
        match *op {
            Op::Set { .. } => add(address + 1, 1),
            Op::Branch { otherwise, .. } => {
                [address + 1, otherwise as usize].into_iter().for_each(|to| add(to, 1))
            }
            // A stretch passes through a jump, however many others do.
            Op::Jump(to) => add(to as usize, 2),
            Op::Count { exit, .. } | Op::NextTarget { exit, .. } => {
                [address + 1, exit as usize].into_iter().for_each(|to| add(to, 2))
            }
            _ => add(address + 1, 2),
        }
    }
    ways_in.into_iter().map(|ways| ways > 1).collect()
}
