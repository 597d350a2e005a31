//! The catalogue of frame behaviours, as tables of what a run reached.

use framediff_engine::Behaviour;
use indexmap::{IndexMap, IndexSet};

use crate::campaign::Reach;

#[derive(Default)]
pub struct Table {
    pub columns: IndexSet<&'static str>,
    /// For each row and column that has a behaviour, in how many circumstances it was reached.
    pub rows: IndexMap<String, IndexMap<&'static str, usize>>,
}

pub fn tables(reach: &Reach) -> IndexMap<&'static str, Table> {
    let mut tables = IndexMap::<_, Table>::new();
    for behaviour in Behaviour::all() {
        let (table, row, column) = behaviour.place();
        let table = tables.entry(table).or_default();
        let ways = reach.reached.get(&behaviour.to_string()).copied().unwrap_or_default();
        table.columns.insert(column);
        table.rows.entry(row).or_default().insert(column, ways);
    }
    tables
}
