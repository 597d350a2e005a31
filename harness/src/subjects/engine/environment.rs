//! Where the engine's output goes, and where its `exec` gets a compiler.

use framediff_engine::code::marshal;
use framediff_engine::environment::{CompileError, CompileRequest, Compiled, Environment, Source, Stream, Warning};
use framediff_engine::value::Value;
use framediff_engine::{Halt, Vm};
use framediff_protocol::{self as protocol, SourceText};

use super::Recording;
use super::host::EngineHost;

impl Environment for Recording {
    fn hex_version(&self) -> u32 {
        self.compiler.hex_version()
    }

    fn write(&self, stream: Stream, text: &str) -> Result<(), Halt> {
        let stream = if stream == Stream::Out { protocol::Stream::Stdout } else { protocol::Stream::Stderr };
        self.player.write(stream, text).map_err(|halt| self.interrupt(halt))
    }

    fn warn(&self, Warning { category, message, filename, line }: Warning<'_>) -> Result<(), Halt> {
        self.player.warning(category, message, filename, line).map_err(|halt| self.interrupt(halt))
    }

    fn unraisable(&self, vm: &mut Vm, context: &str, exception: &Value) -> Result<(), Halt> {
        let host = EngineHost { vm, tracer: &Value::None, recording: self };
        self.player.unraisable(&host, exception, context).map_err(|halt| self.interrupt(halt))
    }

    fn compile(&self, CompileRequest { source, filename, mode, flags }: CompileRequest<'_>) -> Compiled {
        let source = match source {
            Source::Text(text) => SourceText::Text(text),
            Source::Bytes(bytes) => SourceText::Bytes(bytes),
        };
        let compiled =
            self.compiler.compile(&protocol::CompileRequest { source, filename, mode, flags: flags.cast_signed() });
        let load = |blob: Vec<u8>| {
            marshal::load(&blob).map_err(|error| CompileError::Unsupported(format!("this code: {error}")))
        };
        Compiled {
            code: compiled.marshal.map_err(raised).and_then(load),
            warnings: compiled
                .warnings
                .into_iter()
                .map(|warning| (warning.category, warning.message, warning.line))
                .collect(),
        }
    }
}

fn raised(error: protocol::CompileError) -> CompileError {
    let text = |text: Option<String>| Value::from(text.map(Value::str));
    let (mut args, mut attributes) = (vec![Value::str(error.message)], Vec::new());
    if let Some(at) = error.location {
        attributes = vec![
            ("filename", text(at.filename)),
            ("lineno", at.lineno.into()),
            ("offset", at.offset.into()),
            ("text", text(at.text)),
            ("end_lineno", at.end_lineno.into()),
            ("end_offset", at.end_offset.into()),
        ];
        if at.is_in_args {
            args.push(Value::tuple(attributes.iter().map(|(_, value)| value.clone()).collect::<Vec<_>>()));
        }
    }
    CompileError::Raised { type_name: error.type_name, args, attributes }
}
