//! The baseline: a TOML file of the findings, and the uncompared cases, that a project has accepted for now.

use std::collections::HashSet;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use framediff_protocol::{Case, CaseError};
use indexmap::IndexSet;
use serde::Deserialize;
use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, value};

use crate::campaign::check::NotCompared;
use crate::group::Finding;
use crate::input::{self, InputError};
use crate::report::Summary;
use crate::store::write_atomically;
use crate::{Error, Result};

const FORMAT: i64 = 1;
const NEW_FILE: &str =
    "# Accepted by `framediff check --update-baseline`, which keeps comments and reasons.\nformat = 1\n";

/// An accepted finding.
#[derive(Clone, Debug, Deserialize)]
pub struct Known {
    /// The finding's id.
    pub id: String,
    /// For people; only the id is matched.
    #[serde(default)]
    pub title: String,
    /// The files that may show it. In any other file it is a new failure.
    #[serde(default)]
    files: HashSet<String>,
    /// It is replayed to tell whether the entry is stale.
    reproducer: StoredCase,
}

/// A case file. TOML's strings cannot hold one that is not UTF-8.
#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "expected the text of a case file, or an array of its bytes")]
enum StoredCase {
    Text(String),
    Bytes(Vec<u8>),
}

impl Known {
    /// The case that showed it.
    pub fn case(&self) -> Result<Case, CaseError> {
        match &self.reproducer {
            StoredCase::Text(text) => Case::parse(text.as_bytes()),
            StoredCase::Bytes(bytes) => Case::parse(bytes),
        }
    }
}

/// A case that is accepted to end uncompared.
#[derive(Clone, Debug, Deserialize)]
pub struct Uncompared {
    /// Its file.
    pub path: String,
    /// The name of its verdict.
    pub verdict: String,
}

#[derive(Default, Deserialize)]
struct Contents {
    #[serde(default)]
    finding: Vec<Known>,
    #[serde(default)]
    not_compared: Vec<Uncompared>,
}

/// A baseline. The default one accepts nothing and has no file.
#[derive(Default)]
pub struct Baseline {
    path: PathBuf,
    document: DocumentMut,
    contents: Contents,
}

