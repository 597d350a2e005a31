//! Where case files come from: the corpus that is built in, or the user's paths.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use framediff_protocol::{Case, CaseError};
use include_dir::{Dir, include_dir};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use crate::subjects;

static CORPUS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../corpus");

/// A larger file is refused unread.
pub const MAX_FILE_BYTES: u64 = 16 << 20;

/// A file that could not be used.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{path}{}: {message}", line.map(|line| format!(":{line}")).unwrap_or_default())]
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

    /// A fault on one line.
    pub fn within(path: &Path, error: CaseError) -> Self {
        InputError { line: Some(error.line), ..InputError::new(path, error.message) }
    }
}

impl From<InputError> for crate::Error {
    fn from(error: InputError) -> Self {
        crate::Error::Usage(error.to_string())
    }
}

/// A case file that has yet to be read.
#[derive(Clone, Debug)]
pub struct CaseFile {
    /// Where it is; for the built-in corpus, where it is in framediff's repository.
    pub path: PathBuf,
    built_in: Option<&'static [u8]>,
}

impl CaseFile {
    /// The file at `path`.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        CaseFile { path: path.into(), built_in: None }
    }

    /// Reads and parses it.
    pub fn load(&self) -> Result<Case, InputError> {
        let parsed = match self.built_in {
            Some(bytes) => Case::parse(bytes),
            None if self.path.extension().is_some_and(|extension| extension == "pyc") => {
                return Err(InputError::new(
                    &self.path,
                    "a case is source text; only `scan` and `jumps` read .pyc files",
                ));
            }
            None => {
                let file = read(&self.path)?;
                // A block that is not UTF-8 is in the encoding that the file declares.
                Case::parse(&file).or_else(|error| {
                    let text = subjects::embedded().ok().and_then(|cpython| cpython.decode(&file)).ok_or(error)?;
                    Case::parse_decoded(&file, text.as_bytes())
                })
            }
        };
        parsed.map_err(|error| InputError::within(&self.path, error))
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

/// The built-in corpus, in order of path.
pub fn built_in() -> Vec<CaseFile> {
    let files = CORPUS.dirs().flat_map(Dir::files).filter(|file| is_python(file.path()));
    let mut cases: Vec<_> = files
        .map(|file| CaseFile { path: Path::new("corpus").join(file.path()), built_in: Some(file.contents()) })
        .collect();
    cases.sort_by(|left, right| left.path.cmp(&right.path));
    cases
}

/// Each file named, and every `.py` file under each folder named, with what could not be listed.
pub fn find(paths: &[PathBuf]) -> (Vec<CaseFile>, Vec<InputError>) {
    let (files, errors) = find_files(paths, ".py", is_python);
    (files.into_iter().map(CaseFile::at).collect(), errors)
}

/// Each file named, and each file of the `kind` under each folder named. `is_wanted` gets its path within that folder.
pub fn find_files(paths: &[PathBuf], kind: &str, is_wanted: fn(&Path) -> bool) -> (Vec<PathBuf>, Vec<InputError>) {
    let (mut files, mut errors) = (Vec::new(), Vec::new());
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let found_before = files.len();
        for entry in WalkDir::new(path).sort_by_file_name() {
            match entry {
                Ok(entry) if entry.path().strip_prefix(path).is_ok_and(is_wanted) && !entry.path().is_dir() => {
                    files.push(entry.into_path())
                }
                Ok(_) => {}
                Err(error) => errors.push(InputError::new(path, error)),
            }
        }
        if files.len() == found_before {
            errors.push(InputError::new(path, format!("the folder holds no {kind} file")));
        }
    }
    let mut seen = std::collections::HashSet::new();
    files.retain(|file| seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())));
    (files, errors)
}

fn is_python(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "py")
}
