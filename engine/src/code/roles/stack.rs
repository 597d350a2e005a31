//! Abstract stacks that share their lower parts, so that one can be kept for every instruction.

use super::Role;

/// Names the push that made an entry. It follows the entry through `COPY` and `SWAP`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Origin(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub(crate) role: Role,
    /// The slot that keeps the object alive, if the stack holds no reference of its own.
    pub(crate) borrowed_from: Option<u32>,
    pub(super) origin: Origin,
}

/// A stack in [`Stacks`]. The default is the empty one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Stack {
    top: u32,
    pub(crate) depth: u32,
}

#[derive(Debug)]
struct Node {
    entry: Entry,
    below: u32,
    /// Whether an instruction depends on the exact role of what this node first pushed.
    relied_on: bool,
}

#[derive(Debug, Default)]
pub(super) struct Stacks {
    nodes: Vec<Node>,
    /// To rely on the first of a pair is to rely on the second.
    dependencies: Vec<(Origin, Origin)>,
}

impl Stacks {
    pub(super) fn with_capacity(nodes: usize) -> Self {
        Stacks { nodes: Vec::with_capacity(nodes), dependencies: Vec::new() }
    }

    pub(super) fn size(&self) -> usize {
        self.nodes.len() + self.dependencies.len()
    }

    /// Pushes a new value.
    pub(super) fn create(&mut self, stack: &mut Stack, role: Role, borrowed_from: Option<u32>) -> Origin {
        let origin = Origin(self.nodes.len() as u32);
        self.push(stack, Entry { role, borrowed_from, origin });
        origin
    }

    /// Pushes a value that was on the stack before.
    pub(super) fn push(&mut self, stack: &mut Stack, entry: Entry) {
        self.nodes.push(Node { entry, below: stack.top, relied_on: false });
        *stack = Stack { top: self.nodes.len() as u32 - 1, depth: stack.depth + 1 };
    }

    pub(super) fn pop(&self, stack: &mut Stack) -> Option<Entry> {
        let depth = stack.depth.checked_sub(1)?;
        let node = &self.nodes[stack.top as usize];
        *stack = Stack { top: node.below, depth };
        Some(node.entry)
    }

    /// The entries, top first.
    pub(super) fn entries(&self, mut stack: Stack) -> impl Iterator<Item = Entry> {
        std::iter::from_fn(move || self.pop(&mut stack))
    }

    pub(super) fn truncated(&self, mut stack: Stack, depth: u32) -> Stack {
        while stack.depth > depth {
            self.pop(&mut stack);
        }
        stack
    }

    /// Pairs up two stacks of one depth, top first, down to the part that they share.
    pub(super) fn differences(&self, mut a: Stack, mut b: Stack) -> impl Iterator<Item = (Entry, Entry)> {
        std::iter::from_fn(move || if a == b { None } else { self.pop(&mut a).zip(self.pop(&mut b)) })
    }

    /// What is known of a stack that is `known` on one path and `arriving` on another, or `None` if no one
    /// slot keeps a borrowed entry alive on both.
    pub(super) fn join(&mut self, known: Stack, arriving: Stack) -> Option<Stack> {
        let pairs: Vec<_> = self.differences(known, arriving).collect();
        let mut joined = Vec::with_capacity(pairs.len());
        for &(old, new) in &pairs {
            if old.borrowed_from.zip(new.borrowed_from).is_some_and(|(a, b)| a != b) {
                return None;
            }
            self.depend(old.origin, new.origin);
            joined.push(Entry {
                role: old.role.join(new.role),
                borrowed_from: old.borrowed_from.or(new.borrowed_from),
                ..old
            });
        }
        if joined.iter().eq(pairs.iter().map(|(old, _)| old)) {
            return Some(known);
        }
        let mut stack = self.truncated(known, known.depth - joined.len() as u32);
        joined.into_iter().rev().for_each(|entry| self.push(&mut stack, entry));
        Some(stack)
    }

    pub(super) fn depend(&mut self, whole: Origin, part: Origin) {
        if whole != part {
            self.dependencies.push((whole, part));
        }
    }

    pub(super) fn rely_on(&mut self, origin: Origin) {
        self.nodes[origin.0 as usize].relied_on = true;
    }

    pub(super) fn is_relied_on(&self, origin: Origin) -> bool {
        self.nodes[origin.0 as usize].relied_on
    }

    /// Spreads reliance along the dependencies, once all are known.
    pub(super) fn settle(&mut self) {
        let mut dependencies = std::mem::take(&mut self.dependencies);
        dependencies.sort_unstable_by_key(|(whole, _)| whole.0);
        let mut pending: Vec<_> =
            dependencies.iter().filter(|(whole, _)| self.is_relied_on(*whole)).map(|d| d.1).collect();
        while let Some(origin) = pending.pop() {
            if !self.is_relied_on(origin) {
                self.rely_on(origin);
                let first = dependencies.partition_point(|(whole, _)| whole.0 < origin.0);
                pending.extend(dependencies[first..].iter().take_while(|(whole, _)| *whole == origin).map(|d| d.1));
            }
        }
    }
}
