//! What the reference records, and that one run leaves nothing for the next.

use framediff_protocol::{
    CASE_FILENAME, Case, CompileRequest, Compiled, Compiler, Executable, Halt, Mode, SourceText, Subject, Trace,
};
use framediff_reference::Reference;

fn compile(source: &[u8]) -> Compiled {
    let request = CompileRequest { source: SourceText::Bytes(source), filename: CASE_FILENAME, mode: "exec", flags: 0 };
    Reference::new().unwrap().compile(&request)
}

fn try_run(file: &str, traced: bool) -> Result<Trace, Halt> {
    let case = Case::parse(file.as_bytes()).unwrap();
    let marshal = compile(case.program.as_bytes()).marshal.unwrap();
    let (mut reference, mut trace) = (Reference::new().unwrap(), Trace::default());
    reference.load(Executable { program: &case.program, marshal: &marshal })?;
    reference.run(if traced { Mode::Traced(&case.script) } else { Mode::Plain }, &mut trace)?;
    let parsed = Trace::from_text(trace.text().to_owned()).unwrap();
    assert_eq!((parsed.events(), parsed.jumped()), (trace.events(), trace.jumped()));
    Ok(trace)
}

fn records(file: &str, traced: bool) -> Vec<String> {
    try_run(file, traced).unwrap().records().map(|record| format!("{record:#}")).collect()
}

fn with_steps(program: &str, steps: &[&str]) -> String {
    let steps: String = steps.iter().map(|step| format!("#  {{ {step} }},\n")).collect();
    format!("{program}\n# /// framediff\n# steps = [\n{steps}# ]\n# ///\n")
}

fn steps_of(program: &str, steps: &[&str]) -> Vec<String> {
    let trace = try_run(&with_steps(program, steps), true).unwrap();
    trace.records().map(|record| record.to_string()).filter(|line| line.starts_with("step")).collect()
}

/// How the value of `expression` is written.
fn rendered(setup: &str, expression: &str) -> String {
    let end = records(&format!("{setup}\nraise KeyError({expression})"), false).remove(0);
    end["end by KeyError(".len()..end.rfind(") through").unwrap()].to_owned()
}

