//! Finding and reading the user's files.

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

use framediff_engine::code::marshal;
use framediff_protocol::CaseError;
use serde::{Deserialize, Serialize};
use walkdir::{DirEntry, WalkDir};

use crate::{store, subjects};

/// A larger file is refused unread.
const MAX_FILE_BYTES: u64 = 16 << 20;

/// A file that could not be used.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{}: {message}", self.place())]
pub struct InputError {
    /// The file.
    pub path: String,
    /// The line at fault, from 1.
    pub line: Option<usize>,
    /// The cause.
    pub message: String,
}

impl InputError {
    /// A fault of the file as a whole.
    pub fn new(path: &Path, message: impl ToString) -> Self {
        InputError { path: path.display().to_string(), line: None, message: message.to_string() }
    }

    /// A fault met while listing `root`.
    pub(crate) fn listing(root: &Path, error: &walkdir::Error) -> Self {
        let cause = error.io_error().map_or_else(|| error.to_string(), ToString::to_string);
        InputError::new(error.path().unwrap_or(root), cause)
    }

    /// A fault on one line.
    pub fn within(path: &Path, error: CaseError) -> Self {
        InputError { line: Some(error.line), ..InputError::new(path, error.message) }
    }

    /// Such as `case.py:3`.
    pub fn place(&self) -> String {
        self.line.map_or_else(|| self.path.clone(), |line| format!("{}:{line}", self.path))
    }
}

impl From<InputError> for crate::Error {
    fn from(error: InputError) -> Self {
        crate::Error::Usage(error.to_string())
    }
}

/// The bytes of a file that is not past [`MAX_FILE_BYTES`].
pub fn read(path: &Path) -> Result<Vec<u8>, InputError> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes));
    match read.map_err(|error| InputError::new(path, error))? as u64 {
        ..=MAX_FILE_BYTES => Ok(bytes),
        _ => Err(InputError::new(path, format!("the file is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20))),
    }
}

/// Whether the file at `path` is taken for a compiled module, and not for source.
pub fn is_pyc(path: &Path) -> bool {
    has_extension(path, &["pyc"])
}

/// The marshal data of a `.pyc` file.
pub fn read_pyc(path: &Path) -> Result<Vec<u8>, InputError> {
    Ok(marshal::pyc_payload(&read(path)?).map_err(|error| InputError::new(path, error))?.to_vec())
}

/// Python source as CPython reads it: in the encoding that it declares, and with `\n` for any line ending.
pub fn decode(source: &[u8]) -> String {
    let decoded = subjects::embedded().ok().and_then(|cpython| cpython.decode(source));
    decoded.unwrap_or_else(|| String::from_utf8_lossy(source).into_owned())
}

/// Each file named, and each file with one of `extensions` under each folder named, with what could not be listed.
pub fn find(paths: &[PathBuf], extensions: &[&str]) -> (Vec<PathBuf>, Vec<InputError>) {
    let (mut files, mut errors) = (Vec::new(), Vec::new());
    for path in paths {
        if !path.is_dir() {
            files.push(plain_path(path));
            continue;
        }
        let found_before = files.len();
        let entries = WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(|entry| !is_passed_over(entry));
        for entry in entries {
            match entry {
                Ok(entry) if has_extension(entry.path(), extensions) && may_be_a_file(entry.path()) => {
                    files.push(plain_path(entry.path()));
                }
                Ok(_) => {}
                Err(error) => errors.push(InputError::listing(path, &error)),
            }
        }
        if files.len() == found_before {
            errors.push(InputError::new(path, format!("the folder holds no .{} file", extensions.join(" or ."))));
        }
    }
    let mut seen = HashSet::new();
    files.retain(|file| seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())));
    (files, errors)
}

/// What tools leave in a project's folders is not the project's, and may not be safe to run.
fn is_passed_over(entry: &DirEntry) -> bool {
    let (name, path) = (entry.file_name(), entry.path());
    let is_a_tools_folder =
        || name == "__pycache__" || path.join("pyvenv.cfg").exists() || store::is_output_folder(path);
    entry.depth() > 0
        && (name.as_encoded_bytes().starts_with(b".") || (entry.file_type().is_dir() && is_a_tools_folder()))
}

/// Reading a pipe would wait for ever. A broken link is let through, so that its error is told.
fn may_be_a_file(path: &Path) -> bool {
    path.is_file() || !path.exists()
}

/// `path` without `./`, so that a baseline knows a file however it was typed.
pub fn plain_path(path: &Path) -> PathBuf {
    path.components().filter(|part| *part != Component::CurDir).collect()
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|&wanted| found == wanted))
}
