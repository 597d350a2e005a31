//! Which function runs an instruction, given where its operands are.

use super::operand::{CONSTANT, SLOT, STACK};
use super::{Run, Step, attributes, calls, control, functions, handlers, items, namespaces, operators, variables};
use crate::code::Opcode::*;
use crate::interpreter::Code;
use crate::interpreter::dispatch::SUBSCRIPT;
use crate::{Vm, data};

/// The [`Run`] for a function that never declines.
macro_rules! surely {
    ($function:expr) => {
        $function
    };
}

/// A function that is compiled for the source of the step's top operand, and for any further parameter.
macro_rules! unary {
    ($run:ident, $step:expr, $($function:ident)::+ $(, $parameter:expr)?) => {
        match $step.right.source {
            STACK => $run!($($function)::+::<STACK $(, { $parameter })?>),
            SLOT => $run!($($function)::+::<SLOT $(, { $parameter })?>),
            _ => $run!($($function)::+::<CONSTANT $(, { $parameter })?>),
        }
    };
}

/// The same for two operands. The left one is stacked whenever the right one is.
macro_rules! binary {
    ($run:ident, $step:expr, $($function:ident)::+ $(, $parameter:expr)?) => {
        match ($step.left.source, $step.right.source) {
            (_, STACK) => $run!($($function)::+::<STACK, STACK $(, { $parameter })?>),
            (STACK, SLOT) => $run!($($function)::+::<STACK, SLOT $(, { $parameter })?>),
            (STACK, _) => $run!($($function)::+::<STACK, CONSTANT $(, { $parameter })?>),
            (SLOT, SLOT) => $run!($($function)::+::<SLOT, SLOT $(, { $parameter })?>),
            (SLOT, _) => $run!($($function)::+::<SLOT, CONSTANT $(, { $parameter })?>),
            (_, SLOT) => $run!($($function)::+::<CONSTANT, SLOT $(, { $parameter })?>),
            _ => $run!($($function)::+::<CONSTANT, CONSTANT $(, { $parameter })?>),
        }
    };
}

/// How a step's function ends, which decides what can be fused behind it.
#[derive(Clone, Copy)]
pub(super) enum Outcome {
    /// It delivers one value.
    Value,
    /// It decides on a truth value.
    Answer,
    /// In any other way.
    Other,
}

/// How many of an instruction's operands need not be on the stack, and how its function ends.
pub(super) fn shape(step: &Step, code: &Code) -> (usize, Outcome) {
    match step.opcode {
        BinaryOp => (2, Outcome::Value),
        CompareOp | IsOp | ContainsOp => (2, Outcome::Answer),
        StoreAttr | StoreSubscr | MapAdd => (2, Outcome::Other),
        LoadAttr if step.arg & 1 == 0 => (1, Outcome::Value),
        MakeFunction | GetIter => (1, Outcome::Value),
        ToBool | UnaryNot | CheckExcMatch => (1, Outcome::Answer),
        LoadAttr | StoreFast | StoreDeref | StoreGlobal | StoreName | ListAppend | UnpackSequence => {
            (1, Outcome::Other)
        }
        PopJumpIfFalse | PopJumpIfTrue | PopJumpIfNone | PopJumpIfNotNone => (1, Outcome::Other),
        ReturnValue | YieldValue | CallKw => (1, Outcome::Other),
        LoadGlobal if step.arg & 1 == 1 => (0, Outcome::Other),
        LoadGlobal | LoadName | LoadDeref | LoadFastCheck | BuildTuple | BuildList | SetFunctionAttribute => {
            (0, Outcome::Value)
        }
        ForIter if code.ops[step.at as usize].is_line_point => (0, Outcome::Value),
        _ => (0, Outcome::Other),
    }
}

pub(super) fn transfer(step: &Step) -> Run {
    unary!(surely, step, variables::transfer)
}

pub(super) fn double_load(step: &Step) -> Run {
    binary!(surely, step, variables::load_two)
}

/// The function for an instruction that is no load, in code that may be traced.
pub(super) fn traced(step: &Step, code: &Code) -> Run {
    match step.opcode {
        Resume => |vm, step| control::divert(vm, step, |vm, arg| vm.trace_resume(arg != 0)),
        JumpBackward => |vm, step| control::divert(vm, step, Vm::trace_backward_jump),
        Call => calls::call_anything,
        ReturnValue => calls::return_traced,
        YieldValue => control::yield_traced,
        _ => untraced(step, code),
    }
}

