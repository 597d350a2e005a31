//! Random choices, drawn from bytes.

use arbitrary::Unstructured;

/// Makes choices from a fuzzer's or a seeded stream's bytes. Once they run out every choice is the
/// first and every chance fails, which the generators arrange to be the shortest way to finish.
pub(crate) struct Dice<'a>(Unstructured<'a>);

impl<'a> Dice<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Dice(Unstructured::new(bytes))
    }

    /// A number in `0..bound`, or 0 if there is none.
    pub fn below(&mut self, bound: usize) -> usize {
        // Scaling, unlike a remainder, keeps a row's share when its table grows.
        if bound <= 16 {
            (usize::from(self.0.arbitrary::<u8>().unwrap_or(0)) * bound) >> 8
        } else {
            (usize::from(self.0.arbitrary::<u16>().unwrap_or(0)) * bound) >> 16
        }
    }

    pub fn between(&mut self, least: usize, most: usize) -> usize {
        least + self.below(most - least + 1)
    }

    pub fn chance(&mut self, percent: u8) -> bool {
        u32::from(!self.0.arbitrary::<u8>().unwrap_or(0)) * 100 < u32::from(percent) * 255
    }

    /// One of `items`, which must not be empty.
    pub fn pick<'t, T>(&mut self, items: &'t [T]) -> &'t T {
        &items[self.below(items.len())]
    }

    /// One of `items`, if there are any.
    pub fn any<T>(&mut self, mut items: impl Iterator<Item = T> + Clone) -> Option<T> {
        let index = self.below(items.clone().count());
        items.nth(index)
    }

    /// The value of one of `rows`, in proportion to their weights, if any weight is above 0.
    pub fn weighted<T>(&mut self, mut rows: impl Iterator<Item = (usize, T)> + Clone) -> Option<T> {
        let mut left = self.below(rows.clone().map(|(weight, _)| weight).sum());
        rows.find_map(|(weight, value)| match left.checked_sub(weight) {
            Some(rest) => {
                left = rest;
                None
            }
            None => Some(value),
        })
    }
}
