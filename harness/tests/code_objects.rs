//! Listings, the verifier, and generated code objects against CPython.

use std::collections::BTreeSet;

use framediff::compare::{Comparer, Setup, Verdict, compile};
use framediff::generate::{Draft, Features, entropy};
use framediff::listing::{Listing, ListingError};
use framediff::reduce::reduce;
use framediff_engine::code::{
    CodeObject, Flaw, Handler, JumpAnalysis, Location, Opcode, SlotKind, encode_handlers, marshal,
};
use framediff_protocol::{Case, Program, Script};
use framediff_reference::Reference;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn assemble(text: &str) -> Result<CodeObject, ListingError> {
    text.parse::<Listing>()?.assemble()
}

/// A module with the slots `a` and `c`, a cell, and with `body` after its prologue. `;` ends a line.
fn module(body: &str) -> Result<CodeObject, ListingError> {
    let prologue = "code 0 \"<module>\"; slots LOCAL a; slots CELL c; MAKE_CELL c; RESUME 0;";
    assemble(&format!("{prologue}{body}").replace(';', "\n"))
}

fn generated(index: u64) -> Draft {
    Draft::code_object(&entropy(1, index), Features::ALL, &Reference::new().unwrap())
}

#[test]
fn the_verifier_names_what_would_harm_cpython() {
    const END: &str = "; LOAD_CONST null; RETURN_VALUE";
    for (body, flaw) in [
        ("POP_TOP", Flaw::StackUnderflow),
        ("LOAD_CONST 1", Flaw::LeftOnStack),
        ("LOAD_FAST a; POP_TOP", Flaw::MaybeUnbound),
        ("LOAD_CONST 1; STORE_FAST c; LOAD_DEREF c; POP_TOP", Flaw::NotACell),
        ("LOAD_DEREF a; POP_TOP", Flaw::BadArgument),
        ("LOAD_SMALL_INT 300; POP_TOP", Flaw::BadArgument),
        (
            "LOAD_CONST 1; LOAD_CONST 1; COMPARE_OP 72; POP_TOP; LOAD_CONST 1; LOAD_CONST 1; COMPARE_OP 66; POP_TOP",
            Flaw::BadArgument,
        ),
        ("LOAD_CONST null; LOAD_CONST 1; LIST_APPEND 1; POP_TOP", Flaw::WrongOperand),
        ("LOAD_CONST null; MAKE_FUNCTION; POP_TOP", Flaw::WrongOperand),
        ("PUSH_NULL; STORE_NAME \"x\"", Flaw::WrongOperand),
        ("LOAD_CONST null; RERAISE 0", Flaw::WrongOperand),
        (
            "L1:; NOP; L2:; JUMP_FORWARD L4; L3:; RERAISE 1; L4:; NOP; try L1 L2 handler L3 depth 0",
            Flaw::StackUnderflow,
        ),
        ("L1:; NOP; L2:; NOP; try L1 L2 handler L2 depth 1", Flaw::HandlerTooDeep),
        ("LOAD_CONST 1; STORE_FAST a; LOAD_FAST_BORROW a; DELETE_FAST a; POP_TOP", Flaw::DanglingBorrow),
        ("LOAD_CONST true; POP_JUMP_IF_TRUE L1; PUSH_NULL; L1:; NOP", Flaw::TwoDepths),
        ("LOAD_CONST 1; YIELD_VALUE 0; RESUME 1; POP_TOP", Flaw::BadOpcode),
        ("EXTENDED_ARG 0; NOP", Flaw::BadOpcode),
        ("JUMP_FORWARD L1; EXTENDED_ARG 0; L1:; LOAD_CONST 1; POP_TOP", Flaw::BadJump),
        ("JUMP_FORWARD L1; L1:; RESUME 0", Flaw::BadJump),
        ("L1:; NOP; JUMP_BACKWARD_NO_INTERRUPT L1", Flaw::EndlessLoop),
        ("L1:; RAISE_VARARGS 0; L2:; RERAISE 0; L3:; try L1 L3 handler L2 depth 0", Flaw::EndlessLoop),
        ("LOAD_CONST 1; PUSH_NULL; L1:; CALL 0; L2:; POP_TOP; try L1 L2 handler L2 depth 0", Flaw::AmbiguousHandler),
        ("NOP @300000000", Flaw::HugeLine),
    ] {
        let error = module(&format!("{body}{END}")).expect_err(body);
        assert!(error.message.ends_with(&flaw.to_string()), "{body}: {error}");
    }
    assert!(module(END).is_ok());
    assert!(module("NOP").unwrap_err().message.ends_with(&Flaw::RunsOffTheEnd.to_string()));
}

