//! The harness can fail: subjects that are wrong on purpose are caught, each with the right aspect.

use std::collections::BTreeSet;

use framediff::compare::{Comparer, Setup, Verdict};
use framediff::diff::{Aspect, Divergence, Rules};
use framediff::generate::entropy;
use framediff::subjects::{Side, embedded};
use framediff_protocol::{Action, Case, Executable, Halt, Literal, Mode, Subject, Trace};
use framediff_reference::Reference;

/// CPython, but for a fault in what it does or in what it reports.
struct Wrong {
    cpython: Reference,
    bend_action: fn(&mut Action),
    bend_record: fn(&str) -> String,
}

impl Subject for Wrong {
    fn version(&self) -> String {
        "wrong".into()
    }

    fn load(&mut self, executable: Executable<'_>) -> Result<(), Halt> {
        self.cpython.load(executable)
    }

    fn run(&mut self, mode: Mode<'_>, trace: &mut Trace) -> Result<(), Halt> {
        if let Mode::Traced(script) = mode {
            let mut script = script.clone();
            script.steps.iter_mut().for_each(|step| (self.bend_action)(&mut step.action));
            self.cpython.run(Mode::Traced(&script), trace)?;
        } else {
            self.cpython.run(mode, trace)?;
        }
        *trace = Trace::from_text(trace.text().split_inclusive('\n').map(self.bend_record).collect()).unwrap();
        Ok(())
    }
}

fn comparer(rules: Rules, bend_action: fn(&mut Action), bend_record: fn(&str) -> String) -> Comparer {
    let setup = Setup { subject: Side::Embedded, rules, ..Setup::default() };
    Comparer::with_subject(&setup, Box::new(Wrong { cpython: embedded().unwrap(), bend_action, bend_record })).unwrap()
}

fn acting(bend: fn(&mut Action)) -> Comparer {
    comparer(Rules::strict(), bend, str::to_owned)
}

fn reporting(bend: fn(&str) -> String) -> Comparer {
    comparer(Rules::strict(), |_| (), bend)
}

fn writes_another_value(action: &mut Action) {
    if let Action::Write { value, .. } = action {
        *value = Literal::Int(-77);
    }
}

fn refuses_jumps(action: &mut Action) {
    if let Action::Jump { to } = action {
        *to = 10_000;
    }
}

fn repeats_line_3(record: &str) -> String {
    record.repeat(if record.starts_with("line\t") && record.split('\t').nth(3) == Some("3") { 2 } else { 1 })
}

fn confuses_unbound_errors(record: &str) -> String {
    record.replace("UnboundLocalError(", "NameError(")
}

const CASE: &str = r#"def f(a):
    b = 2
    c = 3
    try:
        del a, a
    except NameError:
        return b
print(f(1))
# /// framediff
# steps = [
#   { on = "line", in = "f", line = 2, do = "jump", to = 3 },
#   { on = "line", in = "f", line = 4, do = "write", key = "b", value = 5 },
# ]
# ///
"#;

fn divergences(mut comparer: Comparer, case: &str) -> Vec<Divergence> {
    let outcome = comparer.check(&Case::parse(case.as_bytes()).unwrap()).unwrap();
    assert_eq!(outcome.verdict, if outcome.divergences.is_empty() { Verdict::Agreed } else { Verdict::Diverged });
    outcome.divergences
}

fn titles(comparer: Comparer, case: &str) -> Vec<(Aspect, String)> {
    divergences(comparer, case).iter().map(|divergence| (divergence.aspect, divergence.title())).collect()
}

#[test]
fn a_faithful_subject_agrees() {
    assert_eq!(titles(acting(|_| ()), CASE), []);
}

#[test]
fn a_wrong_write_is_a_locals_divergence() {
    let title = "f_locals has a wrong value for a variable after a write to f_locals";
    assert_eq!(titles(acting(writes_another_value), CASE), [(Aspect::Locals, title.into())]);
}

#[test]
fn a_refused_jump_is_one_jump_divergence_though_its_warning_is_missing_too() {
    let title = "a jump is refused with ValueError \"line _ comes after the current code block\"";
    assert_eq!(titles(acting(refuses_jumps), CASE), [(Aspect::Jump, title.into())]);
}

