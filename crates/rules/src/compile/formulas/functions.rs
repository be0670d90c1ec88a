//! The functions that ask about the battle: `count`, `has`, `kind` and their like.

use skirmish_formula::{Ast, AstKind, Error, Name, Node, Role, lower};

use super::compiler::FormulaCompiler;
use super::compiler::Resolved;
use super::lookup::Kind;
use crate::compile::effects::cards::PILES;
use crate::program::symbols::Question;
use crate::program::{Attribute, Group, Moment, Party, Pile, Side, State, TeamId, Variable, Who, Word};

pub(in crate::compile) const FUNCTIONS: &[&str] = &[
    "count",
    "sum",
    "has",
    "stacks",
    "turns",
    "carries",
    "uses",
    "cards",
    "is",
    "allied",
    "kind",
    "using",
    "signal",
    "won",
    "lookup",
    "scale",
    "distance",
    "can_see",
    "standing_on",
    "caught",
    "param",
    "cost",
    "paid",
];

const GROUPS: [(&str, Side, State); 7] = [
    ("enemies", Side::Enemies, State::Living),
    ("allies", Side::Allies, State::Living),
    ("everyone", Side::Everyone, State::Living),
    ("defeated_enemies", Side::Enemies, State::Defeated),
    ("defeated_allies", Side::Allies, State::Defeated),
    ("reserve_enemies", Side::Enemies, State::Reserve),
    ("reserve_allies", Side::Allies, State::Reserve),
];