#[test]
fn a_jump_is_recorded_with_its_warning_and_its_effects() {
    let file =
        with_steps("def f():\n    x = 1\n    return x\nprint(f())", &[r#"on = "line", in = "f", do = "jump", to = 3"#]);
    assert!(try_run(&file, true).unwrap().jumped());
    assert_eq!(
        records(&file, true)[3..8],
        [
            "call f:1 @0 {} from <module>:4",
            "line f:2 @2 {} from <module>:4",
            "RuntimeWarning: assigning None to 1 unbound local",
            "step 1 jump: done f:3 @6 {x=None} from <module>:4",
            "return f:3 @8 {x=None} from <module>:4 -> None",
        ]
    );
}

#[test]
fn steps_reach_callers_kept_frames_and_the_c_api() {
    let steps = steps_of(
        "def g(a):\n    pass\ndef f(b):\n    g(1)\n    pass\nf(2)",
        &[
            r#"on = "line", in = "g", frame = { caller = 1 }, do = "read", key = "b""#,
            r#"on = "line", in = "g", frame = { caller = 3 }, do = "inspect""#,
            r#"on = "line", in = "g", do = "keep", name = "k""#,
            r#"on = "line", in = "f", hit = 2, frame = { kept = "k" }, do = "get_var", name = "a""#,
            r#"on = "line", in = "f", line = 5, do = "get_var", name = "a""#,
            r#"on = "return", in = "f", do = "get_locals""#,
        ],
    );
    assert_eq!(
        steps,
        [
            "step 1 read: done f:4 -> 2",
            "step 2 inspect: no_frame ",
            "step 3 keep: done g:2",
            "step 4 get_var: done g:2 -> 1",
            r"step 5 get_var: raised f:5 -> NameError('variable \'a\' does not exist')",
            "step 6 get_locals: done f:5 -> {'b': 2}",
        ]
    );
}

#[test]
fn values_are_written_by_structure_and_bounded() {
    assert_eq!(
        rendered("", "[None, True, -3, 0.5, b'\\0', 'a\\t', (1,), {3: 4}, {2, 1}]"),
        r"[None, True, -3, 0.5, b'\x00', 'a\t', (1,), {3: 4}, set{1, 2}]"
    );
    assert_eq!(rendered("a = []; a.append(a)", "a"), "[[[...1]]]");
    assert_eq!(rendered("", "2 ** 70 + 5"), "<int of 71 bits ending 0x5>");
    assert_eq!(rendered("", "'é' * 300"), format!("'{}'...300", "é".repeat(200)));
    assert_eq!(
        rendered("def f(x): return lambda: x", "f, f(1).__closure__[0], (y for y in ''), int, iter([])"),
        "<function f>, <cell 1>, <generator <genexpr>>, <class int>, <list_iterator>"
    );
}

#[test]
fn writing_a_value_runs_none_of_the_programs_code() {
    let setup = "class Meta(type):\n def __getattribute__(c, n): print('ran')\n\
        class E(NameError, metaclass=Meta):\n def __getattribute__(s, n): print('ran')\n\
        class L(list):\n def __iter__(s): print('ran')";
    let program = format!("{setup}\nraise KeyError(E, E(1, name='n'), L())");
    assert_eq!(records(&program, false), ["end by KeyError(<class E>, E(1).name='n', <L>) through <module>:7"]);
}

#[test]
fn a_run_leaves_nothing_for_the_next() {
    let probe = "import sys, warnings, gc\n\
        print(len('a'), sys.getrecursionlimit(), sys.exception(), sys._getframe().f_back, sys.getprofile(), gc.isenabled())\n\
        warnings.warn('shown')";
    let expected = ["UserWarning on line 3: shown", "end", r"stdout 1 1000 None None None False\n"];
    assert_eq!(records(probe, false), expected);
    records(
        "import sys, warnings, gc\n__builtins__.len = sys.stdout = None\nsys.setrecursionlimit(50)\ngc.enable()\n\
        warnings.simplefilter('error')\nsys.setprofile(lambda *_: None)",
        true,
    );
    assert_eq!(records(probe, false), expected);
}

#[test]
fn the_settings_of_sys_are_put_back() {
    let probe = "import sys\n\
        print(sys.get_int_max_str_digits(), sys.flags.int_max_str_digits, *sys.get_asyncgen_hooks())\n\
        print(sys.get_coroutine_origin_tracking_depth())";
    let change = "import sys\nsys.set_int_max_str_digits(700)\nsys.set_asyncgen_hooks(print)\n\
        sys.set_coroutine_origin_tracking_depth(2)";
    assert_eq!(records(change, false), ["end"]);
    assert_eq!(records(probe, false), ["end", r"stdout 4300 4300 None None\n0\n"]);
}

#[test]
fn no_finaliser_runs_once_the_module_has_ended() {
    assert_eq!(
        records("class C:\n def __del__(self):\n  while True: pass\nc = C()\nd = C()\nd.me = d", false),
        ["end"]
    );
}

#[test]
fn an_unraisable_error_is_recorded_without_an_address() {
    let trace = records("class C:\n def __del__(self): raise KeyError\nC()", false);
    assert_eq!(trace, ["unraisable KeyError() (Exception ignored while calling deallocator)", "end"]);
}

#[test]
fn only_the_event_that_depends_on_specialisation_is_masked() {
    let stops = |body: &str| {
        let program = format!("def g():\n return 1\n yield\ndef f():\n for x in g(): {body}\nf(); f(); f()");
        records(&program, true).iter().filter(|record| record.starts_with("exception")).count()
    };
    assert_eq!((stops("break"), stops("pass")), (0, 3));
}

#[test]
fn an_endless_loop_is_over_budget() {
    assert_eq!(try_run("while True:\n pass", true), Err(Halt::OverBudget("events".into())));
}

#[test]
fn the_compiler_reports_errors_and_warnings() {
    let error = compile(b"x = 1\nx = (").marshal.unwrap_err();
    assert_eq!(
        (error.to_string().as_str(), error.location.unwrap().lineno),
        ("SyntaxError: '(' was never closed", Some(2))
    );
    let warnings = compile(b"\n1 is 1").warnings;
    assert_eq!((warnings.len(), warnings[0].category.as_str(), warnings[0].line), (1, "SyntaxWarning", 2));
}
