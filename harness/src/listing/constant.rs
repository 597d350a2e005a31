//! Constants as JSON: `null` is `None`, an array is a tuple, and an object with one key names any other type.

use std::rc::Rc;

use framediff_engine::code::{CodeObject, Constant};
use serde_json::{Value, json};

/// The constant that is the code object of a section.
pub(crate) fn section_constant(id: u32) -> Value {
    json!({ "code": id })
}

pub(super) fn section_id(value: &Value) -> Option<u32> {
    value.get("code")?.as_u64()?.try_into().ok()
}

/// `add_section` lists a nested code object and gives its id.
pub(super) fn to_json(constant: &Constant, add_section: &mut impl FnMut(&CodeObject) -> u32) -> Value {
    let mut list = |items: &[Constant]| items.iter().map(|item| to_json(item, add_section)).collect::<Value>();
    let float = |number: f64| if number.is_finite() { json!(number) } else { json!({ "float": number.to_string() }) };
    match constant {
        Constant::None => Value::Null,
        Constant::Ellipsis => json!({ "builtin": "Ellipsis" }),
        Constant::StopIteration => json!({ "builtin": "StopIteration" }),
        Constant::Bool(truth) => json!(truth),
        Constant::Int(number) => json!(number),
        Constant::BigInt(number) => json!({ "int": number.to_string() }),
        Constant::Float(number) => float(*number),
        Constant::Complex(real, imaginary) => json!({ "complex": [float(*real), float(*imaginary)] }),
        Constant::Str(text) => json!(**text),
        Constant::SurrogateStr(bytes) => json!({ "surrogates": **bytes }),
        Constant::Bytes(bytes) => json!({ "bytes": **bytes }),
        Constant::Tuple(items) => list(items),
        Constant::FrozenSet(items) => json!({ "frozenset": list(items) }),
        Constant::Slice(parts) => json!({ "slice": list(&parts[..]) }),
        Constant::Code(code) => section_constant(add_section(code)),
    }
}

/// Any constant but a code object, which only `LOAD_CONST` itself may name.
pub(super) fn from_json(value: &Value) -> Option<Constant> {
    Some(match value {
        Value::Null => Constant::None,
        Value::Bool(truth) => Constant::Bool(*truth),
        Value::Number(number) if number.is_f64() => Constant::Float(number.as_f64()?),
        Value::Number(number) => Constant::Int(number.as_i64()?),
        Value::String(text) => Constant::Str(text.as_str().into()),
        Value::Array(_) => Constant::Tuple(items(value)?.into()),
        Value::Object(fields) => {
            let (kind, content) = fields.iter().next().filter(|_| fields.len() == 1)?;
            tagged(kind, content)?
        }
    })
}

fn tagged(kind: &str, content: &Value) -> Option<Constant> {
    let bytes = || serde_json::from_value::<Vec<u8>>(content.clone()).ok().map(Rc::from);
    Some(match kind {
        "builtin" if content == "Ellipsis" => Constant::Ellipsis,
        "builtin" if content == "StopIteration" => Constant::StopIteration,
        "int" => Constant::BigInt(content.as_str()?.parse().ok()?),
        "float" => Constant::Float(content.as_str()?.parse().ok()?),
        "complex" => match items(content)?[..] {
            [Constant::Float(real), Constant::Float(imaginary)] => Constant::Complex(real, imaginary),
            _ => return None,
        },
        "surrogates" => Constant::SurrogateStr(bytes()?),
        "bytes" => Constant::Bytes(bytes()?),
        "frozenset" => Constant::FrozenSet(items(content)?.into()),
        "slice" => Constant::Slice(Rc::new(items(content)?.try_into().ok()?)),
        _ => return None,
    })
}

fn items(value: &Value) -> Option<Vec<Constant>> {
    value.as_array()?.iter().map(from_json).collect()
}