#[test]
fn a_wrong_error_type_is_an_unbound_divergence() {
    let title = "NameError in place of UnboundLocalError";
    assert_eq!(titles(reporting(confuses_unbound_errors), CASE), [(Aspect::Unbound, title.into())]);
}

#[test]
fn an_extra_event_is_a_line_divergence_and_hides_nothing_after_it() {
    let both = comparer(Rules::strict(), writes_another_value, repeats_line_3);
    let aspects: Vec<_> =
        titles(both, &CASE.replace("to = 3", "to = 2")).into_iter().map(|(aspect, _)| aspect).collect();
    assert_eq!(aspects, [Aspect::Line, Aspect::Locals]);
}

#[test]
fn an_id_does_not_depend_on_names_or_lines() {
    let moved = format!("\n\n{CASE}").replace("line = 4", "line = 6").replace("f(", "g(").replace("\"f\"", "\"g\"");
    let [here, there] = [CASE, &moved].map(|case| divergences(acting(writes_another_value), case).remove(0));
    assert_ne!(here.line, there.line);
    assert_eq!(here.id(), there.id());
}

#[test]
fn wording_counts_only_when_asked_for() {
    let reworded = |record: &str| record.replace("cannot access local", "no such");
    let lenient = Rules::lenient();
    assert_eq!(titles(comparer(lenient, |_| (), reworded), CASE), []);
    assert_eq!(divergences(reporting(reworded), CASE)[0].aspect, Aspect::Unbound);
}

#[test]
fn generated_cases_catch_each_wrong_subject() {
    let subjects = [
        (Aspect::Locals, acting(writes_another_value)),
        (Aspect::Line, reporting(repeats_line_3)),
        (Aspect::Unbound, reporting(confuses_unbound_errors)),
        // Changing the script could make a hazard that the guard has not seen, so this one only lies.
        (Aspect::Jump, reporting(|record| record.replace("\tjump\traised\t", "\tjump\tdone\t"))),
    ];
    for (aspect, mut comparer) in subjects {
        let judged = (0..200).flat_map(|index| comparer.fuzz(&entropy(1, index)));
        let mut seen = BTreeSet::new();
        let caught = judged
            .flat_map(|each| each.outcome.divergences)
            .any(|found| seen.insert(found.aspect) && found.aspect == aspect);
        assert!(caught, "{aspect} was not caught; only {seen:?}");
    }
}

fn ignores_jumps(action: &mut Action) {
    if let Action::Jump { .. } = action {
        *action = Action::Inspect;
    }
}

/// The titles when a jump from line `from` of `program` is reported as made, but is not.
fn after_a_lost_jump(program: &str, from: u32, to: u32) -> Vec<(Aspect, String)> {
    let claims_a_jump = |record: &str| record.replace("\tinspect\t", "\tjump\t");
    let step = format!("{{ on = 'line', in = '<module>', line = {from}, do = 'jump', to = {to} }}");
    let case = format!("{program}# /// framediff\n# steps = [{step}]\n# ///\n");
    titles(comparer(Rules::lenient(), ignores_jumps, claims_a_jump), &case).split_off(1)
}

#[test]
fn all_that_goes_wrong_after_one_kind_of_jump_is_one_cause() {
    let plain = [(Aspect::Jump, "the run goes wrong after a jump".to_owned())];
    for skipped in ["missing", "a = 1", "print(1)", "(lambda: 0)()"] {
        assert_eq!(after_a_lost_jump(&format!("{skipped}\npass\npass\n"), 1, 3), plain, "{skipped}");
    }
    let handler = after_a_lost_jump("try:\n    missing\nexcept NameError:\n    a = 1\npass\npass\n", 4, 6);
    assert_eq!(handler[0].1, "the run goes wrong after a jump out of an except or finally block");
}

#[test]
fn a_step_that_counts_an_extra_event_adds_no_second_cause() {
    let case = "a = 1\nb = 2\nc = 3\nd = 4\ne = 5\n# /// framediff\n\
        # steps = [{ on = 'line', in = '<module>', hit = 4, do = 'write', key = 'a', value = 0 }]\n# ///\n";
    let lines = "a = 1\nb = 2\nc = 3\n";
    assert_eq!(titles(reporting(repeats_line_3), case), titles(reporting(repeats_line_3), lines));
}

