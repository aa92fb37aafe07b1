//! Stylesheets, queries and value maps, and what each call of one reads and makes.

mod call;
mod evaluation;
mod linking;
mod mapper;
mod narrowing;
mod reading;
mod requests;
mod run;
mod search;

pub use call::{Argument, MapCall, Maps};
pub use mapper::Mapper;
pub use reading::{MapFile, MapSort};
pub use requests::{Convention, Request};
pub use run::{Field, Hint, Influence, Listing, Location, Presence, Run};
