//! Code objects that the compiler never emits: built from scratch or compiled, and then changed in odd ways.
//!
//! A change need not keep what the code does, only its safety, and the verifier is the judge of that.

mod instructions;
mod line_tables;
mod ranges;
mod scratch;
mod slots;

use framediff_engine::code::marshal;
use framediff_protocol::{CASE_FILENAME, CompileRequest, Compiler, SourceText};

use super::dice::Dice;
use super::{Features, program};
use crate::listing::{Listing, Section};

/// The first bytes choose the changes and the rest make what is changed, so that either can vary alone.
const CHANGE_BYTES: usize = 768;

type Change = fn(&mut Section, &mut Dice);

/// Each with its weight.
const CHANGES: [(usize, Change); 17] = [
    (10, line_tables::scatter),
    (6, line_tables::shuffle),
    (6, line_tables::disturb),
    (3, line_tables::shift),
    (2, line_tables::cut_short),
    (5, instructions::add_prefixes),
    (4, instructions::pad),
    (3, instructions::add_detours),
    (3, instructions::vary_loads),
    (4, instructions::deepen_stack),
    (4, ranges::split),
    (3, ranges::overlap),
    (3, ranges::catch_all),
    (2, ranges::remove),
    (5, slots::share_a_name),
    (5, slots::change_a_kind),
    (4, slots::add_unused),
];

/// The listing that `bytes` describe. The verifier accepts it, whatever they are.
pub(super) fn generate(bytes: &[u8], features: Features, compiler: &dyn Compiler) -> Listing {
    let (for_changes, rest) = bytes.split_at(CHANGE_BYTES.min(bytes.len() / 2));
    let mut dice = Dice::new(for_changes);
    let compiled = if dice.chance(50) {
        compile(&program::generate(Dice::new(rest), features, super::Focus::Program), compiler)
    } else {
        None
    };
    let mut listing = compiled.unwrap_or_else(|| scratch::generate(Dice::new(rest)));
    for _ in 0..dice.between(1, 6) {
        change(&mut listing, &mut dice);
    }
    listing
}

/// `None` for the few programs that the verifier cannot prove safe, such as a generic function with defaults.
fn compile(source: &str, compiler: &dyn Compiler) -> Option<Listing> {
    let request = CompileRequest { source: SourceText::Text(source), filename: CASE_FILENAME, mode: "exec", flags: 0 };
    let listing = Listing::of(&*marshal::load(&compiler.compile(&request).marshal.ok()?).ok()?);
    listing.assemble().is_ok().then_some(listing)
}

/// Applies one change to one code object, the larger the likelier, and takes it back if it is unsafe.
fn change(listing: &mut Listing, dice: &mut Dice) {
    let sizes = listing.sections.iter().enumerate().map(|(index, section)| (section.items.len().min(60), index));
    let Some((index, change)) = dice.weighted(sizes).zip(dice.weighted(CHANGES.into_iter())) else { return };
    let original = listing.sections[index].clone();
    change(&mut listing.sections[index], dice);
    if listing.assemble().is_err() {
        listing.sections[index] = original;
    }
}

/// A position in the section's body before which an item may be put.
fn position_in_body(section: &Section, dice: &mut Dice) -> usize {
    let start = section.body_start();
    start + dice.below(section.items.len() - start)
}
