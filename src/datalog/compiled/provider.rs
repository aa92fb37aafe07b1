//! The macros by which ascent asks for the types of a relation with `#[ds(stored: ARITY, INSERTION)]`.

macro_rules! nothing {
    ($($any:tt)*) => {};
}
macro_rules! no_list {
    ($name:ident, $row:ty, $($rest:tt)*) => { $crate::datalog::compiled::relations::NoList<$row> };
}
macro_rules! part {
    ($name:ident, $row:ty, $indexes:expr, ser, ($arity:literal, $insertion:ident)) => {
        $crate::datalog::compiled::relations::Part<
            $arity,
            { $crate::datalog::compiled::relations::Insertion::$insertion as u8 },
        >
    };
}
macro_rules! full_index {
    ($name:ident, $row:ty, $indexes:expr, ser, ($arity:literal, $insertion:ident), $key:ty, $value:ty) => {
        $crate::datalog::compiled::views::View<(), $arity, { (1 << $arity) - 1 }, $key, $value>
    };
}
macro_rules! index {
    (
        $name:ident, $row:ty, $indexes:expr, ser, ($arity:literal, $insertion:ident), [$($column:literal),*],
        $key:ty, $value:ty
    ) => {
        $crate::datalog::compiled::views::View<(), $arity, { 0 $(| 1 << $column)* }, $key, $value>
    };
}

pub mod stored {
    pub(crate) use {
        full_index as rel_full_ind, index as rel_ind, no_list as rel, nothing as rel_codegen, part as rel_ind_common,
    };
}
