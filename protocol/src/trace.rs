//! The record of one run.

use crate::{MalformedRecord, Record, StepStatus};

/// The record of one run, as text: a line per [`Record`], with tabs between its fields.
///
/// Runs agree exactly when their texts are equal, so a trace is taken apart only after a mismatch. A trace that is
/// reused keeps its buffer, and recording then allocates nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Trace {
    pub(crate) text: String,
    pub(crate) events: u32,
    pub(crate) jumped: bool,
    pub(crate) is_masked: bool,
}

impl Trace {
    /// A run with more events than this is over budget.
    pub const MAX_EVENTS: u32 = 200_000;
    /// A run whose record, or whose output, is longer than this is over budget.
    pub const MAX_BYTES: usize = 32 << 20;

    /// Checks and adopts text that was recorded elsewhere.
    pub fn from_text(text: String) -> Result<Trace, MalformedRecord> {
        let (mut events, mut jumped, mut event_line) = (0, false, None);
        for line in text.split_terminator('\n') {
            match Record::parse(line)? {
                Record::Event { frame, .. } => (events, event_line) = (events + 1, frame.line),
                Record::Step { action: "jump", status: StepStatus::Done, frame: Some(frame), .. } => {
                    jumped |= frame.line != event_line;
                }
                _ => {}
            }
        }
        Ok(Trace { text, events, jumped, is_masked: false })
    }

    /// The whole record.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The records, in order.
    pub fn records(&self) -> impl Iterator<Item = Record<'_>> {
        self.text.split_terminator('\n').map(|line| Record::parse(line).expect("a trace holds only whole records"))
    }

    /// Whether the run came to its end.
    pub fn has_end(&self) -> bool {
        self.text.rsplit('\n').any(|line| line.starts_with("end\t"))
    }

    /// How many trace events were recorded.
    pub fn events(&self) -> u32 {
        self.events
    }

    /// Whether a step made a jump that was accepted and landed on another line.
    pub fn jumped(&self) -> bool {
        self.jumped
    }

    /// Whether an event was left out because it depends on CPython's specialisation.
    pub fn is_masked(&self) -> bool {
        self.is_masked
    }

    /// Notes that such an event was left out.
    pub fn note_mask(&mut self) {
        self.is_masked = true;
    }

    /// Empties the trace and keeps its buffer.
    pub fn clear(&mut self) {
        self.text.clear();
        (self.events, self.jumped, self.is_masked) = (0, false, false);
    }
}
