//! The functions that the checker types itself: folds, primitives, and the library's private tools.

use super::expression::length;
use super::scope::with_lets;
use super::types::{fits, join, primitive};
use super::{Checked, Checker, LIBRARY, Scope};
use crate::expr::{Arith, Clause, Compare, Expr, Fold, Kind, Primitive};
use crate::source::{Diagnostic, Span};
use crate::syntax::tree::{Brackets, Call, Form, Node};
use crate::value::Type;

pub const BUILTINS: [&str; 19] = [
    "min",
    "max",
    "sum",
    "prod",
    "count",
    "any",
    "all",
    "first",
    "len",
    "list",
    "set",
    "sorted",
    "gcd",
    "isqrt",
    "is_prime",
    "popcount",
    "divisors",
    "prime_factors",
    "regions",
];

impl Checker {
    /// Types a call of a built-in function, if the name is one.
    pub(super) fn builtin(&mut self, scope: &mut Scope, call: &Call, span: Span) -> Checked<Option<Expr>> {
        let name = call.name.text.as_str();
        if scope.module == LIBRARY && name.starts_with('_') {
            return self.private(scope, name, &call.arguments, span).map(Some);
        }
        if !BUILTINS.contains(&name) {
            return Ok(None);
        }
        let default = match call.keywords.as_slice() {
            [] => None,
            [(keyword, value)] if keyword.text == "default" && ["min", "max", "first"].contains(&name) => {
                Some(value)
            }
            [(keyword, _), ..] => {
                let error = Diagnostic::at(
                    keyword.span,
                    format!("`{name}` has no argument named `{}`", keyword.text),
                );
                return Err(error.help("to compare, write `==`"));
            }
        };
        let expr = match (name, call.arguments.as_slice()) {
            ("min" | "max" | "gcd", [_, _, ..]) if default.is_none() => {
                self.several(scope, name, &call.arguments, span)?
            }
            ("min", [source]) => self.choose(scope, Fold::Min, source, default, span)?,
            ("max", [source]) => self.choose(scope, Fold::Max, source, default, span)?,
            ("first", [source]) => self.choose(scope, Fold::First, source, default, span)?,
            ("sum" | "prod" | "count" | "any" | "all", [source]) => self.total(scope, name, source, span)?,
            ("gcd", _) => return Err(Diagnostic::at(span, "`gcd` takes two or more numbers")),
            (_, [argument]) => {
                let argument = self.expression(scope, argument)?;
                self.unary(scope, name, argument)?
            }
            (_, all) => {
                let error =
                    Diagnostic::at(span, format!("`{name}` takes 1 argument, but has {} here", all.len()));
                let folds = ["sum", "prod", "any", "all", "first"].contains(&name);
                return Err(if folds {
                    error.help(format!("give it a list: `{name}([a, b])`"))
                } else {
                    error
                });
            }
        };
        Ok(Some(expr))
    }

    fn unary(&mut self, scope: &mut Scope, name: &str, argument: Expr) -> Checked<Expr> {
        if argument.ty == Type::Never {
            return Ok(argument);
        }
        let numeric = match name {
            "isqrt" => Some((Primitive::Isqrt, Type::Int)),
            "is_prime" => Some((Primitive::IsPrime, Type::Bool)),
            "popcount" => Some((Primitive::Popcount, Type::Int)),
            "divisors" => Some((Primitive::Divisors, Type::list(Type::Int))),
            "prime_factors" => Some((Primitive::PrimeFactors, Type::list(Type::Int))),
            _ => None,
        };
        if let Some((op, ty)) = numeric {
            return Ok(primitive(op, vec![self.coerce(scope, argument, &Type::Int)?], ty));
        }
        if name == "regions" {
            return Ok(primitive(
                Primitive::Regions,
                vec![self.grid(scope, argument)?],
                Type::list(Type::Grid),
            ));
        }
        if name == "len" && matches!(argument.ty, Type::Tuple(_)) {
            return Ok(length(&argument));
        }
        let list = self.sequence(scope, argument)?;
        let member = list.ty.member(0).clone();
        Ok(match name {
            "len" => length(&list),
            "set" => primitive(Primitive::Distinct, vec![list], Type::set(member)),
            "sorted" => primitive(Primitive::Sort, vec![list], Type::list(member)),
            _ => Expr { ty: Type::list(member), ..list },
        })
    }

