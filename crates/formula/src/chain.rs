//! Instructions as a chain of closures, each of which ends by calling the next.
//!
//! That is the quick way to run them: going on to the next is one jump, and nothing is kept in between but
//! the running value. A chain has only what is [`AtHand`], which is all that most formulas need. At an
//! instruction that needs more it is stuck, and [`Code::finish`] goes on from there.

use std::fmt;
use std::hint::cold_path;
use std::ops::Deref;
use std::sync::Arc;

use crate::code::{ASIDE, Instruction};
use crate::execute::{Machine, Step, execute};
use crate::{Bank, Code, EvalError, Progress, Roll, Stream};

/// The most instructions of a formula in a chain. Without optimisation, each takes room on the stack.
const LONGEST: usize = 64;

/// What a [`Chain`] can read besides its locals.
pub struct AtHand<'a> {
    /// The entries of the banks. NaN stands for one that has to be worked out.
    pub entries: &'a [f64],
    /// Where each bank starts among those.
    pub banks: [usize; 3],
    /// Where chance comes from, if it may be drawn on.
    pub stream: Option<&'a mut Stream>,
}

/// What a chain may do with its locals.
pub trait Access: 'static {
    /// How it holds them.
    type Locals<'a>: Deref<Target = [f64]>;
    /// Changes one, if it may.
    fn store(locals: &mut Self::Locals<'_>, index: usize, value: f64) -> Option<()>;
}

/// The [`Access`] of a formula.
pub enum Reading {}

/// The [`Access`] of a [`Routine`](crate::Routine).
pub enum Writing {}

impl Access for Reading {
    type Locals<'a> = &'a [f64];

    fn store(_: &mut &[f64], _: usize, _: f64) -> Option<()> {
        None
    }
}

impl Access for Writing {
    type Locals<'a> = &'a mut [f64];

    #[inline(always)]
    fn store(locals: &mut &mut [f64], index: usize, value: f64) -> Option<()> {
        locals.get_mut(index).map(|local| *local = value)
    }
}

/// Instructions that are ready to run, from one of them on.
pub struct Chain<A: Access = Reading>(Arc<Link<A>>);

