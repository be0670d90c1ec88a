//! The order in which the states of one round lead to one another.

use crate::graph::{Graph, StateId};

const UNSEEN: u32 = u32::MAX;

/// A graph's states, each after all that it can lead to within its round.
pub(super) struct Order {
    /// Each with 0, unless it is the first of so many that can all lead back to themselves and to one another.
    pub(super) states: Vec<(StateId, u32)>,
    /// By state, the most steps that can come before it in its round. A cycle counts as one.
    pub(super) depths: Vec<u32>,
}

/// The states that can follow one in its round, be that the last or any other.
fn successors(graph: &Graph, state: StateId) -> impl Iterator<Item = StateId> {
    let is_same_in_last = graph.moves(state, 0).flatten().all(|edge| edge.rounds == 0);
    let in_last =
        (!is_same_in_last || graph.moves(state, 0).len() == 0).then(|| graph.moves(state, u32::MAX));
    let edges = graph.moves(state, 0).chain(in_last.into_iter().flatten()).flatten();
    edges.filter(|edge| edge.rounds == 0).map(|edge| edge.to)
}

impl Order {
    /// By Tarjan's algorithm, with a stack of its own: a round can be millions of states deep.
    pub(super) fn of(graph: &Graph) -> Self {
        // The order in which states were met, and the earliest unfinished one that each is known to reach.
        let (mut met, mut low) = (vec![UNSEEN; graph.len()], vec![UNSEEN; graph.len()]);
        let (mut order, mut unfinished, mut path, mut count) = (Vec::new(), Vec::new(), Vec::new(), 0);
        let mut depths = vec![0; graph.len()];
        for root in 0..graph.len() as StateId {
            let mut entering = (met[root as usize] == UNSEEN).then_some(root);
            loop {
                if let Some(state) = entering.take() {
                    (met[state as usize], low[state as usize], count) = (count, count, count + 1);
                    path.push((state, successors(graph, state), unfinished.len()));
                    unfinished.push(state);
                }
                let Some((state, rest, height)) = path.last_mut() else { break };
                let (state, height) = (*state as usize, *height);
                match rest.next() {
                    Some(next) if met[next as usize] == UNSEEN => entering = Some(next),
                    Some(next) => low[state] = low[state].min(low[next as usize]),
                    None => {
                        path.pop();
                        if low[state] == met[state] {
                            let members = &unfinished[height..];
                            let loops = successors(graph, members[0]).any(|next| next == members[0]);
                            let size = if members.len() > 1 || loops { members.len() as u32 } else { 0 };
                            members.iter().for_each(|member| low[*member as usize] = UNSEEN);
                            let sizes = [size].into_iter().chain(std::iter::repeat(0));
                            order.extend(unfinished.drain(height..).rev().zip(sizes));
                        }
                        if let Some((parent, ..)) = path.last() {
                            low[*parent as usize] = low[*parent as usize].min(low[state]);
                        }
                    }
                }
            }
        }
        for group in Vec::from_iter(groups(&order)).into_iter().rev() {
            let depth = group.iter().map(|(state, _)| depths[*state as usize]).max().unwrap_or(0);
            for next in group.iter().flat_map(|(state, _)| successors(graph, *state)) {
                depths[next as usize] = depths[next as usize].max(depth + 1);
            }
            group.iter().for_each(|(state, _)| depths[*state as usize] = depth);
        }
        Self { states: order, depths }
    }
}

/// Each cycle of an order, and each state that is in none.
fn groups(mut order: &[(StateId, u32)]) -> impl Iterator<Item = &[(StateId, u32)]> {
    std::iter::from_fn(move || order.split_off(..order.first()?.1.max(1) as usize))
}
