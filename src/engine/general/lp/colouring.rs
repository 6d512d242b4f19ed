//! The nodes of a branch and bound for dense conflicts, where a linear bound is weak and slow.
//!
//! A node has some variables that are taken, and the *candidates* that conflict with none of those. It colours the
//! candidates greedily, so that all of one colour conflict with each other. A solution has at most one of each colour.
//! So if it needs k more, it must have a candidate of the kth colour or a later one, and only those get a child.
//!
//! Source: San Segundo, Rodríguez-Losada and Jiménez, "An exact bit-parallel algorithm for the maximum clique problem", 2011.

use itertools::Itertools;

use super::{
    cliques::Neighbours,
    rounds::{Branching, Hand, Open, Purpose, Tree},
};
use crate::{
    base::budget::Flow,
    engine::{
        general::linear_program::Var,
        search::{
            bits::{insert, members, remove},
            tickets::Worker,
        },
        tuning,
    },
    model::Goal,
};

/// The variables have places in sets of bits, in the order in which they are coloured.
pub(super) struct Colouring {
    order: Vec<Var>,
    words: usize,
    /// For each place, the set of those that it conflicts with.
    conflicts: Vec<u64>,
}

pub(super) struct Node {
    /// The set of the candidates, and then that of the variables that are taken.
    sets: Vec<u64>,
    size: i64,
}

impl Colouring {
    pub fn tree(graph: &Neighbours) -> Tree<Self> {
        let order = order_of(graph);
        let words = order.len().div_ceil(64).max(1);
        let mut places = vec![0; order.len()];
        order.iter().enumerate().for_each(|(place, &variable)| places[variable] = place);

        let mut conflicts = vec![0; words * order.len()];
        let mut sets = vec![0; 2 * words];
        for (place, of_place) in conflicts.chunks_mut(words).enumerate() {
            graph[order[place]].iter().for_each(|&other| insert(of_place, places[other]));
            insert(&mut sets, place);
        }
        let root = Node { sets, size: 0 };
        Tree::new(Self { order, words, conflicts }, root, graph.len(), Goal::Max, Purpose::Best)
    }

    fn conflicts_of(&self, place: usize) -> &[u64] {
        &self.conflicts[place * self.words..][..self.words]
    }

    /// The child that takes the variable at a `place`, and may go on to the candidates that were coloured before it.
    fn child(&self, parent: &Node, place: usize, uncoloured: &[u64]) -> Node {
        let mut sets = parent.sets.clone();
        let (candidates, taken) = sets.split_at_mut(self.words);
        for (word, later, rivals) in
            itertools::izip!(candidates, uncoloured, self.conflicts_of(place))
        {
            *word &= !later & !rivals;
        }
        insert(taken, place);
        Node { sets, size: parent.size + 1 }
    }
}

/// The variable with the most conflicts goes last, and so on among the others. So the first branches have few candidates.
fn order_of(graph: &Neighbours) -> Vec<Var> {
    let mut degrees = graph.iter().map(Vec::len).collect_vec();
    let mut order = (0..graph.len()).map(Var::new).collect_vec();
    for end in (0..order.len()).rev() {
        let worst = order[..=end].iter().position_max_by_key(|&&variable| degrees[variable]);
        order.swap(worst.expect("one is left"), end);
        graph[order[end]].iter().for_each(|&other| degrees[other] -= 1);
    }
    order
}

impl Branching for Colouring {
    type Node = Node;
    type Lesson = ();

    fn visit(&self, open: Open<Node>, hand: &mut Hand<Self>, worker: &mut Worker) -> Flow {
        let Open { node, least, depth, fraction } = open;
        let (candidates, taken) = node.sets.split_at(self.words);
        if -node.size <= hand.cutoff {
            hand.find(members(taken).map(|place| self.order[place]).collect());
        }

        let first_child = hand.stack.len();
        let mut scratch = [candidates, candidates].concat();
        let (uncoloured, fitting) = scratch.split_at_mut(self.words);
        let mut coloured = 0;
        // The cost of a solution that has one of each colour so far.
        let mut cost = -node.size;
        while uncoloured.iter().any(|&word| word != 0) {
            cost -= 1;
            fitting.copy_from_slice(uncoloured);
            for at in 0..self.words {
                while fitting[at] != 0 {
                    let place = 64 * at + fitting[at].trailing_zeros() as usize;
                    let rivals = &self.conflicts_of(place)[at..];
                    fitting[at..].iter_mut().zip(rivals).for_each(|(word, rivals)| *word &= rivals);
                    if cost <= hand.cutoff {
                        let node = self.child(&node, place, uncoloured);
                        hand.stack.push(Open {
                            node,
                            least: least.max(cost),
                            depth: depth + 1,
                            fraction,
                        });
                    }
                    remove(uncoloured, place);
                    coloured += 1;
                }
            }
        }

        let children = &mut hand.stack[first_child..];
        let share = fraction / children.len() as f64;
        children.iter_mut().for_each(|child| child.fraction = share);
        let words = (coloured + 4 * children.len()) * (self.words + 4);
        worker.report_work(tuning::SECONDS_PER_NODE + tuning::SECONDS_PER_WORD * words as f64)
    }

    fn learn(&mut self, (): ()) {}

    fn bytes_per_node(&self) -> u64 {
        80 + 16 * self.words as u64
    }
}
