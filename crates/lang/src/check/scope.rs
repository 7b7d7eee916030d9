//! The names that an expression can see, and the slots of its frame.

use crate::expr::{Clause, Expr, Kind, Local, Target};
use crate::source::Span;
use crate::value::Type;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Variable {
    pub name: String,
    pub local: Local,
    pub ty: Type,
}

#[derive(Clone)]
pub struct Scope {
    /// The file whose params and functions are in sight.
    pub module: usize,
    /// How many of its `def`s are in sight.
    pub defs: usize,
    /// The fields, which a `def` may read even where a variable hides them.
    pub fields: Vec<Variable>,
    /// Innermost last.
    pub variables: Vec<Variable>,
    pub locals: usize,
    /// Whether numbers are unbounded and positions can be asked about.
    pub query: bool,
}

impl Scope {
    pub fn new(module: usize) -> Self {
        Self { module, defs: usize::MAX, fields: Vec::new(), variables: Vec::new(), locals: 0, query: false }
    }

    /// A new slot with no name, and an expression that reads it.
    pub fn fresh(&mut self, ty: &Type, span: Span) -> (Local, Expr) {
        let local = Local(self.locals);
        self.locals += 1;
        (local, Expr::new(Kind::Local(local), ty.clone(), span))
    }

    /// A new slot with a name.
    pub fn variable(&mut self, name: &str, ty: &Type) -> Variable {
        Variable { name: name.into(), local: self.fresh(ty, Span::default()).0, ty: ty.clone() }
    }

    pub fn find(&self, name: &str) -> Option<&Variable> {
        self.variables.iter().rev().chain(&self.fields).find(|variable| variable.name == name)
    }

    /// An expression that is cheap to repeat and equal to `value`. What must be computed first goes in `lets`.
    pub fn share(&mut self, value: Expr, lets: &mut Vec<(Local, Expr)>) -> Expr {
        if matches!(value.kind, Kind::Const(_) | Kind::Local(_) | Kind::Param(_)) {
            return value;
        }
        let (local, read) = self.fresh(&value.ty, value.span);
        lets.push((local, value));
        read
    }
}

impl Variable {
    pub fn read(&self, span: Span) -> Expr {
        Expr::new(Kind::Local(self.local), self.ty.clone(), span)
    }
}

/// Binds `lets` around `body`.
pub fn with_lets(lets: Vec<(Local, Expr)>, body: Expr) -> Expr {
    lets.into_iter().rev().fold(body, |body, (local, value)| {
        let (ty, span) = (body.ty.clone(), body.span);
        Expr::new(Kind::Let(local, value.into(), body.into()), ty, span)
    })
}

/// Moves the slots of an expression from one frame to another, where they start at `base`.
pub fn relocate(expr: &mut Expr, base: usize) {
    match &mut expr.kind {
        Kind::Local(local) | Kind::Let(local, ..) => local.0 += base,
        Kind::Fold(_, clauses, _) => relocate_bindings(clauses, base),
        _ => {}
    }
    expr.children_mut().into_iter().for_each(|child| relocate(child, base));
}

/// As [`relocate`].
pub fn relocate_target(target: &mut Target, base: usize) {
    fn bindings(target: &mut Target, base: usize) {
        match target {
            Target::Part { .. } => {}
            Target::Sum(parts) => parts.iter_mut().for_each(|part| bindings(part, base)),
            Target::Each(clauses, part) => {
                relocate_bindings(clauses, base);
                bindings(part, base);
            }
            Target::If(_, a, b) => [a, b].into_iter().for_each(|branch| bindings(branch, base)),
        }
    }
    bindings(target, base);
    target.children_mut().into_iter().for_each(|child| relocate(child, base));
}

fn relocate_bindings(clauses: &mut [Clause], base: usize) {
    for clause in clauses {
        if let Clause::For(local, _) | Clause::Let(local, _) = clause {
            local.0 += base;
        }
    }
}
