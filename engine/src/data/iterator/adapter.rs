//! The iterators that draw on other objects: `enumerate`, `zip`, `map`, `filter`, `reversed` and `iter(f, end)`.

use std::cell::Cell;
use std::slice::from_ref;

use smallvec::smallvec;

use super::NativeIterator;
use super::native::Kind;
use crate::data::prelude::*;
use crate::value::Arguments;

pub(super) enum Adapter {
    /// The source is an iterator.
    Enumerate { count: Cell<Value> },
    /// The source is a tuple of iterators.
    Zip { is_strict: bool },
    /// The source is a tuple of iterators.
    Map { function: Value, is_strict: bool },
    /// The source is the predicate.
    Filter { iterator: Value },
    /// The source is the callable.
    UntilSentinel { sentinel: Cell<Value> },
}

impl Adapter {
    fn over(self, builtin: Type, source: Value) -> Value {
        NativeIterator::create(builtin, Kind::Adapter(self), source, 0)
    }

    pub fn release(&mut self) {
        let held = match self {
            Self::Enumerate { count: held } | Self::UntilSentinel { sentinel: held } => held.get_mut(),
            Self::Map { function: held, .. } | Self::Filter { iterator: held } => held,
            Self::Zip { .. } => return,
        };
        heap::release(std::mem::take(held));
    }

    /// The next items of an `enumerate`, or of a `zip` of two, if the iterators have them ready.
    #[inline(always)]
    pub fn ready_pair(&self, source: &Value) -> Option<[Value; 2]> {
        match (self, source) {
            (Self::Enumerate { count }, Value::Iterator(items)) => {
                let mut number = count.take();
                let pair = match &mut number {
                    Value::Int(number) if *number < i64::MAX => items
                        .next_without_vm()
                        .or_else(|| items.next_character())
                        .map(|item| [std::mem::replace(number, *number + 1).into(), item]),
                    _ => None,
                };
                std::mem::forget(count.replace(number));
                pair
            }
            (Self::Zip { .. }, Value::Tuple(iterators)) => match &iterators[..] {
                [Value::Iterator(left), Value::Iterator(right)] if !Rc::ptr_eq(left, right) && right.is_ready() => {
                    Some([left.next_without_vm()?, right.next_without_vm()?])
                }
                _ => None,
            },
            _ => None,
        }
    }

    pub fn next(&self, vm: &mut Vm, owner: &NativeIterator, source: Value) -> PyResult<Option<Value>> {
        match self {
            Self::Enumerate { count } => {
                let Some(item) = vm.next_raw(&source)? else { return Ok(None) };
                let number = count.take();
                count.set(vm.binary(BinaryOp::Add, false, &number, &Value::Int(1))?);
                Ok(Some(owner.recycle_pair([number, item])))
            }
            Self::Zip { is_strict } => {
                owner.refill(vm.len(&source)?, |items| next_of_each(vm, "zip", &source, *is_strict, items))
            }
            Self::Map { function, is_strict } => {
                let mut items: Arguments = smallvec![Value::None; vm.len(&source)?];
                next_of_each(vm, "map", &source, *is_strict, &mut items)?.then(|| vm.call(function, &items)).transpose()
            }
            Self::Filter { iterator } => next_accepted(vm, &source, iterator),
            Self::UntilSentinel { sentinel } => {
                let item = vm.call(&source, &[]).catch(Type::StopIteration)?;
                let end = sentinel.take();
                sentinel.set(end.clone());
                if let Some(found) = &item
                    && !end.is_null()
                    && !vm.equals(&end, found)?
                {
                    return Ok(item);
                }
                owner.finish();
                // The callable dies first, then the sentinel, then the last item.
                [source, end, sentinel.take(), item.into()].into_iter().for_each(heap::release);
                Ok(None)
            }
        }
    }
}

fn next_accepted(vm: &mut Vm, predicate: &Value, iterator: &Value) -> PyResult<Option<Value>> {
    while let Some(item) = vm.next_raw(iterator)? {
        vm.spend(1)?;
        let verdict = if predicate.is_none() { item.clone() } else { vm.call(predicate, from_ref(&item))? };
        if vm.truth(&verdict)? {
            return Ok(Some(item));
        }
    }
    Ok(None)
}

/// Replaces `items` with one from each of a tuple of iterators, and tells whether none of them has ended.
fn next_of_each(vm: &mut Vm, name: &str, iterators: &Value, is_strict: bool, items: &mut [Value]) -> PyResult<bool> {
    let iterators = iterators.as_tuple().map_or(&[][..], |iterators| iterators);
    for (position, iterator) in iterators.iter().enumerate() {
        match if is_strict { vm.next(iterator)? } else { vm.next_raw(iterator)? } {
            Some(item) => heap::release(std::mem::replace(&mut items[position], item)),
            None if is_strict => return check_all_ended(vm, name, iterators, position).map(|()| false),
            None => return Ok(false),
        }
    }
    Ok(!iterators.is_empty())
}

