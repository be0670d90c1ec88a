//! Instructions as a chain of small functions, each of which ends by calling the next.
//!
//! That is the quick way to run them: going on to the next is one jump, and nothing is kept in between but
//! the running value. The links lie side by side, since finding the next through a pointer, as closures
//! would, takes longer than most instructions do.
//!
//! A chain has only what is [`AtHand`], which is all that most formulas need. At an
//! instruction that needs more it is stuck, and [`Code::finish`] goes on from there.

use std::hint::cold_path;
use std::ops::Deref;

use crate::code::{ASIDE, Instruction};
use crate::execute::{Machine, Step, execute};
use crate::{Bank, Code, EvalError, Progress, Roll, Stream};

/// The most instructions of a formula in a chain. Without optimisation, each takes room on the stack.
const LONGEST: usize = 64;

/// The exits of a formula: its end, and for a condition that fails, past that.
const REACHED: i32 = 1;
const PASSED: i32 = 0;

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
#[derive(Clone, Debug)]
pub enum Reading {}

/// The [`Access`] of a [`Routine`](crate::Routine).
#[derive(Clone, Debug)]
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

/// Instructions that are ready to run.
#[derive(Clone, Debug)]
pub struct Chain<A: Access = Reading>(Box<[Link<A>]>);

#[derive(Clone, Debug)]
struct Link<A: Access> {
    /// Takes the links from this one on. It knows the kind of the instruction.
    run: fn(&[Self], &mut Hand<'_, A>, f64) -> Halt,
    /// A jump says how many links to pass over.
    instruction: Instruction,
}

/// Where a chain has stopped, and its running value. It is two numbers so as to be returned in registers.
struct Halt {
    /// The number of an exit, or if it is stuck, the complement of how many links follow.
    at: i32,
    it: f64,
}

impl<V> Code<V> {
    /// The formula as a chain, unless that would get nowhere.
    pub fn chain(&self) -> Option<Chain> {
        self.suits_a_chain().then(|| formula_chain(&self.instructions))
    }

    pub(crate) fn suits_a_chain(&self) -> bool {
        self.instructions.len() <= LONGEST && !matches!(self.instructions[..], [Instruction::Read(_), ..])
    }
}

/// Not being generic, this has the links compiled once, in this crate.
fn formula_chain(instructions: &[Instruction]) -> Chain {
    Chain::of(instructions)
}

impl Chain {
    /// The value of `code`, whose chain this is, or how far it has come.
    #[inline(always)]
    pub fn attempt<V>(&self, code: &Code<V>, locals: &[f64], at_hand: AtHand<'_>) -> Result<f64, Progress> {
        self.run(locals, at_hand).map(|(exit, value)| if code.is_test { exit.into() } else { value })
    }
}

impl<A: Access> Chain<A> {
    /// Runs up to an exit, and gives its number and the last value.
    #[inline(always)]
    pub fn run<'a>(&self, locals: A::Locals<'a>, at_hand: AtHand<'a>) -> Result<(u32, f64), Progress> {
        let hand = &mut Hand { at_hand, locals, set_aside: [0.0; ASIDE] };
        let Halt { at, it } = go_on(&self.0, hand, 0.0);
        if at < 0 {
            cold_path();
            return Err(Progress { done: (self.0.len() as i32 + at) as u32, it, set_aside: hand.set_aside });
        }
        Ok((at as u32, it))
    }

    pub(crate) fn of(instructions: &[Instruction]) -> Self {
        Self((1..).zip(instructions).map(|(next, instruction)| Link::new(*instruction, next)).collect())
    }
}

#[inline(always)]
fn go_on<A: Access>(links: &[Link<A>], hand: &mut Hand<'_, A>, it: f64) -> Halt {
    match links {
        [link, ..] => (link.run)(links, hand, it),
        [] => Halt { at: REACHED, it },
    }
}

impl<A: Access> Link<A> {
    /// `next` is the place of the instruction after it.
    fn new(mut instruction: Instruction, next: u32) -> Self {
        instruction.destination().into_iter().for_each(|to| *to -= next);
        macro_rules! by_kind {
            ($($kind:ident)*) => {
                match instruction {
                    $(Instruction::$kind { .. } => |links: &[Self], hand: &mut Hand<'_, A>, it| {
                        // After this test, all that is left of `execute` is what this kind does.
                        match links {
                            [link, rest @ ..] if matches!(link.instruction, Instruction::$kind { .. }) => {
                                link.step(rest, hand, it)
                            }
                            _ => Halt::stuck(0, it),
                        }
                    },)*
                }
            };
        }
        let run = by_kind! {
            Constant Local Slot ScaledSlot LocalAndSlot Read Die Dice Call AddConstant AddScaledSlot AddDice Scale
            DivideBy Between RollOfSlot FloorAtLeast WithConstant WithSlot Unary SetAside WithAside Clamp Roll Random
            Jump Reaches LocalReaches ReachesSlot LocalIs LocalIsNot Compare Chance Store Throw Exit
        };
        Self { run, instruction }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn step(&self, rest: &[Self], hand: &mut Hand<'_, A>, it: f64) -> Halt {
        match execute(&self.instruction, it, hand) {
            Some(Step::Value(value)) => go_on(rest, hand, value),
            Some(Step::Jump(to)) => match rest.get(to as usize..) {
                Some(rest) => go_on(rest, hand, it),
                None => Halt { at: PASSED, it },
            },
            Some(Step::Exit(number)) => Halt { at: number as i32, it },
            None => Halt::stuck(rest.len(), it),
        }
    }
}

impl Halt {
    #[cold]
    #[inline(never)]
    fn stuck(links_left: usize, it: f64) -> Self {
        Self { at: !(links_left as i32), it }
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
        let stream = self.at_hand.stream.as_mut().filter(|_| roll.is_quick())?;
        stream.sum_at_once(roll.count(), roll.sides().into())
    }

    #[inline(always)]
    fn below(&mut self, count: u64) -> Option<u64> {
        self.at_hand.stream.as_mut()?.sum_at_once(1, count).map(|face| face - 1)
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
