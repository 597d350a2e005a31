//! The case file: a program, then its script as TOML in a closing comment block (PEP 723 syntax).

use std::fmt;

use semver::VersionReq;
use serde::{Deserialize, Serialize};
use toml_edit::ser::ValueSerializer;

use crate::{Case, Detail, Expectation, Marks, Program, Script, Step, source_lines};

const FORMAT: u32 = 1;
const OPENING: &str = "# /// framediff";
const CLOSING: &str = "# ///";

/// Why a file is not a case.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct CaseError {
    /// The line of the file, from 1.
    pub line: usize,
    /// The cause.
    pub message: String,
}

impl CaseError {
    /// An error on `line`.
    pub fn at(line: usize, message: impl Into<String>) -> Self {
        CaseError { line, message: message.into() }
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum ProgramKind {
    Source,
    Code,
}

/// Read first and alone, so that a newer file is refused for its version and not for a key that it added.
#[derive(Deserialize)]
struct Versioned {
    format: Option<u32>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Block {
    format: Option<u32>,
    program: Option<ProgramKind>,
    requires: Option<VersionReq>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    prints: Vec<Detail>,
    expect: Option<Expectation>,
    reference_bug: Option<String>,
    minimal: Option<bool>,
    #[serde(default, skip_serializing)]
    steps: Vec<Step>,
}

impl Case {
    /// Reads a case file. A file with no block is a case with an empty script.
    pub fn parse(file: &[u8]) -> Result<Case, CaseError> {
        Case::parse_decoded(file, file)
    }

    /// Reads a case file in any encoding. The program is kept as it is saved, and the block is read from `utf8`,
    /// which is the same file in UTF-8.
    pub fn parse_decoded(file: &[u8], utf8: &[u8]) -> Result<Case, CaseError> {
        let (lines, decoded) = (Vec::from_iter(source_lines(file)), Vec::from_iter(source_lines(utf8)));
        let Some(opening) = lines.iter().rposition(|line| is_opening(line)) else {
            return Ok(Case::new(Program::Source(file.to_vec()), Script::default()));
        };
        let opening_line = opening + 1;
        let toml = uncomment(decoded.get(opening_line..).unwrap_or_default(), opening_line)?;
        let block = parse_block(&toml, opening_line)?;
        let body = lines[..opening].concat();
        let program = match block.program {
            None | Some(ProgramKind::Source) => Program::Source(body),
            Some(ProgramKind::Code) => {
                Program::Code(String::from_utf8(body).map_err(|_| CaseError::at(1, "a code listing must be UTF-8"))?)
            }
        };
        let marks = Marks {
            requires: block.requires,
            prints: block.prints,
            expect: block.expect,
            reference_bug: block.reference_bug,
            minimal: block.minimal == Some(true),
        };
        Ok(Case { program, script: Script { steps: block.steps }, marks })
    }

    /// Writes a case file. Source with no script and no marks is written as it is.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = self.program.as_bytes().to_vec();
        let is_code = matches!(self.program, Program::Code(_));
        let needs_block = is_code || !self.script.steps.is_empty() || self.marks != Marks::default();
        // The last opening line of a file is taken for its block's.
        if !needs_block && !source_lines(&file).any(is_opening) {
            return file;
        }
        if file.last().is_some_and(|byte| !b"\r\n".contains(byte)) {
            file.push(b'\n');
        }
        let Marks { requires, prints, expect, reference_bug, minimal } = self.marks.clone();
        let program = is_code.then_some(ProgramKind::Code);
        let header = Block {
            format: Some(FORMAT),
            program,
            requires,
            prints,
            expect,
            reference_bug,
            minimal: minimal.then_some(true),
            steps: Vec::new(),
        };
        let mut toml = toml_edit::ser::to_string(&header).expect("a header is a table of plain values");
        if !self.script.steps.is_empty() {
            let steps: String = self.script.steps.iter().map(|step| format!("  {step},\n")).collect();
            toml += &format!("steps = [\n{steps}]\n");
        }
        let comments: String = toml.lines().map(|line| format!("# {line}\n")).collect();
        file.extend(format!("{OPENING}\n{comments}{CLOSING}\n").bytes());
        file
    }
}

/// The step as a case file spells it.
impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(ValueSerializer::new()).map_err(|_| fmt::Error)?.fmt(f)
    }
}

