//! Floats in Python's notations. The digits come from the standard library, which rounds exactly.

/// `repr(number)`.
pub(in crate::data) fn repr(number: f64) -> String {
    let sign = if number.is_sign_negative() && !number.is_nan() { "-" } else { "" };
    format!("{sign}{}", magnitude(number.abs(), None, None, false))
}

/// A number that is not negative, in the notation `e`, `f` or `g`, or in that of `str` if none is given.
pub(super) fn magnitude(number: f64, notation: Option<char>, precision: Option<usize>, is_alternate: bool) -> String {
    const DEFAULT_PRECISION: usize = 6;
    const FIRST_EXPONENT_IN_REPR: i32 = 16;
    if !number.is_finite() {
        return if number.is_nan() { "nan" } else { "inf" }.into();
    }
    let places = precision.unwrap_or(DEFAULT_PRECISION);
    let point = if is_alternate && places == 0 { "." } else { "" };
    let significant = places.max(1);
    let general = |digits: Digits, first_exponent: i32| {
        let digits = if is_alternate { digits } else { digits.trimmed() };
        if (-4..first_exponent).contains(&digits.exponent) {
            digits.positional(notation.is_none(), is_alternate)
        } else {
            digits.scientific(is_alternate)
        }
    };
    match (notation, precision) {
        (Some('f'), _) => format!("{number:.places$}{point}"),
        (Some('e'), _) => Digits::rounded(number, places + 1).scientific(is_alternate),
        (Some(_), _) => general(Digits::rounded(number, significant), significant as i32),
        (None, Some(_)) => general(Digits::rounded(number, significant), significant as i32 - 1),
        (None, None) => general(Digits::shortest(number), FIRST_EXPONENT_IN_REPR),
    }
}

/// Significant digits, and the power of ten of the first.
struct Digits {
    digits: String,
    exponent: i32,
}

impl Digits {
    fn parse(scientific: &str) -> Self {
        let (mantissa, exponent) = scientific.split_once('e').unwrap_or_default();
        Self { digits: mantissa.replace('.', ""), exponent: exponent.parse().unwrap_or_default() }
    }

    fn rounded(number: f64, count: usize) -> Self {
        Self::parse(&format!("{number:.*e}", count - 1))
    }

    /// The fewest digits that identify the number. Of two that are equally near, Python takes the even one.
    fn shortest(number: f64) -> Self {
        let shortest = Self::parse(&format!("{number:e}"));
        let nearest = format!("{number:.*e}", shortest.digits.len() - 1);
        if nearest.parse() == Ok(number) { Self::parse(&nearest) } else { shortest }
    }

    fn trimmed(mut self) -> Self {
        self.digits.truncate(self.digits.trim_end_matches('0').len().max(1));
        self
    }

    fn scientific(&self, needs_point: bool) -> String {
        let (first, rest) = self.digits.split_at(1);
        let point = if needs_point || !rest.is_empty() { "." } else { "" };
        format!("{first}{point}{rest}e{:+03}", self.exponent)
    }

    fn positional(&self, needs_fraction: bool, needs_point: bool) -> String {
        let Ok(whole_count) = usize::try_from(self.exponent).map(|exponent| exponent + 1) else {
            return format!("0.{}{}", "0".repeat((-self.exponent - 1) as usize), self.digits);
        };
        let padded = format!("{:0<1$}", self.digits, whole_count + usize::from(needs_fraction));
        let (whole, fraction) = padded.split_at(whole_count);
        format!("{whole}{}{fraction}", if needs_point || !fraction.is_empty() { "." } else { "" })
    }
}
