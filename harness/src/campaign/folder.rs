//! The output folder.

use std::fs::{self, File, Permissions, TryLockError};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Finding, Stored};
use crate::exhibit::Exhibit;
use crate::merge::Changes;
use crate::report::{Section, Summary, html, junit, markdown};
use crate::{Error, Result};

const DEFAULT: &str = "framediff-out";
const FINDINGS: &str = "findings";
pub(super) const REPRODUCERS: &str = "reproducers";
pub(super) const EXHIBITS: &str = "exhibits";
const MARKDOWN: &str = "summary.md";
const PAGE: &str = "report.html";
const JUNIT: &str = "junit.xml";
pub(super) const CAMPAIGN: &str = "campaign.json";
pub(super) const SUMMARY: &str = "summary.json";
pub(super) const CAMPAIGN_FORMAT: u64 = 1;
pub(super) const EXHIBIT_FORMAT: u64 = 1;

/// Where a run keeps its findings, its summary and what it needs to resume.
pub struct Folder {
    path: PathBuf,
    /// Held while the folder is in use; the system lets go of it however the process ends.
    lock: Option<File>,
}

impl Folder {
    /// Takes the folder at `path` for this run alone.
    ///
    /// With no path, findings alone are kept, in a default folder that is made on first need. Runs may share that
    /// one, since a file's name tells its cause.
    pub fn open(path: Option<&Path>) -> Result<Folder> {
        let Some(path) = path else { return Ok(Folder { path: DEFAULT.into(), lock: None }) };
        let unusable = |error| Error::Usage(format!("cannot use {} as the output folder: {error}", path.display()));
        let lock = fs::create_dir_all(path).and_then(|()| File::create(path.join(".lock"))).map_err(unusable)?;
        match lock.try_lock() {
            Ok(()) => Ok(Folder { path: path.into(), lock: Some(lock) }),
            Err(TryLockError::WouldBlock) => Err(unusable(io::Error::other("another framediff is using it"))),
            Err(TryLockError::Error(error)) => Err(unusable(error)),
        }
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Where the output folder `run` has the case of finding `id`.
    pub fn case_in(run: &Path, id: &str) -> PathBuf {
        run.join(FINDINGS).join(format!("{id}.py"))
    }

    /// Writes a finding's standalone script or bug report, and gives its path.
    pub fn save_report(&self, name: &str, text: &str) -> Result<PathBuf> {
        let path = self.path.join(REPRODUCERS).join(name);
        write_atomically(&path, text.as_bytes()).map(|()| path)
    }

    /// Whether the run will leave a report here, and so should gather exhibits.
    pub fn has_report(&self) -> bool {
        self.lock.is_some()
    }

    /// Writes what the report shows of finding `id`.
    pub fn save_exhibit(&self, id: &str, exhibit: &Exhibit) -> Result<()> {
        let stored = serde_json::json!({ "format": EXHIBIT_FORMAT, "exhibit": exhibit });
        write_atomically(&Stored(&self.path).exhibit_path(id), stored.to_string().as_bytes())
    }

    /// Copies the files of `finding` from the folder `home`. Gives whether its case was there.
    pub fn adopt(&self, finding: &mut Finding, home: &Path) -> Result<bool> {
        let here = Stored(&self.path);
        let contents = Stored(home).files(&finding.id).map(|path| fs::read(path).ok());
        for (path, contents) in here.files(&finding.id).iter().zip(&contents) {
            contents.iter().try_for_each(|bytes| write_atomically(path, bytes))?;
        }
        here.relocate(finding);
        Ok(contents[0].is_some())
    }

    /// Where its HTML report is.
    pub fn page(&self) -> PathBuf {
        self.path.join(PAGE)
    }

    /// Writes the summary in each format, if this run has the folder to itself.
    pub fn save_summary(&self, summary: &Summary) -> Result<()> {
        self.save_overview(summary, &[Section { summary, name: "", folder: &self.path }], None)
    }

    /// Likewise for any number of subjects.
    pub fn save_overview(&self, json: &impl Serialize, sections: &[Section], changes: Option<&Changes>) -> Result<()> {
        if self.has_report() {
            self.save_json(SUMMARY, json)?;
            write_atomically(&self.path.join(MARKDOWN), markdown::summary(sections, changes).as_bytes())?;
            write_atomically(&self.path.join(JUNIT), junit::render(sections).as_bytes())?;
            write_atomically(&self.page(), html::report(sections, changes).as_bytes())?;
        }
        Ok(())
    }

    /// Writes what a campaign needs in order to resume, if this run has the folder to itself.
    pub fn save_campaign(&self, campaign: &impl Serialize) -> Result<()> {
        self.save_json(CAMPAIGN, &serde_json::json!({ "format": CAMPAIGN_FORMAT, "campaign": campaign }))
    }

    /// What [`save_campaign`](Self::save_campaign) last wrote.
    pub fn load_campaign<T: DeserializeOwned>(&self) -> Result<Option<T>> {
        let stored = if self.lock.is_some() { Stored(&self.path).campaign() } else { Ok(None) };
        stored.map_err(|error| {
            Error::Usage(format!("cannot resume from {error}. Remove that file, or use another folder"))
        })
    }

    /// Moves the results of a campaign to a new subfolder, and gives its path.
    pub fn archive(&self) -> Result<PathBuf> {
        let mut names = (1u64..).map(|number| self.path.join(format!("previous-{number}")));
        let archive = names.find(|path| !path.exists()).expect("the numbers do not run out");
        fs::create_dir(&archive).map_err(Error::writing(&archive))?;
        for name in [FINDINGS, REPRODUCERS, EXHIBITS, SUMMARY, PAGE, MARKDOWN, JUNIT, CAMPAIGN]
            .into_iter()
            .filter(|name| self.path.join(name).exists())
        {
            fs::rename(self.path.join(name), archive.join(name)).map_err(Error::writing(&archive))?;
        }
        Ok(archive)
    }

    /// Refuses a folder whose summary is a campaign's, which another command would overwrite.
    pub fn ensure_no_campaign(&self) -> Result<()> {
        if self.lock.is_some() && self.path.join(CAMPAIGN).exists() {
            return Err(Error::Usage(format!("{} holds a fuzzing campaign; use another folder", self.path.display())));
        }
        Ok(())
    }

    fn save_json(&self, name: &str, value: &impl Serialize) -> Result<()> {
        if self.lock.is_none() {
            return Ok(());
        }
        let path = self.path.join(name);
        write_atomically(
            &path,
            &serde_json::to_vec_pretty(value).map_err(io::Error::from).map_err(Error::writing(&path))?,
        )
    }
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
