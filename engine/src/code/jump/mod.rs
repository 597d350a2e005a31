//! What `frame.f_lineno = line` does: where it lands, why it is refused, and whether CPython survives it.

mod hazard;
mod shape;

pub use hazard::Hazard;
pub use shape::StackKind;

use super::roles::{Purpose, Role, Roles, is_continuation};
use super::{CodeObject, Instruction, Opcode};
use shape::{Shape, Shapes};

/// A jump that CPython accepts.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Jump {
    /// The offset that it lands on.
    pub target: u32,
    /// The line that it lands on: the one asked for, or the next that has code.
    pub line: i32,
    /// What CPython takes the entries that it pops to be, top first.
    pub popped: Vec<StackKind>,
    /// Why running on from there is unsafe, if it is.
    pub hazard: Option<Hazard>,
}

/// Why a jump does not happen. It displays as the message of CPython's `ValueError`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub enum JumpRefusal {
    /// The line is below `co_firstlineno`.
    #[error("line {0} comes before the current code block")]
    BeforeCode(i32),
    /// No line from this one on has code.
    #[error("line {0} comes after the current code block")]
    AfterCode(i32),
    /// The stack has more than 21 entries. The spelling is CPython's.
    #[error("stack to deep to analyze")]
    SourceTooDeep,
    /// No path leads to the current instruction.
    #[error("can't jump from unreachable code")]
    SourceUnreachable,
    /// The target's stack has more than 21 entries.
    #[error("stack is too deep to analyze")]
    TargetTooDeep,
    /// No path leads to the target.
    #[error("can't jump into an exception handler, or code may be unreachable")]
    TargetUnreachable,
    /// The target expects an exception on top of the stack.
    #[error("can't jump into an 'except' block as there's no exception")]
    IntoExcept,
    /// The target expects a saved offset on top of the stack.
    #[error("can't jump into a re-raising block as there's no location")]
    IntoReraise,
    /// The target expects an iterator on top of the stack.
    #[error("can't jump into the body of a for loop")]
    IntoLoop,
    /// The target expects other entries, as in the body of a `with`.
    #[error("incompatible stacks")]
    IncompatibleStacks,
    /// No `ValueError`: CPython never answers. It gets this far once the line has passed both range checks.
    #[error("{}", Hazard::DeepHandler)]
    NeverReturns,
}

/// An offset at which the line changes.
#[derive(Clone, Copy, Debug)]
struct LineStart {
    line: i32,
    offset: u32,
    shape: Shape,
    /// What is wrong with landing here, wherever from.
    hazard: Option<Hazard>,
}

/// All that jumps within one code object depend on, worked out once.
///
/// ```
/// use framediff_engine::code::{CodeObject, JumpAnalysis, JumpRefusal, Opcode::*};
///
/// // 1  def f(items):
/// // 2      for item in items:
/// // 3          pass
/// // 4      return 0
/// let code = CodeObject {
///     bytecode: [
///         (Resume, 0), (LoadFast, 0), (GetIter, 0), (ForIter, 4), (Cache, 0), (PopTop, 0), (Nop, 0),
///         (JumpBackward, 6), (Cache, 0), (EndFor, 0), (PopIter, 0), (LoadSmallInt, 0), (ReturnValue, 0),
///     ]
///     .into_iter()
///     .flat_map(|(opcode, arg)| [opcode as u8, arg])
///     .collect(),
///     line_table: vec![0xE8, 0, 0xEC, 2, 0xEA, 2, 0xE9, 3, 0xE9, 4],
///     first_line: 1,
///     stack_size: 2,
///     ..CodeObject::default()
/// };
/// let jumps = JumpAnalysis::new(&code);
/// assert_eq!(jumps.verdict(2, 3, false), Err(JumpRefusal::IntoLoop));
///
/// let out_of_the_loop = jumps.verdict(12, 4, false)?;
/// assert_eq!((out_of_the_loop.target, out_of_the_loop.popped.len(), out_of_the_loop.hazard), (22, 1, None));
/// # Ok::<(), JumpRefusal>(())
/// ```
#[derive(Debug)]
pub struct JumpAnalysis {
    first_line: i32,
    /// By line, then offset.
    starts: Vec<LineStart>,
    shapes: Option<Shapes>,
    roles: Roles,
}

impl JumpAnalysis {
    /// Analyses `code`, which need not be well-formed.
    pub fn new(code: &CodeObject) -> JumpAnalysis {
        let mut instructions = Vec::with_capacity(code.bytecode.len() / 4);
        instructions.extend(code.instructions());
        let shapes = Shapes::new(code, &instructions);
        let roles = Roles::new(code, &instructions, Purpose::Jumps);
        let generator_made_at = instructions.iter().find(|i| i.opcode == Opcode::ReturnGenerator).map(|i| i.offset);
        let mut starts: Vec<LineStart> = Vec::new();
        for range in code.lines() {
            let Some(line) = range.line.filter(|&line| starts.last().is_none_or(|last| last.line != line)) else {
                continue;
            };
            let offset = range.start;
            let hazard = if Some(offset) <= generator_made_at {
                Some(Hazard::GeneratorRestart)
            } else {
                splits_instructions(offset, &instructions, &roles).then_some(Hazard::WrongRole)
            };
            let shape = shapes.as_ref().map_or(Shape::UNREACHED, |shapes| shapes.at(offset));
            starts.push(LineStart { line, offset, shape, hazard });
        }
        starts.sort_unstable_by_key(|start| (start.line, start.offset));
        JumpAnalysis { first_line: code.first_line, starts, shapes, roles }
    }

