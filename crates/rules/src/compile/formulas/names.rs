//! What each name in a formula or message means.

use skirmish_formula::{Ast, Error, Name, Node, Scope, Span, TextScope};

use super::compiler::FormulaCompiler;
use super::compiler::Resolved;
use super::place::Local;
use crate::program::symbols::{Holders, Whose};
use crate::program::*;

const ATTRIBUTES: [(&str, Attribute); 7] = [
    ("level", Attribute::Level),
    ("xp", Attribute::Xp),
    ("xp_needed", Attribute::XpNeeded),
    ("alive", Attribute::Alive),
    ("rank", Attribute::Rank),
    ("x", Attribute::Coordinate(0)),
    ("y", Attribute::Coordinate(1)),
];
const OTHER_BUILT_INS: [&str; 9] =
    ["amount", "stacks", "dealt", "area", "round", "rounds", "actions", "draw", "timeout"];

impl Scope for FormulaCompiler<'_> {
    type Variable = Variable;
    const FUNCTIONS: &'static [&'static str] = super::functions::FUNCTIONS;

    fn name(&mut self, subject: Option<&Name>, name: &Name) -> Result<Option<Node<Variable>>, Error> {
        if let Some(subject) = subject {
            let subject = self.subject(subject)?;
            let Some(attribute) = self.attribute(&name.text) else {
                let help = match self.program.symbols.definitions.get(&name.text) {
                    Some(definition) if definition.constant => "that is a constant; write it alone".into(),
                    Some(_) => {
                        "a named formula is about its owner; to read it of another, put it in `stats`".into()
                    }
                    None => self.suggest(&name.text, self.attribute_names()),
                };
                return Err(Error::new(&name.span, format!("unknown stat `{}`", name.text), help));
            };
            return self.read(subject, attribute, name).map(Some);
        }
        if self.place.built_ins_first
            && let Some(node) = self.built_in(name)?
        {
            return Ok(Some(node));
        }
        if let Some((_, local)) = self.place.locals.iter().rfind(|(local, _)| *local == name.text) {
            return Ok(Some(match *local {
                Local::Slot(slot) => self.local(slot),
                Local::Constant(value) => Node::Constant(value),
            }));
        }
        if let Some((index, _, definition)) = self.below.program.symbols.definitions.get_full_mut(&name.text)
            && !self.place.built_ins_first
        {
            definition.used = true;
            return self.inline(index, &name.span).map(Some);
        }
        match self.attribute(&name.text) {
            Some(attribute) => self.read_own(attribute, name).map(Some),
            None => self.built_in(name),
        }
    }

    fn defines(&self, name: &str) -> bool {
        self.is_number(name)
    }

    fn unknown(&self, name: &Name) -> Error {
        let text = name.text.as_str();
        let symbols = &self.program.symbols;
        let help = if Party::NAMES.contains(&text) || symbols.characters.contains_key(text) {
            let quote = if text.chars().all(unicode_ident::is_xid_continue) { "" } else { "'" };
            format!("that is a character; read one of its numbers, as in `{quote}{text}{quote}.health`")
        } else if text == "kind" && !symbols.local_names.contains(text) {
            "that is a word, not a number; write `has(owner, kind)`, `lookup('chart', kind, target)` or `kind('fire')`".into()
        } else if symbols.local_names.contains(text) {
            "a `Let` name holds only to the end of its list, and a param only in its own ability, item or status".into()
        } else {
            let locals = self.place.locals.iter().map(|(local, _)| local.as_str());
            let words = self
                .place
                .words
                .into_iter()
                .chain(self.place.message.then_some("name"))
                .filter(|word| !word.is_empty());
            let own = locals
                .chain(words)
                .chain(self.attribute_names())
                .chain(symbols.definitions.keys().map(String::as_str));
            self.suggest(text, own.chain(OTHER_BUILT_INS))
        };
        let meant_stat = !self.swamped()
            && skirmish_formula::closest(text, symbols.stats.keys().map(String::as_str)).is_some();
        Error::new(&name.span, format!("unknown {} `{text}`", if meant_stat { "stat" } else { "name" }), help)
    }

    fn call(&mut self, name: &Name, arguments: &[Ast]) -> Resolved {
        self.function(name, arguments)
    }

    fn chance(&mut self, span: &Span) -> Result<(), Error> {
        self.reads.chance = true;
        let help = match self.place.defining {
            true => "a stat keeps its value; roll in an effect, or in `growth`",
            false => "roll in an effect instead, with `Let`, and use its name",
        };
        if self.place.chance {
            Ok(())
        } else {
            Err(Error::new(span, format!("dice and chance cannot be used in {}", self.place.what), help))
        }
    }

    fn leaf(&mut self, span: &Span, node: Node<Variable>) -> Node<Variable> {
        self.reads.traced |= self.reads.tracing;
        if self.reads.tracing {
            Node::Read(Box::new(Variable::Traced(span.clone(), node.into())))
        } else {
            node
        }
    }
}