/// Spacing does not count, since a block that went unnoticed would let its case pass with no script.
fn is_opening(line: &[u8]) -> bool {
    let visible = |text| <[u8]>::iter(text).filter(|byte| !byte.is_ascii_whitespace());
    !matches!(line.first(), Some(b' ' | b'\t')) && visible(line).eq(visible(OPENING.as_bytes()))
}

/// The TOML in the lines after a block's opening.
fn uncomment(lines: &[&[u8]], opening_line: usize) -> Result<String, CaseError> {
    let mut numbered = lines.iter().map(|line| line.trim_ascii()).zip(opening_line + 1..);
    let mut toml = String::new();
    loop {
        let unclosed = || CaseError::at(opening_line, format!("the script block has no closing `{CLOSING}` line"));
        let (line, number) = numbered.next().ok_or_else(unclosed)?;
        let line = str::from_utf8(line).map_err(|_| CaseError::at(number, "the script block must be UTF-8"))?;
        if line == CLOSING {
            break;
        }
        let content = line.strip_prefix('#').ok_or_else(unclosed)?;
        toml.extend([content.strip_prefix(' ').unwrap_or(content), "\n"]);
    }
    match numbered.find(|(line, _)| !line.is_empty()) {
        Some((_, number)) => Err(CaseError::at(number, "the script block must be the last thing in the file")),
        None => Ok(toml),
    }
}

fn parse_block(toml: &str, opening_line: usize) -> Result<Block, CaseError> {
    let locate = |error: toml_edit::de::Error| {
        let offset = error.span().map_or(0, |span| span.start);
        let lines_before = toml.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        CaseError::at(opening_line + 1 + lines_before, error.message())
    };
    match toml_edit::de::from_str::<Versioned>(toml).map_err(locate)?.format {
        None | Some(FORMAT) => toml_edit::de::from_str(toml).map_err(locate),
        Some(other) => Err(CaseError::at(
            opening_line,
            format!("the case has format {other}; this framediff reads format {FORMAT}"),
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FILE: &str = r#"def f():
    x = 1
f()
# /// framediff
# format = 1
# requires = ">=3.14.3"
# prints = ["wording", "order"]
# expect = "hazard"
# steps = [
#   { on = "line", in = "f", line = 2, do = "jump", to = 1 },
#   { on = "call", in = "f", hit = 2, frame = { caller = 1 }, do = "write", key = "x", value = { none = true } },
#   { on = "return", in = "f", frame = { kept = "a" }, do = "update", items = [["x", [1, true]]] },
#   { on = "opcode", in = "<module>", do = "clear" },
# ]
# ///
"#;

    #[test]
    fn a_case_prints_as_it_was_written() {
        let case = Case::parse(FILE.as_bytes()).unwrap();
        assert_eq!(case.program.as_bytes(), b"def f():\n    x = 1\nf()\n");
        assert_eq!(String::from_utf8(case.to_bytes()).unwrap(), FILE);
    }

    #[test]
    fn line_endings_do_not_change_the_script() {
        for ending in ["\r\n", "\r"] {
            let saved = Case::parse(FILE.trim_end().replace('\n', ending).as_bytes()).unwrap();
            assert_eq!(saved.script, Case::parse(FILE.as_bytes()).unwrap().script);
            assert_eq!(Case::parse(&saved.to_bytes()), Ok(saved));
        }
    }

    #[test]
    fn a_code_listing_stays_one() {
        let case = Case::new(Program::Code("RESUME 0\n".into()), Script::default());
        assert_eq!(Case::parse(&case.to_bytes()), Ok(case));
    }

    #[test]
    fn a_malformed_block_is_refused_with_its_line_and_cause() {
        for (from, to, line, cause) in [
            ("\"jump\"", "\"leap\"", 10, "leap"),
            ("to = 1", "to = 1, too = 2", 10, "too"),
            ("hit = 2", "hit = 0", 11, "nonzero"),
            ("format = 1", "format = 2\n# new = 1", 4, "format 2"),
            ("# ///\n", "", 4, "no closing"),
            ("# ///\n", "# ///\nf()\n", 16, "last thing"),
        ] {
            let error = Case::parse(FILE.replace(from, to).as_bytes()).unwrap_err();
            assert!(error.line == line && error.message.contains(cause), "{to}: {error}");
        }
    }
}
