//! A process with its project, WSDL and schemas, as one typed model in which every name is resolved once.
//!
//! Only this module knows versions and vendors.

mod access;
mod assumptions;
pub mod catching;
mod conversation;
mod definitions;
pub mod edit;
mod elements;
pub mod estate;
mod expression;
mod fault;
mod field_search;
mod files;
mod formula;
mod grammar;
mod ids;
mod link_sources;
pub mod maps;
mod names;
mod namespaces;
mod oddities;
mod place;
pub mod policies;
mod process;
mod profile;
mod read;
mod references;
mod sensors;
mod signature;
mod variable;
mod walk;

pub use access::{Access, Certainty, Manner, Purpose, Tree, Value};
pub use assumptions::{Assumptions, Cause, FaultSource};
pub use catching::FaultClass;
pub use conversation::{Action, ChannelId, ChannelKind, Operation, Signal};
pub use definitions::{
    Absence, Component, Definitions, Load, Occurs, Outcome, Outline, Outlines, Rank, Site, Typing, agreed,
};
pub use expression::{Atom, Expression, Flaw, Language, Subject, ValueSort, constant, finite_number};
pub use fault::{Fault, Raiser};
pub use files::{
    DefinitionsKind, Document, Entry, EntryKind, Expected, Home, Library, Loader, Memo, ProjectKind, as_path, digest,
    formats, is_build_folder, joined, kind_of_component, project_folder, project_root,
};
pub use formula::Formula;
pub use grammar::directives;
pub use ids::{CallId, ExpressionId, FieldId, LinkId, MapId, VarId};
pub use link_sources::LinkSources;
pub use namespaces::{OPAQUE, vocabulary};
pub use oddities::oddities;
pub use place::{Name, Overlap, Place, Segment, Selector};
pub use process::{
    Activity, Alternative, Block, Body, Call, Catch, Condition, EventHandler, ForEach, Gap, Handler, Join, Lack, Link,
    Process, Scope, Step,
};
pub use profile::Profile;
pub use read::{read_definitions, read_process};
pub use references::{Bearer, Reference, Resolution, each_reference};
pub use signature::{signatures, skeleton};
pub use variable::{Content, Origin, Variable};
