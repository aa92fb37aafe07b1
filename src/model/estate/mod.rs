//! The projects under the given paths and all that they call, as their descriptors state them.

mod adapters;
mod bus;
mod composite;
mod connections;
mod endpoint;
mod linking;
mod messages;
mod parts;
mod plans;
mod reader;
mod routing;
mod sql;
mod suitcase;
mod survey;
mod unit;

pub use bus::{bus_extensions, is_named_like_bus_file};
pub use messages::Call;
pub use parts::{Binding, Composite, Destination, Estate, Holder, Mention};
pub use survey::{Roots, descriptors_around, survey, survey_for_calls};
