//! What happens to a character.

use indexmap::IndexMap;
use skirmish_formula::Fixed;
use skirmish_rules::program::*;

use super::entry::{Entry, record};
use crate::character::{ActiveStatus, Read};
use crate::combat::Combat;
use crate::eval::Access;
use crate::observe::{EventKind, Observer};
use crate::secrets::sees_hand;
use crate::state::{Delivery, EventId, Fall, Parties, PendingHit};

pub(crate) fn hit(combat: &mut Combat<impl Access>, hit: &PendingHit, dealt: Fixed) -> EventId {
    let Delivery { to, by, origin, cause, .. } = hit.delivery;
    record(combat, cause, |combat| {
        let kind = hit.kind.map(|kind| combat.program.rules.words[kind].text.clone());
        let event = EventKind::Damage {
            who: combat.name(to),
            source: combat.name(by),
            using: origin.name(combat.program),
            kind: kind.clone(),
            amount: hit.amount.get(),
            dealt: dealt.get(),
            health: combat.characters.pool(to, PoolId::HEALTH).current().get(),
        };
        let mut entry = Entry::delivered(combat, Line::Damage, &hit.delivery, event).detail(kind);
        entry.occasion = hit.occasion();
        entry.local(AMOUNT, hit.amount.get()).local(DEALT, dealt.get())
    })
}

pub(crate) fn healing(combat: &mut Combat<impl Access>, delivery: &Delivery, healed: Fixed) -> EventId {
    record(combat, delivery.cause, |combat| {
        let kind = EventKind::Heal {
            who: combat.name(delivery.to),
            source: combat.name(delivery.by),
            using: delivery.origin.name(combat.program),
            amount: healed.get(),
            health: combat.characters.pool(delivery.to, PoolId::HEALTH).current().get(),
        };
        Entry::delivered(combat, Line::Heal, delivery, kind).local(AMOUNT, healed.get())
    })
}

pub(crate) fn pool(
    combat: &mut Combat<impl Access>,
    delivery: &Delivery,
    pool: PoolId,
    change: Fixed,
) -> EventId {
    record(combat, delivery.cause, |combat| {
        let name = combat.program.rules.pools[pool].name.clone();
        let kind = EventKind::Pool {
            who: combat.name(delivery.to),
            source: combat.name(delivery.by),
            pool: name.clone(),
            amount: change.get(),
            value: combat.characters.pool(delivery.to, pool).current().get(),
            max: combat.characters.pool(delivery.to, pool).max().get(),
        };
        let line = if change < Fixed::ZERO { Line::Spend } else { Line::Restore };
        Entry::delivered(combat, line, delivery, kind).local(AMOUNT, change.get().abs()).detail(Some(name))
    })
}

/// A change to a pool that has no line: a cost, a step, or a new maximum. The working so far stays for what it is about.
#[inline(always)]
pub(crate) fn silent_change(combat: &mut Combat<impl Access>, who: CharacterId, id: PoolId, change: Fixed) {
    let Some(log) = combat.observer.log() else { return };
    let turn = log.turn;
    log.shelve();
    pool(combat, &Delivery::by_rule(who, who, true, turn), id, change);
    combat.observer.note(crate::observe::Log::unshelve);
}

pub(crate) fn defeat(combat: &mut Combat<impl Access>, fall: Fall) -> EventId {
    record(combat, fall.cause, |combat| {
        let source = fall.credited().map(|by| combat.name(by));
        let kind = EventKind::Defeat { who: combat.name(fall.who), source };
        Entry::new(Line::Defeat, Parties::affected(fall.who, fall.by), kind)
    })
}

pub(crate) fn revival(combat: &mut Combat<impl Access>, delivery: Delivery) {
    let Delivery { to: who, by, quiet, cause, .. } = delivery;
    record(combat, cause, |combat| {
        let kind = EventKind::Revive { who: combat.name(who), source: combat.name(by) };
        Entry::new(Line::Revive, Parties::affected(who, by), kind).quiet(quiet)
    });
}

fn status_entry(
    rules: &Rules,
    line: Line,
    who: CharacterId,
    active: &ActiveStatus,
    kind: EventKind,
) -> Entry {
    let entry = Entry::new(line, Parties::affected(who, active.source), kind);
    let entry = entry.feature(rules, Some(active.status.into()), Some(&active.locals));
    entry.local(STACKS, active.locals[STACKS])
}

