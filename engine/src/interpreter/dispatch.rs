//! Routes each instruction that a step does not do in place. Short ones are run here.

use std::mem::{ManuallyDrop, take};

use super::Op;
use crate::code::Opcode;
use crate::data::{BinaryOp, CompareOp, UnaryOp};
use crate::error::unsupported;
use crate::types::Type;
use crate::value::Value;
use crate::value::heap::discard;
use crate::{PyResult, Vm};

/// The argument of `BINARY_OP` for `a[b]`.
pub(super) const SUBSCRIPT: u32 = 26;
const COMPARE_WANTS_BOOL: u32 = 16;

impl Vm {
    /// Runs the current instruction, which goes on to the next unless it fails.
    #[inline(always)]
    pub(super) fn dispatch(&mut self, opcode: Opcode, arg: u32) -> PyResult<()> {
        let op = Op { opcode, arg, is_line_point: false };
        if (opcode, arg) == (Opcode::BinaryOp, SUBSCRIPT)
            && let Some(started) = self.start_item_getter()
        {
            return started;
        }
        match self.produce(op)? {
            Some(value) => self.push(value),
            None => self.perform(op)?,
        }
        Ok(())
    }

    /// Runs an instruction that pushes exactly one result. Gives `None` for any other.
    #[inline(always)]
    fn produce(&mut self, op: Op) -> PyResult<Option<Value>> {
        let arg = op.arg as usize;
        Ok(Some(match op.opcode {
            Opcode::BinaryOp => {
                let mut operands = self.pop_array();
                let [left, right] = &operands;
                let result = if op.arg == SUBSCRIPT {
                    self.get_item(left, right).map_err(|error| self.failed_subscript(error, &mut operands))
                } else {
                    let (operator, in_place) = BinaryOp::from_arg(op.arg);
                    self.binary(operator, in_place, left, right)
                };
                self.restore_on_error(result, operands)?
            }
            Opcode::CompareOp => {
                let [left, right] = self.pop_array();
                let result = self.compare(CompareOp::from_index(op.arg >> 5), &left, &right)?;
                drop((right, left));
                if op.arg & COMPARE_WANTS_BOOL == 0 { result } else { self.truth(&result)?.into() }
            }
            Opcode::IsOp => {
                self.with_two(|vm, left, right| Ok((vm.is_identical(left, right)? != (arg != 0)).into()))?
            }
            Opcode::ContainsOp => {
                self.with_two(|vm, item, container| Ok((vm.contains(container, item)? != (arg != 0)).into()))?
            }
            Opcode::ToBool => self.with_one(|vm, value| Ok(vm.truth(value)?.into()))?,
            Opcode::UnaryNegative => self.with_one(|vm, value| vm.unary(UnaryOp::Negative, value))?,
            Opcode::UnaryInvert => self.with_one(|vm, value| vm.unary(UnaryOp::Invert, value))?,
            Opcode::BinarySlice => {
                let slice = self.pop_slice(2);
                self.with_one(|vm, container| vm.get_item(container, &{ slice }))?
            }
            Opcode::GetLen => self.len(&self.peek(0))?.into(),
            Opcode::GetIter => self.with_one(Self::iter)?,
            Opcode::GetYieldFromIter => {
                let source = self.pop();
                let iterator = self.yield_from_iterator(&source);
                self.restore_on_error(iterator, [source])?
            }
            Opcode::GetAwaitable => self.with_one(|vm, value| vm.awaitable_operand(value, arg))?,
            Opcode::GetAiter => self.async_iterator_operand()?,
            Opcode::GetAnext => self.next_awaitable(&self.peek(0))?,

            Opcode::BuildSet => self.build_set(arg)?,
            Opcode::BuildMap => self.build_map(arg)?,
            Opcode::BuildSlice => self.pop_slice(arg),
            Opcode::BuildString => self.build_string(arg)?,
            Opcode::BuildInterpolation => self.build_interpolation(arg),
            Opcode::BuildTemplate => {
                let parts = self.pop_array::<2>();
                self.new_record(Type::Template, parts)
            }
            Opcode::ConvertValue => self.with_one(|vm, value| vm.convert(value, ['s', 'r', 'a'][arg - 1]))?,
            Opcode::FormatSimple => {
                self.with_one(|vm, value| vm.format(value, &crate::value::name!("").clone().into()))?
            }
            Opcode::FormatWithSpec => self.with_two(Self::format)?,

            Opcode::LoadDeref => self.load_deref(arg)?,
            Opcode::LoadName => self.load_name(arg)?,
            Opcode::LoadLocals => self.namespace("no locals found")?,
            Opcode::LoadFromDictOrDeref => {
                let namespace = self.pop();
                let value = self.load_from_dict_or_deref(&namespace, arg);
                self.restore_on_error(value, [namespace])?
            }
            Opcode::LoadFromDictOrGlobals => self.with_one(|vm, namespace| vm.load_through(namespace, arg))?,
            Opcode::LoadBuildClass => self.load_build_class()?,
            Opcode::LoadCommonConstant => self.common_constant(arg)?,
            Opcode::ImportName => self.with_two(|vm, level, names| vm.import_name(&vm.name(arg), level, names))?,
            Opcode::ImportFrom => self.import_from(&self.peek(0), &self.name(arg))?,

            Opcode::MakeFunction => self.with_one(Self::make_function)?,
            Opcode::SetFunctionAttribute => self.set_function_attribute(op.arg)?,
            Opcode::CallIntrinsic1 => self.with_one(|vm, value| vm.unary_intrinsic(op.arg, value))?,
            Opcode::CallIntrinsic2 => self.with_two(|vm, first, second| vm.binary_intrinsic(op.arg, first, second))?,

            Opcode::CheckExcMatch => self.check_exc_match()?,
            Opcode::WithExceptStart => self.with_except_start()?,
            Opcode::MatchSequence => super::patterns::is_sequence(self.frame().peek(0)).into(),
            Opcode::MatchMapping => super::patterns::is_mapping(self.frame().peek(0)).into(),
            Opcode::MatchKeys => self.match_keys(&self.peek(1), &self.peek(0))?,
            Opcode::MatchClass => {
                let [subject, class, names] = self.pop_array();
                self.match_class(&subject, &class, arg, &names)?
            }
            _ => return Ok(None),
        }))
    }

