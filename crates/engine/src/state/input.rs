//! The inputs of a [model](super::Model): facts about a battle, such as "a foe's Mage has 12 health".
//!
//! In a battle an input is a few ids packed into one number. Its *name* is made of the names in the rules, so it
//! means the same in a scenario whose ids are different.

use skirmish_rules::program::{
    ChoiceId, ClassId, FightId, GrantId, Id, PoolId, Program, Square, StatId, Word,
};

use super::intent::MoveId;

/// Something that an input is about: a kind of id in the high bits, and that id.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Noun(u32);

const ID_BITS: u32 = 19;
const NOUN_BITS: u32 = 24;

/// Defines each kind of noun: its constructor, and its name in a program.
macro_rules! nouns {
    ($program:ident; $($number:literal $kind:ident($id:ident: $type:ty) => $name:expr;)*) => {
        impl Noun {
            $(pub(crate) fn $kind($id: $type) -> Self {
                Self($number << ID_BITS | ($id.index() as u32 % (1 << ID_BITS)))
            })*

            fn name(self, $program: &Program) -> String {
                let index = self.index();
                match self.0 >> ID_BITS {
                    $($number => {
                        let $id = <$type>::new(index);
                        $name.to_string()
                    })*
                    _ => ["", "self", "target", "attack", "pass", "walk", "replace", "choose", "pick", "accept", "decline"][index].into(),
                }
            }
        }
    };
}

/// A place in one of the program's lists that has no id of its own.
#[derive(Clone, Copy)]
pub(crate) struct Index(pub(crate) usize);

impl Id for Index {
    fn new(index: usize) -> Self {
        Self(index)
    }

    fn index(self) -> usize {
        self.0
    }
}

nouns! { program;
    1 ally(class: ClassId) => format_args!("ally {}", program.class_name(class));
    2 foe(class: ClassId) => format_args!("foe {}", program.class_name(class));
    3 ally_in_reserve(class: ClassId) => format_args!("reserve {}", program.class_name(class));
    4 foe_in_reserve(class: ClassId) => format_args!("foe's reserve {}", program.class_name(class));
    5 row(row: Index) => program.script.rows[row.0];
    6 grant(grant: GrantId) => program.rules.label(grant);
    7 pool(pool: PoolId) => program.rules.pools[pool].name;
    8 stat(stat: StatId) => program.rules.stats[stat];
    9 word(word: Word) => program.rules.words[word].text;
    10 fight(fight: FightId) => program.script.fights[fight].name;
    11 terrain(terrain: Index) => program.rules.terrain[terrain.0].symbol;
    13 choice(choice: ChoiceId) => program.choices[choice].name;
    14 local(slot: Index) => format_args!("local {}", slot.0);
    15 option(place: Index) => place.0;
    12 square(square: Index) => format_args!("{:?}", Square::at(square.0).xy());
}

impl Noun {
    pub(crate) const NONE: Self = Self(0);
    /// The character who decides, whatever its class.
    pub(crate) const SELF: Self = Self(1);
    /// The target of a move, whatever its class.
    pub(crate) const TARGET: Self = Self(2);

    fn index(self) -> usize {
        self.0 as usize % (1 << ID_BITS)
    }

    pub(crate) fn action(action: MoveId) -> Self {
        match action {
            MoveId::Cast(grant) | MoveId::Use(grant) => Self::grant(grant),
            MoveId::Attack => Self(3),
            MoveId::Pass => Self(4),
            MoveId::Walk => Self(5),
            MoveId::Replace => Self(6),
            MoveId::Choose(_) | MoveId::Card(_) => Self(7),
            MoveId::Pick => Self(8),
            MoveId::Accept => Self(9),
            MoveId::Decline => Self(10),
        }
    }
}

macro_rules! relations {
    ($($relation:ident $wording:literal,)*) => {
        /// What an input says of its nouns.
        #[derive(Clone, Copy)]
        pub(crate) enum Relation {
            $($relation,)*
        }

        /// Stored players have these words in them, so one that changes needs a migration.
        const WORDINGS: &[&str] = &[$($wording,)*];
    };
}