impl TextScope for FormulaCompiler<'_> {
    type Text = Text;

    fn text(&mut self, subject: Option<&Name>, name: &Name) -> Result<Option<Text>, Error> {
        let text = name.text.as_str();
        let symbols = &self.program.symbols;
        let is_local = self.place.locals.iter().any(|(local, _)| local == text)
            || symbols.definitions.contains_key(text);
        let hidden = symbols.stats.contains_key(text)
            || symbols.pools.contains_key(text)
            || (subject.is_none() && is_local);
        if hidden && !self.place.built_ins_first {
            return Ok(None);
        }
        let kind = match (text, subject) {
            ("name", _) => Text::Name,
            ("class", _) => Text::Class,
            ("team", _) => Text::Team,
            (_, None) if text == self.place.words[0] => return Ok(Some(Text::Topic)),
            (_, None) if text == self.place.words[1] => return Ok(Some(Text::Detail)),
            _ => return Ok(None),
        };
        let subject = match subject {
            Some(subject) => self.subject(subject)?,
            None => self.owner(name)?,
        };
        Ok(Some(kind(subject)))
    }
}

impl FormulaCompiler<'_> {
    /// Who a character's name can turn out to mean.
    pub(in crate::compile) fn holders_named(&self, who: CharacterId) -> Holders {
        if self.program.script.cast[who].has_mixed_classes {
            Holders::Anyone
        } else {
            self.class_of(who).into()
        }
    }

    pub(in crate::compile) fn class_of(&self, who: CharacterId) -> ClassId {
        self.program.script.profiles[self.program.script.cast[who].profile].class
    }

    /// The error for something that exists, but not here.
    pub(in crate::compile) fn absent(&self, name: &Name, help: &str) -> Error {
        Error::new(&name.span, format!("there is no `{}` in {}", name.text, self.place.what), help)
    }

    /// A value that may change at any time in a battle.
    pub(in crate::compile) fn changing(&mut self, name: &Name, variable: Variable) -> Resolved {
        self.reads.volatile = true;
        if self.place.battle {
            Ok(Node::Read(Box::new(variable)))
        } else {
            Err(self.absent(name, "use numbers and constants"))
        }
    }

    /// The owner, on behalf of a name that needs one.
    pub(in crate::compile) fn owner(&mut self, name: &Name) -> Result<Who, Error> {
        self.reads.owner = true;
        if self.place.owner.is_some() {
            return Ok(Who::Party(Party::Owner));
        }
        let help = match self.program.script.cast.first() {
            Some(member) if self.place.scenario => {
                format!("name a character or a team, as in `'{}'.health`", member.name)
            }
            _ => "use numbers and constants".into(),
        };
        Err(Error::new(
            &name.span,
            format!("`{}` needs an owner, and {} has none", name.text, self.place.what),
            help,
        ))
    }

    pub(in crate::compile) fn subject(&mut self, name: &Name) -> Result<Who, Error> {
        if let Some(&character) =
            self.program.symbols.characters.get(name.text.as_str()).filter(|_| self.place.scenario)
        {
            return Ok(Who::Named(character));
        }
        match name.text.as_str() {
            "owner" => self.owner(name),
            "target" if self.place.target => {
                self.reads.target = true;
                Ok(Who::Party(Party::Target))
            }
            "source" if self.place.source => Ok(Who::Party(Party::Source)),
            "subject" if self.place.moment.is_some() => Ok(Who::Party(Party::Subject)),
            "subject" => {
                Err(self.absent(name, "only a trigger has one: the character whose moment it answers"))
            }
            "target" | "source" if self.place.owner.is_none() && self.place.scenario => {
                Err(self.absent(name, "name a character, as in `'Orc 1'.health`"))
            }
            "target" | "source" => {
                Err(self.absent(name, "nobody is acted on here; a bare name reads the owner"))
            }
            // As RPG Maker has them. In `mitigation` and triggers the owner need not be the actor.
            other @ ("a" | "b") if self.place.owner.is_some() && !self.place.scenario => {
                let help = match self.place.occasion {
                    true => "write `source` for who acts, and `owner` or `target` for who is acted on",
                    false => "write `owner` for `a`, who acts, and `target` for `b`",
                };
                Err(Error::new(&name.span, format!("unknown subject `{other}`"), help))
            }
            other if self.place.scenario => Err(Error::new(
                &name.span,
                format!("unknown character `{other}`"),
                self.suggest_character(other),
            )),
            other => Err(Error::new(
                &name.span,
                format!("unknown subject `{other}`"),
                self.suggest(other, ["owner", "target", "source"]),
            )),
        }
    }

    fn attribute(&self, name: &str) -> Option<Attribute> {
        let symbols = &self.program.symbols;
        let stat = symbols.stats.get(name).map(|stat| Attribute::Stat(stat.id));
        let own = stat.or_else(|| symbols.pools.get(name).copied().map(Attribute::Pool));
        let built_in = ATTRIBUTES.iter().find(|(known, _)| *known == name).map(|(_, attribute)| *attribute);
        // These are likely names for a param, and reading that where it does not hold must stay an error.
        let is_hidden = |attribute: &Attribute| match attribute {
            Attribute::Coordinate(_) if !symbols.maps.has_coordinates => true,
            Attribute::Rank | Attribute::Coordinate(_) => symbols.local_names.contains(name),
            _ => false,
        };
        if self.place.built_ins_first {
            built_in.or(own)
        } else {
            own.or(built_in.filter(|found| !is_hidden(found)))
        }
    }

    /// Whether a bare name is one of the ruleset's numbers, which hides any other meaning.
    pub(in crate::compile) fn is_number(&self, name: &str) -> bool {
        self.place.locals.iter().any(|(local, _)| local == name)
            || self.program.symbols.definitions.contains_key(name)
            || self.attribute(name).is_some()
    }

    fn attribute_names(&self) -> impl Iterator<Item = &str> {
        let symbols = &self.program.symbols;
        symbols
            .stats
            .keys()
            .chain(symbols.pools.keys())
            .map(String::as_str)
            .chain(ATTRIBUTES.into_iter().map(|(name, _)| name).filter(|name| self.attribute(name).is_some()))
    }

    fn read_own(&mut self, attribute: Attribute, name: &Name) -> Resolved {
        let owner = self.owner(name)?;
        self.read(owner, attribute, name)
    }

    fn read(&mut self, subject: Who, attribute: Attribute, name: &Name) -> Resolved {
        let own = subject == Who::Party(Party::Owner);
        let variable = Variable::Of(subject, attribute);
        match attribute {
            Attribute::Stat(stat) => {
                self.check_has_stat(subject, stat, name)?;
                self.reads.stats.push((stat, if own { Whose::Own } else { Whose::Others }));
                self.reads.volatile |= !own;
                Ok(match subject {
                    Who::Party(party) => Node::Slot(party.bank(), Reading::Stat(stat).slot()),
                    Who::Named(_) => Node::Read(Box::new(variable)),
                })
            }
            Attribute::Pool(pool) => {
                self.program.symbols.read_pools.insert(pool);
                self.changing(name, variable).map(|read| match subject {
                    Who::Party(party) => Node::Slot(party.bank(), Reading::Pool(pool).slot()),
                    Who::Named(_) => read,
                })
            }
            Attribute::Level if own => Ok(Node::Slot(Party::Owner.bank(), Reading::Level.slot())),
            Attribute::Coordinate(_) => {
                self.needs_map("this", self.program.draft.sources.within(self.reads.span, &name.span));
                self.changing(name, variable)
            }
            Attribute::XpNeeded if self.place.defining => {
                Err(self.absent(name, "it is worked out from stats; use `level`"))
            }
            _ => self.changing(name, variable),
        }
    }

    /// A stat that only some classes have can be read only of a character who is known to be of one.
    fn check_has_stat(&mut self, subject: Who, stat: StatId, name: &Name) -> Result<(), Error> {
        self.program.symbols.stats[stat.index()].used = true;
        let holders = match subject {
            _ if self.program.symbols.stats[stat.index()].only.is_none() => return Ok(()),
            Who::Party(Party::Owner) => self.place.owner.clone().unwrap_or(Holders::Anyone),
            Who::Party(_) => Holders::Anyone,
            Who::Named(character) => self.holders_named(character),
        };
        if let Holders::Ability(ability) = holders {
            self.program.symbols.feature_notes[ability].needs.insert(stat);
            return Ok(());
        }
        self.lacking(&holders, stat)
            .map_or(Ok(()), |(message, help)| Err(Error::new(&name.span, message, help)))
    }

    /// The cause and remedy, if one of `holders` lacks the stat.
    pub(in crate::compile) fn lacking(&self, holders: &Holders, stat: StatId) -> Option<(String, String)> {
        let (name, symbol) = self.program.symbols.stats.get_index(stat.index())?;
        let lacks = |class: &ClassId| symbol.only.as_ref().is_some_and(|only| !only.contains(class));
        let classes = &self.program.symbols.classes;
        let class = match holders {
            Holders::Classes(holders) => holders.iter().copied().find(lacks),
            _ => classes.values().copied().find(lacks),
        }?;
        let message = format!(
            "`{name}` may be read of the class `{}`, which has no such stat",
            classes.get_index(class.index())?.0
        );
        Some((message, format!("give every class a default, with `\"{name}\": 0` in the ruleset's `stats`")))
    }

    fn built_in(&mut self, name: &Name) -> Result<Option<Node<Variable>>, Error> {
        let shapes_battle = !self.place.message;
        let (place, uses) = (&self.place, &mut self.below.program.uses);
        let variable = match name.text.as_str() {
            "amount" if place.amount => return Ok(Some(Node::Local(AMOUNT as u32))),
            "stacks" if place.stacks => return Ok(Some(Node::Local(STACKS as u32))),
            "dealt" if place.dealt => return Ok(Some(self.local(DEALT as u32))),
            "signalled" if let Some((slot, true)) = place.signalled => return Ok(Some(Node::Local(slot))),
            "signalled" => return Err(self.absent(name, "it is set by a `Signal` earlier in the same list")),
            "area" if place.area => Variable::Area,
            "amount" => {
                return Err(self.absent(
                    name,
                    "`mitigation` has one, and so do the triggers and messages of hits and healing",
                ));
            }
            "stacks" => {
                return Err(self
                    .absent(name, "only a status has its own; elsewhere write `stacks(owner, 'Burning')`"));
            }
            "dealt" => {
                return Err(
                    self.absent(name, "it is set after a `Damage`, and in the triggers that follow a hit")
                );
            }
            "lap" if let Some(lap) = self.lap => {
                self.has_read_lap = true;
                return Ok(Some(Node::Constant(lap.into())));
            }
            "lap" if !self.below.program.symbols.local_names.contains("lap") => {
                return Err(
                    self.absent(name, "it counts the laps of a `Repeat` action, for the actions inside it")
                );
            }
            "round" => {
                uses.round |= shapes_battle;
                Variable::Round
            }
            "rounds" => {
                uses.rounds |= shapes_battle;
                Variable::Rounds
            }
            "actions" => {
                uses.actions |= shapes_battle;
                Variable::Actions
            }
            "draw" if place.scenario => Variable::Draw,
            "timeout" if place.scenario => Variable::Timeout,
            _ => return Ok(None),
        };
        self.changing(name, variable).map(Some)
    }
}