    /// Whether every jump to a line within the code ends in [`JumpRefusal::NeverReturns`].
    pub fn hangs(&self) -> bool {
        self.shapes.is_none()
    }

    /// The lines that have code, in order, each with an offset at which it starts. A line can have several.
    pub fn line_starts(&self) -> impl Iterator<Item = (i32, u32)> {
        self.starts.iter().map(|start| (start.line, start.offset))
    }

    /// How many entries the stack really has before the instruction at `offset`, if that can be reached.
    pub fn stack_depth(&self, offset: u32) -> Option<u32> {
        self.roles.at(offset).map(|state| state.stack.depth)
    }

    /// What CPython takes the stack at `offset` to be, top first; `None` if too deep or unreachable.
    pub fn stack_kinds(&self, offset: u32) -> Option<Vec<StackKind>> {
        let shape = self.shapes.as_ref()?.at(offset);
        (shape >= Shape::EMPTY).then(|| pops(shape, Shape::EMPTY))
    }

    /// Judges a jump to `line` by a frame whose `f_lasti` is `from_offset`, in an event that allows jumps.
    ///
    /// `suspended` is for the frame of a suspended generator, whose yielded value is already off the stack.
    pub fn verdict(&self, from_offset: u32, line: i32, suspended: bool) -> Result<Jump, JumpRefusal> {
        if line < self.first_line {
            return Err(JumpRefusal::BeforeCode(line));
        }
        let later = &self.starts[self.starts.partition_point(|start| start.line < line)..];
        let first = later.first().filter(|_| line >= 0).ok_or(JumpRefusal::AfterCode(line))?;
        let source = self.shapes.as_ref().ok_or(JumpRefusal::NeverReturns)?.at(from_offset);
        let best = later
            .iter()
            .take_while(|start| start.line == first.line)
            .filter(|start| source.fits(start.shape))
            .reduce(|best, start| if start.shape > best.shape { start } else { best })
            .ok_or_else(|| source.refusal(first.shape))?;
        let popped = pops(if suspended { source.pop() } else { source }, best.shape);
        let hazard = best.hazard.or_else(|| self.hazard(from_offset, best.offset, &popped, suspended));
        Ok(Jump { target: best.offset, line: best.line, popped, hazard })
    }

    /// Why it is unsafe for a tracer to raise before the instruction at `offset`, if it is.
    ///
    /// A comprehension that borrows a cell variable's slot has a few instructions outside its own handler.
    pub fn raise_hazard(&self, offset: u32) -> Option<Hazard> {
        self.roles.raise_loses_cell(offset).then_some(Hazard::LostCell)
    }

    fn hazard(&self, from: u32, to: u32, popped: &[StackKind], suspended: bool) -> Option<Hazard> {
        let Some((source, target)) = self.roles.at(from).zip(self.roles.at(to)) else { return Some(Hazard::WrongRole) };
        if !source.has_cells_of(target) {
            return Some(Hazard::LostCell);
        }
        let yielded = usize::from(suspended);
        let restores_no_exception = (self.roles.entries(source.stack).skip(yielded).zip(popped))
            .any(|(entry, &kind)| kind == StackKind::Except && !entry.role.is_a(Role::MaybeException));
        if restores_no_exception || source.stack.depth as usize != target.stack.depth as usize + popped.len() + yielded
        {
            return Some(Hazard::WrongRole);
        }
        let mut hazard = None;
        for (actual, expected) in self.roles.replacements(source.stack, target.stack) {
            if !self.roles.can_replace(actual, expected) {
                return Some(Hazard::WrongRole);
            }
            if actual.borrowed_from.is_some() && actual.borrowed_from != expected.borrowed_from {
                hazard = Some(Hazard::BorrowedLocal);
            }
            if actual.role == Role::SuperMethod && expected.role != Role::SuperMethod {
                hazard = hazard.or(Some(Hazard::Specialisation));
            }
        }
        hazard
    }
}

fn pops(source: Shape, target: Shape) -> Vec<StackKind> {
    std::iter::successors(Some(source), |shape| Some(shape.pop()))
        .take_while(|&shape| shape > target)
        .map(Shape::top)
        .collect()
}

/// Only hand-made line tables start a line at such a place.
fn splits_instructions(offset: u32, instructions: &[Instruction], roles: &Roles) -> bool {
    let Ok(index @ 1..) = instructions.binary_search_by_key(&offset, |instruction| instruction.offset) else {
        return false;
    };
    let top = roles.at(offset).and_then(|state| roles.entries(state.stack).next());
    is_continuation(instructions[index - 1], instructions[index], top.map(|entry| entry.role))
}
