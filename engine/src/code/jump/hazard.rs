//! The situations in which CPython is no oracle.

/// Something that CPython 3.14 lets happen, but that crashes it, corrupts it or has no one right outcome.
///
/// ```
/// use framediff_engine::code::Hazard;
///
/// assert_eq!(Hazard::LostCell.rule(), "K4");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, thiserror::Error)]
pub enum Hazard {
    /// K1.
    #[error("the jump runs the start of a generator or coroutine again, which makes a second one from its frame")]
    GeneratorRestart,
    /// K2.
    #[error("the jump moves a frame that is in the middle of a call")]
    CallerFrame,
    /// K3.
    #[error("the jump moves a frame that is suspended or has finished")]
    InactiveFrame,
    /// K4.
    #[error("a comprehension is left before it puts a cell back, so later code takes another object for that cell")]
    LostCell,
    /// K5.
    #[error("the jump leaves an entry on the stack that the code at the target takes for something else")]
    WrongRole,
    /// K6.
    #[error("the tracer raises after a jump, so the old position's handler gets the new position's stack")]
    JumpThenRaise,
    /// K7.
    #[error("the jump keeps a borrowed reference to a local, which the code at the target may release")]
    BorrowedLocal,
    /// K8.
    #[error("the frame is cleared while f_locals is looking up a key in it")]
    ClearDuringLookup,
    /// K9.
    #[error("f_locals writes twice to a free variable of a cleared frame, and takes the first value for its cell")]
    FreeSlotWithoutCell,
    /// K10.
    #[error("the jump at a yield releases the yielded value, which the profiler is then given")]
    ReleasedYield,
    /// K11.
    #[error("a jump pops the stack while another jump of that frame is under way, which then pops too much")]
    NestedJump,
    /// K12.
    #[error("a result is taken from a StopIteration that has no value, as its __init__ was skipped")]
    StopWithoutValue,
    /// The analysis behind `f_lineno` loops for ever.
    #[error("setting f_lineno never returns in code that has an exception handler at stack depth 22")]
    DeepHandler,
    /// An event or a value that a specialised instruction gives and the generic one does not.
    #[error("what the program would see depends on how often CPython has run this code")]
    Specialisation,
}

impl Hazard {
    /// Every hazard, in the order of the rules.
    pub const ALL: [Hazard; 14] = [
        Hazard::GeneratorRestart,
        Hazard::CallerFrame,
        Hazard::InactiveFrame,
        Hazard::LostCell,
        Hazard::WrongRole,
        Hazard::JumpThenRaise,
        Hazard::BorrowedLocal,
        Hazard::ClearDuringLookup,
        Hazard::FreeSlotWithoutCell,
        Hazard::ReleasedYield,
        Hazard::NestedJump,
        Hazard::StopWithoutValue,
        Hazard::DeepHandler,
        Hazard::Specialisation,
    ];

    /// The short name under which summaries count it.
    pub const fn rule(self) -> &'static str {
        match self {
            Hazard::GeneratorRestart => "K1",
            Hazard::CallerFrame => "K2",
            Hazard::InactiveFrame => "K3",
            Hazard::LostCell => "K4",
            Hazard::WrongRole => "K5",
            Hazard::JumpThenRaise => "K6",
            Hazard::BorrowedLocal => "K7",
            Hazard::ClearDuringLookup => "K8",
            Hazard::FreeSlotWithoutCell => "K9",
            Hazard::ReleasedYield => "K10",
            Hazard::NestedJump => "K11",
            Hazard::StopWithoutValue => "K12",
            Hazard::DeepHandler => "depth-22",
            Hazard::Specialisation => "specialisation",
        }
    }
}
