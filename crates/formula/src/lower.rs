//! Syntax tree to compiled formula: resolves names, checks calls and folds constants.

use crate::dice::NUMBERS;
use crate::dice::notation::{Notation, Slip};
use crate::{
    Ast, AstKind, Bank, Binary, Code, Env, Error, EvalError, Form, Name, Node, Roll, Span, Unary,
    did_you_mean,
};

/// Each built-in function, and how it is called.
const FUNCTIONS: [(&str, &str); 13] = [
    ("if", "if(condition, a, b)"),
    ("min", "min(a, b, ...)"),
    ("max", "max(a, b, ...)"),
    ("floor", "floor(x)"),
    ("ceil", "ceil(x)"),
    ("round", "round(x)"),
    ("abs", "abs(x)"),
    ("sqrt", "sqrt(x)"),
    ("clamp", "clamp(value, low, high)"),
    ("pow", "pow(base, exponent)"),
    ("roll", "roll(count, sides)"),
    ("random", "random(low, high)"),
    ("chance", "chance(probability)"),
];

/// What names mean at the place where a formula stands.
pub trait Scope: Sized {
    /// The caller's own kinds of value.
    type Variable: Clone;
    /// The functions that [`call`](Self::call) understands.
    const FUNCTIONS: &'static [&'static str];

    /// Resolves `name` or `subject.name`. `None` is a bare name that it does not know.
    fn name(&mut self, subject: Option<&Name>, name: &Name) -> Result<Option<Node<Self::Variable>>, Error>;
    /// Whether a bare name is one of the caller's own, which hide dice that are spelt the same.
    fn defines(&self, name: &str) -> bool;
    /// The error for a bare name that means nothing.
    fn unknown(&self, name: &Name) -> Error;
    /// Resolves a call of one of [`FUNCTIONS`](Self::FUNCTIONS).
    fn call(&mut self, name: &Name, arguments: &[Ast]) -> Result<Node<Self::Variable>, Error>;
    /// Allows or refuses chance at this place.
    fn chance(&mut self, span: &Span) -> Result<(), Error>;
    /// Sees each name and each use of chance once it is compiled, and may wrap it to explain it later.
    fn leaf(&mut self, span: &Span, node: Node<Self::Variable>) -> Node<Self::Variable>;
}

/// Compiles a formula.
pub fn lower<S: Scope>(ast: &Ast, scope: &mut S) -> Result<Node<S::Variable>, Error> {
    Lowering { scope, conditional: false }.node(ast)
}

struct Lowering<'s, S> {
    scope: &'s mut S,
    /// Whether this part may be skipped. `if(n == 0, 0, 1 / n)` is fine even where `n` is a constant 0.
    conditional: bool,
}

type Lowered<S> = Result<Node<<S as Scope>::Variable>, Error>;

