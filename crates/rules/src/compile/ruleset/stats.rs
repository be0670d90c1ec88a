//! Stats and pools: which there are, and in which order they can be worked out.

use rustc_hash::FxHashSet;
use skirmish_formula::{Fixed, Node};

use super::compiler::RulesetCompiler;
use crate::Span;
use crate::compile::formulas::place::Place;
use crate::program::symbols::{Holders, Stat, StatLink, Symbols, Whose};
use crate::program::*;
use crate::spec::{self, Name};

/// A directed graph over indices, with the place that each edge comes from.
pub(in crate::compile) type Graph = Vec<Vec<(usize, Span)>>;

/// Every node after those that it points to, or else a cycle and the place of its last edge.
pub(in crate::compile) fn sorted(graph: &Graph) -> Result<Vec<usize>, (Vec<usize>, Span)> {
    let (mut order, mut open, mut done) = (Vec::new(), vec![false; graph.len()], vec![false; graph.len()]);
    for root in 0..graph.len() {
        // A stack of its own, since a chain can be as long as the file.
        let mut path = vec![(root, 0)];
        while let Some((node, edge)) = path.pop().filter(|(node, _)| !done[*node]) {
            open[node] = true;
            let Some(&(next, span)) = graph[node].get(edge) else {
                (open[node], done[node]) = (false, true);
                order.push(node);
                continue;
            };
            path.push((node, edge + 1));
            if open[next] {
                let cycle = path.iter().map(|step| step.0).skip_while(|node| *node != next).chain([next]);
                return Err((cycle.collect(), span));
            }
            path.extend((!done[next]).then_some((next, 0)));
        }
    }
    Ok(order)
}

/// The nodes that can be reached from `starts`, themselves included.
fn reachable(graph: &Graph, starts: impl IntoIterator<Item = usize>) -> FxHashSet<usize> {
    let mut open: Vec<usize> = starts.into_iter().collect();
    let mut seen: FxHashSet<usize> = open.iter().copied().collect();
    while let Some(node) = open.pop() {
        open.extend(graph[node].iter().map(|edge| edge.0).filter(|next| seen.insert(*next)));
    }
    seen
}

