//! New bytes from old, for a case that resembles its parent's.

use super::SCRIPT_SEED_LEN;
use super::dice::Dice;

/// Most programs are complete by this byte, so a change further on would change nothing.
const TYPICAL_USE: usize = 700;

/// A variation on `parent`. The random bytes `fresh`, as many as the parent's, decide how and supply what is new.
pub fn mutate(parent: &[u8], fresh: &[u8]) -> Vec<u8> {
    // The last byte is the focus, which stays.
    let length = parent.len().min(fresh.len()).saturating_sub(1);
    let mut dice = Dice::new(&fresh[length / 2..]);
    let mut child = parent.to_vec();
    let mut renew = |start: usize, end: usize| {
        let range = start.min(length)..end.min(length);
        child[range.clone()].copy_from_slice(&fresh[range]);
    };
    // Other scripts are tried in any case; two times in five, on the very same program.
    renew(0, SCRIPT_SEED_LEN);
    let start = dice.between(SCRIPT_SEED_LEN, TYPICAL_USE);
    match dice.below(5) {
        0..2 => {}
        2..4 => renew(start, start + dice.between(1, 8)),
        _ => renew(start, length),
    }
    child
}
