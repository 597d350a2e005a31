//! The C3 method resolution order.

use std::collections::VecDeque;
use std::rc::Rc;

use crate::value::Class;

/// The order for a class whose bases have theirs. If there is none, gives the classes that block each other.
pub(crate) fn linearize(class: &Rc<Class>) -> Result<Vec<Rc<Class>>, Vec<Rc<Class>>> {
    let inherited = class.bases.iter().map(|base| base.mro().clone());
    let mut queues: Vec<VecDeque<_>> = inherited.chain([class.bases.clone()]).map(VecDeque::from).collect();
    let mut order = vec![class.clone()];
    loop {
        queues.retain(|queue| !queue.is_empty());
        let heads = || queues.iter().map(|queue| &queue[0]);
        let is_free = |head: &&Rc<Class>| {
            !queues.iter().flat_map(|queue| queue.iter().skip(1)).any(|later| Rc::ptr_eq(later, head))
        };
        let Some(next) = heads().find(is_free).cloned() else {
            let is_first =
                |(index, head): &(usize, &Rc<Class>)| !heads().take(*index).any(|seen| Rc::ptr_eq(seen, head));
            let blocked: Vec<_> = heads().enumerate().filter(is_first).map(|(_, head)| head.clone()).collect();
            return if blocked.is_empty() { Ok(order) } else { Err(blocked) };
        };
        for queue in &mut queues {
            queue.pop_front_if(|head| Rc::ptr_eq(head, &next));
        }
        order.push(next);
    }
}
