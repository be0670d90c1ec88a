//! A tree to instructions.

use crate::code::{ASIDE, Instruction};
use crate::dice::Plain;
use crate::number::tolerance;
use crate::{Bank, Binary, Code, Comparison, Node, Unary};

impl<V> From<Node<V>> for Code<V> {
    fn from(node: Node<V>) -> Self {
        let (mut assembly, is_test) = (
            Assembly { list: Vec::new(), variables: Vec::new(), parts: Vec::new(), landing: 0 },
            node.is_test(),
        );
        if is_test {
            let failures = assembly.test(node, false, 0);
            assembly.point(failures, assembly.list.len() + 1);
        } else {
            assembly.value(node, 0);
        }
        let Assembly { list, variables, parts, .. } = assembly;
        Self { instructions: list.into(), variables: variables.into(), parts: parts.into(), is_test }
    }
}

/// The places of jumps that have yet to be told where to go.
type Pending = Vec<usize>;

/// In its methods, `aside` is the first place that holds no value.
struct Assembly<V> {
    list: Vec<Instruction>,
    variables: Vec<V>,
    parts: Vec<Code<V>>,
    /// The last place at which a jump lands.
    landing: usize,
}

/// The slot and the factor, if `node` is a slot times a constant.
fn scaled_slot<V>(node: &Node<V>) -> Option<(Bank, u32, f64)> {
    match node {
        Node::Slot(bank, index) => Some((*bank, *index, 1.0)),
        Node::Binary(Binary::Multiply, sides) => match **sides {
            // Slots hold stored numbers, so such a product need not be checked for overflow.
            [Node::Slot(bank, index), Node::Constant(times)]
            | [Node::Constant(times), Node::Slot(bank, index)]
                if times.abs() <= 1e12 =>
            {
                Some((bank, index, times))
            }
            _ => None,
        },
        _ => None,
    }
}

impl<V> Assembly<V> {
    /// Adds an instruction, as one with the last if there is such a one and no jump lands between them.
    fn emit(&mut self, instruction: Instruction) {
        use Instruction::*;
        let fused = match (self.list.last().filter(|_| self.landing < self.list.len()), &instruction) {
            (Some(&Local(local)), &AddScaledSlot(bank, index, times)) => {
                LocalAndSlot { bank, index, local, times }
            }
            (Some(&FloorAtLeast(first)), &Between(second, f64::INFINITY)) => FloorAtLeast(first.max(second)),
            _ => return self.list.push(instruction),
        };
        self.list.pop();
        self.list.push(fused);
    }

    fn emit_jump(&mut self, instruction: Instruction) -> Pending {
        self.list.push(instruction);
        vec![self.list.len() - 1]
    }

    fn point(&mut self, pending: Pending, destination: usize) {
        for place in pending {
            if let Some(to) = self.list[place].destination() {
                *to = destination as u32;
            }
        }
    }

    fn land(&mut self, pending: Pending) {
        self.landing = self.list.len();
        self.point(pending, self.landing);
    }

