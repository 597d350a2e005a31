//! Exception groups, and what `except*` does with them.

use std::rc::Rc;

use super::{ARGS, CAUSE, CONTEXT, DETAIL, TRACEBACK, as_exception_classes, attributes};
use crate::error::{raise, unsupported};
use crate::interpreter::counted;
use crate::types::{Builtins, Type};
use crate::value::{Args, Arity, Class, Instance, Tuple, Value, name};
use crate::{PyResult, Vm};

const MESSAGE: usize = DETAIL;
const MEMBERS: usize = DETAIL + 1;

/// Which members a split picks.
enum Matcher<'a> {
    Classes(&'a [Rc<Class>]),
    Predicate(&'a Value),
    /// These very exceptions, none of them a group.
    Leaves(&'a [Value]),
}

pub(super) fn register(builtins: &Builtins) {
    builtins
        .define(Type::BaseExceptionGroup)
        .constructor(|vm, args| construct(vm, args.class(), &args[1..]))
        .generic()
        .field("message", MESSAGE)
        .field("exceptions", MEMBERS)
        .slot("__str__", Arity::Zero, |vm, args| {
            let count = counted(members(&args[0]).len(), "sub-exception");
            Ok(Value::str(format!("{} ({count})", vm.str(&args[0].field(MESSAGE))?)))
        })
        .slot("__repr__", Arity::Zero, repr)
        .method("derive", Arity::One, |vm, args| {
            construct(vm, vm.class(Type::BaseExceptionGroup), &[args[0].field(MESSAGE), args[1].clone()])
        })
        .method("split", Arity::One, |vm, args| Ok(Value::tuple(split_by(vm, args, true)?)))
        .method("subgroup", Arity::One, |vm, args| split_by(vm, args, false).map(|[matched, _]| matched));
}

fn is_group(exception: &Value) -> bool {
    exception.as_record(Type::BaseExceptionGroup).is_some()
}

fn members(group: &Value) -> Vec<Value> {
    group.field(MEMBERS).as_tuple().map(|members| members.to_vec()).unwrap_or_default()
}

fn construct(vm: &mut Vm, class: &Rc<Class>, args: &[Value]) -> PyResult {
    let [message, members] = args else {
        return raise!(vm, TypeError, "BaseExceptionGroup.__new__() takes exactly 2 arguments ({} given)", args.len());
    };
    if message.as_str().is_none() {
        let found = vm.argument_type_name(message);
        return raise!(vm, TypeError, "BaseExceptionGroup.__new__() argument 1 must be str, not {found}");
    }
    let members = match members {
        Value::Instance(_) if vm.is_sequence(members) => {
            return unsupported!(vm, "an exception group made from a custom sequence");
        }
        Value::List(_) | Value::Tuple(_) | Value::Str(_) | Value::Bytes(_) | Value::Range(_) => {
            Tuple::new(vm.collect(members)?)
        }
        _ => return raise!(vm, TypeError, "second argument (exceptions) must be a sequence"),
    };
    if members.is_empty() {
        return raise!(vm, ValueError, "second argument (exceptions) must be a non-empty sequence");
    }
    if let Some(index) = members.iter().position(|member| !member.builtin_type().is_exception()) {
        return raise!(vm, ValueError, "Item {index} of second argument (exceptions) is not an exception");
    }
    let class = match members.iter().all(|member| member.as_record(Type::Exception).is_some()) {
        true if class.is(Type::BaseExceptionGroup) => vm.class(Type::ExceptionGroup),
        false if class.is(Type::ExceptionGroup) => {
            return raise!(vm, TypeError, "Cannot nest BaseExceptions in an ExceptionGroup");
        }
        false if class.derives_from(Type::Exception) => {
            return raise!(vm, TypeError, "Cannot nest BaseExceptions in '{}'", class.name());
        }
        _ => class,
    };
    let group = Instance::new(class, [Value::tuple_of(args)]);
    group.set_field(MESSAGE, message.clone());
    group.set_field(MEMBERS, members.into());
    Ok(group.into())
}

/// The members are shown as a list if they were given as one, and as they were then.
fn repr(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let was_list = matches!(args[0].field(ARGS).as_tuple().map(|args| &args[..]), Some([_, Value::List(_)]));
    let shown = if was_list { Value::list(members(&args[0])) } else { args[0].field(MEMBERS) };
    attributes::repr_with(vm, &args[0], &Value::tuple([args[0].field(MESSAGE), shown]))
}

fn split_by(vm: &mut Vm, args: Args<'_>, wants_rest: bool) -> PyResult<[Value; 2]> {
    // Unlike `except`, it takes no subclass of `tuple`.
    let classes = as_exception_classes(&args[1]).filter(|_| args[1].as_instance().is_none());
    let matcher = match &classes {
        _ if vm.is_callable(&args[1]) && args[1].as_class().is_none() => Matcher::Predicate(&args[1]),
        Some(classes) => Matcher::Classes(classes),
        None => {
            let expected = "an exception type, a tuple of exception types, or a callable (other than a class)";
            return raise!(vm, TypeError, "expected {expected}");
        }
    };
    vm.split(&args[0], &matcher, wants_rest)
}

fn collect_leaves(vm: &mut Vm, exception: &Value, leaves: &mut Vec<Value>) -> PyResult<()> {
    vm.spend(1)?;
    if !is_group(exception) {
        leaves.push(exception.clone());
        return Ok(());
    }
    members(exception).iter().try_for_each(|member| vm.nested(|vm| collect_leaves(vm, member, leaves)))
}

impl Vm {
    fn matches(&mut self, exception: &Value, matcher: &Matcher<'_>) -> PyResult<bool> {
        self.spend(1)?;
        match matcher {
            Matcher::Classes(classes) => Ok(classes.iter().any(|class| self.class_of(exception).is_subclass_of(class))),
            Matcher::Leaves(leaves) => Ok(leaves.iter().any(|leaf| leaf.is(exception))),
            Matcher::Predicate(predicate) => {
                let answer = self.call(predicate, std::slice::from_ref(exception))?;
                self.truth(&answer)
            }
        }
    }

    /// The matching part and the rest, each `None` if empty.
    fn split(&mut self, exception: &Value, matcher: &Matcher<'_>, wants_rest: bool) -> PyResult<[Value; 2]> {
        if self.matches(exception, matcher)? {
            return Ok([exception.clone(), Value::None]);
        }
        if !is_group(exception) {
            return Ok([Value::None, wants_rest.then(|| exception.clone()).into()]);
        }
        let (mut matched, mut rest) = (Vec::new(), Vec::new());
        for member in members(exception) {
            let [inside, outside] = self.nested(|vm| vm.split(&member, matcher, wants_rest))?;
            matched.extend(Some(inside).filter(|part| !part.is_none()));
            rest.extend(Some(outside).filter(|part| !part.is_none()));
        }
        Ok([self.derive_part(exception, matched)?, self.derive_part(exception, rest)?])
    }

    fn derive_part(&mut self, group: &Value, members: Vec<Value>) -> PyResult {
        if members.is_empty() {
            return Ok(Value::None);
        }
        let part = self.call_method(group, name!("derive"), &[Value::list(members)])?;
        if !is_group(&part) {
            return raise!(self, TypeError, "derive must return an instance of BaseExceptionGroup");
        }
        if !group.record().traceback().is_none() {
            part.record().set_traceback(group.field(TRACEBACK));
        }
        part.record().set_field(CONTEXT, group.field(CONTEXT));
        part.record().set_cause(group.field(CAUSE));
        if let Some(notes) = self.get_optional_attr(group, name!("__notes__"))?.filter(|notes| self.is_sequence(notes))
        {
            let notes = Value::list(self.collect(&notes)?);
            self.set_attr(&part, name!("__notes__"), notes)?;
        }
        Ok(part)
    }

    /// What one `except*` clause catches, and what is left for the next.
    pub(crate) fn match_exception_group(
        &mut self,
        exception: &Rc<Instance>,
        filter: &Value,
        classes: &[Rc<Class>],
    ) -> PyResult<(Value, Value)> {
        let exception = Value::Instance(exception.clone());
        match (self.matches(&exception, &Matcher::Classes(classes))?, is_group(&exception)) {
            (true, true) => Ok((exception, Value::None)),
            (true, false) => {
                let wrapper = construct(
                    self,
                    self.class(Type::BaseExceptionGroup),
                    &[Value::str(""), Value::tuple([exception])],
                )?;
                self.add_traceback_entry(wrapper.record());
                Ok((wrapper, Value::None))
            }
            (false, false) => Ok((Value::None, exception)),
            (false, true) => match self.call_method(&exception, name!("split"), std::slice::from_ref(filter))? {
                Value::Tuple(parts) if parts.len() >= 2 => Ok((parts[0].clone(), parts[1].clone())),
                _ => unsupported!(self, "a split() that gives no pair"),
            },
        }
    }

    /// What an `except*` statement raises in the end, or `None`. `results` holds what each clause raised, and the
    /// part of `caught` that no clause matched.
    pub(crate) fn merge_except_star_results(&mut self, caught: &Rc<Instance>, results: &[Value]) -> PyResult {
        let caught = Value::Instance(caught.clone());
        if !is_group(&caught) {
            return Ok(results.first().cloned().into());
        }
        let (mut raised, mut reraised_leaves) = (Vec::new(), Vec::new());
        for result in results.iter().filter(|result| result.builtin_type().is_exception()) {
            let is_part = [TRACEBACK, CAUSE, CONTEXT]
                .iter()
                .all(|&field| result.field(field).or_none().is(&caught.field(field).or_none()));
            match is_part {
                true => collect_leaves(self, result, &mut reraised_leaves)?,
                false => raised.push(result.clone()),
            }
        }
        let [reraised, _] = self.split(&caught, &Matcher::Leaves(&reraised_leaves), false)?;
        raised.extend(Some(reraised).filter(|part| !part.is_none()));
        match raised.len() {
            0 | 1 => Ok(raised.pop().into()),
            _ => construct(self, self.class(Type::BaseExceptionGroup), &[Value::str(""), Value::list(raised)]),
        }
    }
}
