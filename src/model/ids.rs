//! Indices into the lists of a process.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VarId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LinkId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ExpressionId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CallId(pub u32);
