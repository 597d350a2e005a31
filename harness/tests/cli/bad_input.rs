//! Programs that would run for ever, fill the memory or end the process. Each costs only its own case.

use framediff_reference::EXECUTABLE;
use serde_json::json;

use crate::Place;

fn with_programs(programs: &[&str]) -> Place {
    let place = Place::new().with("z_last.py", "print('still compared')\n");
    programs.iter().enumerate().fold(place, |place, (number, program)| place.with(&format!("{number}.py"), program))
}

#[test]
fn endless_work_and_endless_growth_end_over_budget() {
    let programs = [
        "import sys\nsys.settrace(None)\nwhile True: pass\n",
        "x = 9\nx ** x ** x\n",
        "s = 'a'\nwhile True: s += s\n",
        "[0] * 10 ** 10\n",
        "while True: print('x' * 100_000)\n",
        "f'{1:1000000000}'\n",
    ];
    let summary = with_programs(&programs).run("check . --json").exits(1).json();
    assert_eq!(["over_budget", "agreed", "worker_deaths"].map(|key| &summary[key]), [&json!(6), &json!(1), &json!(0)]);
}

#[test]
fn cycles_recursion_and_exit_are_compared_like_anything_else() {
    let programs = ["a = []\na.append(a)\nprint(a)\n", "def f(): f()\nf()\n", "import sys\nsys.exit(3)\n"];
    assert_eq!(with_programs(&programs).run("check . --json").exits(0).json()["agreed"], 4);
}

#[test]
fn what_ends_or_blocks_the_reference_is_no_finding() {
    let programs = [
        "import os\nos._exit(0)\n",
        "import sys\nprint(repr(sys.stdin.read()))\n",
        "import sys\nsys.setrecursionlimit(10**8)\nclass A:\n    def __getattr__(self, name): return self.a\nA().a\n",
    ];
    let summary = with_programs(&programs).run(&format!("check . --subject '{EXECUTABLE}' --json")).exits(1).json();
    assert_eq!(["hazard", "agreed", "findings"].map(|key| &summary[key]), [&json!(2), &json!(2), &json!([])]);
    assert_eq!(summary["hazard_by_rule"].get("reference hang"), None);
}

#[test]
fn run_tells_of_a_program_that_kills_its_process() {
    let place = Place::new().with("abort.py", "import os\nos.abort()\n").with("deep.py", "def f(): f()\nf()\n");
    place.run("run abort.py --subject embedded").exits(1).says("crashed: SIGABRT");
    place.run("run deep.py").exits(1).says("<module>:2 f:1 (999 times)");
}

#[test]
fn a_script_is_found_however_its_file_was_saved() {
    let case = "# coding: latin-1\ndef caf\u{e9}(a):\n    print(a)\ncaf\u{e9}(1)\n\u{c}#/// framediff\n\
        # steps = [{ on = 'line', in = 'caf\u{e9}', do = 'write', key = 'a', value = 5 }]\n# ///";
    let place = Place::new().with("case.py", Vec::from_iter(case.chars().map(|character| character as u8)));
    assert!(place.run("run --trace case.py").exits(0).stdout.contains("stdout 5"));
    assert_eq!(place.run("check case.py --json").exits(0).json()["agreed"], 1);
}

#[test]
fn a_compiled_file_is_no_case() {
    Place::new().with("a.pyc", "\0").run("check a.pyc").exits(2).says("only `scan` and `jumps`");
}

#[test]
fn a_step_that_does_nothing_is_pointed_out() {
    let check = |step: &str| {
        let case = format!(
            "def f(): pass\nf()\n# /// framediff\n# steps = [{{ on = 'call', {step}, do = 'inspect' }}]\n# ///\n"
        );
        Place::new().with("case.py", case).run("check case.py --json").exits(0)
    };
    for step in ["in = 'g'", "in = 'f', line = 2", "in = 'f', hit = 2", "in = 'f', frame = { kept = 'never' }"] {
        assert_eq!(check(step).says("case.py: this step never fired").json()["idle_steps"][0]["path"], "case.py");
    }
    assert_eq!(check("in = 'f', line = 1").stderr, "");
}

#[test]
fn a_folder_is_checked_without_what_tools_have_left_in_it() {
    let others = [
        ".git/a.py",
        "._case.py",
        "env/pyvenv.cfg",
        "env/lib/a.py",
        "framediff-out/findings/a.py",
        "out/.lock",
        "out/findings/a.py",
    ];
    let place = others.iter().fold(Place::new(), |place, name| place.with(name, "import socket\n"));
    let place = place.with("findings/case.py", "pass\n");
    assert_eq!(place.run("check . --json").exits(0).json()["cases"], 1);
    place.run("check out").exits(1).says("out/findings/a.py: unsupported");
}

#[test]
fn a_missing_folder_is_named_with_the_cause() {
    Place::new().run("report nowhere").exits(2).says("error: nowhere: No such file");
}

#[test]
fn a_pipe_in_a_folder_is_not_waited_for() {
    let place = with_programs(&[]);
    nix::unistd::mkfifo(&place.path("pipe.py"), nix::sys::stat::Mode::S_IRWXU).unwrap();
    assert_eq!(place.run("check . --json").exits(0).json()["cases"], 1);
}

#[test]
fn every_command_refuses_an_output_folder_that_is_a_file() {
    let place = Place::new().with("a.py", "pass\n");
    for command in ["check a.py", "jumps a.py", "reduce a.py", "generate", "export --suite"] {
        place.run(&format!("{command} --out a.py")).exits(2).says("cannot use a.py as the output folder");
    }
}

#[test]
fn jumps_says_why_it_could_try_none() {
    let place = Place::new().with("a.py", "9 ** 9 ** 9\n");
    place.run("jumps a.py --subject embedded").exits(2).says("the program ends as over_budget");
}
