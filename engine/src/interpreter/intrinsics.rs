//! `CALL_INTRINSIC_1` and `CALL_INTRINSIC_2`.

use crate::code::{intrinsic_1, intrinsic_2};
use crate::data::UnaryOp;
use crate::modules::typing;
use crate::types::Type;
use crate::value::{FunctionAttribute, Value};
use crate::{PyResult, Vm};

impl Vm {
    pub(super) fn unary_intrinsic(&mut self, which: u32, operand: &Value) -> PyResult {
        match (which, operand) {
            (intrinsic_1::PRINT, _) => self.display(operand),
            (intrinsic_1::IMPORT_STAR, _) => {
                let namespace = self.namespace("no locals found during 'import *'")?;
                self.import_star(operand, &namespace).map(|()| Value::None)
            }
            (intrinsic_1::STOPITERATION_ERROR, _) => self.replace_stop_iteration(operand),
            (intrinsic_1::ASYNC_GEN_WRAP, _) => Ok(self.new_record(Type::AsyncGeneratorItem, [operand.clone()])),
            (intrinsic_1::UNARY_POSITIVE, _) => self.unary(UnaryOp::Positive, operand),
            (intrinsic_1::LIST_TO_TUPLE, Value::List(list)) => Ok(Value::tuple(list.items().clone())),
            (intrinsic_1::TYPEVAR, _) => Ok(self.new_record(Type::TypeVar, [operand.clone()])),
            (intrinsic_1::PARAMSPEC, _) => Ok(self.new_record(Type::ParamSpec, [operand.clone()])),
            (intrinsic_1::TYPEVARTUPLE, _) => Ok(self.new_record(Type::TypeVarTuple, [operand.clone()])),
            (intrinsic_1::SUBSCRIPT_GENERIC, Value::Tuple(_)) => self.subscript_generic(operand),
            (intrinsic_1::TYPEALIAS, Value::Tuple(parts)) if parts.len() == 3 => Ok(self.new_type_alias(parts)),
            _ => Err(self.wrong_operand()),
        }
    }

    pub(super) fn binary_intrinsic(&mut self, which: u32, first: &Value, second: &Value) -> PyResult {
        let (parameter, field) = match (which, first, second) {
            (intrinsic_2::PREP_RERAISE_STAR, Value::Instance(caught), Value::List(raised)) => {
                let raised = raised.items().clone();
                return self.merge_except_star_results(caught, &raised);
            }
            (intrinsic_2::SET_FUNCTION_TYPE_PARAMS, Value::Function(function), _) => {
                function.set(FunctionAttribute::TypeParams, second.clone());
                return Ok(first.clone());
            }
            (intrinsic_2::TYPEVAR_WITH_BOUND, ..) => (self.new_record(Type::TypeVar, [first.clone()]), typing::BOUND),
            (intrinsic_2::TYPEVAR_WITH_CONSTRAINTS, ..) => {
                (self.new_record(Type::TypeVar, [first.clone()]), typing::CONSTRAINTS)
            }
            (intrinsic_2::SET_TYPEPARAM_DEFAULT, ..) if typing::is_type_parameter(first) => {
                (first.clone(), typing::DEFAULT)
            }
            _ => return Err(self.wrong_operand()),
        };
        parameter.record().set_field(field.evaluator, second.clone());
        Ok(parameter)
    }
}
