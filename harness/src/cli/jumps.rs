//! `framediff jumps`

use std::path::PathBuf;

use framediff_engine::code::marshal;
use serde_json::json;

use crate::compare::compile;
use crate::corpus::{CaseFile, InputError};
use crate::report::Console;
use crate::scan::Source;
use crate::scan::jump_map::JumpMap;
use crate::{Result, subjects};

/// Show which lines can jump where, and why the others cannot
#[derive(clap::Args)]
#[command(after_help = "The file is compiled, never run.\n\n\
    Examples:\n  framediff jumps program.py\n  framediff jumps program.py --function Parser.feed --from 120")]
pub struct Arguments {
    /// A .py file, a .pyc file or a case file
    file: PathBuf,
    /// Only the functions with this name or qualified name, such as `f`, `C.m` or `<module>`
    #[arg(long, value_name = "NAME")]
    function: Option<String>,
    /// Only the jumps from this line
    #[arg(long, value_name = "LINE")]
    from: Option<i32>,
}

pub fn execute(arguments: &Arguments, console: &Console) -> Result<u8> {
    let Arguments { file, function, from } = arguments;
    let refuse = |cause: &dyn ToString| InputError::new(file, cause.to_string());
    let data = match Source::read(file)? {
        Source::Marshal(data) => data,
        Source::Text(_) => compile(&subjects::embedded()?, &CaseFile::at(file).load()?.program)
            .map_err(|error| InputError::within(file, error))?,
    };
    let module = marshal::load(&data).map_err(|error| refuse(&error))?;
    let named =
        module.walk().filter(|code| function.as_ref().is_none_or(|name| [&code.name, &code.qualname].contains(&name)));
    let mut maps =
        named.map(|code| JumpMap::new(code, *from)).collect::<Result<Vec<_>, _>>().map_err(|it| refuse(&it))?;
    if let (Some(name), []) = (function, &maps[..]) {
        return Err(refuse(&format!("there is no function named {name}")).into());
    }
    maps.retain(|map| !map.groups.is_empty());
    if let (Some(line), []) = (from, &maps[..]) {
        let place = function.as_ref().map(|name| format!(" in {name}")).unwrap_or_default();
        return Err(refuse(&format!("no line event fires on line {line}{place}, so no jump starts there")).into());
    }
    let text = maps.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n\n");
    console.result(&json!({ "format": 1, "file": file.display().to_string(), "functions": maps }), &text);
    Ok(0)
}
