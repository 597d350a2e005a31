//! Reading values in their written form.

use super::Aspect;

/// What CPython raises when it notices a bug of its own.
pub(super) const INTERNAL_ERROR: &str = "SystemError";
/// What messages quote that is no name of the case.
const KEYWORDS: [&str; 4] = ["'except'", "'finally'", "'line'", "'call'"];

/// The type of a written exception, if its name is one that a builtin could have.
pub(super) fn exception_type(value: &str) -> &str {
    let name = value.split('(').next().unwrap_or_default();
    let endings = ["Error", "Exception", "Exit", "Group", "Interrupt", "Iteration", "Warning"];
    if endings.iter().any(|ending| name.ends_with(ending)) { name } else { "an exception" }
}

/// The aspect of a difference that involves these written exceptions.
pub(super) fn exception_aspect(values: &[&str]) -> Aspect {
    let is_unbound = |value: &&str| matches!(exception_type(value), "NameError" | "UnboundLocalError");
    if values.iter().any(is_unbound) { Aspect::Unbound } else { Aspect::Exception }
}

/// The start of a written exception's message, without the names and numbers of its case.
fn message_pattern(value: &str) -> String {
    let quoted = value.split_once("('").map_or("", |(_, rest)| rest).replace("\\'", "\0");
    let message = quoted.split('\'').next().unwrap_or_default().replace('\0', "'");
    // What follows these is often a name without quotes.
    let clause = [" (", " in "].iter().fold(&message[..], |text, mark| text.split(mark).next().unwrap_or_default());
    let first_word = clause.split(' ').next().unwrap_or_default();
    if exception_type(value) == INTERNAL_ERROR && first_word.contains('(') {
        // The C function that failed says it all, and the rest is a dump of the case's names.
        return first_word
            .split('\'')
            .enumerate()
            .map(|(index, part)| if index % 2 == 0 || is_special(part) { part } else { "_" })
            .collect();
    }
    if first_word == clause {
        // A single word is a key or a name.
        return String::new();
    }
    let is_particular = |word: &str| word.starts_with('\'') || word.contains(|c: char| c.is_ascii_digit() || c == '(');
    let words = clause.split(' ').map(|word| if is_particular(word) && !KEYWORDS.contains(&word) { "_" } else { word });
    words.take(12).collect::<Vec<_>>().join(" ")
}

/// Whether `name` is the language's and not a program's.
pub(super) fn is_special(name: &str) -> bool {
    name.starts_with("__") && name.ends_with("__")
}

/// The type of a written exception, with the pattern of its message if it has one.
pub(super) fn exception_pattern(value: &str) -> String {
    match message_pattern(value).as_str() {
        "" => exception_type(value).into(),
        pattern => format!("{} \"{pattern}\"", exception_type(value)),
    }
}

/// Says that the subject raised `exception`. An internal error's message names its cause.
pub(super) fn unexpected(exception: &str) -> String {
    match exception_type(exception) {
        INTERNAL_ERROR => format!("unexpected {}", exception_pattern(exception)),
        name => format!("unexpected {name}"),
    }
}

/// The same where it comes from compiling the case. An internal error is one cause, here or under `exec`.
pub(super) fn failed_compilation(exception: &str) -> String {
    match exception_type(exception) {
        INTERNAL_ERROR => unexpected(exception),
        _ => format!("compiling fails with {}", exception_pattern(exception)),
    }
}

pub(super) fn reworded(exception: &str) -> String {
    format!("other wording for {}", exception_pattern(exception))
}

/// Says what the subject has in place of `expected`.
pub(super) fn instead(expected: &str, found: &str) -> String {
    match (sort(expected), sort(found)) {
        (wanted, got) if wanted == got => "a wrong value".into(),
        (wanted, got) => format!("{got} in place of {wanted}"),
    }
}

/// What sort of value it is, where that hints at a cause.
fn sort(value: &str) -> &'static str {
    match value {
        _ if value.starts_with("<cell ") => "a cell",
        _ => "a value",
    }
}

pub(super) fn differ_only_in_order(expected: &str, found: &str) -> bool {
    let [left, right] = [expected, found].map(|value| {
        let mut items: Vec<_> = value.split([',', '{', '}']).map(str::trim).collect();
        items.sort_unstable();
        items
    });
    left == right
}

pub(super) fn differ_only_in_wording(expected: &str, found: &str) -> bool {
    without_wording(expected) == without_wording(found)
}

/// How the types of `len`, `[].append` and `(1).__add__` begin in one Python or another.
const BUILTIN_CALLABLES: [&str; 3] = ["<builtin_function", "<method", "<method-wrapper"];

/// Drops the arguments of exceptions and the type names of iterators and builtin methods.
fn without_wording(value: &str) -> String {
    let mut plain = String::new();
    let (mut in_string, mut escaped, mut depth_in_arguments) = (false, false, 0u32);
    for character in value.chars() {
        let was_in_arguments = depth_in_arguments > 0;
        match character {
            _ if escaped => escaped = false,
            '\\' => escaped = true,
            '\'' => in_string = !in_string,
            _ if in_string => {}
            // Only an exception is written with a name before its parenthesis.
            '(' if was_in_arguments || plain.ends_with(char::is_alphanumeric) => depth_in_arguments += 1,
            ')' if was_in_arguments => depth_in_arguments -= 1,
            '>' if !was_in_arguments && plain.ends_with("iterator") => {
                plain.truncate(plain.rfind('<').unwrap_or_default());
                plain.push_str("<iterator");
            }
            '>' if let Some(before) = BUILTIN_CALLABLES.iter().find_map(|name| plain.strip_suffix(name)) => {
                plain = format!("{before}<builtin_function_or_method");
            }
            _ => {}
        }
        if !was_in_arguments || depth_in_arguments == 0 {
            plain.push(character);
        }
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wording_is_the_arguments_of_exceptions_and_the_names_of_builtin_types() {
        let value = r"[KeyError('a\')', (1,)), 'f(x)', (2,), <list_iterator>, NameError('n').name='x']";
        assert_eq!(without_wording(value), "[KeyError(), 'f(x)', (2,), <iterator>, NameError().name='x']");
        for of_subject in ["[<method-wrapper>]", "[<builtin_function>]", "[<method>]"] {
            assert!(differ_only_in_wording(of_subject, "[<builtin_function_or_method>]"));
        }
        assert!(!differ_only_in_wording("<function method>", "<builtin_function_or_method>"));
    }

    #[test]
    fn a_message_pattern_has_no_names_or_numbers() {
        assert_eq!(message_pattern(r"NameError('name \'x\' is not defined').name='x'"), "name _ is not defined");
        assert_eq!(message_pattern(r"ValueError('line 3 can\'t come')"), "line _ can't come");
        let internal = r"SystemError('look_up(name=\'__class__\') failed in f; symbols: {\'x'...250)";
        assert_eq!(message_pattern(internal), "look_up(name=__class__)");
    }
}
