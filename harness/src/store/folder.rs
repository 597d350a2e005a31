//! Writing the output folder.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{
    CAMPAIGN, CAMPAIGN_FORMAT, DEFAULT, EXHIBIT_FORMAT, EXHIBITS, FINDINGS, JUNIT, LOCK, MARKDOWN, PAGE, REPRODUCERS,
    SUMMARY, Stored, make_folder, unusable, write_atomically,
};
use crate::exhibit::Exhibit;
use crate::group::Finding;
use crate::merge::Changes;
use crate::report::{Section, Summary, html, junit, markdown};
use crate::{Error, Result};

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
        make_folder(path)?;
        let lock = File::create(path.join(LOCK)).map_err(|error| unusable(path, error))?;
        match lock.try_lock() {
            Ok(()) => Ok(Folder { path: path.into(), lock: Some(lock) }),
            Err(TryLockError::WouldBlock) => Err(unusable(path, "another framediff is using it")),
            Err(TryLockError::Error(error)) => Err(unusable(path, error)),
        }
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes the case file of finding `id`, and gives its path.
    pub fn save_case(&self, id: &str, file: &[u8]) -> Result<PathBuf> {
        let path = Stored(&self.path).case_path(id);
        write_atomically(&path, file).map(|()| path)
    }

    /// Writes its standalone script, and gives its path.
    pub fn save_script(&self, id: &str, script: &str) -> Result<PathBuf> {
        let path = Stored(&self.path).script_path(id);
        write_atomically(&path, script.as_bytes()).map(|()| path)
    }

    /// Writes the text to file it with.
    pub fn save_bug_report(&self, id: &str, text: &str) -> Result<()> {
        write_atomically(&Stored(&self.path).bug_report_path(id), text.as_bytes())
    }

    /// Whether the run has the folder to itself, and so will leave a report here.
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
        let stored = if self.has_report() { Stored(&self.path).campaign() } else { Ok(None) };
        stored.map_err(|error| {
            Error::Usage(format!("cannot resume from {error}. Remove that file, or use another folder"))
        })
    }

    /// Moves the results of a campaign to a new subfolder, and gives its path.
    pub fn archive(&self) -> Result<PathBuf> {
        let mut names = (1u64..).map(|number| self.path.join(format!("previous-{number}")));
        let archive = names.find(|path| !path.exists()).expect("the numbers do not run out");
        fs::create_dir(&archive).map_err(Error::writing(&archive))?;
        let results = [FINDINGS, REPRODUCERS, EXHIBITS, SUMMARY, PAGE, MARKDOWN, JUNIT, CAMPAIGN];
        for name in results.into_iter().filter(|name| self.path.join(name).exists()) {
            fs::rename(self.path.join(name), archive.join(name)).map_err(Error::writing(&archive))?;
        }
        Ok(archive)
    }

    /// Refuses a folder whose summary is a campaign's, which another command would overwrite.
    pub fn ensure_no_campaign(&self) -> Result<()> {
        if self.has_report() && self.path.join(CAMPAIGN).exists() {
            return Err(Error::Usage(format!("{} holds a fuzzing campaign; use another folder", self.path.display())));
        }
        Ok(())
    }

    fn save_json(&self, name: &str, value: &impl Serialize) -> Result<()> {
        let path = self.path.join(name);
        let json = serde_json::to_vec_pretty(value).map_err(io::Error::from).map_err(Error::writing(&path))?;
        if self.has_report() { write_atomically(&path, &json) } else { Ok(()) }
    }
}