    /// A grid, or a text that draws one.
    pub(super) fn grid(&mut self, scope: &mut Scope, expr: Expr) -> Checked<Expr> {
        if matches!(expr.ty, Type::Word | Type::Letter) && expr.constant().is_none() {
            let (span, text) = (expr.span, self.coerce(scope, expr, &Type::Word)?);
            return self.library(scope, "_drawn", vec![text], span);
        }
        self.coerce(scope, expr, &Type::Grid)
    }

    fn several(&mut self, scope: &mut Scope, name: &str, nodes: &[Node], span: Span) -> Checked<Expr> {
        let all = self.expressions(scope, nodes)?;
        let (op, fold) = if name == "min" { (Arith::Min, Fold::Min) } else { (Arith::Max, Fold::Max) };
        if name == "gcd" || (all.len() <= 32 && all.iter().any(|expr| fits(&expr.ty, &Type::Int))) {
            let op = if name == "gcd" { Arith::Gcd } else { op };
            let all = all.into_iter().map(|expr| self.number(scope, expr)).collect::<Checked<Vec<_>>>()?;
            return Ok(balanced(op, all));
        }
        let (all, ty) = self.unify(scope, all)?;
        Ok(fold_over(scope, fold, Expr::new(Kind::List(all), Type::list(ty), span)))
    }

    /// The loops and the body of a function's one argument, whether or not it is a generator.
    fn generator(&mut self, scope: &mut Scope, node: &Node, stops: bool) -> Checked<(Vec<Clause>, Expr)> {
        if let Form::Comprehension(Brackets::Round, body, clauses) = &node.form {
            return self.comprehension(scope, body, clauses, stops);
        }
        let source = self.iterable(scope, node, stops)?;
        let (local, member) = scope.fresh(source.ty.member(0), node.span);
        Ok((vec![Clause::For(local, source)], member))
    }

    fn total(&mut self, scope: &mut Scope, name: &str, source: &Node, span: Span) -> Checked<Expr> {
        let (clauses, body) = self.generator(scope, source, name == "any" || name == "all")?;
        let (fold, body, ty) = match name {
            "any" => (Fold::Any, self.coerce(scope, body, &Type::Bool)?, Type::Bool),
            "all" => (Fold::All, self.coerce(scope, body, &Type::Bool)?, Type::Bool),
            "prod" => (Fold::Product, self.number(scope, body)?, Type::Int),
            "count" if body.ty != Type::Bool => (Fold::Sum, Expr::int(1, body.span), Type::Int),
            _ => (Fold::Sum, self.number(scope, body)?, Type::Int),
        };
        Ok(Expr::new(Kind::Fold(fold, clauses, body.into()), ty, span))
    }

    /// `min`, `max` or `first` of one sequence.
    fn choose(
        &mut self,
        scope: &mut Scope,
        fold: Fold,
        source: &Node,
        default: Option<&Node>,
        span: Span,
    ) -> Checked<Expr> {
        let (clauses, body) = self.generator(scope, source, fold == Fold::First)?;
        let ty = body.ty.clone();
        let default = default.map(|default| self.expression(scope, default)).transpose()?;
        let Some(default) = default else {
            return Ok(Expr::new(Kind::Fold(fold, clauses, body.into()), ty, span));
        };
        // The loops run once to see whether there is a value, and again, with slots of their own, to find it.
        let (again, _) = self.generator(scope, source, fold == Fold::First)?;
        let some = Expr::new(Kind::Fold(Fold::Any, again, Expr::bool(true, span).into()), Type::Bool, span);
        let found = Expr::new(Kind::Fold(fold, clauses, body.into()), ty, span);
        let (found, default, ty) = self.unify_pair(scope, found, default)?;
        Ok(Expr::new(Kind::If(some.into(), found.into(), default.into()), ty, span))
    }