relations! {
    Acts "acts",
    Declares "declares",
    Replaces "is replaced",
    HasActed "has acted",
    HasWalked "has walked",
    IsInFight "is in fight",
    FightsFought "fights fought",
    Round "round",
    RoundsLeft "rounds left",
    IsThere "is there",
    IsYetToAct "is yet to act",
    Rank "rank",
    Level "level",
    Amount "amount",
    Share "share",
    Stat "stat",
    Bears "bears",
    TurnsLeft "turns left",
    Knows "knows",
    Cooldown "cooldown",
    Used "has used",
    Carries "carries",
    InHand "in hand",
    InDrawPile "in draw pile",
    InDiscardPile "in discard pile",
    InDeck "in deck",
    HasDeclared "has declared",
    HasDeclaredOn "has declared on",
    StandsAt "stands at",
    StandsOn "stands on",
    NearestFoe "nearest foe",
    Uses "uses",
    UsesTag "uses tag",
    AimsAt "aims at",
    AimsFrom "aims from",
    GoesTo "goes to",
    GoesOnto "goes onto",
    DistanceThere "distance there",
    NearestFoeThere "nearest foe there",
    NearestAllyThere "nearest ally there",
    MoveOfTactics "move of the tactics",
    ActionOfTactics "action of the tactics",
    TargetOfTactics "target of the tactics",
    SquareOfTactics "square of the tactics",
    IsAsked "is asked",
    IsAbout "is about",
    IsAnsweredWith "is answered with",
    Takes "takes",
    TakesTag "takes tag",
    OnTop "on top",
    AimsNear "aims near",
}

/// One input of a model: a subject, a relation, an object, and for a quantity, one of its knots.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Input(u64);

/// The knots of a quantity are 0, 1, 2, 3, 4, 6, 8, 12, 16 and so on. From this one on, they are below 0.
const FIRST_NEGATIVE_KNOT: u64 = 128;

impl Input {
    /// It marks the move that the character's tactics would make.
    pub const MOVE_OF_TACTICS: Self = Self::new(Noun::NONE, Relation::MoveOfTactics, Noun::NONE);

    pub(crate) const fn new(subject: Noun, relation: Relation, object: Noun) -> Self {
        Self(((subject.0 as u64) << NOUN_BITS | object.0 as u64) << 16 | (relation as u64) << 8)
    }

    /// Adds this input at the two knots that an amount lies between, each with its share. Between its knots a model
    /// thus interpolates, and it needs no scale for the amount. Knot 0 is left to the other inputs.
    pub(crate) fn spread(self, amount: f32, mut add: impl FnMut(Self, f32)) {
        // From 2 on, a float's exponent and the first bit of its mantissa count the knots.
        const REST_BITS: u32 = f32::MANTISSA_DIGITS - 2;
        let size = amount.abs().min(1e15);
        let (knot, share) = if size < 2.0 {
            (size as u32, size - (size as u32) as f32)
        } else {
            let bits = size.to_bits() - 2_f32.to_bits();
            ((bits >> REST_BITS) + 2, (bits % (1 << REST_BITS)) as f32 / (1 << REST_BITS) as f32)
        };
        let below = self.0 + u64::from(knot) + if amount < 0.0 { FIRST_NEGATIVE_KNOT } else { 0 };
        if knot > 0 {
            add(Self(below), 1.0 - share);
        }
        if share > 0.0 {
            add(Self(below + 1), share);
        }
    }

    /// Its name, such as `foe Mage / amount / health / 12`.
    pub fn name(self, program: &Program) -> String {
        let [subject, object] =
            [16 + NOUN_BITS, 16].map(|shift| Noun((self.0 >> shift) as u32 % (1 << NOUN_BITS)));
        // An option has its place only among those of its choice, which is then the subject.
        let object = match object == Noun::option(Index(object.index())) {
            true => program.choices[ChoiceId::new(subject.index())].options[object.index()].name.to_string(),
            false => object.name(program),
        };
        let sign = if self.0 % 256 < FIRST_NEGATIVE_KNOT { "" } else { "-" };
        let knot = match self.0 % FIRST_NEGATIVE_KNOT {
            0 => String::new(),
            1 => format!("{sign}1"),
            knot => format!("{sign}{}", (2 + knot % 2) << (knot / 2 - 1)),
        };
        let parts = [subject.name(program), WORDINGS[(self.0 >> 8) as usize % 256].into(), object, knot];
        Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(" / ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_amount_is_the_weighted_mean_of_its_two_knots() {
        let knots = [0.0, 1.0, 2.0, 3.0, 4.0, 6.0, 8.0, 12.0, 16.0, 24.0, 32.0, 48.0, 64.0, 96.0, 128.0];
        for amount in [0.0, 0.25, 1.0, 1.5, 2.0, 3.0, 5.0, 7.0, 13.0, 100.0, -0.5, -20.0] {
            let mut mean = 0.0;
            Input(0).spread(amount, |Input(knot), share| {
                let sign = if knot < FIRST_NEGATIVE_KNOT { 1.0 } else { -1.0 };
                mean += sign * share * knots[(knot % FIRST_NEGATIVE_KNOT) as usize];
            });
            assert_eq!(mean, amount);
        }
    }
}
