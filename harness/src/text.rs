//! Making the text of a case or a subject fit to show.

/// `text` with its control characters spelt out, so that nothing from a case can steer the terminal.
pub fn printable(text: &str) -> String {
    spell_out(text, &['\n'])
}

/// Likewise, but tabs stay.
pub fn printable_code(text: &str) -> String {
    spell_out(text, &['\n', '\t'])
}

fn spell_out(text: &str, allowed: &[char]) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        // These reorder the text around them, or have no place in XML.
        let misleads = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}');
        if (character.is_control() || misleads) && !allowed.contains(&character) {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}

/// `text`, cut short after `max_chars`.
pub fn shortened(text: &str, max_chars: usize) -> String {
    text.char_indices().nth(max_chars).map_or_else(|| text.to_owned(), |(end, _)| format!("{}...", &text[..end]))
}

/// `1 file`, `2 files`
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
