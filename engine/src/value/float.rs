//! A `float`, held as its bits.

/// The number in a [`Value::Float`](super::Value::Float).
///
/// A value travels in two registers only if every variant holds an integer or a pointer of one word.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Float(u64);

impl Float {
    /// The number.
    #[inline]
    pub fn get(self) -> f64 {
        f64::from_bits(self.0)
    }
}

impl From<f64> for Float {
    #[inline]
    fn from(number: f64) -> Self {
        Self(number.to_bits())
    }
}
