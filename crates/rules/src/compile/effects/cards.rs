//! Compiles decks, and the effects that move cards.

use skirmish_formula::{Node, Role, number};

use super::compiler::EffectCompiler;
use crate::Span;
use crate::compile::formulas::place::Place;
use crate::program::symbols::{Holders, Question};
use crate::program::*;
use crate::spec::{self, Map, Name, Spanned};

pub(in crate::compile) const PILES: [Pile; 6] =
    [Pile::Draw, Pile::Hand, Pile::Discard, Pile::Exhausted, Pile::Top, Pile::Deck];

impl EffectCompiler<'_> {
    /// Lays `deck` over the one that a profile has, card by card.
    pub(in crate::compile) fn add_deck(&mut self, profile: &mut Profile, deck: &Map<spec::Formula>) {
        for (name, written) in deck.iter() {
            self.program.uses.cards = true;
            let value = self.constant(written);
            let copies = number::whole(value).and_then(|whole| u16::try_from(whole).ok());
            let Some(copies) = copies.filter(|copies| *copies <= MAX_COPIES) else {
                let message = format!("a deck cannot have {} of a card", number::plain(value));
                self.error(written.span, message, "give a whole number from 0 to 10,000");
                continue;
            };
            let Some(card) = self.ability_for(profile.class, name, None, None) else { continue };
            match profile.deck.iter_mut().find(|entry| entry.0 == card) {
                Some(entry) => entry.1 = copies,
                None => profile.deck.push((card, copies)),
            }
        }
        profile.deck.retain(|(_, copies)| *copies > 0);
    }

    pub(in crate::compile) fn draw(&mut self, count: Option<&spec::Formula>, span: Span) -> Effect {
        let one = || Formula::new(Node::Constant(1.0), span, false);
        let count = Some(count.map_or_else(one, |count| self.counted("count", count)));
        Effect::MoveCards {
            count,
            route: CardRoute { reshuffles: true, ..CardRoute::new(Pile::Draw, Pile::Hand) },
        }
    }

    pub(in crate::compile) fn discard(
        &mut self,
        count: Option<&spec::Formula>,
        card: Option<&Name>,
        [from, into]: [Option<Pile>; 2],
        pick: Option<&spec::CardPick>,
        span: Span,
    ) -> Effect {
        let from = from.unwrap_or(Pile::Hand);
        let into = into.unwrap_or(if from == Pile::Deck { Pile::Exhausted } else { Pile::Discard });
        if into == Pile::Deck || (from == Pile::Deck && into != Pile::Exhausted) {
            self.refuse_deck(span);
        } else if from == into {
            let help = "`from` is `Hand` by default, and `into` is `Discard`; give two different piles";
            self.error(span, format!("this moves cards from `{from:?}` to where they already are"), help);
        }
        let (count, route) = self.picked_cards(ChoiceKind::Card, from, card, count, pick, span);
        Effect::MoveCards { count, route: CardRoute { into, ..route } }
    }

    fn refuse_deck(&mut self, span: Span) {
        let help =
            "`Discard(from: Deck)` takes cards out of it for good, and `AddCard(pile: Deck)` adds some";
        self.error(span, "no card moves between the lasting deck and the piles of a fight", help);
    }

    /// How many cards an effect picks, if not all, and which. Their route leads nowhere yet.
    fn picked_cards(
        &mut self,
        kind: ChoiceKind,
        from: Pile,
        card: Option<&Name>,
        count: Option<&spec::Formula>,
        pick: Option<&spec::CardPick>,
        span: Span,
    ) -> (Option<Formula>, CardRoute) {
        let card = card.map(|name| self.asked_word(name, Question::Ability, name.span));
        let one =
            (pick.is_some() || from == Pile::Top).then(|| Formula::new(Node::Constant(1.0), span, false));
        let count = count.map(|count| self.counted("count", count)).or(one);
        let choice = match pick {
            Some(spec::CardPick::Chosen { prefer }) => Some(self.card_choice(kind, prefer.as_ref(), span)),
            _ => None,
        };
        // The top cards are those that would be drawn next.
        let reshuffles = from == Pile::Top && card.is_none();
        let from = if from == Pile::Top { Pile::Draw } else { from };
        (count, CardRoute { card, choice, reshuffles, ..CardRoute::new(from, from) })
    }

    pub(in crate::compile) fn for_cards(
        &mut self,
        from: Option<Pile>,
        card: Option<&Name>,
        count: Option<&spec::Formula>,
        pick: Option<&spec::CardPick>,
        effects: &[Spanned<spec::Effect>],
        span: Span,
    ) {
        let (count, route) =
            self.picked_cards(ChoiceKind::CardLoop, from.unwrap_or(Pile::Hand), card, count, pick, span);
        let upgrades =
            !effects.is_empty() && effects.iter().all(|it| matches!(it.value, spec::Effect::Upgrade { .. }));
        self.emit(Op::SelectCards(Box::new(CardLoop { route, count, upgrades })));
        let head = self.emit(Op::NextTarget { exit: 0 });
        let Place { occasion, has_card, in_card_loop, .. } = self.place;
        (self.place.occasion, self.place.has_card, self.place.in_card_loop) = (true, true, true);
        self.block(effects);
        (self.place.occasion, self.place.has_card, self.place.in_card_loop) =
            (occasion, has_card, in_card_loop);
        self.close_loop(head);
    }

    /// An effect on the card of a `ForCards`, or of a card's moment.
    pub(in crate::compile) fn on_card(&mut self, effect: CardEffect, quiet: Option<bool>, span: Span) {
        if !self.place.has_card_in_pile() {
            let help = "put it in a `ForCards`, or in a trigger on `Drawn`, `Discarded` or `Exhausted`";
            self.error(span, "there is no card here for this effect", help);
        } else if matches!(effect, CardEffect::Move(Pile::Deck)) {
            self.refuse_deck(span);
        }
        let (to, quiet) = (self.place.card_holder(), quiet.unwrap_or(false));
        self.emit(Op::Do { effect: Effect::Card(effect), to, quiet, last: false });
    }

    /// What a card becomes. An upgrade that extends its card inherits its own name here, and so has none.
    pub(in crate::compile) fn upgrade(&mut self, card: FeatureId, name: Option<&Name>) -> Option<GrantId> {
        let better = self.feature_named(FeatureKind::Ability, name?).filter(|better| *better != card)?;
        self.program.symbols.pending.holders.push((better, Holders::Ability(card), name?.span));
        Some(better.into())
    }

    /// The choice of a card by its holder, who is the owner in `prefer`.
    fn card_choice(&mut self, kind: ChoiceKind, prefer: Option<&spec::Formula>, span: Span) -> ChoiceId {
        let choice = self.add_choice(kind, None, span);
        let about_holder = Place::about("the `prefer` of a card", Holders::Anyone).with_chance();
        let place = Place { occasion: true, has_card: true, scenario: self.place.scenario, ..about_holder };
        self.program.choices[choice].prefer =
            self.at(place, |compiler| compiler.optional("prefer", prefer, Role::Unknown));
        choice
    }

    pub(in crate::compile) fn add_card(
        &mut self,
        card: &Name,
        pile: Option<Pile>,
        count: Option<&spec::Formula>,
    ) -> Option<Effect> {
        self.program.uses.cards = true;
        let count = count.map(|count| self.counted("count", count));
        let ability = self.feature_named(FeatureKind::Ability, card)?;
        self.program.symbols.pending.holders.push((ability, Holders::Anyone, card.span));
        Some(Effect::AddCard { card: ability.into(), pile: pile.unwrap_or(Pile::Discard), count })
    }
}