    fn private(&mut self, scope: &mut Scope, name: &str, nodes: &[Node], span: Span) -> Checked<Expr> {
        let mut arguments = self.expressions(scope, nodes)?;
        let text = arguments.last().and_then(Expr::constant).map(|text| text.text()).unwrap_or_default();
        let first = arguments.remove(0);
        Ok(match (name, arguments.pop(), arguments.pop()) {
            ("_fail", ..) => Expr::new(Kind::Fail(text), Type::Never, span),
            ("_is", ..) => {
                let holds = match text.as_str() {
                    "number" => first.ty == Type::Int,
                    "letter" => first.ty == Type::Letter,
                    "word" => first.ty == Type::Word,
                    "grid" => first.ty == Type::Grid,
                    _ => first.ty.is_scalar(),
                };
                Expr::bool(holds, span)
            }
            ("_code", ..) => Expr { ty: Type::Int, ..first },
            ("_grid", ..) if first.ty == Type::Word => self.grid(scope, first)?,
            ("_grid", ..) => {
                Expr { ty: Type::Grid, ..self.coerce(scope, first, &Type::list(Type::list(Type::Int)))? }
            }
            // `_keep` is `_like` for a list that is known to be in order already.
            ("_keep", Some(list), _) => Expr { ty: first.ty, ..list },
            ("_like", Some(list), _) => match first.ty {
                Type::Word | Type::Grid => self.coerce(scope, list, &first.ty)?,
                Type::Set(_) => self.unary(scope, "set", list)?,
                _ => list,
            },
            ("_put", Some(member), Some(index)) => self.put(scope, first, index, member)?,
            _ => return Err(Diagnostic::at(span, format!("the library has no `{name}` above this line"))),
        })
    }

    fn put(&mut self, scope: &mut Scope, list: Expr, index: Expr, member: Expr) -> Checked<Expr> {
        let (list, index) = (self.sequence(scope, list)?, self.coerce(scope, index, &Type::Int)?);
        let ty = match &list.ty {
            Type::List(old) => Type::list(join(old, &member.ty).unwrap_or(Type::Never)),
            Type::Set(_) => return Err(Diagnostic::at(list.span, "a set has no places")),
            other => other.clone(),
        };
        let mut lets = Vec::new();
        let member = match (&member.ty, ty.member(0)) {
            // A word of one letter, such as a param, stands for that letter.
            (Type::Word, Type::Letter) => {
                let (span, word) = (member.span, scope.share(member, &mut lets));
                let single = Expr::compare(Compare::Eq, length(&word), Expr::int(1, span));
                let fail =
                    Expr::new(Kind::Fail("a place in a word holds one letter".into()), Type::Never, span);
                Expr::new(
                    Kind::If(single.into(), super::types::project(&word, 0).into(), fail.into()),
                    Type::Letter,
                    span,
                )
            }
            (_, wanted) => self.coerce(scope, member, wanted)?,
        };
        Ok(with_lets(
            lets,
            primitive(Primitive::Put, vec![self.coerce(scope, list, &ty)?, index, member], ty),
        ))
    }
}

fn fold_over(scope: &mut Scope, fold: Fold, list: Expr) -> Expr {
    let (span, ty) = (list.span, list.ty.member(0).clone());
    let (local, member) = scope.fresh(&ty, span);
    Expr::new(Kind::Fold(fold, vec![Clause::For(local, list)], member.into()), ty, span)
}

/// Joins one or more operands in a tree that stays shallow however many there are.
fn balanced(op: Arith, mut all: Vec<Expr>) -> Expr {
    if all.len() == 1 {
        return all.remove(0);
    }
    let right = all.split_off(all.len().div_ceil(2));
    Expr::arith(op, balanced(op, all), balanced(op, right))
}
