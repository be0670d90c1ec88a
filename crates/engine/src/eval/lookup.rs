//! `lookup`: works out its keys. The table itself knows what they find.

use skirmish_rules::program::{CharacterId, Key, KeyValue, Lookup};

use super::formula::{Eval, class_of};
use super::mode::Access;
use crate::character::Read;

impl<A: Access> Eval<'_, A> {
    #[inline(never)]
    pub(super) fn lookup(&mut self, lookup: &Lookup, locals: &[f64]) -> f64 {
        let keys = lookup.keys.each_ref().map(|key| match key {
            Key::Known(key) => key.clone(),
            Key::Number(code) => KeyValue::Number(code.value(locals, self)),
            Key::Kind => KeyValue::Word(self.occasion.kind),
            Key::Character(subject) => self.class_and_tags(self.who(*subject)),
        });
        let rules = &self.program.rules;
        rules.tables[lookup.table].look_up(&keys, &rules.words).unwrap_or_else(|error| {
            self.refuse(error.message, error.help);
            0.0
        })
    }

    fn class_and_tags(&self, who: CharacterId) -> KeyValue {
        let (program, rules) = (self.program, &self.program.rules);
        let class = rules.classes[class_of(program, self.roster, self.characters, who)].name;
        let tags = &program.script.profiles[self.roster[who].profile].tags;
        let of_statuses =
            self.characters.statuses(who).iter().flat_map(|active| &rules.features[active.status].tags);
        KeyValue::Words([&class].into_iter().chain(tags).chain(of_statuses).copied().collect())
    }
}