    /// Makes `node` the running value.
    fn value(&mut self, mut node: Node<V>, aside: u8) {
        if usize::from(aside) + 2 > ASIDE && !node.is_leaf() {
            self.list.push(Instruction::Call(self.parts.len() as u32));
            return self.parts.push(node.into());
        }
        // `a + b + c` leans to the left, by too many levels for recursion on a small stack.
        let mut chain = Vec::new();
        while scaled_slot(&node).is_none()
            && let Node::Binary(how, sides) = node
        {
            let [left, right] = *sides;
            let swap = left.constant().is_some() && matches!(how, Binary::Add | Binary::Multiply);
            let (first, second) = if swap { (right, left) } else { (left, right) };
            chain.push((how, second));
            node = first;
        }
        self.first_value(node, aside);
        for (how, right) in chain.into_iter().rev() {
            let instruction = match (how, right) {
                (Binary::Add, Node::Constant(value)) => Instruction::AddConstant(value),
                (Binary::Subtract, Node::Constant(value)) => Instruction::AddConstant(-value),
                (Binary::Add | Binary::Subtract, right)
                    if let Some((bank, index, times)) = scaled_slot(&right) =>
                {
                    Instruction::AddScaledSlot(bank, index, if how == Binary::Add { times } else { -times })
                }
                (Binary::Add, Node::Dice(roll)) if let Some(dice) = roll.as_plain() => {
                    Instruction::AddDice(dice)
                }
                (Binary::Multiply, Node::Constant(value)) => Instruction::Scale(value),
                (Binary::Divide, Node::Constant(value)) if value.abs() >= 1.0 => Instruction::DivideBy(value),
                (Binary::Max, Node::Constant(value)) => Instruction::Between(value, f64::INFINITY),
                (Binary::Min, Node::Constant(value)) => Instruction::Between(f64::NEG_INFINITY, value),
                (_, Node::Constant(value)) => Instruction::WithConstant(how, value),
                (_, Node::Slot(bank, index)) => Instruction::WithSlot(how, bank, index),
                (_, right) => {
                    self.next_operand(right, aside);
                    Instruction::WithAside { how, aside }
                }
            };
            self.emit(instruction);
        }
    }

    /// Sets the running value aside, and makes `node` the running value.
    fn next_operand(&mut self, node: Node<V>, aside: u8) {
        self.list.push(Instruction::SetAside { aside });
        self.value(node, aside + 1);
    }

    fn operands<const N: usize>(&mut self, operands: [Node<V>; N], aside: u8) {
        for (index, operand) in (0..).zip(operands) {
            if index == 0 {
                self.value(operand, aside)
            } else {
                self.next_operand(operand, aside + index - 1)
            }
        }
    }

    fn first_value(&mut self, node: Node<V>, aside: u8) {
        let instruction = match node {
            Node::Constant(value) => Instruction::Constant(value),
            Node::Local(index) => Instruction::Local(index),
            Node::Slot(bank, index) => Instruction::Slot(bank, index),
            Node::Read(variable) => {
                self.variables.push(*variable);
                Instruction::Read(self.variables.len() as u32 - 1)
            }
            Node::Dice(roll) => match roll.as_plain() {
                Some(Plain { count: 1, sides: sides @ 2.. }) => Instruction::Die { sides },
                Some(dice) => Instruction::Dice(dice),
                None => Instruction::OtherDice(roll),
            },
            Node::Binary(..) => match scaled_slot(&node) {
                Some((bank, index, times)) => Instruction::ScaledSlot(bank, index, times),
                None => return self.value(node, aside),
            },
            Node::Unary(how, inner) => {
                self.value(*inner, aside);
                if how == Unary::Floor {
                    Instruction::FloorAtLeast(f64::NEG_INFINITY)
                } else {
                    Instruction::Unary(how)
                }
            }
            Node::Clamp(parts) => match *parts {
                [value, Node::Constant(low), Node::Constant(high)] if low <= high => {
                    self.value(value, aside);
                    Instruction::Between(low, high)
                }
                parts => {
                    self.operands(parts, aside);
                    Instruction::Clamp { aside }
                }
            },
            Node::Roll(form, numbers) if !form.is_plain() => {
                let first = self.parts.len() as u32;
                self.parts.extend(numbers.map(Code::from));
                Instruction::DiceOfParts { form, first }
            }
            Node::Roll(_, numbers) => match *numbers {
                [count, Node::Slot(bank, index), ..] => {
                    self.value(count, aside);
                    Instruction::RollOfSlot(bank, index)
                }
                [count, sides, ..] => {
                    self.operands([count, sides], aside);
                    Instruction::Roll { aside }
                }
            },
            Node::Random(ends) => {
                self.operands(*ends, aside);
                Instruction::Random { aside }
            }
            Node::If(parts) => return self.either(*parts, aside),
            Node::Compare(..) | Node::Not(_) | Node::And(_) | Node::Or(_) | Node::Chance(_) => {
                return self.either([node, Node::Constant(1.0), Node::Constant(0.0)], aside);
            }
        };
        self.list.push(instruction);
    }

