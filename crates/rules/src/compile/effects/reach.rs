//! Compiles the rules that are about the map: ranges, areas, movement, walking and the functions that ask about it.

use std::sync::Arc;

use skirmish_formula::Node;

use super::compiler::EffectCompiler;
use crate::Span;
use crate::program::*;
use crate::spec::{self, Literal, Spanned};

fn asking(question: MapQuestion) -> Node<Variable> {
    Node::Read(Box::new(Variable::Map(Box::new(question))))
}

impl Terms {
    /// Whom the effects of an action run for in turn, unless that is just its target.
    pub(in crate::compile) fn affected(&self) -> Option<Selector> {
        let filter = |node, span| Formula::new(node, span, true);
        match self.reach.as_deref() {
            Some(Reach { area: Some(area), .. }) => {
                let filters = vec![filter(asking(MapQuestion::InArea(area.clone())), area.size.span)];
                Some(Selector { side: area.side, filters, pick: Pick::All, ..Selector::default() })
            }
            Some(Reach { range: Some(range), .. }) if self.targets.is_area() => {
                let either = [Node::Local(PERFORMED as u32), asking(MapQuestion::InRange(range.clone()))];
                let mut targets = self.targets.clone();
                targets.filters.insert(0, filter(Node::Or(Box::new(either)), range.max.span));
                Some(targets)
            }
            _ => self.targets.is_area().then(|| self.targets.clone()),
        }
    }
}

impl EffectCompiler<'_> {
    /// A range and an area, each laid over what is inherited.
    pub(in crate::compile) fn reach(
        &mut self,
        range: Option<&Spanned<spec::Range>>,
        area: Option<&Spanned<spec::Area>>,
        inherited: Option<Arc<Reach>>,
    ) -> Option<Arc<Reach>> {
        if range.is_none() && area.is_none() {
            return inherited;
        }
        let area = area.map(|area| self.area(area));
        // An area that starts from its owner reaches as far as it is large.
        let implied = area.as_ref().filter(|area| area.shape != Shape::BurstAroundTarget);
        let implied = implied.map(|area| Range { min: None, max: area.size.clone() });
        let range =
            range.map(|range| self.range(range)).or(implied).or_else(|| inherited.as_ref()?.range.clone());
        Some(Arc::new(Reach { range, area: area.or_else(|| inherited?.area.clone()) }))
    }

    fn range(&mut self, written: &Spanned<spec::Range>) -> Range {
        self.needs_map("`range`", written.span);
        let range = match &written.value {
            spec::Range::Max(max) => Range {
                min: None,
                max: self.counted("range", &Spanned { span: written.span, value: max.clone() }),
            },
            spec::Range::Between(ends) => Range {
                min: ends.min.as_ref().map(|min| self.counted("min", min)),
                max: self.counted("max", &ends.max),
            },
        };
        if range
            .min
            .as_ref()
            .and_then(|min| min.known)
            .zip(range.max.known)
            .is_some_and(|(min, max)| min > max)
        {
            self.error(written.span, "`min` is above `max`", "swap them");
        }
        range
    }

    fn area(&mut self, written: &Spanned<spec::Area>) -> Area {
        self.needs_map("`area`", written.span);
        let (shape, size, side, aim) = match &written.value {
            spec::Area::Burst { radius, around: Some(Party::Owner), side, aim } => {
                if *aim == Some(spec::Aim::Square) {
                    let help = "leave out either `around` or `aim`";
                    self.error(written.span, "a burst around its owner cannot be aimed at a square", help);
                }
                (Shape::BurstAroundOwner, self.counted("radius", radius), side, aim)
            }
            spec::Area::Burst { radius, around, side, aim } => {
                if around.is_some_and(|around| around != Party::Target) {
                    self.error(
                        written.span,
                        "an action has no such party for a burst to be around",
                        "write `around: Target` or `Owner`",
                    );
                }
                (Shape::BurstAroundTarget, self.counted("radius", radius), side, aim)
            }
            spec::Area::Line { length, side, aim } => {
                (Shape::Line, self.counted("length", length), side, aim)
            }
            spec::Area::Cone { length, side, aim } => {
                (Shape::Cone, self.counted("length", length), side, aim)
            }
        };
        if side.is_some_and(|side| !side.is_group()) {
            self.error(
                written.span,
                "an area hits a whole side",
                "write `side: Enemies`, `Allies` or `Everyone`",
            );
        }
        Area { shape, size, side: side.unwrap_or_default(), aims_at_square: *aim == Some(spec::Aim::Square) }
    }

    pub(in crate::compile) fn movement(&mut self, written: &spec::Formula) -> Movement {
        match &written.value {
            Literal::Text(name) if let Some(pool) = self.program.pool(name.trim()) => {
                if pool == PoolId::HEALTH {
                    self.error(
                        written.span,
                        "steps cannot be paid for in health",
                        "use another pool, or hurt in a `Moving` trigger",
                    );
                }
                self.program.symbols.read_pools.insert(pool);
                Movement::Pool(pool)
            }
            _ => Movement::Formula(self.stored("movement", written)),
        }
    }

    pub(in crate::compile) fn walk(
        &mut self,
        [toward, away]: [Option<&Spanned<spec::Selector>>; 2],
        [steps, within]: [Option<&spec::Formula>; 2],
        span: Span,
    ) -> Option<Effect> {
        self.needs_map("`Walk`", span);
        let (Some(others), true) = (toward.xor(away), toward.is_some() || within.is_none()) else {
            self.error(
                span,
                "a `Walk` goes either `toward` some, or `away` from them",
                "write `Walk(toward: Enemies, within: 1)` or `Walk(away: Enemies, steps: 3)`",
            );
            return None;
        };
        let one = || Formula::new(Node::Constant(1.0), span, false);
        Some(Effect::Walk {
            others: Box::new(self.selector(others, Selector::default())),
            within: toward.map(|_| within.map_or_else(one, |within| self.counted("within", within))),
            steps: steps.map(|steps| self.counted("steps", steps)),
        })
    }

    /// The pick `Nearest`.
    pub(in crate::compile) fn nearest(&mut self, span: Span) -> Pick {
        self.needs_map("`Nearest`", span);
        let [owner, target] = [Party::Owner, Party::Target].map(|party| Spot::Of(Who::Party(party)));
        Pick::Lowest(Formula::new(asking(MapQuestion::Distance(owner, target)), span, true))
    }
}
