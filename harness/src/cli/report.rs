//! `framediff report`

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::gate::Baseline;
use crate::input::InputError;
use crate::merge::{self, Changes, Run};
use crate::report::{Console, Section, conformance};
use crate::store::{Folder, Stored};
use crate::{Error, Result};

/// Merge runs and shards, compare subjects, or tell what is new and what is fixed
#[derive(clap::Args)]
#[command(after_help = "Runs of one subject are merged, and several subjects make a conformance table. Given two \
    runs of one implementation that are not shards of one campaign, it also tells what changed from the first to the second.\n\n\
    Examples:\n  framediff report shards/ --out merged\n  framediff report rustpython/ pypy/ graalpy/ --out table\n  \
    framediff report before/ after/\n  framediff report tonight/ --since last-night/")]
pub struct Arguments {
    /// The --out folders of runs, or folders that hold them
    #[arg(value_name = "DIR", required = true)]
    runs: Vec<PathBuf>,
    /// Tell what is new and what is fixed since this run. Only new findings then fail
    #[arg(long, value_name = "DIR")]
    since: Option<PathBuf>,
    /// A TOML file of known findings, which then do not fail [default: what each run knew]
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Write report.html, the summaries and every finding's files here
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn execute(arguments: &Arguments, console: &Console) -> Result<u8> {
    let Arguments { runs, since, baseline, out } = arguments;
    let baseline = baseline.as_ref().map(|path| Baseline::load(path, false)).transpose()?;
    out.iter().try_for_each(|out| ensure_expendable(out, runs.iter().chain(since)))?;
    let (mut groups, errors): (Vec<_>, Vec<_>) = runs.iter().map(|root| merge::find(root, out.as_deref())).unzip();
    let errors = errors.concat();
    if groups.iter().all(Vec::is_empty) {
        return Err(Error::Usage(errors.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n")));
    }
    errors.iter().for_each(|error| console.error(&error.to_string()));
    let changes = changes(arguments, &groups)?;
    if since.is_none() && changes.as_ref().is_some_and(|changes| changes.same_cases && !changes.fixed.is_empty()) {
        tell_builds_apart(&mut groups, runs);
    }
    let mut subjects = merge::merge(groups.concat(), |message| console.warning(message));
    for Run { summary, .. } in &mut subjects {
        baseline.iter().for_each(|baseline| baseline.excuse(summary));
    }
    let json = match out {
        Some(out) => save(out, &mut subjects, changes.as_ref(), &errors, console)?,
        None => to_json(&subjects, changes.as_ref(), &errors),
    };
    console.result(&json, &to_text(&subjects, changes.as_ref()));
    Ok(match changes.filter(|_| since.is_some()) {
        _ if !errors.is_empty() => 2,
        Some(changes) => {
            let mut failing = subjects.iter().flat_map(|run| &run.summary.findings).filter(|finding| finding.fails());
            failing.any(|finding| changes.status_of(&finding.id).is_some()).into()
        }
        None => subjects.iter().any(|run| !run.summary.conforms()).into(),
    })
}

/// Only an earlier report may be written over, and not while it is an input.
fn ensure_expendable<'a>(out: &Path, mut inputs: impl Iterator<Item = &'a PathBuf>) -> Result<()> {
    let is_input =
        out.canonicalize().is_ok_and(|out| inputs.any(|input| input.canonicalize().is_ok_and(|it| it == out)));
    if is_input || Stored(out).summary()?.is_some_and(|summary| summary.command != "report") {
        return Err(Error::Usage(format!("{} holds a run; write the report to another folder", out.display())));
    }
    Ok(())
}

/// `groups` has the runs under each of the folders that were named.
fn changes(Arguments { runs, since, out, .. }: &Arguments, groups: &[Vec<Run>]) -> Result<Option<Changes>> {
    let as_one = |runs: Vec<Run>| <[Run; 1]>::try_from(merge::merge(runs, |_| ())).ok().map(|[run]| run);
    let names: Vec<_> = runs.iter().map(|path| path.display().to_string()).collect();
    if let Some(since) = since {
        let (earlier, errors) = merge::find(since, out.as_deref());
        errors.into_iter().try_for_each(Err)?;
        let several = || Error::Usage("--since compares two runs, each of one subject".into());
        let (old, new) = as_one(earlier).zip(as_one(groups.concat())).ok_or_else(several)?;
        return Ok(Some(Changes::between((&since.display().to_string(), &old), (&names.join(", "), &new))));
    }
    let [old, new] = groups else { return Ok(None) };
    let pair = as_one(old.clone()).zip(as_one(new.clone())).filter(|(old, new)| new.succeeds(old));
    Ok(pair.map(|(old, new)| Changes::between((&names[0], &old), (&names[1], &new))))
}

/// Two builds may give the same version. They are still two subjects if one has fixed what the other has.
fn tell_builds_apart(groups: &mut [Vec<Run>], roots: &[PathBuf]) {
    if groups[0][0].summary.versions == groups[1][0].summary.versions {
        for (group, root) in groups.iter_mut().zip(roots) {
            group.iter_mut().for_each(|run| run.summary.versions.subject += &format!(" in {}", root.display()));
        }
    }
}

/// One subject makes `out` a run's folder. Several get a folder each, below the report of them all.
fn save(
    out: &Path,
    subjects: &mut [Run],
    changes: Option<&Changes>,
    errors: &[InputError],
    console: &Console,
) -> Result<Value> {
    let top = Folder::open(Some(out))?;
    let names = if subjects.len() > 1 { folder_names(subjects) } else { vec![String::new()] };
    let paths: Vec<_> = names.iter().map(|name| out.join(name)).collect();
    for ((Run { summary, homes, .. }, name), path) in subjects.iter_mut().zip(&names).zip(&paths) {
        let own = (!name.is_empty()).then(|| Folder::open(Some(path))).transpose()?;
        own.iter().try_for_each(Folder::ensure_no_campaign)?;
        for finding in &mut summary.findings {
            if !own.as_ref().unwrap_or(&top).adopt(finding, &homes[&finding.id])? {
                console.warning(&format!("{} has lost the files of {}", homes[&finding.id].display(), finding.id));
            }
        }
        own.iter().try_for_each(|folder| folder.save_summary(summary))?;
    }
    let sections = subjects.iter().zip(&names).zip(&paths);
    let sections: Vec<_> =
        sections.map(|((run, name), folder)| Section { summary: &run.summary, name, folder }).collect();
    let json = to_json(subjects, changes, errors);
    top.save_overview(&json, &sections, changes)?;
    console.note(&format!("the report is {}", top.page().display()));
    Ok(json)
}

/// Such as `cpython-3.15.0`. No two are alike.
fn folder_names(subjects: &[Run]) -> Vec<String> {
    let mut names = Vec::new();
    for Run { summary, .. } in subjects {
        let subject = summary.versions.subject.split(" (").next().unwrap_or_default().to_lowercase();
        let words = subject.split(|c: char| !c.is_ascii_alphanumeric() && c != '.').map(|word| word.trim_matches('.'));
        let name = words.filter(|word| !word.is_empty()).take(4).collect::<Vec<_>>().join("-");
        let is_free = !name.is_empty() && !names.contains(&name);
        names.push(if is_free { name } else { format!("{name}_{}", names.len() + 1) });
    }
    names
}

/// With one subject, this is also a summary of the usual form.
fn to_json(subjects: &[Run], changes: Option<&Changes>, errors: &[InputError]) -> Value {
    let describe = |Run { summary, folders, .. }: &Run| {
        let mut object = json!(summary);
        object["runs"] = folders.iter().map(|folder| folder.display().to_string()).collect();
        object
    };
    let mut json = match subjects {
        [only] => describe(only),
        _ => json!({ "format": 1, "subjects": subjects.iter().map(describe).collect::<Vec<_>>() }),
    };
    json["command"] = json!("report");
    json["changes"] = json!(changes);
    json["unreadable"] = json!(errors);
    json
}

fn to_text(subjects: &[Run], changes: Option<&Changes>) -> String {
    let overview = match subjects {
        [only] => only.summary.to_string(),
        _ => conformance::text(&subjects.iter().map(|run| &run.summary).collect::<Vec<_>>()),
    };
    changes.map_or_else(|| overview.clone(), |changes| format!("{overview}\n\n{changes}"))
}