impl FormulaCompiler<'_> {
    pub(in crate::compile) fn function(&mut self, name: &Name, arguments: &[Ast]) -> Resolved {
        let variable = match (name.text.as_str(), arguments) {
            ("count", [group]) => Variable::Sum(self.group(group)?, Node::Constant(1.0).into()),
            ("count", [group, condition]) => {
                let group = self.group(group)?;
                let condition = self.of_each(group, condition, Role::Condition)?;
                Variable::Sum(
                    group,
                    Node::If(Box::new([condition, Node::Constant(1.0), Node::Constant(0.0)])).into(),
                )
            }
            ("sum", [group, each]) => {
                let group = self.group(group)?;
                Variable::Sum(group, self.of_each(group, each, Role::Amount)?.into())
            }
            ("distance" | "can_see" | "standing_on" | "caught", _) => {
                return self.map_function(name, arguments);
            }
            ("param" | "cost", [word]) => return self.card_function(name, word),
            ("paid", [pool]) => return self.paid(name, pool),
            ("lookup", _) => return self.lookup(name, arguments),
            ("scale", _) => return self.scale(name, arguments),
            ("has", [who, word]) => {
                let who = self.who(who)?;
                match self.kind_word(word)? {
                    None => Variable::Of(who, Attribute::Has(self.quoted(word, Question::Anything)?)),
                    Some(Kind::OfHit) => Variable::HasKind(who),
                    Some(Kind::Own(None)) => return Ok(Node::Constant(0.0)),
                    Some(Kind::Own(Some(kind))) => {
                        let span = self.program.draft.sources.within(self.reads.span, &word.span);
                        self.program.symbols.pending.words.push((kind, Question::OwnKind, span));
                        Variable::Of(who, Attribute::Has(kind))
                    }
                }
            }
            ("stacks", [who, word]) => {
                Variable::Of(self.who(who)?, Attribute::Stacks(self.quoted(word, Question::Status)?))
            }
            ("carries", [who, word]) => {
                Variable::Of(self.who(who)?, Attribute::Carries(self.quoted(word, Question::Item)?))
            }
            ("turns", [who, word]) => {
                Variable::Of(self.who(who)?, Attribute::Turns(self.quoted(word, Question::Status)?))
            }
            ("uses", _) if self.place.defining => {
                return Err(self.absent(name, "the uses that are left are worked out from stats"));
            }
            ("uses", [who, word]) => {
                Variable::Of(self.who(who)?, Attribute::Uses(self.quoted(word, Question::Ability)?))
            }
            ("cards", [who, pile, card @ ..]) if card.len() <= 1 => {
                let card = card.first().map(|card| self.quoted(card, Question::Ability)).transpose()?;
                let (who, pile) = (self.who(who)?, self.pile(pile)?);
                let is_own_team = who == Who::Party(Party::Owner)
                    || (who == Who::Party(Party::Target) && self.place.target_is_ally);
                // What is not in the draw pile is in the hand, so either gives the hand away.
                self.watched_cards
                    .extend(card.filter(|_| !is_own_team && matches!(pile, Pile::Hand | Pile::Draw)));
                Variable::Of(who, Attribute::Cards(pile, card))
            }
            ("signal", [_]) if self.place.moment != Some(Moment::Signal) => {
                return Err(self.absent(name, "it tells which one a trigger on `Signal` has heard"));
            }
            ("signal", [word]) => Variable::Kind(self.quoted(word, Question::Signal)?),
            ("is", [a, b]) => Variable::Same(self.who(a)?, self.who(b)?),
            ("allied", [a, b]) => Variable::Allied(self.who(a)?, self.who(b)?),
            ("kind" | "using", [_]) if !self.place.occasion => {
                return Err(self.absent(
                    name,
                    "it asks about a hit or an action, in `mitigation` or in a trigger that follows one",
                ));
            }
            ("kind", [word]) => Variable::Kind(self.quoted(word, Question::Damage)?),
            ("using", [word]) => Variable::Using(self.quoted(word, Question::Feature)?),
            ("won", [_]) if !self.place.scenario => {
                return Err(self.absent(name, "only a scenario knows the teams"));
            }
            ("won", [team]) => Variable::Won(self.team(&word_of(team)?)?),
            (function, _) => {
                let usage = match function {
                    "count" => "enemies, target.health < 10",
                    "sum" => "allies, target.health",
                    "has" | "stacks" | "turns" | "carries" | "uses" => "target, 'name or tag'",
                    "cost" | "paid" => "'energy'",
                    "cards" => "owner, 'hand'",
                    "is" | "allied" => "target, owner",
                    _ => "'name'",
                };
                return Err(Error::new(
                    &name.span,
                    format!("wrong number of arguments for `{function}`"),
                    format!("write `{function}({usage})`"),
                ));
            }
        };
        self.changing(name, variable)
    }

    pub(in crate::compile) fn who(&mut self, ast: &Ast) -> Result<Who, Error> {
        self.subject(&word_of(ast)?)
    }

    pub(in crate::compile) fn quoted(&mut self, ast: &Ast, question: Question) -> Result<Word, Error> {
        if let Ok(Some(Kind::Own(kind))) = self.kind_word(ast) {
            // No name is empty, so nothing answers to the kind of an ability that has none.
            return Ok(kind.unwrap_or_else(|| self.word("")));
        }
        let AstKind::Quoted(text) = &ast.kind else {
            return Err(Error::new(&ast.span, "expected a name in quotes", "write it as in `'fire'`"));
        };
        let span = self.program.draft.sources.within(self.reads.span, &ast.span);
        Ok(self.asked_word(text, question, span))
    }

    fn pile(&self, ast: &Ast) -> Result<Pile, Error> {
        let name = word_of(ast)?;
        PILES.into_iter().find(|pile| pile.name() == name.text).ok_or_else(|| {
            let help = self.suggest(&name.text, PILES.map(Pile::name));
            Error::new(&name.span, format!("unknown pile `{}`", name.text), help)
        })
    }

    fn team(&self, name: &Name) -> Result<TeamId, Error> {
        let teams = &self.program.symbols.teams;
        let unknown = || {
            Error::new(
                &name.span,
                format!("unknown team `{}`", name.text),
                self.suggest(&name.text, teams.keys().map(String::as_str)),
            )
        };
        teams.get(&name.text).copied().ok_or_else(unknown)
    }

    pub(in crate::compile) fn group(&mut self, ast: &Ast) -> Result<Group, Error> {
        let name = word_of(ast)?;
        let is_team = self.place.scenario && self.program.symbols.teams.contains_key(&name.text);
        match GROUPS.iter().find(|(known, ..)| *known == name.text) {
            Some(&(_, side, state))
                if !is_team || self.place.owner.is_some() && !matches!(ast.kind, AstKind::Quoted(_)) =>
            {
                if side != Side::Everyone {
                    self.owner(&name)?;
                }
                Ok(Group::Side(side, state))
            }
            _ if self.place.scenario => self.team(&name).map(Group::Team),
            _ => Err(Error::new(
                &name.span,
                format!("unknown group `{}`", name.text),
                self.suggest(&name.text, GROUPS.map(|group| group.0)),
            )),
        }
    }

    /// A formula that is evaluated with `target` bound to each member of a group.
    fn of_each(&mut self, group: Group, ast: &Ast, role: Role) -> Resolved {
        let is_ally = matches!(group, Group::Side(Side::Allies, _));
        let was_ally = std::mem::replace(&mut self.place.target_is_ally, is_ally);
        let outer =
            (self.place.target, self.reads.target, self.reads.owner, self.reads.chance, self.reads.tracing);
        (self.place.target, self.reads.target, self.reads.owner, self.reads.chance, self.reads.tracing) =
            (true, false, false, false, false);
        let node = lower(ast, self);
        self.place.target_is_ally = was_ally;
        if let Ok(node) = &node {
            self.doubt(node, role, self.program.draft.sources.within(self.reads.span, &ast.span));
        }
        let misses_members = self.ignores_target();
        (self.place.target, self.reads.target, self.reads.owner, self.reads.chance, self.reads.tracing) =
            outer;
        if misses_members && node.is_ok() {
            Err(Error::new(&ast.span, SAME_FOR_ALL, READ_THE_TARGET))
        } else {
            node
        }
    }

    /// Whether a formula that should tell characters apart reads the owner in their place.
    pub(in crate::compile) fn ignores_target(&self) -> bool {
        self.reads.owner && !self.reads.target && !self.reads.chance
    }
}

pub(in crate::compile) const SAME_FOR_ALL: &str =
    "this reads only the owner, so it is the same for every character";
pub(in crate::compile) const READ_THE_TARGET: &str = "each of them is `target` here, as in `target.health`";

/// A bare or quoted name, given as an argument.
pub(in crate::compile) fn word_of(ast: &Ast) -> Result<Name, Error> {
    match &ast.kind {
        AstKind::Name(None, name) => Ok(name.clone()),
        AstKind::Quoted(text) => Ok(Name { text: text.clone(), span: ast.span.clone() }),
        _ => {
            Err(Error::new(&ast.span, "expected a name", "write who is meant, such as `target` or `enemies`"))
        }
    }
}
