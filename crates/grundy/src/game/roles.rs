//! Which entries of a position, and which parameters, hold vertices of a graph.
//!
//! Two names are of one kind if a value passes from one to the other, or they are compared, with no arithmetic between.

use rustc_hash::FxHashSet;

use grundy_core::lang::Function;
use grundy_core::{Clause, Expr, List, Node, Rule, Rules, Set, Type, Var};

pub(crate) struct Roles {
    pub(crate) entries: Vec<bool>,
    pub(crate) parameters: Vec<bool>,
}

/// A variable, with the place of its rule if it is a local.
type Name = (Var, usize);

/// Groups of names of one kind.
struct Kinds {
    groups: Vec<Vec<Name>>,
    rule: usize,
}

impl Roles {
    pub(crate) fn of(rules: &Rules, graph: usize) -> Roles {
        let mut kinds = Kinds { groups: Vec::new(), rule: 0 };
        for rule in rules.all_rules() {
            kinds.note_rule(rule);
            kinds.rule += 1;
        }
        for (place, param) in rules.params.iter().enumerate() {
            param.default.iter().for_each(|default| kinds.join(Var::Param(place), default));
        }
        rules.start.iter().for_each(|start| kinds.note_position(start));
        let mut vertices = FxHashSet::from_iter([(Var::Param(graph), 0)]);
        vertices.extend((rules.types == [Type::Set]).then_some((Var::Position(0), 0)));
        while let Some(place) =
            kinds.groups.iter().position(|group| group.iter().any(|name| vertices.contains(name)))
        {
            vertices.extend(kinds.groups.swap_remove(place));
        }
        let marks = |count: usize, var: fn(usize) -> Var| {
            (0..count).map(|place| vertices.contains(&(var(place), 0))).collect()
        };
        Roles {
            entries: marks(rules.arity(), Var::Position),
            parameters: marks(rules.params.len(), Var::Param),
        }
    }
}

impl Kinds {
    fn name(&self, var: Var) -> Name {
        (var, if matches!(var, Var::Local(_)) { self.rule } else { 0 })
    }

    fn group(&mut self, names: Vec<Name>) -> Vec<Name> {
        self.groups.extend((names.len() > 1).then(|| names.clone()));
        // One stands for all.
        names.into_iter().take(1).collect()
    }

    fn join(&mut self, var: Var, expr: &Expr) {
        let names = [self.sources(expr), vec![self.name(var)]].concat();
        self.group(names);
    }

    fn note_position(&mut self, entries: &[Expr]) {
        entries.iter().enumerate().for_each(|(place, entry)| self.join(Var::Position(place), entry));
    }

    fn note_rule(&mut self, rule: &Rule) {
        self.note_clauses(&rule.clauses);
        for part in &rule.parts {
            self.note_clauses(&part.clauses);
            self.note_position(&part.position);
        }
    }

    fn note_clauses(&mut self, clauses: &[Clause]) {
        for clause in clauses {
            match clause {
                Clause::If(condition) => drop(self.sources(condition)),
                Clause::Let(local, value) => self.join(Var::Local(*local), value),
                Clause::For(local, set) | Clause::Take(local, set) => {
                    let names = [self.of_set(set), vec![self.name(Var::Local(*local))]].concat();
                    self.group(names);
                }
            }
        }
    }

    fn all<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Vec<Name> {
        let names = exprs.into_iter().flat_map(|expr| self.sources(expr)).collect();
        self.group(names)
    }

    fn of_set(&mut self, set: &Set) -> Vec<Name> {
        let names = match set {
            Set::Of(expr) => self.sources(expr),
            Set::Items(items) => self.all(items),
            Set::Param(param) => vec![(Var::Param(*param), 0)],
            Set::Except(a, b) => [self.of_set(a), self.of_set(b)].concat(),
            Set::Upto(set, bound) => [self.of_set(set), self.sources(bound)].concat(),
            _ => Vec::new(),
        };
        self.group(names)
    }

    /// The names whose values an expression passes on. It notes the groups within it.
    fn sources(&mut self, expr: &Expr) -> Vec<Name> {
        use Function::*;
        match expr.node() {
            Node::Var(var) => return vec![self.name(*var)],
            Node::Index(self::List::Param(param), index) => {
                return self.after(index, vec![(Var::Param(*param), 0)]);
            }
            Node::Set(set) | Node::Least(set) | Node::Greatest(set) => return self.of_set(set),
            Node::If(condition, a, b) => {
                let names = self.all([a, b]);
                return self.after(condition, names);
            }
            Node::Comprehension(list) => {
                self.note_clauses(&list.clauses);
                return self.sources(&list.head);
            }
            // A graph is indexed by its vertices.
            Node::Call(Entry, both) if *expr.of_type() == Type::Set => return self.all(both),
            Node::Call(Entry | Slice | Repeat, both) => {
                let names = self.sources(&both[0]);
                return self.after(&both[1], names);
            }
            Node::Call(Put, all) => {
                let names = self.all([&all[0], &all[2]]);
                return self.after(&all[1], names);
            }
            Node::Call(
                List | Set | Concat | Union | Intersection | Sorted | Reversed | Min | Max | Reach,
                all,
            ) => return self.all(all),
            Node::Binary(op, a, b) if op.is_comparison() => drop(self.all([a, b])),
            Node::In(member, set) => {
                let names = [self.sources(member), self.of_set(set)].concat();
                self.group(names);
            }
            _ => expr.for_each_child(&mut |child| drop(self.sources(child))),
        }
        Vec::new()
    }

    /// `names`, once the groups within another expression are noted.
    fn after(&mut self, other: &Expr, names: Vec<Name>) -> Vec<Name> {
        self.sources(other);
        names
    }
}
