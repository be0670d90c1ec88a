//! `lookup` and `scale`: works out their keys. The table itself knows what they find.

use skirmish_formula::{Binary, Env};
use skirmish_rules::program::{CharacterId, Key, KeyValue, Lookup, Scale, Word};
use smallvec::SmallVec;

use super::formula::{Eval, class_of};
use super::mode::Access;
use crate::character::Read;

impl<A: Access> Eval<'_, A> {
    pub(super) fn lookup(&mut self, lookup: &Lookup, locals: &[f64]) -> f64 {
        let (mut row, mut column) = (KeyValue::Only, KeyValue::Only);
        let keys =
            [self.key(&lookup.keys[0], locals, &mut row), self.key(&lookup.keys[1], locals, &mut column)];
        let rules = &self.program.rules;
        self.explain_parts(|| rules.tables[lookup.table].factors(keys, &rules.words));
        rules.tables[lookup.table].look_up(keys, &rules.words).unwrap_or_else(|error| {
            self.refuse(error.message, error.help);
            0.0
        })
    }

    /// Multiplies an amount by each entry in turn, and rounds after each.
    #[inline(never)]
    pub(super) fn scale(&mut self, scale: &Scale, locals: &[f64]) -> f64 {
        let (mut amount, table) = (scale.amount.value(locals, self), scale.lookup.table);
        let [rows, columns] = [0, 1].map(|axis| {
            let mut room = KeyValue::Only;
            let key = self.key(&scale.lookup.keys[axis], locals, &mut room);
            self.program.rules.tables[table].singly(axis, key)
        });
        for row in &rows {
            for column in &columns {
                let keys = [row, column].map(|key| Key::Known(key.clone()));
                let product = Binary::Multiply.apply(amount, self.lookup(&Lookup { table, keys }, locals));
                amount = product.and_then(|product| scale.rounding.apply(product)).unwrap_or_else(|error| {
                    self.fail(error);
                    0.0
                });
            }
        }
        amount
    }

    /// A key's value, which is put in `room` unless it is known. Moving one takes longer than working it out.
    #[inline(always)]
    fn key<'k>(&mut self, key: &'k Key, locals: &[f64], room: &'k mut KeyValue) -> &'k KeyValue {
        match key {
            Key::Known(known) => return known,
            Key::Number(code) => *room = KeyValue::Number(code.value(locals, self)),
            Key::Kind => *room = KeyValue::Word(self.occasion.kind),
            Key::Character(_) => *room = KeyValue::Words(SmallVec::new()),
        }
        if let (Key::Character(subject), KeyValue::Words(words)) = (key, &mut *room) {
            self.add_class_and_tags(self.who(*subject), words);
        }
        room
    }

    fn add_class_and_tags(&self, who: CharacterId, words: &mut SmallVec<[Word; 8]>) {
        let (program, rules) = (self.program, &self.program.rules);
        words.push(rules.classes[class_of(program, self.roster, self.characters, who)].name);
        program.script.profiles[self.roster[who].profile].tags.iter().for_each(|tag| words.push(*tag));
        for active in self.characters.statuses(who) {
            rules.features[active.status].tags.iter().for_each(|tag| words.push(*tag));
        }
    }
}