#[test]
fn what_a_program_prints_is_grouped_by_what_it_looks_at() {
    let misprints = |record: &str| record.replace("stdout\t", "stdout\t?");
    let title = |program| titles(reporting(misprints), program).remove(0).1;
    assert_eq!(
        title("import sys\nprint(sys._getframe().f_lineno)\n"),
        "a program that uses f_lineno gives another result"
    );
    assert_eq!([title("print(True)\n"), title("print(None)\n")], ["stdout differs"; 2]);
}

#[test]
fn a_missing_warning_is_no_difference_in_the_event_after_it() {
    let is_silent = |record: &str| if record.starts_with("warning") { String::new() } else { record.to_owned() };
    let program =
        "async def inner():\n    unused = inner()\nasync def outer():\n    await inner()\nlist(outer().__await__())\n";
    assert_eq!(titles(reporting(is_silent), program), [(Aspect::Output, "missing RuntimeWarning".into())]);
}

#[test]
fn in_a_minimal_case_a_look_at_a_frame_names_the_cause() {
    let program = "import sys\nline = sys._getframe().f_lineno\n";
    let title = |block| {
        titles(reporting(|record| record.replace("\tline\t2", "\tline\t3")), &format!("{program}{block}")).remove(0).1
    };
    assert_eq!(title(""), "f_locals has a wrong value for a variable");
    assert_eq!(
        title("# /// framediff\n# minimal = true\n# ///\n"),
        "a program that uses f_lineno gives another result"
    );
}

#[test]
fn a_line_event_has_the_same_cause_in_a_program_and_in_text_that_it_executes() {
    let title = |program| titles(reporting(repeats_line_3), program);
    assert_eq!(
        title("exec('\\n\\n[0 for a in ()]')\n"),
        [(Aspect::Line, "extra line event in a comprehension".into())]
    );
    assert_eq!(title("exec('\\n\\n[0 for a in ()]')\n"), title("\n\n[0 for a in ()]\n"));
}

#[test]
fn in_a_minimal_case_all_that_follows_a_raise_in_a_loop_is_one_cause() {
    let title = |bend: fn(&str) -> String, jump| {
        let raise = "{ on = 'line', in = '<module>', line = 2, hit = 2, do = 'raise', exception = 'KeyError' }";
        let case =
            format!("pass\nfor a in 1, 2: pass\n# /// framediff\n# minimal = true\n# steps = [{jump}{raise}]\n# ///\n");
        titles(reporting(bend), &case).remove(0).1
    };
    let wrong_traceback = |record: &str| record.replace("KeyError()\t<module>:2", "KeyError()\t<module>:1");
    let wrong_end = |record: &str| record.replace("end\tKeyError", "end\tValueError");
    let jump = "{ on = 'line', in = '<module>', line = 1, do = 'jump', to = 1 }, ";
    assert_eq!(
        [title(wrong_traceback, ""), title(wrong_end, ""), title(wrong_end, jump)],
        ["the run goes wrong after the tracer raises on a line that has run before"; 3]
    );
}

#[test]
fn in_a_minimal_case_a_stop_iteration_that_is_wrongly_converted_is_one_cause_in_any_event() {
    let title = |event| {
        let raise = format!("{{ on = '{event}', in = 'f', do = 'raise', exception = 'StopIteration' }}");
        let case = format!("def f(): pass\nf()\n# /// framediff\n# minimal = true\n# steps = [{raise}]\n# ///\n");
        titles(reporting(|record| record.replace("end\tStopIteration", "end\tRuntimeError")), &case).remove(0).1
    };
    assert_eq!(["call", "line", "return"].map(title), ["the run goes wrong after the tracer raises StopIteration"; 3]);
}

#[test]
fn an_extra_event_is_the_cause_even_if_a_step_fires_at_it() {
    // The step's record follows the first of the two events, as it would in a subject that had both.
    let adds_an_event = |record: &str| match record.split('\t').collect::<Vec<_>>()[..] {
        ["exception", ..] => record.replace("KeyError", "StopIteration"),
        ["step", _, _, _, _, ref frame @ ..] => format!("{record}exception\tKeyError()\t{}", frame.join("\t")),
        _ => record.to_owned(),
    };
    let case =
        "raise KeyError\n# /// framediff\n# steps = [{ on = 'exception', in = '<module>', do = 'inspect' }]\n# ///\n";
    assert_eq!(
        titles(reporting(adds_an_event), case),
        [(Aspect::Exception, "extra exception event for StopIteration".into())]
    );
}