/// A status that its bearer now has.
pub(crate) fn applied(combat: &mut Combat<impl Access>, delivery: &Delivery, status: FeatureId) -> EventId {
    let Delivery { to, by, quiet, cause, .. } = *delivery;
    record(combat, cause, |combat| {
        let (rules, mut statuses) = (&combat.program.rules, combat.characters.statuses(to).iter());
        let active = statuses.find(|active| active.is(rules, status, by)).expect("it has just been applied");
        let kind = EventKind::Apply {
            who: combat.name(to),
            source: combat.name(by),
            status: rules.label(status.into()).clone(),
            stacks: active.stacks(),
            turns: active.turns,
        };
        status_entry(rules, Line::Apply, to, active, kind).quiet(quiet)
    })
}

pub(crate) fn removed(
    combat: &mut Combat<impl Access>,
    delivery: &Delivery,
    active: &ActiveStatus,
    left: u32,
) {
    record(combat, delivery.cause, |combat| {
        let (rules, who) = (&combat.program.rules, combat.name(delivery.to));
        let kind = EventKind::Remove { who, status: rules.label(active.status.into()).clone(), stacks: left };
        status_entry(rules, Line::Remove, delivery.to, active, kind)
            .local(STACKS, left.into())
            .quiet(delivery.quiet)
    });
}

pub(crate) fn expired(combat: &mut Combat<impl Access>, who: CharacterId, active: &ActiveStatus) {
    let turn = combat.observer.event(|log| log.turn);
    record(combat, turn, |combat| {
        let rules = &combat.program.rules;
        let kind =
            EventKind::Expire { who: combat.name(who), status: rules.label(active.status.into()).clone() };
        status_entry(rules, Line::Expire, who, active, kind).quiet(!combat.stands(who))
    });
}

pub(crate) fn experience(
    combat: &mut Combat<impl Access>,
    who: CharacterId,
    xp: Fixed,
    quiet: bool,
    cause: EventId,
) -> EventId {
    record(combat, cause, |combat| {
        let kind = EventKind::Xp { who: combat.name(who), amount: xp.get() };
        Entry::new(Line::Xp, Parties::only(who), kind).local(AMOUNT, xp.get()).quiet(quiet)
    })
}

pub(crate) fn level_up(combat: &mut Combat<impl Access>, who: CharacterId, cause: EventId) -> EventId {
    record(combat, cause, |combat| {
        let kind =
            EventKind::LevelUp { who: combat.name(who), level: combat.characters.experience(who).level() };
        Entry::new(Line::LevelUp, Parties::only(who), kind)
    })
}

pub(crate) fn gift(combat: &mut Combat<impl Access>, delivery: &Delivery, item: GrantId, count: u32) {
    record(combat, delivery.cause, |combat| {
        let rules = &combat.program.rules;
        let kind = EventKind::Give { who: combat.name(delivery.to), item: rules.label(item).clone(), count };
        let entry = Entry::new(Line::Give, Parties::only(delivery.to), kind).feature(rules, Some(item), None);
        entry.local(AMOUNT, count.into()).quiet(delivery.quiet)
    });
}

/// An ability that is learned or forgotten, or an item that is equipped or taken off, as `line` says.
pub(crate) fn belonging(combat: &mut Combat<impl Access>, line: Line, owner: CharacterId, grant: GrantId) {
    record(combat, 0, |combat| {
        let rules = &combat.program.rules;
        let (who, name) = (combat.name(owner), rules.label(grant).clone());
        let kind = match line {
            Line::Learn => EventKind::Learn { who, ability: name },
            Line::Forget => EventKind::Forget { who, ability: name },
            Line::Equip => EventKind::Equip { who, item: name },
            _ => EventKind::Unequip { who, item: name },
        };
        Entry::new(line, Parties::only(owner), kind).feature(rules, Some(grant), None)
    });
}

pub(crate) fn recharge(combat: &mut Combat<impl Access>, delivery: &Delivery, ability: GrantId) {
    record(combat, delivery.cause, |combat| {
        let rules = &combat.program.rules;
        let kind =
            EventKind::Recharge { who: combat.name(delivery.to), ability: rules.label(ability).clone() };
        Entry::new(Line::Recharge, Parties::only(delivery.to), kind)
            .feature(rules, Some(ability), None)
            .quiet(delivery.quiet)
    });
}

