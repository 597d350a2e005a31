//! Checks the arguments of natives that do not fit an `Arity`, with CPython's wording.

use crate::error::raise;
use crate::interpreter::counted;
use crate::value::{Args, Value};
use crate::{PyResult, Vm};

const EDIT_COST: usize = 2;
const CASE_COST: usize = 1;

impl Vm {
    /// Refuses keywords, and any count of positional arguments outside `least..=most`.
    #[inline]
    pub(crate) fn check_count(&mut self, function: &str, args: Args<'_>, least: usize, most: usize) -> PyResult<()> {
        if !args.keywords.is_empty() {
            return raise!(self, TypeError, "{function}() takes no keyword arguments");
        }
        if (least..=most).contains(&args.len()) {
            Ok(())
        } else {
            Err(self.wrong_count(function, args.len(), least, most))
        }
    }

    /// A `__get__` needs an instance or an owner.
    pub(super) fn check_get_arguments(&mut self, args: Args<'_>) -> PyResult<()> {
        if args[1..].iter().all(Value::is_none) {
            raise!(self, TypeError, "__get__(None, None) is invalid")
        } else {
            Ok(())
        }
    }

    /// Matches arguments to parameters, of which the first `required` must be given.
    /// A parameter named `""` is positional-only, and one that starts with `*` is keyword-only.
    #[inline]
    pub(crate) fn parse_arguments<const N: usize>(
        &mut self,
        function: &str,
        args: Args<'_>,
        names: [&str; N],
        required: usize,
    ) -> PyResult<[Option<Value>; N]> {
        if args.keywords.is_empty()
            && args.len() >= required
            && args.len().checked_sub(1).is_none_or(|last| names.get(last).is_some_and(|name| !name.starts_with('*')))
        {
            return Ok(std::array::from_fn(|index| args.get(index).cloned()));
        }
        self.match_arguments(function, args, names, required)
    }

    #[inline(never)]
    fn match_arguments<const N: usize>(
        &mut self,
        function: &str,
        args: Args<'_>,
        names: [&str; N],
        required: usize,
    ) -> PyResult<[Option<Value>; N]> {
        self.check_argument_counts(function, args, &names, required)?;
        let mut values = std::array::from_fn(|index| args.get(index).cloned());
        let names = names.map(|name| name.trim_start_matches('*'));
        let mut surplus = None;
        for (name, value) in args.keywords {
            match names.iter().position(|known| !known.is_empty() && *known == &***name) {
                Some(index) if values[index].is_none() => values[index] = Some(value.clone()),
                Some(index) => {
                    let clash = format!("given by name ('{name}') and position ({})", index + 1);
                    surplus = Some(format!("argument for {function}() {clash}"));
                }
                None => {
                    let hint = closest_name(name, names.iter().copied().filter(|name| !name.is_empty()));
                    surplus.get_or_insert(format!("{function}() got an unexpected keyword argument '{name}'{hint}"));
                }
            }
        }
        if let Some(index) = values[..required].iter().position(Option::is_none) {
            return raise!(
                self,
                TypeError,
                "{function}() missing required argument '{}' (pos {})",
                names[index],
                index + 1
            );
        }
        surplus.map_or(Ok(values), |complaint| raise!(self, TypeError, "{complaint}"))
    }

    fn check_argument_counts(
        &mut self,
        function: &str,
        args: Args<'_>,
        names: &[&str],
        required: usize,
    ) -> PyResult<()> {
        let (given, total) = (args.len(), args.len() + args.keywords.len());
        let most = names.iter().filter(|name| !name.starts_with('*')).count();
        let least = names.iter().filter(|name| name.is_empty()).count().min(required);
        let (bound, expected, got) = if total > names.len() {
            ("at most", counted(names.len(), if given == 0 { "keyword argument" } else { "argument" }), total)
        } else if given > most && most == 0 {
            return raise!(self, TypeError, "{function}() takes no positional arguments");
        } else if given > most {
            (if required < most { "at most" } else { "exactly" }, counted(most, "positional argument"), given)
        } else if given < least {
            (if least < most { "at least" } else { "exactly" }, counted(least, "positional argument"), given)
        } else {
            return Ok(());
        };
        raise!(self, TypeError, "{function}() takes {bound} {expected} ({got} given)")
    }
}

/// ". Did you mean 'x'?" for the candidate that differs least, if at most a third of the letters differ.
pub(crate) fn closest_name<'a>(name: &str, candidates: impl Iterator<Item = &'a str>) -> String {
    candidates
        .map(|candidate| (edit_distance(name.as_bytes(), candidate.as_bytes()), candidate))
        .filter(|&(distance, candidate)| distance > 0 && distance <= (name.len() + candidate.len() + 3) * EDIT_COST / 6)
        .min_by_key(|&(distance, _)| distance)
        .map_or_else(String::new, |(_, candidate)| format!(". Did you mean '{candidate}'?"))
}

/// Levenshtein's distance, with CPython's discount for a change of case.
fn edit_distance(from: &[u8], to: &[u8]) -> usize {
    let mut row: Vec<usize> = (0..=to.len()).map(|length| length * EDIT_COST).collect();
    for a in from {
        let mut diagonal = row[0];
        row[0] += EDIT_COST;
        for (index, b) in to.iter().enumerate() {
            let change = match (a == b, a.eq_ignore_ascii_case(b)) {
                (true, _) => 0,
                (false, true) => CASE_COST,
                (false, false) => EDIT_COST,
            };
            let best = (diagonal + change).min(row[index].min(row[index + 1]) + EDIT_COST);
            diagonal = std::mem::replace(&mut row[index + 1], best);
        }
    }
    row[to.len()]
}
