//! Reading the output folder of a run, which may have been moved, or still be in use.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use framediff_protocol::Case;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{CAMPAIGN, CAMPAIGN_FORMAT, EXHIBIT_FORMAT, EXHIBITS, FINDINGS, REPRODUCERS, SUMMARY};
use crate::campaign::fuzz::Campaign;
use crate::corpus::CaseFile;
use crate::exhibit::Exhibit;
use crate::group::Finding;
use crate::input::{self, InputError};
use crate::report::Summary;

/// The folder at this path.
#[derive(Clone, Copy)]
pub struct Stored<'a>(pub &'a Path);

impl Stored<'_> {
    /// Its summary, if it holds a run. That of a campaign that was killed is made from its last saved state.
    pub fn summary(self) -> Result<Option<Summary>, InputError> {
        let path = self.0.join(SUMMARY);
        let written = read_json(&path, Summary::FORMAT).and_then(|json| {
            // The report of several subjects has their runs in folders below it.
            json.filter(|json| json.get("subjects").is_none()).map(|json| parse::<Summary>(&path, &json)).transpose()
        });
        let saved = self.campaign::<Campaign>().map(|campaign| campaign.as_ref().map(Campaign::summary));
        let mut summary = match (written, saved) {
            (Ok(Some(written)), Ok(Some(saved))) if saved.tally.cases > written.tally.cases => saved,
            (Ok(Some(summary)), _) | (_, Ok(Some(summary))) => summary,
            (written, saved) => return written.and(saved),
        };
        summary.extra.retain(|key, _| !["runs", "changes", "unreadable"].contains(&key.as_str()));
        for finding in &mut summary.findings {
            if !finding.id.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-') {
                return Err(InputError::new(self.0, format!("{:?} is not the id of a finding", finding.id)));
            }
            self.relocate(finding);
        }
        Ok(Some(summary))
    }

    pub(super) fn campaign<T: DeserializeOwned>(self) -> Result<Option<T>, InputError> {
        let path = self.0.join(CAMPAIGN);
        read_json(&path, CAMPAIGN_FORMAT)?.map(|json| parse(&path, &json["campaign"])).transpose()
    }

    /// The case of finding `id`.
    pub fn case(self, id: &str) -> Result<Case, InputError> {
        CaseFile::at(self.case_path(id)).load()
    }

    /// What the report shows of finding `id`.
    pub fn exhibit(self, id: &str) -> Option<Exhibit> {
        let path = self.exhibit_path(id);
        parse(&path, &read_json(&path, EXHIBIT_FORMAT).ok()??["exhibit"]).ok()
    }

    /// The text of a finding's standalone script, or else of its case.
    pub fn reproducer(self, finding: &Finding) -> Option<String> {
        input::read(&self.reproducer_path(finding)).ok().map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
    }

    /// Points `finding` at its files in this folder.
    pub(super) fn relocate(self, finding: &mut Finding) {
        (finding.case, finding.reproducer) = (self.case_path(&finding.id), self.reproducer_path(finding));
    }

    /// Every file that finding `id` may have, its case first.
    pub(super) fn files(self, id: &str) -> [PathBuf; 4] {
        [self.case_path(id), self.script_path(id), self.bug_report_path(id), self.exhibit_path(id)]
    }

    /// Where a finding's standalone script is, or else its case.
    pub fn reproducer_path(self, finding: &Finding) -> PathBuf {
        match finding.assertion {
            Some(_) => self.script_path(&finding.id),
            None => self.case_path(&finding.id),
        }
    }

    pub(super) fn exhibit_path(self, id: &str) -> PathBuf {
        self.0.join(EXHIBITS).join(format!("{id}.json"))
    }

    pub(super) fn case_path(self, id: &str) -> PathBuf {
        self.0.join(FINDINGS).join(format!("{id}.py"))
    }

    pub(super) fn script_path(self, id: &str) -> PathBuf {
        self.0.join(REPRODUCERS).join(format!("{id}.py"))
    }

    pub(super) fn bug_report_path(self, id: &str) -> PathBuf {
        self.0.join(REPRODUCERS).join(format!("{id}.md"))
    }
}

fn read_json(path: &Path, format: u64) -> Result<Option<Value>, InputError> {
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        read => read.map_err(|error| InputError::new(path, error))?,
    };
    let json: Value = serde_json::from_slice(&bytes).map_err(|error| InputError::new(path, error))?;
    match json["format"].as_u64() {
        Some(found) if found == format => Ok(Some(json)),
        Some(found) => Err(InputError::new(path, format!("it has format {found}, and this framediff reads {format}"))),
        None => Err(InputError::new(path, "not written by framediff: it has no `format`")),
    }
}

fn parse<T: DeserializeOwned>(path: &Path, json: &Value) -> Result<T, InputError> {
    T::deserialize(json).map_err(|error| InputError::new(path, format!("not written by this framediff: {error}")))
}
