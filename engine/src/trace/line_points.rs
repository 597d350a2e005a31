//! Finds the instructions before which a `line` event can fire.

use crate::code::Opcode;
use crate::interpreter::Code;

/// These end a construct, or must stay visible as they are, so they never start a line.
fn can_start_line(opcode: Opcode) -> bool {
    !matches!(opcode, Opcode::Resume | Opcode::EndFor | Opcode::PopIter | Opcode::EndSend | Opcode::EndAsyncFor)
}

/// A line point starts a line in the bytecode, is jumped to, or starts a handler.
pub(crate) fn mark_line_points(code: &mut Code) {
    let traceable = code.first_traceable..code.ops.len() - 1;
    let mut points = Vec::new();
    let mut last_line = None;
    for index in traceable.clone() {
        let (op, line) = (code.ops[index], code.places[index].line);
        if can_start_line(op.opcode) && std::mem::replace(&mut last_line, line) != line {
            points.push(index);
        }
        let target = match op.opcode {
            // Both land behind the instruction that ends them.
            Opcode::ForIter | Opcode::Send => op.arg as usize + 1,
            Opcode::EndAsyncFor => continue,
            opcode if opcode.jumps_forward() || opcode.jumps_backward() => op.arg as usize,
            _ => continue,
        };
        points.extend(code.ops.get(target).filter(|op| op.opcode != Opcode::PopIter).map(|_| target));
    }
    let handlers = code.object().handlers().map(|handler| code.index_at(handler.target));
    points.extend(handlers.filter(|&index| code.ops[index].opcode != Opcode::EndAsyncFor));
    for index in points.into_iter().filter(|index| traceable.contains(index)) {
        code.ops[index].is_line_point = code.places[index].line.is_some();
    }
}