/// The same in code that is not.
pub(super) fn untraced(step: &Step, code: &Code) -> Run {
    match step.opcode {
        Nop | NotTaken | ExtendedArg | Resume | PushNull | JumpForward => |vm, step| step.go_on(vm),
        PopTop | PopIter | EndFor => variables::pop,
        Swap => or_in_full!(variables::swap),
        LoadFastCheck => or_in_full!(variables::load_checked),
        LoadFastAndClear => variables::load_and_clear,
        StoreFast => transfer(step),
        StoreFastLoadFast => variables::store_and_load,
        StoreFastStoreFast => or_in_full!(variables::store_two),
        DeleteFast => or_in_full!(variables::delete),
        MakeCell => functions::make_cell,
        MakeFunction => unary!(or_in_full, step, functions::make),
        SetFunctionAttribute => or_in_full!(functions::set_attribute),
        CopyFreeVars => or_in_full!(functions::copy_free_variables),
        LoadDeref => or_in_full!(variables::load_cell),
        StoreDeref => unary!(or_in_full, step, variables::store_cell),

        LoadGlobal => namespaces::load::<false, false>,
        LoadName => namespaces::load::<true, false>,
        StoreGlobal => unary!(or_in_full, step, namespaces::store, false),
        StoreName => unary!(or_in_full, step, namespaces::store, true),

        LoadAttr if step.arg & 1 == 0 => unary!(surely, step, attributes::attribute, false),
        LoadAttr => unary!(surely, step, attributes::method, false),
        LoadSuperAttr if step.arg & 1 == 1 => or_in_full!(attributes::super_method),
        LoadSpecial => unary!(or_in_full, step, attributes::context_method),
        StoreAttr => binary!(surely, step, attributes::store, false),

        BinaryOp if step.arg == SUBSCRIPT => binary!(or_in_full, step, items::item),
        StoreSubscr => binary!(or_in_full, step, items::store),
        ContainsOp => binary!(or_in_full, step, items::contains),
        BuildTuple => or_in_full!(items::build_tuple),
        BuildList => or_in_full!(items::build_list),
        BuildMap => or_in_full!(items::build_dict),
        MapAdd => binary!(or_in_full, step, items::add_entry),
        GetIter => unary!(or_in_full, step, items::iterate),
        UnpackSequence => unary!(or_in_full, step, items::unpack),
        ListAppend => unary!(or_in_full, step, items::append),

        BinaryOp => calculation(step),
        CompareOp => comparison(step),
        IsOp => binary!(or_in_full, step, operators::is),
        ToBool => unary!(or_in_full, step, operators::truth),
        UnaryNot => unary!(or_in_full, step, operators::test, operators::IS_FALSE),
        PopJumpIfTrue => unary!(or_in_full, step, operators::test, operators::IS_TRUE),
        PopJumpIfFalse => unary!(or_in_full, step, operators::test, operators::IS_NOT_FALSE),
        PopJumpIfNone | PopJumpIfNotNone => unary!(or_in_full, step, operators::test, operators::IS_NONE),

        CheckExcMatch => unary!(or_in_full, step, handlers::matches),
        PushExcInfo => or_in_full!(handlers::enter),
        PopExcept => or_in_full!(handlers::leave),

        JumpBackward | JumpBackwardNoInterrupt => control::jump_back,
        // One that is no line point can be specialised even when traced.
        ForIter if !code.ops[step.at as usize].is_line_point => control::next_in_specialisable_loop,
        ForIter => control::next,
        Send => control::send,
        YieldValue => unary!(surely, step, control::yield_value),
        ReturnGenerator => control::return_generator,
        RaiseVarargs if step.arg == 1 => handlers::raise,
        RaiseVarargs => |vm, step| control::divert(vm, step, Vm::raise_varargs),
        Reraise => |vm, step| control::divert(vm, step, Vm::reraise),
        CleanupThrow => |vm, step| control::divert(vm, step, |vm, _| vm.cleanup_throw()),
        EndAsyncFor => |vm, step| control::divert(vm, step, |vm, _| vm.end_async_for()),

        Call => calls::for_count(step.arg),
        CallKw if step.right.source == CONSTANT && calls::names_keywords(step) => or_in_full!(calls::with_keywords),
        ReturnValue => unary!(surely, step, calls::return_value),
        _ => step.fallback,
    }
}

fn calculation(step: &Step) -> Run {
    macro_rules! with_own_step_for {
        ($($common:ident)*) => {
            match data::BinaryOp::from_arg(step.arg).0 {
                $(data::BinaryOp::$common => binary!(or_in_full, step, operators::calculate, data::BinaryOp::$common as u32),)*
                _ => binary!(or_in_full, step, operators::calculate, operators::ANY_OPERATOR),
            }
        };
    }
    with_own_step_for!(Add Subtract Multiply TrueDivide FloorDivide Remainder And)
}

fn comparison(step: &Step) -> Run {
    match step.arg >> 5 {
        0 => binary!(or_in_full, step, operators::compare, 0),
        1 => binary!(or_in_full, step, operators::compare, 1),
        2 => binary!(or_in_full, step, operators::compare, 2),
        3 => binary!(or_in_full, step, operators::compare, 3),
        4 => binary!(or_in_full, step, operators::compare, 4),
        _ => binary!(or_in_full, step, operators::compare, 5),
    }
}
