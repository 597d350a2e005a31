//! `framediff jumps`

use serde_json::json;

use super::Place;

const PROGRAM: &str = "\
class Shelf:
    def count(self, items):
        total = 0
        for item in items:
            total += 1
            yield total
        return total
def peek(item):
    [0 for item in (1, 2)
     if item]
    return lambda: item
def build(a):
    pair = (a,
            a)
    return [*a,
            1]
";

fn place() -> Place {
    Place::new().with("p.py", PROGRAM)
}

#[test]
fn lines_with_the_same_verdicts_are_shown_together() {
    let restart = "hazard   to 2: K1, the jump runs the start of a generator or coroutine again, \
        which makes a second one from its frame";
    let expected = format!(
        "\
Shelf.count, line 2
  from 3, 4 (at 10), 7
    accepted to 3-4, 7
    {restart}
    refused  to 5-6: can't jump into the body of a for loop
  from 4 (at 14), 5-6
    accepted to 3-7
    {restart}
"
    );
    for name in ["count", "Shelf.count"] {
        assert_eq!(place().run(&format!("jumps p.py --function {name}")).exits(0).stdout, expected);
    }
}

#[test]
fn a_jump_that_would_corrupt_cpython_names_its_rule() {
    place().run("jumps p.py --function peek --from 10").exits(0).says("hazard   to 8-9, 11: K4, ");
    place().run("jumps p.py --function build --from 14").exits(0).says("hazard   to 16: K5, ");
}

#[test]
fn json_gives_where_each_jump_lands_and_what_it_pops() {
    let map = place().run("jumps --json p.py --from 5").exits(0).json();
    let group = &map["functions"][0]["groups"][0];
    assert_eq!(group["from"], json!([{ "line": 5, "offset": 20 }]));
    assert_eq!(group["to"][1], json!({ "line": 3, "verdict": "accepted", "offset": 6, "pops": 1 }));
}

#[test]
fn what_is_not_there_is_bad_usage() {
    place().run("jumps p.py --function absent").exits(2).says("no function named absent");
    place().run("jumps p.py --function peek --from 3").exits(2).says("no line event fires on line 3 in peek");
    Place::new().with("bad.py", "\n(").run("jumps bad.py").exits(2).says("bad.py:2: SyntaxError");
}
