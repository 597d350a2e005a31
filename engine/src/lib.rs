//! CPython 3.14 code objects, frames, tracing and jump analysis in pure Rust.
//!
//! [`code`] reads and analyses code objects without running them. [`Vm`] runs them, with frames that behave as
//! those of CPython 3.14.8 do. The engine has no compiler, and needs no Python: give it what `marshal.dumps` or a
//! `.pyc` file holds.
//!
//! # Running code under a Rust tracer
//!
//! This tracer notes each line event, and jumps over line 2.
//!
//! ```
//! use std::{cell::RefCell, rc::Rc};
//! use framediff_engine::code::{CodeObject, Constant, Opcode::*};
//! use framediff_engine::value::{HostFunction, Str, Value};
//! use framediff_engine::{Code, Limits, Vm};
//!
//! // x = 1
//! // x = 2
//! // pass
//! let instructions =
//!     [(Resume, 0), (LoadSmallInt, 1), (StoreName, 0), (LoadSmallInt, 2), (StoreName, 0), (LoadConst, 0), (ReturnValue, 0)];
//! let module = CodeObject {
//!     bytecode: instructions.into_iter().flat_map(|(opcode, arg)| [opcode as u8, arg]).collect(),
//!     constants: vec![Constant::None],
//!     names: vec!["x".into()],
//!     line_table: vec![0xE8, 0x03, 0xE9, 0x02, 0xE9, 0x02, 0xE9, 0x02],
//!     first_line: 1,
//!     stack_size: 1,
//!     ..CodeObject::default()
//! };
//!
//! let lines = Rc::new(RefCell::new(Vec::new()));
//! let noted = lines.clone();
//! let tracer = HostFunction::wrap(move |vm, tracer, args| {
//!     if let [Value::Frame(frame), Value::Str(event), _] = args.positional
//!         && &***event == "line"
//!     {
//!         noted.borrow_mut().push(vm.frame_line(frame));
//!         if vm.frame_line(frame) == Some(2) {
//!             vm.jump(frame, &Value::Int(3))?;
//!         }
//!     }
//!     Ok(tracer.clone())
//! });
//!
//! let mut vm = Vm::new(Rc::new(()), Limits::NONE);
//! let globals = vm.main_globals();
//! vm.set_trace(tracer);
//! vm.run(&Code::load(Rc::new(module)), &globals).unwrap();
//!
//! assert_eq!(*lines.borrow(), [Some(1), Some(2)]);
//! assert!(matches!(globals.get_str(&Str::new("x")), Some(Value::Int(1))));
//! ```

mod behaviour;
pub mod code;
mod data;
pub mod environment;
mod error;
mod exception;
mod finalize;
mod frame;
mod generator;
mod interpreter;
mod modules;
mod object;
mod trace;
mod types;
pub mod value;
mod vm;

pub use behaviour::{Behaviour, Touch, Touches};
pub use data::{CompareOp, NativeIterator, Range, Set};
pub use error::{Error, Halt, PyResult};
pub use frame::{FrameObject, FrameState};
pub use generator::Generator;
pub use interpreter::Code;
pub use trace::Observer;
pub use types::Type;
pub use vm::{Limits, Vm};
