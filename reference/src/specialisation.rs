//! The one trace event that depends on how warm the code is.
//!
//! When a generator ends a `for` loop, the generic `FOR_ITER` reports a `StopIteration` only if a value was returned,
//! while the specialised one always leaves `END_FOR` to report it. Line tracing keeps a `FOR_ITER` generic if it is a
//! jump target with a line, so only the others vary.

use framediff_protocol::Position;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

// The opcodes of CPython 3.14; a test checks them against the `opcode` module.
const EXTENDED_ARG: u8 = 69;
const FOR_ITER: u8 = 70;
const JUMP_BACKWARD: u8 = 75;
const JUMP_BACKWARD_NO_INTERRUPT: u8 = 76;

/// Whether the instruction at `position` is a `FOR_ITER` with no line or no backward jump to it.
pub(crate) fn ends_specialisable_loop(code: &Bound<'_, PyAny>, position: Position) -> PyResult<bool> {
    let bytecode = code.getattr(intern!(code.py(), "co_code"))?.cast_into::<PyBytes>()?;
    let (units, _) = bytecode.as_bytes().as_chunks::<2>();
    let at = usize::try_from(position.lasti).unwrap_or_default() / 2;
    let is_line_point = || position.line.is_some() && backward_targets(units).any(|target| target == at);
    Ok(matches!(units.get(at), Some([FOR_ITER, _])) && !is_line_point())
}

fn backward_targets(units: &[[u8; 2]]) -> impl Iterator<Item = usize> {
    let mut prefix = 0;
    units.iter().enumerate().filter_map(move |(index, &[opcode, low])| {
        let distance = prefix << 8 | usize::from(low);
        prefix = if opcode == EXTENDED_ARG { distance } else { 0 };
        match opcode {
            // This one is followed by a cache entry.
            JUMP_BACKWARD => (index + 2).checked_sub(distance),
            JUMP_BACKWARD_NO_INTERRUPT => (index + 1).checked_sub(distance),
            _ => None,
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_opcodes_are_the_interpreters() {
        crate::Reference::new().unwrap().with_python(|py| {
            let opmap = py.import("opcode").unwrap().getattr("opmap").unwrap();
            let numbers = ["EXTENDED_ARG", "FOR_ITER", "JUMP_BACKWARD", "JUMP_BACKWARD_NO_INTERRUPT"]
                .map(|name| opmap.get_item(name).unwrap().extract::<u8>().unwrap());
            assert_eq!(numbers, [EXTENDED_ARG, FOR_ITER, JUMP_BACKWARD, JUMP_BACKWARD_NO_INTERRUPT]);
        });
    }
}