#[test]
fn the_verifier_names_flaws_that_no_listing_can_have() {
    let sound = module("LOAD_GLOBAL \"x\" @1; RETURN_VALUE").unwrap();
    let handler = |start, target| encode_handlers([Handler { start, end: 14, target, depth: 0, push_lasti: false }]);
    type Damage<'a> = &'a dyn Fn(&mut CodeObject);
    let damages: [(Damage, Flaw); 12] = [
        (&|code| code.line_table.push(0xF8), Flaw::BadLineTable),
        (&|code| code.line_table.push(0x01), Flaw::BadLineTable),
        (&|code| code.first_line = 1 << 28, Flaw::HugeLine),
        (&|code| code.exception_table = vec![0x82, 0x01], Flaw::BadExceptionTable),
        (&|code| code.exception_table = handler(4, 6), Flaw::BadExceptionTable),
        (&|code| code.exception_table = handler(400, 14), Flaw::BadExceptionTable),
        (&|code| code.stack_size = 0, Flaw::StackOverflow),
        (&|code| code.names.clear(), Flaw::BadArgument),
        (&|code| code.bytecode[14] = 200, Flaw::BadOpcode),
        (&|code| code.bytecode.truncate(8), Flaw::RunsOffTheEnd),
        (&|code| code.slots[1].kind = SlotKind::FREE, Flaw::BadPrologue),
        (&|code| code.slots.reverse(), Flaw::BadLayout),
    ];
    for (damage, flaw) in damages {
        let mut code = sound.clone();
        damage(&mut code);
        assert_eq!(code.verify().map_err(|error| error.flaw), Err(flaw));
    }
}

#[test]
fn a_line_that_tracing_would_change_is_refused() {
    let with_line = |line| assemble(&format!("code 0 \"m\" line 9\nRESUME 0 @{line}\nLOAD_CONST 1\nRETURN_VALUE"));
    assert!(with_line(8).is_ok() && with_line(-4).is_ok());
    assert!(with_line(7).unwrap_err().message.ends_with(&Flaw::UntraceableLine.to_string()));
}

#[test]
fn a_malformed_listing_is_refused_with_its_line_and_cause() {
    for (body, line, cause) in [
        ("LOAD_IT", 6, "no opcode"),
        ("NOP; LOAD_CONST None", 7, "JSON"),
        ("LOAD_CONST {\"list\": []}", 6, "no constant"),
        ("LOAD_CONST {\"code\": 0}", 6, "must come later"),
        ("LOAD_FAST z", 6, "no slot `z`"),
        ("JUMP_FORWARD L9", 6, "no label L9"),
        ("L1:; NOP; JUMP_FORWARD L1", 8, "cannot go that way"),
        ("NOP @3:4", 6, "a location"),
        ("try L1 L2 depth 0", 6, "`handler`"),
        ("NOP; NOP; POP_TOP; RETURN_VALUE", 8, "too few entries"),
    ] {
        let error = module(body).expect_err(body);
        assert!(error.line == line && error.message.contains(cause), "{body}: {error}");
    }
}

#[test]
fn a_listing_of_compiled_code_assembles_to_the_same_instructions_and_tables() {
    let constants = "x = (1, -2.5, 1e999, 2j, 10**30, b'\\xff', '\\ud800', ..., None, 'a b' in {1, 2}, 'é'[1:2])";
    let sources =
        (0..40).map(|index| Draft::new(&entropy(2, index), Features::ALL - Features::TYPE_PARAMETERS).program());
    for program in sources.chain([Program::Source(constants.into())]) {
        let original = marshal::load(&compile(&Reference::new().unwrap(), &program).unwrap()).unwrap();
        let copy = assemble(&Listing::of(&original).to_string()).unwrap();
        let outline = |code: &CodeObject| {
            let operand =
                |arg: u32| code.constants.get(arg as usize).filter(|it| !format!("{it:?}").starts_with("Code"));
            let instructions = code.instructions().map(|it| {
                let constant = (it.opcode == Opcode::LoadConst).then(|| operand(it.arg));
                format!("{:?} {constant:?} {:?} {:?}", it.opcode, it.jump_target(), code.line_at(it.offset))
            });
            format!("{:?} {:?} {:?}", instructions.collect::<Vec<_>>(), code.exception_table, code.slots)
        };
        // The compiler keeps some code objects that nothing loads.
        let originals: BTreeSet<_> = original.walk().map(outline).collect();
        assert!(copy.walk().all(|code| originals.contains(&outline(code))), "{}", Listing::of(&original));
    }
}