impl Baseline {
    /// Reads the file at `path`. It may be missing only if `may_create`.
    pub fn load(path: &Path, may_create: bool) -> Result<Baseline> {
        let bytes = match std::fs::metadata(path) {
            Err(error) if error.kind() == ErrorKind::NotFound && may_create => NEW_FILE.into(),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                return Err(InputError::new(path, "no such baseline; `check --update-baseline` creates it").into());
            }
            _ => input::read(path)?,
        };
        let text = String::from_utf8(bytes).map_err(|_| InputError::new(path, "a baseline must be UTF-8"))?;
        // An editor may have changed the line ends inside the reproducers too.
        let text = if text.trim().is_empty() { NEW_FILE.into() } else { text.replace("\r\n", "\n") };
        let locate = |span: Option<std::ops::Range<usize>>, message: &str| InputError {
            line: span.map(|span| 1 + text.bytes().take(span.start).filter(|&byte| byte == b'\n').count()),
            ..InputError::new(path, message)
        };
        let document: DocumentMut =
            text.parse().map_err(|error: toml_edit::TomlError| locate(error.span(), error.message()))?;
        if document.get("format").and_then(Item::as_integer) != Some(FORMAT) {
            let cause = format!("this framediff reads baselines with `format = {FORMAT}`");
            return Err(InputError::new(path, cause).into());
        }
        let contents: Contents =
            toml_edit::de::from_str(&text).map_err(|error| locate(error.span(), error.message()))?;
        for known in &contents.finding {
            known.case().map_err(|error| InputError::new(path, format!("the reproducer of {}: {error}", known.id)))?;
        }
        Ok(Baseline { path: path.into(), document, contents })
    }

    /// The accepted findings.
    pub fn findings(&self) -> &[Known] {
        &self.contents.finding
    }

    /// The cases that are accepted to end uncompared.
    pub fn not_compared(&self) -> &[Uncompared] {
        &self.contents.not_compared
    }

    /// The entry with this id.
    pub fn find(&self, id: &str) -> Option<&Known> {
        self.findings().iter().find(|known| known.id == id)
    }

    /// Marks in `summary` what the baseline accepts.
    pub fn excuse(&self, summary: &mut Summary) {
        for finding in &mut summary.findings {
            let known = self.find(&finding.id);
            let is_listed = |file: &String| known.is_some_and(|known| known.files.contains(file));
            finding.known = known.is_some() && finding.files.iter().all(is_listed);
            // A summary names only the first few.
            finding.files.sort_by_key(is_listed);
        }
        for file in &mut summary.not_compared {
            let is_its_entry = |entry: &Uncompared| entry.path == file.path && entry.verdict == file.verdict;
            file.expected |= self.not_compared().iter().any(is_its_entry);
        }
    }

    /// Rewrites the file to accept `summary`. `outdated` are the findings whose stored reproducers no longer show them.
    ///
    /// Entries that still hold are left as they are, with their comments and reasons.
    pub fn update(&mut self, summary: &Summary, outdated: &[String]) -> Result<()> {
        let is_stale = |table: &Table, key: &str| {
            summary.stale.iter().any(|stale| table.get(key).and_then(Item::as_str) == Some(&stale.entry))
        };
        let findings = tables(&mut self.document, "finding");
        findings.retain(|table| !is_stale(table, "id"));
        for finding in summary.findings.iter().filter(|finding| finding.reference_bug.is_none()) {
            accept_finding(entry(findings, "id", &finding.id), finding, outdated.contains(&finding.id))?;
        }
        let not_compared = tables(&mut self.document, "not_compared");
        not_compared.retain(|table| !is_stale(table, "path"));
        for NotCompared { path, verdict, reason, .. } in summary.not_compared.iter().filter(|file| !file.expected) {
            let table = entry(not_compared, "path", path);
            table["verdict"] = value(verdict);
            table["cause"] = value(reason);
            table.entry("reason").or_insert(value(""));
        }
        let text = self.document.to_string();
        write_atomically(&self.path.canonicalize().unwrap_or_else(|_| self.path.clone()), text.as_bytes())?;
        self.contents =
            toml_edit::de::from_str(&text).map_err(|error| Error::Failure(format!("wrote a bad baseline: {error}")))?;
        Ok(())
    }
}

fn accept_finding(table: &mut Table, finding: &Finding, is_outdated: bool) -> Result<()> {
    table.entry("title").or_insert(value(&finding.title));
    table.entry("reason").or_insert(value(""));
    let listed = table.get("files").and_then(Item::as_array).into_iter().flatten().filter_map(|file| file.as_str());
    let mut files: IndexSet<_> = listed.map(String::from).collect();
    if !finding.files.iter().all(|file| files.contains(file)) {
        files.extend(finding.files.iter().cloned());
        table["files"] = value(Array::from_iter(files));
    }
    if is_outdated || !table.contains_key("reproducer") {
        table["reproducer"] = match String::from_utf8(input::read(&finding.case)?) {
            Ok(text) => value(text.replace("\r\n", "\n")),
            Err(other) => value(Array::from_iter(other.into_bytes().into_iter().map(i64::from))),
        };
    }
    Ok(())
}

/// The array of tables under `key`, which is made, or turned from its inline form, if need be.
fn tables<'a>(document: &'a mut DocumentMut, key: &str) -> &'a mut ArrayOfTables {
    let item = document.entry(key).or_insert(Item::ArrayOfTables(ArrayOfTables::new()));
    *item = Item::ArrayOfTables(std::mem::take(item).into_array_of_tables().unwrap_or_default());
    item.as_array_of_tables_mut().expect("it has just been made one")
}

/// The table whose `key` is `wanted`, which is added if there is none.
fn entry<'a>(tables: &'a mut ArrayOfTables, key: &str, wanted: &str) -> &'a mut Table {
    let position = tables.iter().position(|table| table.get(key).and_then(Item::as_str) == Some(wanted));
    let index = position.unwrap_or_else(|| {
        tables.push(Table::from_iter([(key, wanted)]));
        tables.len() - 1
    });
    tables.get_mut(index).expect("the index is that of a table")
}