/// Cards that have gone `into` a pile, each with its count. Nothing is told of none.
pub(crate) fn cards(
    combat: &mut Combat<impl Access>,
    delivery: &Delivery,
    moved: &[(GrantId, u16)],
    from: Option<Pile>,
    into: Pile,
) {
    if moved.is_empty() {
        return;
    }
    record(combat, delivery.cause, |combat| {
        let mut cards = IndexMap::<_, u32>::new();
        for (card, count) in moved {
            *cards.entry(combat.program.rules.label(*card).clone()).or_default() += u32::from(*count);
        }
        let listed = cards
            .iter()
            .map(|(name, count)| if *count == 1 { name.to_string() } else { format!("{name} x{count}") });
        let (mut listed, count) =
            (Vec::from_iter(listed).join(", "), cards.values().copied().map(f64::from).sum());
        let is_unseen = matches!(
            (from, into),
            (Some(Pile::Draw), Pile::Hand | Pile::Top) | (Some(Pile::Hand), Pile::Draw | Pile::Top)
        );
        if is_unseen && !is_hand_seen(combat, delivery.to) {
            listed = if count == 1.0 { UNSEEN_CARD.into() } else { format!("{count} cards") };
            cards = IndexMap::from([(UNSEEN_CARD.into(), count as u32)]);
        }
        let held = combat.characters.abilities(delivery.to);
        let line = match (from, into) {
            (Some(Pile::Draw), Pile::Hand) => Line::DrawCards,
            (Some(Pile::Discard), Pile::Draw) if held.iter().all(|it| it.cards[Pile::Discard] == 0) => {
                Line::Shuffle
            }
            (Some(_), Pile::Discard) => Line::Discard,
            (Some(Pile::Deck), _) => Line::RemoveCards,
            (_, Pile::Deck) => Line::GainCards,
            (_, Pile::Exhausted) => Line::Exhaust,
            _ => Line::PutCards,
        };
        let kind = EventKind::Cards { who: combat.name(delivery.to), cards, from, into };
        let entry = Entry::new(line, Parties::only(delivery.to), kind)
            .topic(listed.into())
            .detail(Some(into.name().into()));
        entry.local(AMOUNT, count).quiet(delivery.quiet)
    });
}

/// One card in a pile has become another.
pub(crate) fn upgrade(
    combat: &mut Combat<impl Access>,
    delivery: &Delivery,
    cards: [GrantId; 2],
    pile: Pile,
) {
    record(combat, delivery.cause, |combat| {
        let [card, into] = match pile != Pile::Hand || is_hand_seen(combat, delivery.to) {
            true => cards.map(|card| combat.program.rules.label(card).clone()),
            false => [UNSEEN_CARD.into(), "a better one".into()],
        };
        let kind = EventKind::Upgrade {
            who: combat.name(delivery.to),
            card: card.clone(),
            into: into.clone(),
            pile,
        };
        Entry::new(Line::Upgrade, Parties::only(delivery.to), kind)
            .topic(card)
            .detail(Some(into))
            .quiet(delivery.quiet)
    });
}

/// What events and lines call a card that their readers cannot see.
const UNSEEN_CARD: &str = "a card";

/// Whether the log's readers may see a character's hand.
fn is_hand_seen(combat: &mut Combat<impl Access>, holder: CharacterId) -> bool {
    let (audience, held) =
        (combat.observer.log().map_or(&[][..], |log| &log.audience), combat.characters.abilities(holder));
    let sees = |team: &TeamId| sees_hand(combat.program, &combat.state.roster, *team, holder, held);
    audience.is_empty() || audience.iter().any(sees)
}

pub(crate) fn shift(combat: &mut Combat<impl Access>, delivery: &Delivery) {
    record(combat, delivery.cause, |combat| {
        let kind =
            EventKind::Shift { who: combat.name(delivery.to), rank: combat.state.roster.rank(delivery.to) };
        Entry::new(Line::Shift, Parties::only(delivery.to), kind).quiet(delivery.quiet)
    });
}
