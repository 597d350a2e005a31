//! The two traces around a divergence, side by side.

use std::iter::repeat_n;

use framediff_protocol::{Detail, FrameState, Record, Trace};
use serde::{Deserialize, Serialize};
use similar::{Algorithm, capture_diff_slices};

use super::{Evidence, Moment, Rules, fields, locals, records};
use crate::text::shortened;

/// How many records of each side are kept before the divergence, and from it on.
const BEFORE: usize = 24;
const AFTER: usize = 12;
const MAX_CHARS: usize = 400;
/// Of the variables that do not differ.
const MAX_VARIABLES: usize = 24;

/// A stretch of both traces. Each pair has the reference first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Passage {
    /// Records about the same moment share a row.
    pub rows: Vec<Row>,
    /// The row at which the divergence shows. A crash has none.
    pub focus: Option<usize>,
    /// How many of the reference's records come before the rows, and after them.
    pub left_out: [usize; 2],
    /// The frame of each side at the focus, such as `f:3`.
    pub frames: [Option<String>; 2],
    /// The `f_locals` of those frames.
    pub variables: Vec<Row>,
}

/// One record or variable, as each side has it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Row {
    /// The variable's name; empty for a record.
    pub name: String,
    /// `None` where a side lacks it.
    pub sides: [Option<String>; 2],
    /// Whether the sides differ in a way that counts.
    pub differs: bool,
}

impl Passage {
    /// The passage around the place that `evidence` names, or else the ends of the traces.
    pub fn new(traces: [&Trace; 2], evidence: &Evidence, rules: &Rules) -> Passage {
        let [expected, found] = traces.map(|trace| {
            let mut records = records(trace, rules);
            records.pop_if(|last| is_silence(last));
            records.pop_if(|last| is_silence(last));
            records
        });
        let [left, right] = evidence.place.unwrap_or([usize::MAX; 2]);
        let (expected_before, expected_after) = expected.split_at(left.min(expected.len()));
        let (found_before, found_after) = found.split_at(right.min(found.len()));
        let mut rows = align([expected_before, found_before].map(|it| &it[it.len().saturating_sub(BEFORE)..]), rules);
        let focus = evidence.place.map(|_| rows.len());
        rows.extend(align([expected_after, found_after].map(|it| &it[..it.len().min(AFTER)]), rules));
        let frames = [expected_after, found_after].map(|it| it.first().and_then(Record::frame));
        Passage {
            rows,
            focus,
            left_out: [expected_before.len().saturating_sub(BEFORE), expected_after.len().saturating_sub(AFTER)],
            frames: frames.map(|frame| frame.map(FrameState::to_string)),
            variables: variables(frames, rules),
        }
    }
}

fn is_silence(record: &Record) -> bool {
    matches!(record, Record::Output { text: "", .. })
}

fn shorten(text: &str) -> String {
    shortened(text, MAX_CHARS)
}

fn align([expected, found]: [&[Record]; 2], rules: &Rules) -> Vec<Row> {
    let key = |record| (std::mem::discriminant(record), Moment::of(record));
    let [left, right] = [expected, found].map(|records| records.iter().map(key).collect::<Vec<_>>());
    let mut rows = Vec::new();
    for operation in capture_diff_slices(Algorithm::Myers, &left, &right) {
        let (left, right) = (&expected[operation.old_range()], &found[operation.new_range()]);
        let height = left.len().max(right.len());
        let [left, right] = [left, right].map(|it| it.iter().map(Some).chain(repeat_n(None, height - it.len())));
        rows.extend(left.zip(right).map(|(left, right)| {
            let differs = left.zip(right).is_none_or(|(left, right)| {
                key(left) != key(right) || !fields::compare(left, right, false, rules).is_empty()
            });
            let mut sides = [left, right].map(|record| record.map(Record::to_string));
            if let (true, Some(left), Some(right)) =
                (differs && sides[0] == sides[1], left.and_then(Record::frame), right.and_then(Record::frame))
            {
                sides.iter_mut().flatten().zip(contrast([left, right], rules)).for_each(|(text, more)| *text += &more);
            }
            Row { name: String::new(), sides: sides.map(|text| text.as_deref().map(shorten)), differs }
        }));
    }
    rows
}

/// What tells two frames apart whose function and line are the same.
fn contrast(frames: [&FrameState; 2], rules: &Rules) -> [String; 2] {
    let differing: Vec<_> = variables(frames.map(Some), rules).into_iter().filter(|row| row.differs).collect();
    [0, 1].map(|side| {
        let entries = differing.iter().filter_map(|row| Some(format!("{}={}", row.name, row.sides[side].as_ref()?)));
        match frames[side] {
            _ if !differing.is_empty() => format!(" {{{}}}", entries.collect::<Vec<_>>().join(", ")),
            frame if frames[0].callers != frames[1].callers => format!(" from [{}]", frame.callers),
            frame if frames[0].lasti != frames[1].lasti && rules.compares(Detail::Offsets) => {
                format!(" @{}", frame.lasti)
            }
            frame => format!(" {:?}", frame.locals.iter().map(|(name, _)| name).collect::<Vec<_>>()),
        }
    })
}

fn variables(frames: [Option<&FrameState>; 2], rules: &Rules) -> Vec<Row> {
    let row = |name: &str, values: [Option<&str>; 2]| Row {
        name: shorten(name),
        sides: values.map(|value| value.map(shorten)),
        differs: frames.iter().all(Option::is_some)
            && values[0].zip(values[1]).is_none_or(|(left, right)| !rules.same_value(left, right)),
    };
    let rows = locals::pair_variables(frames).into_iter().map(|(name, values)| row(name, values));
    rows.enumerate().filter(|(index, row)| row.differs || *index < MAX_VARIABLES).map(|it| it.1).collect()
}
