//! `framediff jumps`

use std::fmt;
use std::path::PathBuf;

use framediff_engine::code::marshal;
use framediff_protocol::{Case, Lack, Program, Script};
use serde::Serialize;

use super::options::reference;
use crate::campaign::Interrupt;
use crate::compare::{Setup, Verdict, Versions, compile};
use crate::corpus::CaseFile;
use crate::exhibit::{JumpGrid, TriedJump};
use crate::input::{self, InputError};
use crate::jump_map::JumpMap;
use crate::report::{Console, html};
use crate::store::{make_folder, write_atomically};
use crate::subjects::{self, Side};
use crate::worker::{Launcher, Supervisor};
use crate::{Error, Result};

/// Show which lines can jump where, and why the others cannot
#[derive(clap::Args)]
#[command(
    after_help = "The file is only compiled, unless --subject is given. Then it is executed once for each jump from a \
    line that it reaches, and the exit code is 1 if a verdict differs.\n\n\
    Examples:\n  framediff jumps program.py\n  framediff jumps program.py --function Parser.feed --from 120\n  \
    framediff jumps program.py --subject rustpython --out map"
)]
pub struct Arguments {
    /// A .py file, a .pyc file or a case file
    file: PathBuf,
    /// Only the functions with this name or qualified name, such as `f`, `C.m` or `<module>`
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// Only the jumps from this line
    #[arg(long, value_name = "LINE")]
    from: Option<i32>,
    /// Make each jump on this subject and on the reference, and mark where their verdicts differ
    #[arg(long, value_name = "CMD")]
    subject: Option<Side>,
    /// What to judge the subject by: a command that runs a Python file, or `embedded`
    #[arg(long, value_name = "CMD", default_value = "embedded", value_parser = reference, requires = "subject")]
    reference: Side,
    /// Draw the maps in jumps.html in this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

/// What `--json` prints.
#[derive(Serialize)]
struct Answer {
    format: u32,
    file: String,
    functions: Vec<JumpMap>,
    #[serde(flatten)]
    verdicts: Option<Verdicts>,
}

/// What came of making the jumps on both sides.
#[derive(Serialize)]
struct Verdicts {
    #[serde(flatten)]
    versions: Versions,
    compared: usize,
    disagreements: Vec<TriedJump>,
    other_lineno: Vec<TriedJump>,
}

pub fn execute(arguments: &Arguments, launcher: &Launcher, console: &Console) -> Result<u8> {
    let Arguments { file, subject, reference, out, .. } = arguments;
    let (program, maps) = analyse(arguments)?;
    out.as_deref().map(make_folder).transpose()?;
    let named = |map: &JumpMap| (format!("{}, line {}", map.function, map.first_line), JumpGrid::new(map));
    let mut grids: Vec<_> = maps.iter().filter(|_| subject.is_some() || out.is_some()).map(named).collect();
    let mut verdicts = None;
    if let Some(subject) = subject {
        let program =
            program.as_ref().ok_or_else(|| InputError::new(file, "--subject takes source, not a .pyc file"))?;
        let setup = Setup { subject: subject.clone(), reference: reference.clone(), ..Setup::default() };
        verdicts = Some(survey(&mut grids, program, Supervisor::new(launcher.clone(), setup), console)?);
    }
    if let Some(path) = out.as_ref().map(|folder| folder.join("jumps.html")) {
        let source = if let Some(Program::Source(text)) = &program { &text[..] } else { &[] };
        let versions = verdicts.as_ref().map(|verdicts| &verdicts.versions);
        write_atomically(&path, html::jumps(file, source, &grids, versions).as_bytes())?;
        console.note(&format!("the map is {}", path.display()));
    }
    let parts: Vec<_> = maps.iter().map(ToString::to_string).chain(verdicts.iter().map(ToString::to_string)).collect();
    let text = if parts.is_empty() { "there is no line to jump to".into() } else { parts.join("\n\n") };
    let conforms = verdicts.as_ref().is_none_or(|verdicts| verdicts.disagreements.is_empty());
    console.result(&Answer { format: 1, file: file.display().to_string(), functions: maps, verdicts }, &text);
    Ok(u8::from(!conforms))
}

/// The file's program, unless it is a `.pyc` file, and the maps that were asked for.
fn analyse(Arguments { file, function, from, .. }: &Arguments) -> Result<(Option<Program>, Vec<JumpMap>)> {
    let refuse = |cause: &dyn ToString| InputError::new(file, cause.to_string());
    let program = (!input::is_pyc(file)).then(|| CaseFile::at(file).load()).transpose()?.map(|case| case.program);
    let data = match &program {
        Some(program) => compile(&subjects::embedded()?, program).map_err(|error| InputError::within(file, error))?,
        None => input::read_pyc(file)?,
    };
    let module = marshal::load(&data).map_err(|error| refuse(&error))?;
    let named =
        module.walk().filter(|code| function.as_ref().is_none_or(|name| [&code.name, &code.qualname].contains(&name)));
    let mut maps =
        named.map(|code| JumpMap::new(code, *from)).collect::<Result<Vec<_>, _>>().map_err(|it| refuse(&it))?;
    if let (Some(name), []) = (function, &maps[..]) {
        return Err(refuse(&format!("there is no function named {name}")).into());
    }
    maps.retain(|map| map.groups.iter().any(|group| !group.to.is_empty()));
    if let (Some(line), []) = (from, &maps[..]) {
        let place = function.as_ref().map(|name| format!(" in {name}")).unwrap_or_default();
        return Err(refuse(&format!("no line event fires on line {line}{place}, so no jump starts there")).into());
    }
    Ok((program, maps))
}

fn survey(
    grids: &mut [(String, JumpGrid)],
    program: &Program,
    mut supervisor: Supervisor,
    console: &Console,
) -> Result<Verdicts> {
    let (versions, interrupt, progress) = (supervisor.versions()?, Interrupt::on_signal(), console.progress(None));
    for (_, grid) in grids.iter_mut() {
        grid.heed(&versions);
        grid.survey(&mut supervisor, program, || {
            progress.advance(1, || "jumps".into());
            !interrupt.is_raised()
        })?;
    }
    let tried = grids.iter().flat_map(|(_, grid)| &grid.tried);
    let compared: Vec<_> = tried.filter(|jump| jump.was_compared()).collect();
    if compared.is_empty() {
        let cause = why_none_was_compared(program, &mut supervisor, &versions)?;
        return Err(Error::Usage(format!("no jump was compared: {cause}")));
    }
    let those_that = |test: fn(&TriedJump) -> bool| compared.iter().copied().filter(|it| test(it)).cloned().collect();
    Ok(Verdicts {
        versions,
        compared: compared.len(),
        disagreements: those_that(TriedJump::disagrees),
        other_lineno: those_that(TriedJump::strays),
    })
}

fn why_none_was_compared(program: &Program, supervisor: &mut Supervisor, versions: &Versions) -> Result<String> {
    if let Some(lack) = versions.lacks().find(|lack| matches!(lack, Lack::Settrace | Lack::Jumps)) {
        return Ok(format!("a side lacks {lack}"));
    }
    Ok(match supervisor.check(&Case::new(program.clone(), Script::default()))? {
        Ok(outcome) if outcome.verdict != Verdict::Agreed => {
            format!("with no jump, the program ends as {}", outcome.verdict)
        }
        _ => "the program reaches none of these lines".into(),
    })
}

impl fmt::Display for Verdicts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Verdicts { versions, compared, disagreements, other_lineno } = self;
        let [left, right] = versions.short_names();
        write!(f, "{versions}: {} of {compared} verdicts differ", disagreements.len())?;
        for TriedJump { function, from, to, reference, subject } in disagreements {
            write!(f, "\n  in {function}, from {from} to {to}\n    {left}: {reference}\n    {right}: {subject}")?;
        }
        match other_lineno.len() {
            0 => Ok(()),
            count => write!(f, "\n{count} jumps that both accept leave another f_lineno; --json and --out show them"),
        }
    }
}
