//! Runs a `.pyc` file of CPython 3.14, with no Python installed.
//!
//! Usage: cargo run -p framediff-engine --example run_pyc -- FILE.pyc

use std::error::Error;
use std::rc::Rc;

use framediff_engine::code::marshal;
use framediff_engine::environment::{Environment, Stream};
use framediff_engine::{Code, Halt, Limits, Vm};

struct Console;

impl Environment for Console {
    fn write(&self, _stream: Stream, text: &str) -> Result<(), Halt> {
        print!("{text}");
        Ok(())
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args_os().nth(1).ok_or("give the path of a .pyc file")?;
    let code = Code::load(marshal::load_pyc(&std::fs::read(path)?)?);
    let mut vm = Vm::new(Rc::new(Console), Limits::NONE);
    let globals = vm.main_globals();
    match (vm.run(&code, &globals), vm.halt_reason()) {
        (_, Some(reason)) => Err(reason.to_string().into()),
        (Err(error), None) => Err(format!("{error:?}").into()),
        (Ok(_), None) => Ok(()),
    }
}
