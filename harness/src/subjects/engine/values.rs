//! The engine's values, for the renderer.

use framediff_engine::Type;
use framediff_engine::value::Value;
use framediff_protocol::{Collection, Host, Named, ValueWriter};

use super::Recording;

impl Recording {
    /// The commonest values are written without a call.
    #[inline(always)]
    pub(super) fn write_value<H: Host<Value = Value>>(&self, value: &Value, writer: ValueWriter<'_, H>) {
        match value {
            Value::Str(text) => writer.str(text),
            Value::Int(number) => writer.int(*number),
            _ => self.write_other(value, writer),
        }
    }

    #[inline(never)]
    fn write_other<H: Host<Value = Value>>(&self, value: &Value, writer: ValueWriter<'_, H>) {
        match value {
            Value::None => writer.none(),
            Value::False => writer.bool(false),
            Value::True => writer.bool(true),
            Value::Float(number) => writer.float(number.get()),
            Value::BigInt(number) => {
                let magnitude = number.iter_u64_digits().next().unwrap_or_default();
                writer.big_int(number.bits(), if **number < 0.into() { magnitude.wrapping_neg() } else { magnitude });
            }
            Value::Bytes(bytes) => writer.bytes(bytes),
            Value::Tuple(items) => writer.collection(Collection::Tuple, items.len(), items.iter()),
            Value::List(list) => writer.collection(Collection::List, list.items().len(), list.items().iter()),
            Value::Set(set) => writer.collection(Collection::Set, set.len(), set.items()),
            Value::FrozenSet(set) => writer.collection(Collection::FrozenSet, set.len(), set.items()),
            Value::Dict(dict) => writer.dict(dict.entries()),
            Value::Cell(cell) => writer.cell(Some(&*cell.contents()).filter(|contents| !contents.is_null())),
            Value::Function(function) => writer.named(Named::Function, &function.name()),
            Value::Native(native) if native.stands_in_for_python() => writer.named(Named::Function, native.name),
            Value::Class(class) => writer.named(Named::Class, &class.name()),
            Value::Generator(generator) => {
                let kind = match generator.builtin_type() {
                    Type::Coroutine => Named::Coroutine,
                    Type::AsyncGenerator => Named::AsyncGenerator,
                    _ => Named::Generator,
                };
                writer.named(kind, &generator.name());
            }
            Value::Instance(exception) if value.builtin_type().is_exception() => {
                let (args, name) = (exception.exception_args(), exception.undefined_name());
                let name = if let Some(Value::Str(name)) = &name { Some(&***name) } else { None };
                writer.exception(&exception.class().name(), args.as_tuple().map_or(&[][..], |args| args), name);
            }
            Value::Instance(instance) => writer.instance(&instance.class().name()),
            Value::Missing(what) => self.unrecordable.set(Some(what)),
            _ => writer.instance(value.builtin_type().name()),
        }
    }
}
