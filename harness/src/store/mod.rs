//! The output folder of a run: [`Folder`] writes it, and [`Stored`] reads it.

mod folder;
mod stored;

use std::fmt::Display;
use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use crate::{Error, Result};
pub use folder::Folder;
pub use stored::Stored;

const DEFAULT: &str = "framediff-out";
const LOCK: &str = ".lock";
const FINDINGS: &str = "findings";
const REPRODUCERS: &str = "reproducers";
const EXHIBITS: &str = "exhibits";
const MARKDOWN: &str = "summary.md";
const PAGE: &str = "report.html";
const JUNIT: &str = "junit.xml";
const CAMPAIGN: &str = "campaign.json";
const SUMMARY: &str = "summary.json";
const CAMPAIGN_FORMAT: u64 = 1;
const EXHIBIT_FORMAT: u64 = 1;

/// Whether framediff has left findings in the folder at `path`.
pub fn is_output_folder(path: &Path) -> bool {
    path.join(FINDINGS).is_dir() && (path.ends_with(DEFAULT) || path.join(LOCK).exists())
}

/// Makes a folder that the user has named for output, before any work is done that could not be saved.
pub fn make_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(|error| unusable(path, error))
}

fn unusable(folder: &Path, cause: impl Display) -> Error {
    Error::Usage(format!("cannot use {} as the output folder: {cause}", folder.display()))
}

/// Replaces the file at `path`, so that it is whole whenever the process is killed. Makes its folder if need be.
pub fn write_atomically(path: &Path, contents: &[u8]) -> Result<()> {
    let write = || {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let mut file = tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(folder)?;
        file.as_file_mut().write_all(contents)?;
        file.as_file().sync_data()?;
        file.persist(path).map(drop).map_err(|error| error.error)
    };
    write().map_err(Error::writing(path))
}
