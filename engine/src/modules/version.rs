//! What `sys` tells of the release and the platform.

use std::env::consts::OS;

use crate::error::{raise, unsupported};
use crate::types::{Builtins, Type};
use crate::value::{Args, Arity, Dict, Instance, Str, Value, name};
use crate::{PyResult, Vm};

const PARTS: [&str; 5] = ["major", "minor", "micro", "releaselevel", "serial"];

pub(super) fn register(builtins: &Builtins) {
    if let Some(platform) = [("linux", "linux"), ("macos", "darwin")].iter().find(|(os, _)| *os == OS) {
        builtins.define_module("sys").value("platform", Str::intern(platform.1).into());
    }
    builtins
        .define(Type::VersionInfo)
        .constructor(|vm, _| raise!(vm, TypeError, "cannot create 'sys.version_info' instances"))
        .slot("__repr__", Arity::Zero, repr)
        .member("major", part::<0>)
        .member("minor", part::<1>)
        .member("micro", part::<2>)
        .member("releaselevel", part::<3>)
        .member("serial", part::<4>);
}

fn part<const INDEX: usize>(vm: &mut Vm, version: &Value) -> PyResult {
    version.base().stored_item(INDEX).map_or_else(|| unsupported!(vm, "a made-up sys.version_info"), Ok)
}

fn repr(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let mut parts = Vec::new();
    for (name, value) in PARTS.iter().zip(vm.collect(args[0].base())?) {
        parts.push(format!("{name}={}", vm.repr(&value)?));
    }
    Ok(Value::str(format!("sys.version_info({})", parts.join(", "))))
}

impl Vm {
    pub(super) fn state_version(&self, sys: &Dict) {
        let version = self.environment.hex_version();
        let [major, minor, micro, rest] = version.to_be_bytes().map(u32::from);
        let level = match rest >> 4 {
            0xA => name!("alpha"),
            0xB => name!("beta"),
            0xC => name!("candidate"),
            _ => name!("final"),
        };
        let parts = Value::tuple([major.into(), minor.into(), micro.into(), level.clone().into(), (rest & 0xF).into()]);
        sys.set_str(name!("version_info"), Instance::named_tuple(self.class(Type::VersionInfo), parts));
        sys.set_str(name!("hexversion"), version.into());
    }
}