impl<S: Scope> Lowering<'_, S> {
    fn node(&mut self, ast: &Ast) -> Lowered<S> {
        // `a + b + c` leans to the left, by up to 1,000 levels: too deep for recursion on a small stack.
        let (mut first, mut chain) = (ast, Vec::new());
        while let AstKind::Binary(_, sides)
        | AstKind::Compare(_, sides)
        | AstKind::And(sides)
        | AstKind::Or(sides) = &first.kind
        {
            chain.push((first, &sides[1]));
            first = &sides[0];
        }
        let mut left = self.operand(first)?;
        for (whole, right) in chain.into_iter().rev() {
            let node = match whole.kind {
                AstKind::Binary(how, _) => Node::Binary(how, Box::new([left, self.node(right)?])),
                AstKind::Compare(how, _) => Node::Compare(how, Box::new([left, self.node(right)?])),
                AstKind::And(_) => Node::And(Box::new([left, self.skippable(right)?])),
                _ => Node::Or(Box::new([left, self.skippable(right)?])),
            };
            left = self.fold(node, &whole.span)?;
        }
        Ok(left)
    }

    fn operand(&mut self, ast: &Ast) -> Lowered<S> {
        let node = match &ast.kind {
            AstKind::Number(value) => Node::Constant(*value),
            AstKind::Dice(roll) => return self.chancy(Node::Dice(roll.clone()), &ast.span),
            AstKind::Roll(form, numbers) => return self.roll(form.clone(), &numbers[..], &ast.span),
            AstKind::Quoted(text) => {
                return self.name(None, &Name { text: text.clone(), span: ast.span.clone() }, ast);
            }
            AstKind::Name(subject, name) => return self.name(subject.as_ref(), name, ast),
            AstKind::Call(name, arguments) => return self.call(name, arguments, &ast.span),
            AstKind::Negate(inner) => Node::Unary(Unary::Negate, Box::new(self.node(inner)?)),
            AstKind::Not(inner) => Node::Not(Box::new(self.node(inner)?)),
            AstKind::Binary(..) | AstKind::Compare(..) | AstKind::And(_) | AstKind::Or(_) => {
                return self.node(ast);
            }
        };
        self.fold(node, &ast.span)
    }

    fn pair(&mut self, a: &Ast, b: &Ast) -> Result<Box<[Node<S::Variable>; 2]>, Error> {
        Ok(Box::new([self.node(a)?, self.node(b)?]))
    }

    fn skippable(&mut self, ast: &Ast) -> Lowered<S> {
        Lowering { scope: self.scope, conditional: true }.node(ast)
    }

    fn name(&mut self, subject: Option<&Name>, name: &Name, ast: &Ast) -> Lowered<S> {
        if let Some(node) = self.scope.name(subject, name)? {
            return Ok(self.scope.leaf(&ast.span, node));
        }
        let text = name.text.as_str();
        match (text, Notation::read(text).and_then(|notation| notation.roll(text))) {
            ("true", _) => Ok(Node::Constant(1.0)),
            ("false", _) => Ok(Node::Constant(0.0)),
            (_, Ok(Some(roll))) => self.chancy(Node::Dice(roll.into()), &ast.span),
            (_, Ok(None) | Err(Slip::Shapeless)) => Err(self.scope.unknown(name)),
            (_, Err(slip)) => Err(slip.at(text, &name.span)),
        }
    }

    /// A roll of which the first numbers are given.
    fn roll(&mut self, form: Box<Form>, given: &[Ast], span: &Span) -> Lowered<S> {
        let mut numbers = Box::new([const { Node::Constant(0.0) }; NUMBERS]);
        for (number, ast) in numbers.iter_mut().zip(given) {
            *number = self.node(ast)?;
        }
        self.chancy(Node::Roll(form, numbers), span)
    }

    fn chancy(&mut self, node: Node<S::Variable>, span: &Span) -> Lowered<S> {
        self.scope.chance(span)?;
        let node = self.fold(node, span)?;
        Ok(self.scope.leaf(span, node))
    }

    fn call(&mut self, name: &Name, arguments: &[Ast], span: &Span) -> Lowered<S> {
        let function = name.text.as_str();
        let node = match (function, arguments) {
            ("if", [condition, a, b]) => {
                Node::If(Box::new([self.node(condition)?, self.skippable(a)?, self.skippable(b)?]))
            }
            ("min" | "max", [first, rest @ ..]) if !rest.is_empty() => {
                let how = if function == "min" { Binary::Min } else { Binary::Max };
                let first = self.node(first)?;
                return rest.iter().try_fold(first, |best, next| {
                    let both = Node::Binary(how, Box::new([best, self.node(next)?]));
                    self.fold(both, span)
                });
            }
            ("floor", [x]) => Node::Unary(Unary::Floor, Box::new(self.node(x)?)),
            ("ceil", [x]) => Node::Unary(Unary::Ceil, Box::new(self.node(x)?)),
            ("round", [x]) => Node::Unary(Unary::Round, Box::new(self.node(x)?)),
            ("abs", [x]) => Node::Unary(Unary::Abs, Box::new(self.node(x)?)),
            ("sqrt", [x]) => Node::Unary(Unary::Sqrt, Box::new(self.node(x)?)),
            ("pow", [a, b]) => Node::Binary(Binary::Pow, self.pair(a, b)?),
            ("clamp", [x, low, high]) => {
                Node::Clamp(Box::new([self.node(x)?, self.node(low)?, self.node(high)?]))
            }
            ("roll", [_, _]) => return self.roll(Box::default(), arguments, span),
            ("random", [a, b]) => {
                return self.pair(a, b).and_then(|pair| self.chancy(Node::Random(pair), span));
            }
            ("chance", [p]) => {
                return self.node(p).and_then(|p| self.chancy(Node::Chance(Box::new(p)), span));
            }
            _ if S::FUNCTIONS.contains(&function) => {
                let node = self.scope.call(name, arguments)?;
                return Ok(self.scope.leaf(span, node));
            }
            _ => return Err(bad_call::<S>(name, arguments.len(), span)),
        };
        self.fold(node, span)
    }

    /// Replaces a node over constants with its value, found by the same code that would run later.
    fn fold(&self, node: Node<S::Variable>, span: &Span) -> Lowered<S> {
        let node = match node {
            Node::If(parts) if parts[0].constant().is_some() => {
                let [condition, a, b] = *parts;
                return Ok(if condition.constant().is_some_and(crate::number::holds) { a } else { b });
            }
            other => other,
        };
        if node.is_leaf() || matches!(node, Node::If(_)) {
            return Ok(node);
        }
        let mut trial = Trial::default();
        let mut value = None;
        if node.operands().iter().all(|input| input.constant().is_some()) {
            value = Some(Code::from(node.clone()).value(&[], &mut trial));
        } else if let Node::Binary(Binary::Divide | Binary::FloorDivide | Binary::Remainder, sides) = &node
            && sides[1].constant() == Some(0.0)
        {
            trial.error = Some(EvalError::DivisionByZero);
        }
        match (trial.error, value) {
            (Some(error), _) if !self.conditional => Err(Error::new(span, error.to_string(), error.help())),
            (None, Some(value)) if !trial.drew => Ok(Node::Constant(value + 0.0)),
            (None, Some(_)) if let Some(roll) = trial.roll => Ok(Node::Dice(roll.into())),
            _ => Ok(node),
        }
    }
}

