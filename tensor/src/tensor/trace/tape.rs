//! The tape. It knows no shape and no scalar type, so it is compiled once, in this crate.
#![allow(unsafe_code)]

use super::cells::only_column;
use super::{Kept, Op, Traced};
use crate::element::Element;
use crate::kernels::geometry::Geometry;
use crate::scalar::ScalarType;
use crate::shape::Shape;
use crate::storage::{Mark, Marks, WeakOwner};
use crate::tensor::Tensor;
use std::any::Any;
use std::cell::RefCell;

/// The cells of a node that an operand is. Each shape operation ends up as one of these.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub(crate) node: usize,
    /// The number of the node's cells, and their type.
    pub(crate) whole: (usize, ScalarType),
    pub(crate) offset: isize,
    pub(crate) geometry: Geometry,
}

/// An operand of a node.
pub(crate) struct Input {
    pub(crate) geometry: Geometry,
    /// Its node, that node's cells and its offset in them, if it wants a gradient.
    source: Option<(usize, (usize, ScalarType), isize)>,
    kept: Option<Kept>,
}

impl Input {
    pub(crate) fn wants(&self) -> bool {
        self.source.is_some()
    }

    pub(crate) fn place(&self) -> Option<Place> {
        let (node, whole, offset) = self.source?;
        Some(Place {
            node,
            whole,
            offset,
            geometry: self.geometry,
        })
    }

    pub(crate) fn kept(&self) -> &Kept {
        self.kept
            .as_ref()
            .expect("`Op::reads` lists what a rule reads")
    }
}

/// A parameter or an operation, whose result is dense.
struct Node {
    op: Op,
    /// Where its operands start in the tape's list.
    inputs: usize,
    /// The result. An operation that has panicked has none.
    cells: Option<Cells>,
    kept: Option<Kept>,
    custom: Option<Box<dyn Any>>,
}

#[derive(Clone, Copy)]
struct Cells {
    first: *mut u8,
    len: usize,
    scalar: ScalarType,
    /// It is alive as long as some tensor has the node's mark.
    block: WeakOwner,
}

/// A node, as the tape lends it to a rule.
pub(crate) struct Entry<'a> {
    pub(crate) op: &'a Op,
    pub(crate) inputs: &'a [Input],
    /// The result, with one axis, if the rule reads it.
    pub(crate) result: Option<&'a Kept>,
    pub(crate) custom: Option<Box<dyn Any>>,
}

struct Tape {
    nodes: Vec<Node>,
    inputs: Vec<Input>,
    marks: Marks,
}

thread_local!(static TAPE: RefCell<Option<Tape>> = const { RefCell::new(None) });

impl Tape {
    fn source(&self, operand: &Traced<'_>) -> Option<(usize, Cells, isize)> {
        let node = self.marks.node_of(operand.mark)?;
        let cells = self.nodes[node].cells.expect("only a result is marked");
        let bytes = operand.first.addr().wrapping_sub(cells.first.addr()) as isize;
        Some((node, cells, bytes >> cells.scalar.size().trailing_zeros()))
    }

    fn input(&self, operand: &Traced<'_>, is_read: bool) -> Input {
        let (source, geometry) = (self.source(operand), operand.geometry);
        let kept = is_read.then(|| match source {
            // SAFETY: the operand borrows from a tensor with this node's mark, which keeps the node's block
            // alive. Until the tape ends, each tensor that has these cells has that mark, so none writes them.
            Some((_, cells, _)) => unsafe {
                Kept::shared(operand.first, operand.scalar, geometry, cells.block)
            },
            None => Kept::copied(operand),
        });
        let source = source.map(|(node, cells, offset)| (node, (cells.len, cells.scalar), offset));
        Input {
            geometry,
            source,
            kept,
        }
    }

    #[track_caller]
    fn push(&mut self, op: &Op, operands: &[Traced<'_>]) -> Mark {
        let (mark, inputs) = (self.marks.of_node(self.nodes.len()), self.inputs.len());
        // The node comes first, so that the operands are its own even if keeping one panics.
        self.nodes.push(Node {
            op: *op,
            inputs,
            cells: None,
            kept: None,
            custom: None,
        });
        for (at, operand) in operands.iter().enumerate() {
            let is_read = op.reads(at, |other| {
                self.marks.node_of(operands[other].mark).is_some()
            });
            self.inputs.push(self.input(operand, is_read));
        }
        mark
    }
}

/// An operation that has started, and the mark that its result will have.
#[must_use]
pub struct Step(Mark);

impl Step {
    pub(crate) const NONE: Self = Self(Mark::NONE);

    /// Adds a node to this thread's tape, unless no operand has a live mark.
    #[cold]
    #[inline(never)]
    #[track_caller]
    pub(crate) fn start(op: &Op, operands: &[Traced<'_>]) -> Self {
        let (mut tape, mut is_wanted) = (Lent::take(), false);
        for operand in operands {
            let is_ours =
                (tape.0.as_ref()).is_some_and(|tape| tape.marks.node_of(operand.mark).is_some());
            assert!(
                is_ours || !operand.mark.is_live(),
                "this tensor belongs to another call of `grad`, on another thread or around this one: give each \
                 thread a clone of the model and a call of its own, or `detach()` first"
            );
            if let Op::Refused = op {
                operand.mark.refuse_if_live();
            }
            is_wanted |= is_ours;
        }
        match &mut tape.0 {
            Some(tape) if is_wanted => Self(tape.push(op, operands)),
            _ => Self::NONE,
        }
    }

    #[inline(never)]
    fn parameter() -> Self {
        TAPE.with_borrow_mut(|tape| {
            tape.as_mut()
                .map_or(Self::NONE, |tape| Self(tape.push(&Op::Param, &[])))
        })
    }

    /// Marks `result`, which must have no live mark of its own.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn finish<T: Element, S: Shape>(self, mut result: Tensor<T, S>) -> Tensor<T, S> {
        self.mark(&mut result);
        result
    }

