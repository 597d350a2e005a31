//! What must hold of any bytes at all. Fuzz targets and property tests call these; each panics if it does not.

use super::{CODE_UNIT, CodeObject, Handler, JumpAnalysis, encode_handlers, encode_locations, marshal};

/// Enough to meet every rule, and few enough to keep the time linear in the input.
const MAX_OFFSETS: usize = 64;

/// Data either is refused, or loads as code that survives being written and read again and can be analysed.
pub fn marshal(data: &[u8]) {
    let Ok(code) = marshal::load(data) else { return };
    let written = marshal::dump(&code);
    let reloaded = marshal::load(&written).expect("what was written loads");
    assert_eq!(marshal::dump(&reloaded), written);
    code.walk().take(MAX_OFFSETS).for_each(check);
}

/// Any bytes, taken as the two tables and the bytecode, decode consistently and can be analysed.
pub fn tables(data: &[u8]) {
    let Some((&[line_bytes, handler_bytes, first_line], rest)) = data.split_first_chunk() else { return };
    let (line_table, rest) = rest.split_at(rest.len().min(line_bytes.into()));
    let (exception_table, bytecode) = rest.split_at(rest.len().min(handler_bytes.into()));
    check(&CodeObject {
        stack_size: 32,
        bytecode: bytecode.as_chunks::<2>().0.concat(),
        first_line: first_line.cast_signed().into(),
        line_table: line_table.to_vec(),
        exception_table: exception_table.to_vec(),
        ..CodeObject::default()
    });
}

fn check(code: &CodeObject) {
    check_lines(code);
    check_handlers(code);
    check_jumps(code);
    if let Err(error) = code.verify_alone() {
        assert_eq!(error.qualname, code.qualname);
    }
}

fn offsets() -> impl Iterator<Item = u32> {
    (0..).step_by(CODE_UNIT as usize).take(MAX_OFFSETS)
}

fn check_lines(code: &CodeObject) {
    let ranges: Vec<_> = code.lines().collect();
    assert!(ranges.windows(2).all(|pair| pair[0].end == pair[1].start && pair[0].line != pair[1].line));
    for range in ranges.iter().take(MAX_OFFSETS) {
        assert_eq!((code.line_at(range.start), code.line_at(range.end - CODE_UNIT)), (range.line, range.line));
    }
    // Lines and positions find the entries of a malformed table differently, but must agree once it is rewritten.
    let rewritten = CodeObject { line_table: encode_locations(code.location_entries()), ..code.clone() };
    assert_eq!(encode_locations(rewritten.location_entries()), rewritten.line_table);
    assert!(rewritten.positions().map(|at| at.line).eq(code.positions().map(|at| at.line)));
    for (offset, position) in offsets().zip(rewritten.positions()) {
        assert_eq!(rewritten.line_at(offset), position.line);
    }
}

fn check_handlers(code: &CodeObject) {
    let covers = |handler: &Handler, offset| (handler.start..handler.end).contains(&offset);
    assert!(offsets().all(|offset| code.handler_at(offset).is_none_or(|handler| covers(&handler, offset))));
    // With the ranges in order and apart, bisection must find what a plain search does.
    let mut end = 0;
    let apart = code.handlers().take(MAX_OFFSETS).map(|handler| {
        let start = end + handler.start % 8 / CODE_UNIT * CODE_UNIT;
        end = start + handler.end % 8 / CODE_UNIT * CODE_UNIT;
        Handler { start, end, target: handler.target / CODE_UNIT * CODE_UNIT, ..handler }
    });
    let apart: Vec<_> = apart.collect();
    let rewritten = CodeObject { exception_table: encode_handlers(apart.iter().copied()), ..CodeObject::default() };
    assert!(rewritten.handlers().eq(apart.iter().copied()));
    for offset in offsets() {
        assert_eq!(rewritten.handler_at(offset), apart.iter().copied().find(|handler| covers(handler, offset)));
    }
}

fn check_jumps(code: &CodeObject) {
    let analysis = JumpAnalysis::new(code);
    for (line, _) in analysis.line_starts().take(MAX_OFFSETS) {
        for jump in offsets().filter_map(|offset| analysis.verdict(offset, line, offset % 8 == 2).ok()) {
            assert_eq!((jump.line, code.line_at(jump.target)), (line, Some(line)));
        }
    }
}