    fn either(&mut self, [condition, then, otherwise]: [Node<V>; 3], aside: u8) {
        let failures = self.test(condition, false, aside);
        self.value(then, aside);
        let done = self.emit_jump(Instruction::Jump(0));
        self.land(failures);
        self.value(otherwise, aside);
        self.land(done);
    }

    /// Jumps if `node` comes out as `when`, and otherwise goes on.
    fn test(&mut self, node: Node<V>, when: bool, aside: u8) -> Pending {
        match node {
            Node::Not(inner) => self.test(*inner, !when, aside),
            Node::And(_) => self.chain(node, false, when, aside),
            Node::Or(_) => self.chain(node, true, when, aside),
            Node::Chance(probability) => {
                self.value(*probability, aside);
                self.emit_jump(Instruction::Chance { when, to: 0 })
            }
            Node::Compare(how, sides) => self.compare(how, *sides, when, aside),
            _ => {
                let sign = if when { 1.0 } else { -1.0 };
                let instruction =
                    self.reaches(Node::Unary(Unary::Abs, Box::new(node)), sign, sign * tolerance(0.0), aside);
                self.emit_jump(instruction)
            }
        }
    }

    /// A run of `or`s, which one part that holds is `enough` to settle, or of `and`s, which one that fails is.
    fn chain(&mut self, mut node: Node<V>, enough: bool, when: bool, aside: u8) -> Pending {
        let mut later = Vec::new();
        loop {
            match (node, enough) {
                (Node::Or(sides), true) | (Node::And(sides), false) => {
                    let [left, right] = *sides;
                    later.push(right);
                    node = left;
                }
                (first, _) => break node = first,
            }
        }
        let mut settled = Pending::new();
        for next in later.into_iter().rev() {
            settled.extend(self.test(std::mem::replace(&mut node, next), enough, aside));
        }
        let mut jumps = self.test(node, when, aside);
        if enough == when {
            jumps.extend(settled)
        } else {
            self.land(settled)
        }
        jumps
    }

    fn compare(&mut self, how: Comparison, sides: [Node<V>; 2], when: bool, aside: u8) -> Pending {
        let (to, flip) = (0, if when { 1.0 } else { -1.0 });
        let order = match how {
            Comparison::Greater => Some((flip, flip)),
            Comparison::AtLeast => Some((flip, -flip)),
            Comparison::Less => Some((-flip, flip)),
            Comparison::AtMost => Some((-flip, -flip)),
            Comparison::Equal | Comparison::Unequal => None,
        };
        let instruction = match (sides, order) {
            ([left, Node::Constant(value)], Some((sign, lean))) => {
                self.reaches(left, sign, sign * value + lean * tolerance(value), aside)
            }
            ([left, Node::Slot(bank, index)], Some((sign, lean))) => {
                self.value(left, aside);
                Instruction::ReachesSlot { bank, index, to, sign, lean }
            }
            ([Node::Slot(bank, index), right], Some((sign, lean))) => {
                self.value(right, aside);
                Instruction::ReachesSlot { bank, index, to, sign: -sign, lean }
            }
            ([Node::Local(index), Node::Constant(value)], None) if (how == Comparison::Equal) == when => {
                Instruction::LocalIs { index, to, value, error: tolerance(value) }
            }
            ([Node::Local(index), Node::Constant(value)], None) => {
                Instruction::LocalIsNot { index, to, value, error: tolerance(value) }
            }
            (sides, _) => {
                self.operands(sides, aside);
                Instruction::Compare { how, aside, when, to }
            }
        };
        self.emit_jump(instruction)
    }

    fn reaches(&mut self, node: Node<V>, sign: f64, bound: f64, aside: u8) -> Instruction {
        if let Node::Local(index) = node {
            return Instruction::LocalReaches { index, to: 0, sign, bound };
        }
        self.value(node, aside);
        Instruction::Reaches { to: 0, sign, bound }
    }
}
