//! Compiles `lookup` and `scale`, and `kind` where it stands for a word.

use skirmish_formula::{Ast, AstKind, Error, Name, Node, Role, Unary, lower};

use super::audit::misspelt;
use super::compiler::FormulaCompiler;
use super::compiler::Resolved;
use crate::program::{Key, KeyValue, Lookup, Party, Scale, Variable, Word};

/// What the bare word `kind` stands for.
pub(in crate::compile) enum Kind {
    /// The ability's own kind, if it has one.
    Own(Option<Word>),
    /// The kind of the hit that the formula is about.
    OfHit,
}

impl FormulaCompiler<'_> {
    /// What `ast` stands for, if it is the word `kind`.
    pub(in crate::compile) fn kind_word(&self, ast: &Ast) -> Result<Option<Kind>, Error> {
        match &ast.kind {
            AstKind::Name(None, name) if name.text == "kind" && !self.is_number(&name.text) => {
                match (self.place.kind, self.place.occasion) {
                    (Some(own), _) => Ok(Some(Kind::Own(own))),
                    (None, true) => Ok(Some(Kind::OfHit)),
                    (None, false) => Err(self
                        .absent(name, "an ability has one, and so has a hit; here, write a word in quotes")),
                }
            }
            _ => Ok(None),
        }
    }

    /// The table and the keys of a call, whose `usage` is the remedy for a wrong number of them.
    fn table_and_keys(&mut self, name: &Name, arguments: &[Ast], usage: &str) -> Result<Lookup, Error> {
        let (table, row, column) = match arguments {
            [table, row] => (self.table_named(table)?, row, None),
            [table, row, column] => (self.table_named(table)?, row, Some(column)),
            _ => {
                return Err(Error::new(
                    &name.span,
                    format!("wrong number of arguments for `{}`", name.text),
                    usage,
                ));
            }
        };
        if column.is_none() && self.program.rules.tables[table].axes[1].entries.len() > 1 {
            return Err(Error::new(
                &name.span,
                "this table has several columns, so it takes two keys",
                usage,
            ));
        }
        let row = self.key(table, 0, row)?;
        let keys = [row, column.map_or(Ok(Key::Known(KeyValue::Only)), |column| self.key(table, 1, column))?];
        Ok(Lookup { table, keys })
    }

    pub(in crate::compile) fn scale(&mut self, name: &Name, arguments: &[Ast]) -> Resolved {
        let usage = "write `scale(amount, 'table', row, column, 'floor')`, with `'floor'`, `'ceil'` or `'round'` at the end";
        let [amount, keys @ .., last] = arguments else {
            return Err(Error::new(&name.span, "wrong number of arguments for `scale`", usage));
        };
        let rounding = match &last.kind {
            AstKind::Quoted(word) if word == "floor" => Unary::Floor,
            AstKind::Quoted(word) if word == "ceil" => Unary::Ceil,
            AstKind::Quoted(word) if word == "round" => Unary::Round,
            _ => return Err(Error::new(&last.span, "expected the way of rounding, in quotes", usage)),
        };
        let (span, amount) =
            (self.program.draft.sources.within(self.reads.span, &amount.span), lower(amount, self)?);
        self.doubt(&amount, Role::Amount, span);
        let lookup = self.table_and_keys(name, keys, usage)?;
        self.changing(name, Variable::Scale(Box::new(Scale { amount: amount.into(), lookup, rounding })))
    }

    pub(in crate::compile) fn lookup(&mut self, name: &Name, arguments: &[Ast]) -> Resolved {
        let usage =
            "write `lookup('table', row, column)`, or for a table of one column `lookup('table', row)`";
        let Lookup { table, keys } = self.table_and_keys(name, arguments, usage)?;
        if let [Key::Known(row), Key::Known(column)] = &keys {
            let rules = &self.program.rules;
            match rules.tables[table].look_up([row, column], &rules.words) {
                // An explanation names the row and the column.
                Ok(_) if self.reads.tracing => {}
                Ok(value) => return Ok(Node::Constant(value)),
                // It may stand in a branch that is never taken.
                Err(_) if self.place.battle => {}
                Err(error) => return Err(Error::new(&name.span, error.message, error.help)),
            }
        }
        // Numbers keep their own account of what they read, so a stat can be looked up by level.
        let follows_battle = keys.iter().any(|key| matches!(key, Key::Kind | Key::Character(_)));
        let variable = Variable::Lookup(Box::new(Lookup { table, keys }));
        if follows_battle { self.changing(name, variable) } else { Ok(Node::Read(Box::new(variable))) }
    }

    fn table_named(&mut self, ast: &Ast) -> Result<usize, Error> {
        let AstKind::Quoted(name) = &ast.kind else {
            return Err(Error::new(
                &ast.span,
                "expected a table's name in quotes",
                "write it as in `'chart'`",
            ));
        };
        let Some((index, _, notes)) = self.program.symbols.tables.notes.get_full_mut(name) else {
            let help = self.suggest(name, self.program.symbols.tables.notes.keys().map(String::as_str));
            return Err(Error::new(&ast.span, format!("unknown table `{name}`"), help));
        };
        notes.used = true;
        if index >= self.program.rules.tables.len() {
            let message = format!("an entry needs `{name}`, which is not worked out yet");
            return Err(Error::new(&ast.span, message, "an entry can read only the tables above its own"));
        }
        Ok(index)
    }

    fn key(&mut self, table: usize, axis: usize, ast: &Ast) -> Result<Key, Error> {
        let keys = &self.program.symbols.tables.notes[table].keys[axis];
        let is_character =
            |name: &str| self.place.scenario && self.program.symbols.characters.contains_key(name);
        let key = match (self.kind_word(ast)?, &ast.kind) {
            (Some(Kind::Own(word)), _) => Key::Known(KeyValue::Word(word)),
            (Some(Kind::OfHit), _) => Key::Kind,
            (_, AstKind::Quoted(text)) if keys.contains_key(text) || !is_character(text) => {
                Key::Known(KeyValue::Word(Some(self.word(text))))
            }
            (_, AstKind::Quoted(_)) => Key::Character(self.who(ast)?),
            (_, AstKind::Name(None, Name { text, .. }))
                if !self.is_number(text) && (Party::NAMES.contains(&text.as_str()) || is_character(text)) =>
            {
                Key::Character(self.who(ast)?)
            }
            _ => {
                // An explanation shows the value of the whole call.
                let tracing = std::mem::take(&mut self.reads.tracing);
                let node = lower(ast, self);
                self.reads.tracing = tracing;
                node.map(|node| match node.constant() {
                    Some(number) => Key::Known(KeyValue::Number(number)),
                    None => Key::Number(node.into()),
                })?
            }
        };
        let notes = &mut self.program.symbols.tables.notes[table];
        match key {
            Key::Character(_) => notes.takes_characters[axis] = true,
            Key::Kind => notes.takes_hits[axis] = true,
            Key::Known(KeyValue::Word(word)) => notes.given[axis].extend(word),
            Key::Known(_) | Key::Number(_) => {}
        }
        self.check_key(table, axis, &key, ast).map(|()| key)
    }

    /// Refuses a key that can find nothing, and doubts a word that would find only the default.
    fn check_key(&mut self, table: usize, axis: usize, key: &Key, ast: &Ast) -> Result<(), Error> {
        let (table, notes) = (&self.program.rules.tables[table], &self.program.symbols.tables.notes[table]);
        let (name, noun, numbers) = (&table.name, ["row", "column"][axis], table.axes[axis].numbers.len());
        let words = notes.keys[axis].keys().skip(numbers).map(String::as_str).filter(|word| !word.is_empty());
        let refuse = |message: String, help: &str| Err(Error::new(&ast.span, message, help));
        match key {
            _ if numbers == 0 && words.clone().next().is_none() => {
                refuse(format!("the table `{name}` has no {noun}s to choose from"), "leave this key out")
            }
            Key::Number(_) | Key::Known(KeyValue::Number(_)) if numbers == 0 => refuse(
                format!("this is a number, and the {noun}s of `{name}` are words"),
                "give a word in quotes, `kind` or a character",
            ),
            Key::Number(_) | Key::Known(KeyValue::Number(_)) => Ok(()),
            _ if words.clone().next().is_none() => refuse(
                format!("this is no number, and the {noun}s of `{name}` are"),
                "give a number, such as `level`",
            ),
            Key::Known(KeyValue::Word(Some(word))) if !table.axes[axis].words.contains_key(word) => {
                let text = &self.program.rules.words[*word].text;
                let message = format!("the table `{name}` has no {noun} `{text}`");
                let help = self.suggest(text, words.clone());
                if table.default.is_none() {
                    return refuse(message, &help);
                }
                if !self.has_many_warnings()
                    && (matches!(ast.kind, AstKind::Quoted(_)) || misspelt(text, words).is_some())
                {
                    let span = self.program.draft.sources.within(self.reads.span, &ast.span);
                    self.warn(span, format!("{message}, so this is always its `default`"), &help);
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }
}