/// What is odd about a code object.
fn oddities(code: &CodeObject) -> impl Iterator<Item = &'static str> {
    let has_form = |test: fn(Location) -> bool| code.location_entries().any(|entry| test(entry.location));
    let starts: BTreeSet<_> = code.instructions().map(|instruction| instruction.offset).collect();
    let (opcodes, handlers): (Vec<_>, Vec<_>) =
        (code.instructions().map(|it| it.opcode).collect(), code.handlers().collect());
    let covered = code.lines().last().map_or(0, |range| range.end);
    let names: BTreeSet<_> = code.slots.iter().map(|slot| &slot.name).collect();
    [
        ("short form", has_form(|form| matches!(form, Location::Short { .. }))),
        ("one-line form", has_form(|form| matches!(form, Location::OneLine { .. }))),
        ("long form", has_form(|form| matches!(form, Location::Long { .. }))),
        ("large delta", has_form(|form| form.line_delta() > 30_000)),
        ("negative line", code.lines().any(|range| range.line.is_some_and(|line| line < 0))),
        ("short table", (covered as usize) < code.bytecode.len()),
        ("boundary in a cache", code.lines().any(|range| !starts.contains(&range.start))),
        ("prefix chain", opcodes.windows(3).any(|run| run == [Opcode::ExtendedArg; 3])),
        ("overlapping ranges", handlers.windows(2).any(|pair| pair[1].start < pair[0].end)),
        ("empty range", handlers.iter().any(|handler| handler.start == handler.end)),
        ("duplicate name", names.len() < code.slots.len()),
        ("hidden parameter", code.slots.iter().any(|slot| slot.kind.contains(SlotKind::HIDDEN | SlotKind::KEYWORD))),
        ("over 255 locals", code.slots.len() > 255),
        ("overflowing stack", code.stack_size > 22),
        ("hanging setter", JumpAnalysis::new(code).hangs()),
    ]
    .into_iter()
    .filter_map(|(name, found)| found.then_some(name))
}

#[test]
fn generated_code_objects_have_every_oddity() {
    let mut found = BTreeSet::new();
    for index in 0..250 {
        found.extend(assemble(generated(index).source()).unwrap().walk().flat_map(oddities));
    }
    assert_eq!(found.len(), 15, "{found:?}");
}

#[test]
fn generated_code_objects_run_alike_on_both_sides() {
    let mut comparer = Comparer::new(&Setup::default()).unwrap();
    let (mut agreed, mut total) = (0, 0);
    for draft in (0..60).map(generated) {
        for judged in comparer.batch(&draft.program(), |unscripted| draft.scripts(unscripted)) {
            assert_eq!(judged.outcome.divergences, [], "{}", draft.source());
            (agreed, total) = (agreed + u32::from(judged.outcome.verdict == Verdict::Agreed), total + 1);
        }
    }
    assert!(total > 600 && agreed * 100 > total * 88, "{agreed} of {total}");
}

#[test]
fn a_listing_reduces_to_the_instructions_that_matter() {
    let has_loop = |case: &Case| {
        let code = assemble(str::from_utf8(case.program.as_bytes()).unwrap()).expect("every candidate is safe");
        code.instructions().any(|instruction| instruction.opcode == Opcode::ForIter)
    };
    let cases = (0..).map(|index| Case::new(generated(index).program(), Script::default()));
    for case in cases.filter(|case| case.program.as_bytes().len() < 4000 && has_loop(case)).take(3) {
        let reduced = String::from_utf8(reduce(&case, || false, has_loop).program.as_bytes().to_vec()).unwrap();
        assert!(reduced.contains("FOR_ITER") && reduced.lines().count() <= 16, "{reduced}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn any_bytes_give_a_safe_listing_that_prints_as_it_parses(bytes in proptest::collection::vec(any::<u8>(), 0..1500)) {
        let draft = Draft::code_object(&bytes, Features::ALL, &Reference::new().unwrap());
        let listing: Listing = draft.source().parse().unwrap();
        prop_assert_eq!(listing.to_string(), draft.source());
        prop_assert_eq!(listing.assemble().unwrap().verify(), Ok(()));
    }

    #[test]
    fn a_damaged_listing_is_refused_or_safe(index in 0..20u64, from: prop::sample::Index, to: prop::sample::Index) {
        let draft = generated(index);
        let mut words: Vec<_> = draft.source().split_inclusive([' ', '\n']).collect();
        *to.get_mut(&mut words) = *from.get(&words);
        prop_assert!(assemble(&words.concat()).ok().is_none_or(|code| code.verify().is_ok()));
    }
}
