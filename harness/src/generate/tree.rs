//! A generated program: statements with their line layout.

pub(super) type Suite = Vec<Statement>;

pub(super) enum Statement {
    /// A simple statement or a decorator. Its text may span lines.
    Simple(String),
    /// One clause of a compound statement; `else:` is a clause of its own.
    Clause { header: String, body: Suite, layout: Layout },
    /// A line without code, where a jump has to move on to the next.
    Comment,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    Indented,
    /// The body follows the colon, if its statements are all simple.
    OneLine,
}

const INDENT: &str = "    ";

pub(super) fn render(suite: &[Statement]) -> String {
    let mut source = String::with_capacity(2048);
    write_suite(suite, 0, &mut source);
    source
}

fn write_suite(suite: &[Statement], depth: usize, out: &mut String) {
    for statement in suite {
        indent(depth, out);
        match statement {
            Statement::Simple(text) => write_text(text, depth, out),
            Statement::Comment => out.push_str("# no code"),
            Statement::Clause { header, body, layout } => {
                write_text(header, depth, out);
                if *layout == Layout::Indented || !body.iter().all(|inner| matches!(inner, Statement::Simple(_))) {
                    out.push('\n');
                    write_suite(body, depth + 1, out);
                    continue;
                }
                write_joined(body, depth, out);
            }
        }
        out.push('\n');
    }
}

fn write_joined(body: &[Statement], depth: usize, out: &mut String) {
    for (index, statement) in body.iter().enumerate() {
        if let Statement::Simple(text) = statement {
            out.push_str(if index == 0 { " " } else { "; " });
            write_text(text, depth, out);
        }
    }
}

fn write_text(text: &str, depth: usize, out: &mut String) {
    for (index, line) in text.split('\n').enumerate() {
        if index > 0 {
            out.push('\n');
            indent(depth + 2, out);
        }
        out.push_str(line.trim_end());
    }
}

fn indent(depth: usize, out: &mut String) {
    out.extend(std::iter::repeat_n(INDENT, depth));
}
