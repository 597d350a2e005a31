//! The one trace event that depends on how warm the code is.
//!
//! When a generator ends a `for` loop, the generic `FOR_ITER` reports a `StopIteration` only if a value was returned,
//! while the specialised one always leaves `END_FOR` to report it. Line tracing keeps a `FOR_ITER` generic if it is a
//! jump target, so only the others vary.

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

// The opcodes of CPython 3.14; a test checks them against the `opcode` module.
const END_FOR: u8 = 9;
const EXTENDED_ARG: u8 = 69;
const FOR_ITER: u8 = 70;
const JUMP_BACKWARD: u8 = 75;
const JUMP_BACKWARD_NO_INTERRUPT: u8 = 76;

/// Whether the instruction at byte `lasti` is an `END_FOR`, or a `FOR_ITER` that no backward jump lands on.
pub(crate) fn ends_specialisable_loop(code: &Bound<'_, PyAny>, lasti: i32) -> PyResult<bool> {
    let bytecode = code.getattr(intern!(code.py(), "co_code"))?.cast_into::<PyBytes>()?;
    let (units, _) = bytecode.as_bytes().as_chunks::<2>();
    let at = usize::try_from(lasti).unwrap_or_default() / 2;
    Ok(match units.get(at) {
        Some([END_FOR, _]) => true,
        Some([FOR_ITER, _]) => !backward_targets(units).any(|target| target == at),
        _ => false,
    })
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
            let numbers = ["END_FOR", "EXTENDED_ARG", "FOR_ITER", "JUMP_BACKWARD", "JUMP_BACKWARD_NO_INTERRUPT"]
                .map(|name| opmap.get_item(name).unwrap().extract::<u8>().unwrap());
            assert_eq!(numbers, [END_FOR, EXTENDED_ARG, FOR_ITER, JUMP_BACKWARD, JUMP_BACKWARD_NO_INTERRUPT]);
        });
    }
}
