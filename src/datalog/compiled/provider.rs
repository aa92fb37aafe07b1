//! The macros by which ascent asks for the types of a relation with `#[ds(PROVIDER: ARITY, RELATION)]`.

macro_rules! nothing {
    ($($any:tt)*) => {};
}
macro_rules! list {
    ($name:ident, $row:ty, $($rest:tt)*) => { $crate::datalog::compiled::relations::List<$row> };
}
macro_rules! no_list {
    ($name:ident, $row:ty, $($rest:tt)*) => { $crate::datalog::compiled::relations::NoList<$row> };
}
macro_rules! part {
    ($name:ident, $row:ty, $indexes:expr, ser, ($arity:literal, $relation:literal)) => {
        $crate::datalog::compiled::relations::Part<$arity>
    };
}
macro_rules! lent {
    ($name:ident, $row:ty, $indexes:expr, ser, ($arity:literal, $relation:literal)) => {
        $crate::datalog::compiled::relations::Finished<$relation>
    };
}
macro_rules! full_index {
    ($name:ident, $row:ty, $indexes:expr, ser, ($arity:literal, $relation:literal), $key:ty, $value:ty) => {
        $crate::datalog::compiled::views::View<(), $arity, { (1 << $arity) - 1 }, $key, $value>
    };
}
macro_rules! index {
    (
        $name:ident, $row:ty, $indexes:expr, ser, ($arity:literal, $relation:literal), [$($column:literal),*],
        $key:ty, $value:ty
    ) => {
        $crate::datalog::compiled::views::View<(), $arity, { 0 $(| 1 << $column)* }, $key, $value>
    };
}

/// The provider for a relation that the file only reads.
pub mod finished {
    pub(crate) use {
        full_index as rel_full_ind, index as rel_ind, lent as rel_ind_common, no_list as rel, nothing as rel_codegen,
    };
}

/// The provider for a relation that the file derives and stores in the database.
pub mod derived {
    pub(crate) use {
        full_index as rel_full_ind, index as rel_ind, list as rel, nothing as rel_codegen, part as rel_ind_common,
    };
}

/// The provider for a relation that the file derives and then drops.
pub mod private {
    pub(crate) use {
        full_index as rel_full_ind, index as rel_ind, no_list as rel, nothing as rel_codegen, part as rel_ind_common,
    };
}
