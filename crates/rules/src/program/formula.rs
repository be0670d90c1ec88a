//! What the names in a formula can stand for. Ranges, areas and lookups are here too, since a formula
//! can hold them and they hold formulas.

use std::sync::Arc;

use serde::{Deserialize, Serialize, Serializer, ser::Error};
use skirmish_formula::{Bank, Code, Fixed, Node, Unary};

use super::{
    CharacterId, FeatureId, Figure, Id, KeyValue, Party, Pile, PoolId, Side, Square, StatId, State, TeamId,
    Word,
};
use crate::Span;

/// Where `amount` is among the locals of a list of effects: these three, then params, then `Let` names.
pub const AMOUNT: usize = 0;
/// Where `stacks` is.
pub const STACKS: usize = 1;
/// An action has no stacks, so that slot says whether it is being performed.
pub const PERFORMED: usize = STACKS;
/// Where `dealt` is.
pub const DEALT: usize = 2;
/// Where the params start.
pub const PARAMS: usize = 3;

/// A compiled formula, with the place to blame if it has no answer.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "Fixed")]
pub struct Formula {
    /// What to evaluate.
    pub code: Code<Variable>,
    /// Where the formula is written.
    pub span: Span,
    /// Whether the formula reads something that can change while the owner's level and modifiers stay the same.
    pub volatile: bool,
    /// The formula's value as it is stored, if that is known at load.
    pub known: Option<Fixed>,
}

impl Formula {
    pub(crate) fn new(node: Node<Variable>, span: Span, volatile: bool) -> Self {
        let known = node.constant().and_then(|value| Fixed::new(value).ok());
        Self { code: node.into(), span, volatile, known }
    }

    /// The formula's value as a count, if that is known at load, which has then checked it.
    #[inline]
    pub fn known_count(&self) -> Option<u32> {
        self.known.map(|known| (known.millionths() as u64 / 1_000_000) as u32)
    }
}

impl From<Fixed> for Formula {
    fn from(constant: Fixed) -> Self {
        let code = Node::Constant(constant.get()).into();
        Self { code, span: Span::START, volatile: false, known: Some(constant) }
    }
}

impl Serialize for Formula {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.known.ok_or_else(|| S::Error::custom("only a constant can be serialised"))?.serialize(serializer)
    }
}

impl Party {
    /// The bank of its [`Reading`]s.
    #[inline]
    pub fn bank(self) -> Bank {
        [Bank::First, Bank::Second, Bank::Third, Bank::Fourth][self as usize]
    }
}

/// What a slot of a party's bank holds: the numbers that formulas read most.
#[derive(Clone, Copy, Debug)]
pub enum Reading {
    /// A stat. Its slot is its index, so that finding one takes no decoding.
    Stat(StatId),
    /// What is in a pool.
    Pool(PoolId),
    /// The level.
    Level,
}

impl Reading {
    const FIRST_POOL: u32 = 1 << 31;
    const LEVEL: u32 = Self::FIRST_POOL - 1;

    /// The reading's slot.
    #[inline(always)]
    pub fn slot(self) -> u32 {
        match self {
            Self::Stat(stat) => stat.index() as u32,
            Self::Pool(pool) => Self::FIRST_POOL + pool.index() as u32,
            Self::Level => Self::LEVEL,
        }
    }

    /// What is in a slot.
    #[inline(always)]
    pub fn in_slot(slot: u32) -> Self {
        match slot {
            Self::FIRST_POOL.. => Self::Pool(PoolId::new((slot - Self::FIRST_POOL) as usize)),
            Self::LEVEL => Self::Level,
            _ => Self::Stat(StatId::new(slot as usize)),
        }
    }
}

/// A character that a formula reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Who {
    /// `owner`, `target`, `source` or `subject`.
    Party(Party),
    /// A character that a scenario's formula names.
    Named(CharacterId),
}

/// A number that every character has.
#[derive(Clone, Copy, Debug)]
pub enum Attribute {
    /// A stat, with its modifiers.
    Stat(StatId),
    /// What is in a pool.
    Pool(PoolId),
    /// `level`
    Level,
    /// `xp`
    Xp,
    /// `xp_needed`
    XpNeeded,
    /// `alive`
    Alive,
    /// `has(who, word)`
    Has(Word),
    /// `stacks(who, status)`
    Stacks(Word),
    /// `carries(who, item)`
    Carries(Word),
    /// `turns(who, status)`
    Turns(Word),
    /// `uses(who, ability)`
    Uses(Word),
    /// `cards(who, pile, card)`
    Cards(Pile, Option<Word>),
    /// `rank`
    Rank,
    /// `x` or `y`, by its index
    Coordinate(usize),
}

/// The characters that `count` and `sum` go through.
#[derive(Clone, Copy, Debug)]
pub enum Group {
    /// A side, seen from the owner.
    Side(Side, State),
    /// The living members, reserves included, of a team that a scenario's formula names.
    Team(TeamId),
}

/// A place on the map that a formula asks about.
#[derive(Clone, Copy, Debug)]
pub enum Spot {
    /// Where a character is.
    Of(Who),
    /// Where a step leads.
    Destination,
}