/// It is boxed once more, or every call would have to work out where in its `Arc` it starts.
type Link<A> = Box<dyn Fn(&mut Hand<'_, A>, f64) -> Halt + Send + Sync>;

/// Where a chain has stopped, and its running value. It is two numbers so as to be returned in registers.
struct Halt {
    /// The number of an exit, or the complement of the place where it is stuck.
    at: i32,
    it: f64,
}

impl<V> Code<V> {
    /// The formula as a chain, unless that would get nowhere.
    pub fn chain(&self) -> Option<Chain> {
        self.suits_a_chain().then(|| formula_chain(&self.instructions, self.is_test))
    }

    pub(crate) fn suits_a_chain(&self) -> bool {
        self.instructions.len() <= LONGEST && !matches!(self.instructions[..], [Instruction::Read(_), ..])
    }
}

fn formula_chain(instructions: &[Instruction], is_test: bool) -> Chain {
    let verdict = |it| Chain::of(move |_, _| Halt { at: 0, it });
    let ends = if is_test { vec![verdict(0.0), verdict(1.0)] } else { vec![Chain::exit(0)] };
    Chain::link(instructions, 0, ends)
}

impl Chain {
    /// The formula's value, or how far it has come.
    #[inline(always)]
    pub fn attempt(&self, locals: &[f64], at_hand: AtHand<'_>) -> Result<f64, Progress> {
        self.run(locals, at_hand).map(|(_, value)| value)
    }
}

impl<A: Access> Chain<A> {
    /// Runs up to an exit, and gives its number and the last value.
    #[inline(always)]
    pub fn run<'a>(&self, locals: A::Locals<'a>, at_hand: AtHand<'a>) -> Result<(u32, f64), Progress> {
        let hand = &mut Hand { at_hand, locals, set_aside: [0.0; ASIDE] };
        let Halt { at, it } = self.0(hand, 0.0);
        if at < 0 {
            cold_path();
            return Err(Progress { done: !at as u32, it, set_aside: hand.set_aside });
        }
        Ok((at as u32, it))
    }

    fn of(link: impl Fn(&mut Hand<'_, A>, f64) -> Halt + Send + Sync + 'static) -> Self {
        Self(Arc::new(Box::new(link)))
    }

    fn exit(number: u32) -> Self {
        Self::of(move |_, it| Halt { at: number as i32, it })
    }

    /// Links instructions, the first of which has the place `start`. `chains` go on after them, the furthest first.
    pub(crate) fn link(instructions: &[Instruction], start: u32, mut chains: Vec<Self>) -> Self {
        let end = start + (instructions.len() + chains.len()) as u32;
        for (index, mut instruction) in instructions.iter().copied().enumerate().rev() {
            let place = start + index as u32;
            let from = |place: u32| chains[(end - 1 - place) as usize].clone();
            let jump = instruction.destination().map(|to| from(*to));
            // Each kind gets a closure of its own, in which it is known what there is to execute.
            macro_rules! kinds {
                ($($kind:ident $fields:tt)*) => {
                    match instruction {
                        $(Instruction::$kind $fields => {
                            Self::step(move || Instruction::$kind $fields, place, from(place + 1), jump)
                        })*
                        Instruction::Jump(to) => from(to),
                        Instruction::Exit(number) => Self::exit(number),
                        Instruction::Read(_) | Instruction::Call(_) => Self::of(move |_, it| Halt::stuck(place, it)),
                    }
                };
            }
            chains.push(kinds! {
                Constant(value) Local(index) Slot(bank, index) ScaledSlot(bank, index, times)
                LocalAndSlot { bank, index, local, times } Die { sides } Dice(roll) AddConstant(value)
                AddScaledSlot(bank, index, times) AddDice(roll) Scale(factor) DivideBy(divisor) Between(low, high)
                RollOfSlot(bank, index) FloorAtLeast(least) WithConstant(how, value) WithSlot(how, bank, index)
                Unary(how) SetAside { aside } WithAside { how, aside } Clamp { aside } Roll { aside } Random { aside }
                Reaches { to, sign, bound } LocalReaches { index, to, sign, bound }
                ReachesSlot { bank, index, to, sign, lean } LocalIs { index, to, value, error }
                LocalIsNot { index, to, value, error } Compare { how, aside, when, to } Chance { when, to }
                Store(local) Throw { local, sides } Require(bank, index)
            });
        }
        chains.pop().expect("a chain has an end")
    }

    fn step(
        instruction: impl Fn() -> Instruction + Send + Sync + 'static,
        place: u32,
        next: Self,
        jump: Option<Self>,
    ) -> Self {
        let jump = jump.unwrap_or_else(|| next.clone());
        Self::of(move |hand, it| match execute(&instruction(), it, hand) {
            Some(Step::Value(value)) => next.0(hand, value),
            Some(Step::Jump(false)) => next.0(hand, it),
            Some(Step::Jump(true)) => jump.0(hand, it),
            None => Halt::stuck(place, it),
        })
    }
}

impl Halt {
    #[cold]
    #[inline(never)]
    fn stuck(place: u32, it: f64) -> Self {
        Self { at: !(place as i32), it }
    }
}

impl<A: Access> Clone for Chain<A> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<A: Access> fmt::Debug for Chain<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Chain")
    }
}

struct Hand<'a, A: Access> {
    at_hand: AtHand<'a>,
    locals: A::Locals<'a>,
    set_aside: [f64; ASIDE],
}

impl<A: Access> Machine for Hand<'_, A> {
    const IS_WHOLE: bool = false;

    #[inline(always)]
    fn local(&self, index: u32) -> Option<f64> {
        self.locals.get(index as usize).copied()
    }

    #[inline(always)]
    fn store(&mut self, index: u32, value: f64) -> Option<()> {
        A::store(&mut self.locals, index as usize, value)
    }

    #[inline(always)]
    fn set_aside(&mut self) -> &mut [f64; ASIDE] {
        &mut self.set_aside
    }

    #[inline(always)]
    fn slot(&mut self, bank: Bank, index: u32) -> Option<f64> {
        let AtHand { entries, banks, .. } = &self.at_hand;
        let entry = *entries.get(banks[bank as usize] + index as usize)?;
        if entry.is_nan() {
            cold_path();
            return None;
        }
        Some(entry)
    }

    #[inline(always)]
    fn read(&mut self, _: u32) -> Option<f64> {
        None
    }

    #[inline(always)]
    fn call(&mut self, _: u32) -> Option<f64> {
        None
    }

    #[inline(always)]
    fn roll(&mut self, roll: Roll) -> Option<u64> {
        self.at_hand.stream.as_mut().filter(|_| roll.is_quick()).map(|stream| stream.roll(roll))
    }

    #[inline(always)]
    fn below(&mut self, count: u64) -> Option<u64> {
        self.at_hand.stream.as_mut().map(|stream| stream.below(count))
    }

    #[inline(always)]
    fn chance(&mut self, probability: f64) -> Option<bool> {
        self.at_hand.stream.as_mut().map(|stream| stream.chance(probability))
    }

    #[inline(always)]
    fn fail(&mut self, _: EvalError) -> Option<f64> {
        None
    }
}
