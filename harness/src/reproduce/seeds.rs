//! Programs for the exported suite that go through whole tables of behaviours, which random ones are slow to fill.

use framediff_protocol::{Action, Case, EventKind, Program, Script, Step, Target, Trigger};

const GENERATOR: &str = "\
def outer(free):
    def gen(local, cell):
        yield lambda: (cell, free)
    return gen(2, 3)
running = outer(1)
frame = running.gi_frame
proxy = frame.f_locals
";

const CLASS_BODY: &str = "\
import sys
class Body:
    found = [(sys._getframe(), sys._getframe().f_locals) for hidden in (1,)]
[(frame, proxy)] = Body.found
";

const HOOK: &str = "\
import sys
def hook(frame, event, arg):
    if event == 'EVENT' and frame.f_code.co_name == 'delegate':
        ACTION
    frame.f_trace = hook
    frame.f_trace_opcodes = 'EVENT' == 'opcode'
    return hook
def delegate():
    yield from (item for item in ())
    len('')
    len(0)
sys.INSTALL(hook)
list(delegate())
";

pub(super) fn cases() -> impl Iterator<Item = Case> {
    let sources = proxy_operations().into_iter().chain(hook_actions());
    sources.map(|source| Case::new(Program::Source(source.into()), Script::default())).chain(rare_refusals())
}

/// Jumps from and to a stack that is too deep to analyse, and to a handler that nothing can reach.
fn rare_refusals() -> [Case; 3] {
    let deep = format!("a = 0\n[{}\n    a]\n", "a, ".repeat(24));
    let jumps = [(&deep[..], 3, 1), (&deep[..], 1, 3), ("try:\n    pass\nexcept KeyError:\n    pass\n", 2, 4)];
    jumps.map(|(source, from, to)| {
        let trigger = Trigger::first(EventKind::Line, "<module>", from);
        let steps = vec![Step { trigger, target: Target::Current, action: Action::Jump { to } }];
        Case::new(Program::Source(source.into()), Script { steps })
    })
}

/// Every operation of `f_locals`, on every kind of name, in every state of a frame.
fn proxy_operations() -> Vec<String> {
    let generator_states = ["", "next(running)\n", "list(running)\n", "list(running)\nframe.clear()\n"];
    let tables: [(&str, &[&str], &[&str]); 2] = [
        (GENERATOR, &generator_states, &["local", "cell", "free", "extra"]),
        (CLASS_BODY, &["", "frame.clear()\n"], &["hidden"]),
    ];
    let mut sources = Vec::new();
    for (setup, states, names) in tables {
        for (state, name) in states.iter().flat_map(|state| names.iter().map(move |name| (state, name))) {
            let operations = ["result = ITEM", "ITEM = 4\nresult = ITEM", "del ITEM"];
            sources.extend(
                operations.map(|each| format!("{setup}{state}{}\n", each.replace("ITEM", &format!("proxy['{name}']")))),
            );
        }
    }
    sources
}

/// A hook that raises, and one that jumps, at each of the rarer events.
fn hook_actions() -> impl Iterator<Item = String> {
    ["opcode", "exception", "c_call", "c_return", "c_exception"].into_iter().flat_map(|event| {
        let hook = HOOK
            .replace("EVENT", event)
            .replace("INSTALL", if event.starts_with("c_") { "setprofile" } else { "settrace" });
        ["raise KeyError", "frame.f_lineno = frame.f_lineno"].map(|action| hook.replace("ACTION", action))
    })
}
