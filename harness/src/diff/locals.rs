//! Comparing the `f_locals` of two frames.

use framediff_protocol::{Detail, FrameState};

use super::values::{differ_only_in_order, differ_only_in_wording, exception_aspect, instead, reworded};
use super::{Aspect, Difference, Observable, Rules, Sequel};

pub(super) const ANY_VARIABLE: &str = "a variable";

/// The slots that the compiler makes up are causes of their own; other names are just variables.
pub(super) fn variable(name: &str) -> &str {
    let is_hidden =
        name.starts_with('.') || ["__class__", "__classdict__", "__conditional_annotations__"].contains(&name);
    if is_hidden { name } else { ANY_VARIABLE }
}

/// Each name with its value on either side: the reference's in their order, then those that only the subject has.
pub(super) fn pair_variables<'a>(frames: [Option<&FrameState<'a>>; 2]) -> Vec<(&'a str, [Option<&'a str>; 2])> {
    let [expected, found] = frames.map(|frame| frame.map_or(&[][..], |frame| &frame.locals));
    let (mut pairs, mut unmatched) = (Vec::new(), found.to_vec());
    for &(name, value) in expected {
        let partner = unmatched.iter().position(|(other, _)| *other == name);
        pairs.push((name, [Some(value), partner.map(|index| unmatched.remove(index).1)]));
    }
    pairs.extend(unmatched.into_iter().map(|(name, value)| (name, [None, Some(value)])));
    pairs
}

pub(super) fn compare(expected: &FrameState, found: &FrameState, rules: &Rules) -> Vec<Difference> {
    let pairs = pair_variables([Some(expected), Some(found)]).into_iter();
    let mut differences: Vec<_> = pairs.filter_map(|(name, [left, right])| entry(name, left, right, rules)).collect();
    let in_order = expected.locals.iter().zip(&found.locals).all(|(left, right)| left.0 == right.0);
    // Once the runs have parted, whatever else differs here does so for the same reason.
    if let Some(index) = differences.iter().position(|difference| difference.sequel == Sequel::Stop) {
        return vec![differences.swap_remove(index)];
    }
    if differences.is_empty() && !in_order && rules.compares(Detail::Order) {
        let names = |frame: &FrameState| frame.locals.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ");
        let difference = Difference::new(Aspect::Locals, "f_locals is in another order", Sequel::GoOn);
        differences.push(difference.showing(names(expected), names(found)).about(Observable::Names));
    }
    differences
}

fn entry(name: &str, expected: Option<&str>, found: Option<&str>, rules: &Rules) -> Option<Difference> {
    let what = variable(name);
    // A program computes with its own variables, so a wrong one spreads.
    let sequel = if what == name || name.starts_with("__") { Sequel::GoOn } else { Sequel::Stop };
    let difference = match (expected, found) {
        (Some(value), Some(other)) if rules.same_value(value, other) => return None,
        // These hold a class's namespace, whose order is that of a frame's `f_locals`.
        (Some(value), Some(other))
            if name.starts_with("__classdict")
                && !rules.compares(Detail::Order)
                && differ_only_in_order(value, other) =>
        {
            return None;
        }
        (Some(value), Some(other)) if differ_only_in_wording(value, other) => {
            Difference::new(exception_aspect(&[value]), reworded(value), Sequel::GoOn)
        }
        (Some(value), Some(other)) => {
            Difference::new(Aspect::Locals, format!("f_locals has {} for {what}", instead(value, other)), sequel)
        }
        (Some(_), None) => Difference::new(Aspect::Locals, format!("f_locals lacks {what}"), sequel),
        (None, _) => Difference::new(Aspect::Locals, format!("f_locals wrongly holds {what}"), sequel),
    };
    let show = |value: Option<&str>| value.map_or_else(|| format!("no {name}"), |value| format!("{name} = {value}"));
    Some(difference.showing(show(expected), show(found)).about(Observable::Variable(name.into())))
}
