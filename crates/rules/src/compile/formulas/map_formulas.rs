//! The functions of formulas that ask about the map.

use super::compiler::FormulaCompiler;
use super::compiler::Resolved;
use crate::Span;
use crate::program::symbols::Question;
use crate::program::*;
use skirmish_formula::{Ast, AstKind, Error, Name};

impl FormulaCompiler<'_> {
    /// Notes something that is an error unless every fight has a map.
    pub(in crate::compile) fn needs_map(&mut self, what: &'static str, span: Span) {
        if !self.place.built_ins_first {
            self.program.symbols.maps.needed_by.get_or_insert((what, span));
        }
    }

    /// A call of one of the functions that ask about the map.
    pub(in crate::compile) fn map_function(&mut self, name: &Name, arguments: &[Ast]) -> Resolved {
        let question =
            match (name.text.as_str(), arguments) {
                ("distance", [a, b]) => MapQuestion::Distance(self.spot(a)?, self.spot(b)?),
                ("can_see", [a, b]) => MapQuestion::CanSee(self.spot(a)?, self.spot(b)?),
                ("standing_on", [who, word]) => {
                    MapQuestion::StandingOn(self.spot(who)?, self.quoted(word, Question::Terrain)?)
                }
                ("caught", [group]) => match (self.group(group)?, self.place.aimed_area.clone()) {
                    (Group::Side(side, State::Living), Some(area)) => {
                        self.reads.target = true;
                        MapQuestion::Caught(side, area)
                    }
                    _ => return Err(self.absent(
                        name,
                        "it counts `enemies`, `allies` or `everyone` in a tactic whose action has an `area`",
                    )),
                },
                (function, _) => {
                    let usage = match function {
                        "standing_on" => "owner, 'water'",
                        "caught" => "allies",
                        _ => "owner, target",
                    };
                    return Err(Error::new(
                        &name.span,
                        format!("wrong number of arguments for `{function}`"),
                        format!("write `{function}({usage})`"),
                    ));
                }
            };
        self.needs_map("this", self.program.draft.sources.within(self.reads.span, &name.span));
        self.changing(name, Variable::Map(Box::new(question)))
    }

    pub(in crate::compile) fn spot(&mut self, ast: &Ast) -> Result<Spot, Error> {
        match &ast.kind {
            AstKind::Name(None, name)
                if name.text == "destination" && self.program.character("destination").is_none() =>
            {
                match self.place.moment {
                    Some(Moment::Moving) => Ok(Spot::Destination),
                    _ => Err(self.absent(name, "it is where the step leads, in a trigger on `Moving`")),
                }
            }
            _ => self.who(ast).map(Spot::Of),
        }
    }
}