impl RulesetCompiler<'_> {
    pub(in crate::compile) fn declare_stats(&mut self, rules: &spec::Ruleset) {
        let built_in = ["health", "mana"].map(|name| Name { span: Span::default(), value: name.into() });
        for name in built_in.iter().chain(rules.pools.iter().map(|(name, _)| name)) {
            self.check_name(name);
            let pools = &mut self.program.symbols.pools;
            let next = PoolId::new(pools.len());
            pools.entry(name.value.clone()).or_insert(next);
        }
        for (name, _) in rules.stats.iter() {
            let stat = self.declare_stat(name);
            (stat.only, stat.in_ruleset) = (None, true);
        }
        for (index, (_, class)) in rules.classes.iter().enumerate() {
            for (name, _) in class.stats.iter() {
                let stat = self.declare_stat(name);
                if stat.only.as_mut().is_some_and(|only| {
                    only.insert(ClassId::new(index)) && only.len() == rules.classes.0.len()
                }) {
                    stat.only = None;
                }
            }
        }
        for name in self.program.symbols.pools.keys().cloned().collect::<Vec<_>>() {
            let max = Name { span: Span::default(), value: format!("max_{name}") };
            // A pool that nothing gives a maximum has none, and so cannot start full.
            let limitless = !self.program.symbols.stats.contains_key(max.as_str())
                && self.program.rules.pools.len() > PoolId::MANA.index();
            let stat = self.declare_stat(&max);
            (stat.only, stat.used) = (None, true);
            let start = limitless.then_some(Formula::new(Node::Constant(0.0), max.span, false));
            let pool =
                PoolRules { name: name.into(), max: stat.id, min: Fixed::ZERO, start, keep_ratio: false };
            self.program.rules.pools.push(pool);
        }
        self.declare_numbers(rules);
    }

    /// The numbers that a program's components offer are stats, so that everything which reads one reads them.
    fn declare_numbers(&mut self, rules: &spec::Ruleset) {
        for value in self.program.draft.registry.numbers.clone() {
            let growth = rules.classes.iter().map(|(_, class)| &class.growth).chain([&rules.growth]);
            let grown = growth.flat_map(|growth| growth.iter()).find(|(name, _)| name.value == value);
            let declared = self.program.symbols.stats.get(&value).map(|stat| stat.span);
            if let Some(span) = declared.or(grown.map(|(name, _)| name.span)) {
                let message = format!("`{value}` is a number that a Rust component gives");
                self.error(span, message, "leave it out here, or rename one of the two");
            }
            let stat = self.declare_stat(&Name { span: Span::default(), value });
            (stat.only, stat.in_ruleset, stat.used) = (None, true, true);
        }
    }

    fn declare_stat(&mut self, name: &Name) -> &mut Stat {
        if !self.program.symbols.stats.contains_key(name.as_str()) {
            self.check_unused_name(name);
            let id = self.program.rules.stats.push(name.as_str().into());
            let stat = Stat {
                id,
                span: name.span,
                only: Some(FxHashSet::default()),
                in_ruleset: false,
                used: false,
            };
            self.program.symbols.stats.insert(name.value.clone(), stat);
        }
        &mut self.program.symbols.stats[name.as_str()]
    }

    pub(in crate::compile) fn pools(&mut self, rules: &spec::Ruleset) {
        for (name, pool) in rules.pools.iter() {
            let id = self.program.symbols.pools[name.as_str()];
            let mut min = Fixed::ZERO;
            if let Some(written) = &pool.min {
                let value = self.constant(written);
                min = self.fixed(value, written.span);
                if id == PoolId::HEALTH && min != Fixed::ZERO {
                    self.error(
                        written.span,
                        "the minimum of health is always 0",
                        "to survive a lethal hit, use `SetAmount` in a `BeingHit` trigger",
                    );
                }
            }
            if let Some(max) =
                pool.max.as_ref().filter(|_| rules.stats.get(&format!("max_{}", name.value)).is_some())
            {
                self.error(
                    max.span,
                    format!("the maximum of `{}` is also given in `stats`", name.value),
                    "give it in one place",
                );
            }
            let place = Place::about("a pool's start", Holders::Anyone).with_chance();
            let start =
                pool.start.as_ref().map(|start| self.at(place, |compiler| compiler.stored("start", start)));
            if let Some(reset) = pool.reset {
                self.program.rules.resets[reset as usize].push(id);
            }
            let compiled = &mut self.program.rules.pools[id];
            let unless_given = compiled.start.take().filter(|_| pool.max.is_none());
            (compiled.min, compiled.start, compiled.keep_ratio) =
                (min, start.or(unless_given), pool.keep_ratio);
        }
    }

    /// The bases that every class has unless it gives its own: the ruleset's stats, and the pools' maximums.
    pub(in crate::compile) fn default_bases(&self, rules: &spec::Ruleset) -> Vec<(StatId, spec::Formula)> {
        let stats = &self.program.symbols.stats;
        let mut bases: Vec<_> =
            rules.stats.iter().map(|(name, base)| (stats[name.as_str()].id, base.clone())).collect();
        for (id, pool) in self.program.rules.pools.ids().zip(self.program.rules.pools.iter()) {
            let symbol = &stats[pool.max.index()];
            let size = if symbol.span == Span::default() && id > PoolId::MANA { 1e12 } else { 0.0 };
            let unwritten = (id != PoolId::HEALTH)
                .then_some(spec::Formula { span: symbol.span, value: spec::Literal::Number(size) });
            let base = rules.pools.get(&pool.name).and_then(|pool| pool.max.clone()).or(unwritten);
            bases.extend(base.filter(|_| !symbol.in_ruleset).map(|base| (pool.max, base)));
        }
        let nothing = spec::Formula { span: Span::default(), value: spec::Literal::Number(0.0) };
        bases.extend(self.program.numbers().map(|name| (stats[name].id, nothing.clone())));
        bases
    }

    /// Compiles a base or a modifier of `stat`, and returns it with the index of what it reads among the links.
    pub(in crate::compile) fn stat_formula(
        &mut self,
        stat: StatId,
        formula: &spec::Formula,
        modifier: bool,
    ) -> (Formula, Option<usize>) {
        let label = if modifier { "modifier".into() } else { self.program.rules.stats[stat].clone() };
        let compiled = self.stored(&label, formula);
        let (reads, volatile) = (std::mem::take(&mut self.reads.stats), compiled.volatile);
        let Symbols { stat_links: links, modifier_reads, .. } = &mut self.program.symbols;
        for (read, _) in reads.iter().filter(|(_, whose)| modifier && *whose == Whose::Own) {
            modifier_reads.entry((stat, *read)).or_insert(formula.span);
        }
        let linked = volatile || !reads.is_empty();
        links.extend(linked.then_some(StatLink { stat, reads, volatile, span: formula.span }));
        (compiled, linked.then(|| links.len() - 1))
    }

    /// Which stats read which, by any link at all.
    fn stat_graph(&self) -> Graph {
        let (mut graph, mut seen) = (vec![Vec::new(); self.program.rules.stats.len()], FxHashSet::default());
        for link in &self.program.symbols.stat_links {
            let reads = link.reads.iter().filter(|(read, _)| seen.insert((link.stat, *read)));
            graph[link.stat.index()].extend(reads.map(|(read, _)| (read.index(), link.span)));
        }
        graph
    }

    /// The order for working out stats whose bases have these `links`. Any modifier may meet any character.
    pub(in crate::compile) fn stat_order(&mut self, links: &[Option<usize>]) -> Vec<StatId> {
        let symbols = &self.program.symbols;
        let mut graph: Graph = vec![Vec::new(); links.len()];
        for ((stat, read), span) in &symbols.modifier_reads {
            graph[stat.index()].push((read.index(), *span));
        }
        for link in links.iter().flatten().map(|link| &symbols.stat_links[*link]) {
            let reads = link.reads.iter().filter(|(_, whose)| *whose == Whose::Own);
            graph[link.stat.index()].extend(reads.map(|(read, _)| (read.index(), link.span)));
        }
        let order = sorted(&graph).unwrap_or_else(|(cycle, span)| {
            let names: Vec<&str> =
                cycle.iter().map(|stat| &*self.program.rules.stats[StatId::new(*stat)]).collect();
            let message = format!("stats read each other in a cycle: {}", names.join(" -> "));
            self.error(
                span,
                message,
                "give one a plain number; to change a stat by a share of itself, use a modifier's `percent`",
            );
            Vec::new()
        });
        order.into_iter().map(StatId::new).collect()
    }

    /// Settles what depends on all stats at once, whichever class gives them.
    pub(in crate::compile) fn link_stats(&mut self) {
        let reads = self.stat_graph();
        let mut read_by: Graph = vec![Vec::new(); reads.len()];
        for (stat, edges) in reads.iter().enumerate() {
            edges.iter().for_each(|&(read, span)| read_by[read].push((stat, span)));
        }
        for id in self.program.rules.features.ids() {
            let feature = &mut self.program.rules.features[id];
            let changed = reachable(&read_by, feature.modifiers.iter().map(|modifier| modifier.stat.index()));
            feature.affects = changed
                .into_iter()
                .fold(StatSet::default(), |set, stat| set.union(StatSet::of(StatId::new(stat))));
        }
        let behind_maximums = reachable(&reads, self.program.rules.pools.iter().map(|pool| pool.max.index()));
        let volatile: Vec<StatLink> =
            self.program.symbols.stat_links.iter().filter(|link| link.volatile).cloned().collect();
        for link in volatile {
            let name = self.program.rules.stats[link.stat].clone();
            let of_others =
                link.reads.iter().filter(|(_, whose)| *whose == Whose::Others).map(|(read, _)| read.index());
            let help = "use a modifier with a fixed value; `Apply` can pass one to a status in `with`";
            if behind_maximums.contains(&link.stat.index()) {
                self.error(
                    link.span,
                    format!(
                        "`{name}` sets the size of a pool, so it can read only its owner's stats and level"
                    ),
                    help,
                );
            } else if reachable(&reads, of_others).contains(&link.stat.index()) {
                self.error(
                    link.span,
                    format!("`{name}` reads itself in a cycle, through another character's stats"),
                    help,
                );
            }
        }
    }
}
