//! Python literals.

use framediff_protocol::Literal;

use crate::text::printable;

/// A `str`. JSON's escapes are all Python's too.
pub(super) fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

pub(super) fn literal(value: &Literal) -> String {
    match value {
        Literal::None => "None".into(),
        Literal::Bool(true) => "True".into(),
        Literal::Bool(false) => "False".into(),
        Literal::Int(number) => number.to_string(),
        Literal::Str(text) => quote(text),
        Literal::List(items) => format!("[{}]", items.iter().map(literal).collect::<Vec<_>>().join(", ")),
    }
}

/// A list display: on one line if it is short, or else with an item to a line.
pub(super) fn list(items: &[String], indent: &str) -> String {
    match items.join(", ") {
        line if line.len() <= 72 => format!("[{line}]"),
        _ => format!("[\n{}{indent}]", items.iter().map(|item| format!("{indent}    {item},\n")).collect::<String>()),
    }
}

/// A program's source, with its lines as they are wherever it is plain text.
pub(super) fn source(bytes: &[u8]) -> String {
    let is_plain = |text: &&str| {
        let declares_encoding = text.lines().take(2).any(|line| line.contains("coding"));
        !declares_encoding && !text.contains(|c: char| c == '\u{feff}' || (c.is_control() && c != '\n' && c != '\t'))
    };
    match str::from_utf8(bytes).ok().filter(is_plain) {
        Some(text) => {
            format!("\"\"\"\\\n{}\n\"\"\"", text.trim_end().replace('\\', "\\\\").replace("\"\"\"", "\\\"\\\"\\\""))
        }
        None => format!("b\"{}\"", bytes.escape_ascii()),
    }
}

/// Text that stays one comment, whatever is in it.
pub(super) fn comment(text: &str) -> String {
    let line: String = printable(text).replace('\n', " ").chars().take(200).collect();
    format!("# {}", line.trim_end())
}
