//! Finding the stored runs below a folder.

use std::path::Path;

use walkdir::WalkDir;

use super::Run;
use crate::input::InputError;
use crate::store::Stored;

/// The run in the folder `root`, or else the runs below it, apart from `output`. Also gives what could not be read.
pub fn find(root: &Path, output: Option<&Path>) -> (Vec<Run>, Vec<InputError>) {
    let (mut runs, mut errors) = (Vec::new(), Vec::new());
    let output = output.and_then(|path| path.canonicalize().ok());
    let walk = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter();
    let mut folders = walk.filter_entry(|it| it.file_type().is_dir() && it.path().canonicalize().ok() != output);
    while let Some(folder) = folders.next() {
        let read = folder.map_err(|error| InputError::listing(root, &error)).and_then(|folder| {
            Stored(folder.path()).summary().inspect_err(|_| folders.skip_current_dir()).map(|it| (folder, it))
        });
        match read {
            Ok((folder, Some(summary))) => {
                let homes = summary.findings.iter().map(|finding| (finding.id.clone(), folder.path().into())).collect();
                runs.push(Run { summary, folders: vec![folder.into_path()], homes });
                // What lies below a run is its archive.
                folders.skip_current_dir();
            }
            Ok((_, None)) => {}
            Err(error) => errors.push(error),
        }
    }
    if runs.is_empty() && errors.is_empty() {
        errors.push(InputError::new(root, "no run is in it; give the --out folder of `check`, `fuzz` or `scan`"));
    }
    (runs, errors)
}
