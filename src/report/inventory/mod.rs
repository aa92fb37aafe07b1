//! What an estate has, as text, JSON or CSV.

mod lists;
mod writing;

pub use lists::Inventory;
