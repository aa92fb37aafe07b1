//! The operators and functions of the rule language, on plain values. A truth is 0 or 1, and a set is its handle.

use super::plan::Operation;
use crate::datalog::set::Set;

pub fn named(name: &str) -> Operation {
    match name {
        "==" => |it| (it[0] == it[1]).into(),
        "!=" => |it| (it[0] != it[1]).into(),
        "<" => |it| (it[0] < it[1]).into(),
        "<=" => |it| (it[0] <= it[1]).into(),
        ">" => |it| (it[0] > it[1]).into(),
        ">=" => |it| (it[0] >= it[1]).into(),
        "!" => |it| 1 - it[0],
        "&&" => |it| it[0] & it[1],
        "||" => |it| it[0] | it[1],
        "&" => |it| (Set(it[0]) & Set(it[1])).0,
        "|" => |it| (Set(it[0]) | Set(it[1])).0,
        "-" => |it| (Set(it[0]) - Set(it[1])).0,
        "+" => |it| it[0].saturating_add(it[1]),
        "nothing" => |_| Set::nothing().0,
        "everything" => |_| Set::everything().0,
        "doubtful" => |_| Set::doubtful().0,
        "only" => |it| Set::only(it[0]).0,
        "when" => |it| Set::when(it[0], it[1]).0,
        "forget" => |it| Set(it[0]).forget(Set(it[1])).0,
        "anyway" => |it| Set(it[0]).anyway().0,
        "scenarios" => |it| Set(it[0]).scenarios().0,
        "some" => |it| Set(it[0]).some().into(),
        "has" => |it| Set(it[0]).has(it[1]).into(),
        _ => unreachable!("the checker knows every operation"),
    }
}