    /// Runs an instruction that pushes nothing, or several values.
    #[inline(always)]
    fn perform(&mut self, op: Op) -> PyResult<()> {
        let arg = op.arg as usize;
        match op.opcode {
            Opcode::StoreFastStoreFast => self.store_fast_pair(arg),
            Opcode::LoadFastCheck | Opcode::DeleteFast => Err(self.unbound_error(arg)),
            Opcode::CopyFreeVars => self.copy_free_variables(arg),
            Opcode::StoreDeref => self.store_deref(arg),
            Opcode::DeleteDeref => self.delete_deref(arg),
            Opcode::LoadGlobal => self.load_global(arg),
            Opcode::StoreGlobal => self.store_global(arg),
            Opcode::DeleteGlobal => self.delete_global(arg),
            Opcode::StoreName => self.store_name(arg),
            Opcode::DeleteName => self.delete_name(arg),
            Opcode::SetupAnnotations => self.setup_annotations(),

            Opcode::LoadAttr => self.load_attr(arg),
            Opcode::LoadSuperAttr => self.load_super_attr(arg),
            Opcode::LoadSpecial => self.load_special(arg),
            Opcode::StoreAttr => self.store_attr(arg),
            Opcode::DeleteAttr => self.with_one(|vm, owner| vm.set_attr(owner, &vm.name(arg), Value::Null)),
            Opcode::StoreSubscr => self.store_subscript(),
            Opcode::StoreSlice => {
                let slice = self.pop_slice(2);
                let [value, container] = self.pop_array();
                self.set_item(&container, &{ slice }, value.clone()).and_then(|()| self.settle())
            }
            Opcode::DeleteSubscr => self.with_two(Self::del_item),

            Opcode::ListAppend | Opcode::ListExtend | Opcode::SetAdd | Opcode::SetUpdate => self.extend_collection(op),
            Opcode::MapAdd | Opcode::DictUpdate | Opcode::DictMerge => self.extend_dict(op),
            Opcode::UnpackSequence => self.unpack(arg, None),
            Opcode::UnpackEx => self.unpack(arg & 0xFF, Some(arg >> 8)),

            Opcode::CallKw => self.call_with_keywords(arg),
            Opcode::CallFunctionEx => self.call_function_ex(),
            // The fuel is out.
            Opcode::JumpBackward | Opcode::JumpBackwardNoInterrupt => self.spend(0),
            Opcode::EndSend => self.end_send(),

            // Their steps decline only what is no exception.
            Opcode::PushExcInfo | Opcode::PopExcept => Err(self.wrong_operand()),
            Opcode::CheckEgMatch => self.check_eg_match(),
            Opcode::ExitInitCheck => {
                let result = self.pop();
                let outcome = self.check_init_result(&result);
                self.restore_on_error(outcome, [result])
            }

            Opcode::Reserved => unsupported!(self, "constants with a lone surrogate"),
            opcode => unsupported!(self, "running {}", opcode.name()),
        }
    }

    /// Most instructions release their operands even if they fail. A few leave them for the unwinding, which comes
    /// after the `exception` event; when these succeed, they release the deepest first.
    #[inline(always)]
    pub(super) fn restore_on_error<T, const N: usize>(
        &mut self,
        result: PyResult<T>,
        operands: [Value; N],
    ) -> PyResult<T> {
        if result.is_err() {
            operands.into_iter().for_each(|operand| self.push(operand));
        } else {
            let mut operands = ManuallyDrop::new(operands);
            for operand in operands.iter_mut() {
                discard(take(operand));
            }
        }
        result
    }

    #[inline(always)]
    fn with_one<T>(&mut self, operation: impl FnOnce(&mut Self, &Value) -> PyResult<T>) -> PyResult<T> {
        let operand = self.pop();
        let result = operation(self, &operand);
        discard(operand);
        result
    }

    #[inline(always)]
    fn with_two<T>(&mut self, operation: impl FnOnce(&mut Self, &Value, &Value) -> PyResult<T>) -> PyResult<T> {
        let [left, right] = self.pop_array();
        let result = operation(self, &left, &right);
        discard(right);
        discard(left);
        result
    }
}