/// What a formula asks about the map.
#[derive(Clone, Debug)]
pub enum MapQuestion {
    /// `distance(a, b)`
    Distance(Spot, Spot),
    /// `can_see(a, b)`
    CanSee(Spot, Spot),
    /// `standing_on(who, word)`
    StandingOn(Spot, Word),
    /// `caught(group)`: how many of a side the area would cover if it were aimed at the target.
    Caught(Side, Area),
    /// Whether the target is in the area of an action that is aimed at the subject.
    InArea(Area),
    /// Whether the target is in range.
    InRange(Range),
}

/// Where the param with one name is among the locals of each feature that has it, sorted by feature.
#[derive(Clone, Debug, Default)]
pub struct ParamSlots(pub(crate) Arc<[(FeatureId, usize)]>);

impl ParamSlots {
    /// The param's slot in a feature, if that has it.
    pub fn of(&self, feature: FeatureId) -> Option<usize> {
        self.0.binary_search_by_key(&feature, |entry| entry.0).ok().map(|index| self.0[index].1)
    }
}

/// What a formula asks about an ability or item.
#[derive(Clone, Debug)]
pub enum CardQuestion {
    /// `param(name)`
    Param(ParamSlots),
    /// `cost(pool)`
    Cost(PoolId, Party),
}

/// Everything that a formula can read besides the banks.
#[derive(Clone, Debug)]
pub enum Variable {
    /// Something about a character.
    Of(Who, Attribute),
    /// `is(a, b)`
    Same(Who, Who),
    /// `allied(a, b)`
    Allied(Who, Who),
    /// The total over a group, with `target` bound to each member in turn.
    Sum(Group, Code<Variable>),
    /// `kind(word)` or `signal(word)`
    Kind(Word),
    /// `has(who, kind)`, with the kind of the hit
    HasKind(Who),
    /// `lookup(table, row, column)`
    Lookup(Box<Lookup>),
    /// `scale(amount, table, row, column, rounding)`
    Scale(Box<Scale>),
    /// Something about the map.
    Map(Box<MapQuestion>),
    /// `using(word)`
    Using(Word),
    /// Something about the ability or item that `using` asks about.
    Card(CardQuestion),
    /// `area`
    Area,
    /// `round`
    Round,
    /// `rounds`
    Rounds,
    /// `actions`
    Actions,
    /// `won(team)`
    Won(TeamId),
    /// `draw`
    Draw,
    /// `timeout`
    Timeout,
    /// A part of an [`Explained`] formula whose value is shown, with its place in the text.
    Traced(std::ops::Range<usize>, Code<Variable>),
    /// A formula that can show its working.
    Explained(Explained),
}

/// A formula with its text.
#[derive(Clone, Debug)]
pub struct Explained {
    /// What its value is called.
    pub label: String,
    /// The formula as written.
    pub text: String,
    /// The formula.
    pub code: Code<Variable>,
}

/// A call of `lookup` whose keys are known only during the battle.
#[derive(Clone, Debug)]
pub struct Lookup {
    /// The index of its table.
    pub table: usize,
    /// The row, and the column.
    pub keys: [Key; 2],
}

/// A call of `scale`.
#[derive(Clone, Debug)]
pub struct Scale {
    /// What is multiplied by each entry in turn.
    pub amount: Code<Variable>,
    /// The entries.
    pub lookup: Lookup,
    /// What is done after each.
    pub rounding: Unary,
}

/// A key as a formula gives it.
#[derive(Clone, Debug)]
pub enum Key {
    /// A key that is known when the file is loaded.
    Known(KeyValue),
    /// A formula.
    Number(Code<Variable>),
    /// The kind of the hit that the formula is about.
    Kind,
    /// A character.
    Character(Who),
}

/// The distances at which a target may be.
#[derive(Clone, Debug)]
pub struct Range {
    /// The least, if not 0.
    pub min: Option<Formula>,
    /// The most.
    pub max: Formula,
}

/// The squares that an action affects.
#[derive(Clone, Debug)]
pub struct Area {
    /// The area's shape.
    pub shape: Shape,
    /// The area's radius or length.
    pub size: Formula,
    /// Which of the characters in the area are affected.
    pub side: Side,
    /// Whether the area is aimed at a square, rather than at a character.
    pub aims_at_square: bool,
}

impl Area {
    /// The area's squares at this size, if it is aimed from one square at another, and the square that they are around.
    #[inline]
    pub fn figure(&self, size: u32, from: Square, aim: Square) -> (Figure, Square) {
        match self.shape {
            Shape::BurstAroundTarget => (Figure::Ring { min: 0, max: size }, aim),
            Shape::BurstAroundOwner => (Figure::Ring { min: 0, max: size }, from),
            Shape::Line => (Figure::Line(aim, size), from),
            Shape::Cone => (Figure::Cone(aim, size), from),
        }
    }
}

/// The shape of an [`Area`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "named as in RON")]
pub enum Shape {
    BurstAroundTarget,
    BurstAroundOwner,
    Line,
    Cone,
}