    #[inline(always)]
    #[track_caller]
    fn mark<T: Element, S: Shape>(self, result: &mut Tensor<T, S>) {
        if Tensor::<T, S>::MAY_BE_MARKED && self.0.is_some() {
            let mark = self.record(
                only_column::<T>(result.pointers()),
                result.len(),
                result.storage().0.downgrade(),
            );
            // SAFETY: the gate in `pointers` has found no live mark, and the node has this tensor's cells and block.
            unsafe { result.set_mark(mark) }
        }
    }

    /// The arguments are those of an owned dense tensor, which is then given the mark.
    #[cold]
    #[inline(never)]
    fn record(
        self,
        (first, scalar): (*mut u8, Option<ScalarType>),
        len: usize,
        block: WeakOwner,
    ) -> Mark {
        let scalar = scalar.expect("only floats are marked");
        self.with_node(|node| {
            node.cells = Some(Cells {
                first,
                len,
                scalar,
                block,
            });
            if node.op.reads_result() {
                // SAFETY: the tensor keeps its block alive, and the mark will keep it from being written.
                node.kept =
                    Some(unsafe { Kept::shared(first, scalar, Geometry::dense(&[len]), block) });
            }
        });
        self.0
    }

    fn with_node(&self, f: impl FnOnce(&mut Node)) {
        TAPE.with_borrow_mut(|tape| {
            const OWN: &str = "a step ends on the tape that it started on";
            let tape = tape.as_mut().expect(OWN);
            f(&mut tape.nodes[tape.marks.node_of(self.0).expect(OWN)]);
        });
    }

    /// Gives the node the user's rule.
    pub(crate) fn with_rule<R: Any>(self, rule: impl FnOnce() -> R) -> Self {
        if self.0.is_some() {
            let rule: Box<dyn Any> = Box::new(rule());
            self.with_node(|node| node.custom = Some(rule));
        }
        self
    }

    /// Panics if the step is being recorded, for a result that cannot have a mark.
    #[cfg(feature = "linalg")]
    #[inline(always)]
    #[track_caller]
    pub(crate) fn refuse<R>(self, result: R) -> R {
        assert!(
            !self.0.is_some(),
            "this would lose a gradient, which an `Array` cannot carry: pass its `view()`"
        );
        result
    }
}

/// This thread's tape, for a function whose panics must name its caller, which a closure's do not.
struct Lent(Option<Tape>);

impl Lent {
    fn take() -> Self {
        Self(TAPE.take())
    }
}

impl Drop for Lent {
    fn drop(&mut self) {
        TAPE.set(self.0.take());
    }
}

impl<T: Element, S: Shape> Tensor<T, S> {
    /// Makes the tensor a parameter on this thread's tape, if there is one. It refuses one with a live mark.
    pub(crate) fn watch(&mut self) -> bool {
        let is_free = !self.mark().is_live();
        if is_free {
            Step::parameter().mark(self);
        }
        is_free
    }
}

/// A new tape on this thread. It sets aside the one before it, which a stolen job of rayon's may find.
pub(crate) struct Recording {
    outer: Option<Tape>,
}

impl Recording {
    #[track_caller]
    pub(crate) fn start() -> Self {
        let tape = Tape {
            nodes: Vec::with_capacity(16),
            inputs: Vec::with_capacity(16),
            marks: Marks::new(),
        };
        Self {
            outer: TAPE.replace(Some(tape)),
        }
    }

    /// Where `cells` are on the tape, and how many nodes that has.
    pub(crate) fn find(&self, cells: &Traced<'_>) -> Option<(Place, usize)> {
        TAPE.with_borrow(|tape| {
            let tape = tape.as_ref()?;
            Some((tape.input(cells, false).place()?, tape.nodes.len()))
        })
    }

    /// Ends the tape. It lends `rule` each node that `is_reached`, with its number, from the last to the
    /// first, and frees what the node kept. The result has each parameter's number and mark.
    pub(crate) fn play<G>(
        self,
        state: &mut G,
        is_reached: impl Fn(&G, usize) -> bool,
        rule: impl Fn(&mut G, usize, Entry<'_>),
    ) -> Vec<(usize, Mark)> {
        let (mut tape, mut parameters) =
            (TAPE.take().expect("the recording has a tape"), Vec::new());
        while let Some(mut node) = tape.nodes.pop() {
            let (number, inputs) = (tape.nodes.len(), &mut tape.inputs[node.inputs..]);
            match node.op {
                Op::Param => parameters.push((number, tape.marks.of_node(number))),
                _ if !is_reached(state, number) => {}
                _ => {
                    if node.custom.is_none() {
                        let kept = inputs.iter_mut().map(|input| &mut input.kept);
                        kept.chain([&mut node.kept]).flatten().for_each(Kept::widen);
                    }
                    rule(
                        state,
                        number,
                        Entry {
                            op: &node.op,
                            inputs,
                            result: node.kept.as_ref(),
                            custom: node.custom,
                        },
                    );
                }
            }
            tape.inputs.truncate(node.inputs);
        }
        parameters.reverse();
        parameters
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        // A user's rule may be dropped with the tape, so that comes last.
        drop(TAPE.replace(self.outer.take()));
    }
}