fn bad_call<S: Scope>(name: &Name, given: usize, span: &Span) -> Error {
    match FUNCTIONS.iter().find(|(function, _)| *function == name.text) {
        Some((function, usage)) => {
            let message =
                format!("`{function}` does not take {given} argument{}", if given == 1 { "" } else { "s" });
            Error::new(span, message, format!("write `{usage}`; decimals take a point, as in `0.5`"))
        }
        None => {
            let known = FUNCTIONS.iter().map(|(function, _)| *function).chain(S::FUNCTIONS.iter().copied());
            Error::new(
                &name.span,
                format!("unknown function `{}`", name.text),
                did_you_mean(&name.text, known),
            )
        }
    }
}

/// The environment of a node whose inputs are all constants: it only watches what happens.
#[derive(Default)]
struct Trial {
    drew: bool,
    roll: Option<Roll>,
    error: Option<EvalError>,
}

impl<V> Env<V> for Trial {
    fn slot(&mut self, _: Bank, _: u32) -> f64 {
        unreachable!("only constants are folded")
    }

    fn read(&mut self, _: &V, _: &[f64]) -> f64 {
        unreachable!("only constants are folded")
    }

    fn roll(&mut self, roll: &Roll) -> i64 {
        (self.drew, self.roll) = (true, Some(roll.clone()));
        roll.lowest()
    }

    fn below(&mut self, _: u64) -> u64 {
        self.drew = true;
        0
    }

    fn chance(&mut self, _: f64) -> bool {
        self.drew = true;
        false
    }

    fn fail(&mut self, error: EvalError) {
        self.error.get_or_insert(error);
    }
}
