//! `schedule`, as text, CSV, Graphviz and Mermaid.

use skirmish_lab::ScheduleListing;

use crate::document::{Document, Place, Table};
use crate::html::provenance::Provenance;
use crate::report::Report;
use crate::sheet::{csv, row};

impl Report for ScheduleListing {
    fn document(&self, _: &Provenance) -> Document {
        let rows =
            self.phases.iter().flat_map(|it| (0..it.systems.len().max(1)).map(move |index| (it, index)));
        let table = Table::of(rows)
            .name("Phase", |(it, index)| if index == 0 { &it.phase } else { "" })
            .name("Systems, in order", |(it, index)| it.systems.get(index).map_or("-", String::as_str));
        let mut document = Document::new("Schedule", String::new());
        document.section(Place::Body, "Phases", "").add(table);
        document
    }

    fn csv(&self) -> String {
        let rows = self.phases.iter().flat_map(|it| it.systems.iter().map(|system| row![it.phase, *system]));
        csv(false, ["phase", "system"], rows)
    }
}

/// Each phase's group of nodes, and then the arrows between them. A phase without systems gets one empty node.
fn diagram(
    listing: &ScheduleListing,
    group: impl Fn(&str, String) -> String,
    node: impl Fn(usize, &str) -> String,
    arrow: impl Fn(usize) -> String,
) -> String {
    let (mut out, mut nodes) = (String::new(), 0);
    for phase in &listing.phases {
        let names =
            phase.systems.iter().map(String::as_str).chain(phase.systems.is_empty().then_some("(none)"));
        let members = names.map(|name| {
            nodes += 1;
            node(nodes, name)
        });
        out += &group(&phase.phase, members.collect());
    }
    out + &(1..nodes).map(arrow).collect::<String>()
}

/// The schedule in the DOT language.
pub fn graphviz(listing: &ScheduleListing) -> String {
    let group =
        |phase: &str, nodes| format!("  subgraph cluster_{phase} {{\n    label=\"{phase}\";\n{nodes}  }}\n");
    let body = diagram(
        listing,
        group,
        |id, name| format!("    s{id} [label={name:?}];\n"),
        |id| format!("  s{id} -> s{};\n", id + 1),
    );
    format!("digraph schedule {{\n  node [shape=box];\n{body}}}\n")
}

/// The schedule as a Mermaid flowchart.
pub fn mermaid(listing: &ScheduleListing) -> String {
    let node =
        |id, name: &str| format!("    s{id}[\"{}\"]\n", name.replace('<', "#lt;").replace('>', "#gt;"));
    let body = diagram(
        listing,
        |phase, nodes| format!("  subgraph {phase}\n{nodes}  end\n"),
        node,
        |id| format!("  s{id} --> s{}\n", id + 1),
    );
    format!("flowchart TD\n{body}")
}
