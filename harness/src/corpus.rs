//! Where case files come from: the corpus that is built in, or the user's paths.

use std::path::{Path, PathBuf};

use framediff_protocol::Case;
use include_dir::{Dir, include_dir};

use crate::input::{self, InputError, has_extension};

static CORPUS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../corpus");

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
            None if input::is_pyc(&self.path) => {
                let cause = "a case is source text; only `scan` and `jumps` read .pyc files";
                return Err(InputError::new(&self.path, cause));
            }
            None => {
                let file = input::read(&self.path)?;
                // A block that is not UTF-8 is in the encoding that the file declares.
                Case::parse(&file).or_else(|_| Case::parse_decoded(&file, input::decode(&file).as_bytes()))
            }
        };
        parsed.map_err(|error| InputError::within(&self.path, error))
    }
}

/// The built-in corpus, in order of path.
pub fn built_in() -> Vec<CaseFile> {
    let files = CORPUS.dirs().flat_map(Dir::files).filter(|file| has_extension(file.path(), &["py"]));
    let mut cases: Vec<_> = files
        .map(|file| CaseFile { path: Path::new("corpus").join(file.path()), built_in: Some(file.contents()) })
        .collect();
    cases.sort_by(|left, right| left.path.cmp(&right.path));
    cases
}

/// Each file named, and every `.py` file under each folder named, with what could not be listed.
pub(crate) fn find(paths: &[PathBuf]) -> (Vec<CaseFile>, Vec<InputError>) {
    let (files, errors) = input::find(paths, &["py"]);
    (files.into_iter().map(CaseFile::at).collect(), errors)
}