fn check_all_ended(vm: &mut Vm, name: &str, iterators: &[Value], first_ended: usize) -> PyResult<()> {
    let mismatch = |vm: &mut Vm, position: usize, relation: &str| {
        let others = if position == 1 { " " } else { "s 1-" };
        raise!(vm, ValueError, "{name}() argument {} is {relation} than argument{others}{position}", position + 1)
    };
    if first_ended > 0 {
        return mismatch(vm, first_ended, "shorter");
    }
    for (position, iterator) in iterators.iter().enumerate().skip(1) {
        if vm.next(iterator)?.is_some() {
            return mismatch(vm, position, "longer");
        }
    }
    Ok(())
}

pub(super) fn register(builtins: &Builtins) {
    builtins.define(Type::Enumerate).constructor(enumerate).generic().call_shortcut(enumerate_builtin);
    builtins.define(Type::Zip).constructor(zip);
    builtins.define(Type::Map).constructor(map);
    builtins.define(Type::Filter).constructor(filter);
    builtins.define(Type::Reversed).constructor(reversed);
    builtins.define_module("builtins").function("iter", Arity::Between(1, 2), iter);
}

fn iter(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let Some(sentinel) = args.get(1) else { return vm.iter(&args[0]) };
    if !vm.is_callable(&args[0]) {
        return raise!(vm, TypeError, "iter(v, w): v must be callable");
    }
    Ok(Adapter::UntilSentinel { sentinel: Cell::new(sentinel.clone()) }.over(Type::CallableIterator, args[0].clone()))
}

fn enumerate(vm: &mut Vm, args: Args<'_>) -> PyResult {
    if args.class().is_builtin && args.len() == 1 && args.keywords.is_empty() {
        return raise!(vm, TypeError, "enumerate() missing required argument 'iterable'");
    }
    let parsed = vm.parse_arguments("enumerate", args.rest(), ["iterable", "start"], 1);
    let Some([Some(iterable), start]) = parsed.catch(Type::TypeError)? else {
        return unsupported!(vm, "the message for these wrong arguments of enumerate()");
    };
    let count = Cell::new(start.map_or(Ok(0.into()), |start| vm.integer(&start))?);
    Ok(Instance::extend(args.class(), Adapter::Enumerate { count }.over(Type::Enumerate, vm.iter(&iterable)?)))
}

/// `enumerate` of a builtin sequence, which can run no code.
fn enumerate_builtin(args: &[Value]) -> Option<Value> {
    let [sequence @ (Value::List(_) | Value::Tuple(_) | Value::Str(_))] = args else { return None };
    let adapter = Adapter::Enumerate { count: Cell::new(Value::Int(0)) };
    Some(adapter.over(Type::Enumerate, NativeIterator::of_builtin(sequence)?))
}

fn strict_option(vm: &mut Vm, name: &str, args: Args<'_>) -> PyResult<bool> {
    let [strict] = vm.parse_arguments(name, Args { positional: &[], ..args }, ["*strict"], 0)?;
    vm.flag(strict)
}

fn iterators(vm: &mut Vm, iterables: &[Value]) -> PyResult {
    iterables.iter().map(|iterable| vm.iter(iterable)).collect::<PyResult<Vec<_>>>().map(Value::tuple)
}

fn zip(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let adapter = Adapter::Zip { is_strict: strict_option(vm, "zip", args)? };
    Ok(Instance::extend(args.class(), adapter.over(Type::Zip, iterators(vm, &args[1..])?)))
}

fn map(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let is_strict = strict_option(vm, "map", args)?;
    if args.len() < 3 {
        return raise!(vm, TypeError, "map() must have at least two arguments.");
    }
    let adapter = Adapter::Map { function: args[1].clone(), is_strict };
    Ok(Instance::extend(args.class(), adapter.over(Type::Map, iterators(vm, &args[2..])?)))
}

fn filter(vm: &mut Vm, args: Args<'_>) -> PyResult {
    vm.check_count("filter", vm.constructor_arguments(args), 2, 2)?;
    let adapter = Adapter::Filter { iterator: vm.iter(&args[2])? };
    Ok(Instance::extend(args.class(), adapter.over(Type::Filter, args[1].clone())))
}

fn reversed(vm: &mut Vm, args: Args<'_>) -> PyResult {
    vm.check_count("reversed", vm.constructor_arguments(args), 1, 1)?;
    let sequence = &args[1];
    match vm.lookup_special(sequence, name!("__reversed__"))? {
        None if vm.is_sequence(sequence) => {
            let last = vm.len(sequence)? as i64 - 1;
            let iterator =
                NativeIterator::create(Type::Reversed, Kind::Subscripts { step: -1 }, sequence.clone(), last);
            Ok(Instance::extend(args.class(), iterator))
        }
        None | Some(Value::None) => raise!(vm, TypeError, "'{}' object is not reversible", vm.type_name(sequence)),
        Some(method) => vm.call_unbound(&method, sequence, &[]),
    }
}
