//! The maps of one process, and its calls of them.

use std::sync::Arc;

use super::reading::{MapFile, MapSort};
use super::run::{Listing, Location, Run};
use crate::model::files::Expected;
use crate::model::ids::{CallId, ExpressionId, FieldId, MapId};
use crate::model::place::Place;

#[derive(Default)]
pub struct Maps {
    pub files: Vec<Arc<MapFile>>,
    pub calls: Vec<MapCall>,
}

/// A call of a map, a look-up in a value map, or the inclusion of a stylesheet.
pub struct MapCall {
    pub sort: MapSort,
    /// The local name of the function, or `include`.
    pub function: String,
    /// The location of the map's file. None if it is computed at run time.
    pub location: Option<String>,
    pub place: Location,
    /// The expression of the process that makes the call, and the number of the call's term.
    pub term: Option<(ExpressionId, u32)>,
    /// The call whose map makes this one.
    pub caller: Option<CallId>,
    /// Its map in `Maps::files`, or why it was not found.
    pub map: Result<MapId, Unfound>,
    pub arguments: Vec<Argument>,
    /// The columns that a look-up in a value map names.
    pub columns: Vec<(String, Location)>,
    /// The place that its result is copied to.
    pub destination: Option<Place>,
    pub run: Run,
}

pub struct Unfound {
    /// Where the missing file should be. None if it exists but cannot be read.
    pub expected_at: Option<Expected>,
    pub cause: String,
    /// A location that may have been meant.
    pub similar: Option<String>,
}

pub struct Argument {
    /// Empty for the source of a stylesheet.
    pub name: String,
    pub place: Location,
    /// The place that the argument selects, if it is a plain path.
    pub value: Option<Place>,
    pub term: Option<u32>,
}

impl MapCall {
    /// The name of a field's element or attribute, or else the name of the parameter that it is bound to.
    pub fn name(&self, field: FieldId) -> &str {
        let parameter = || self.run.parameters.iter().find(|it| it.field == Some(field)).map(|it| it.name.as_str());
        self.run.fields[field].name.as_ref().map(|name| name.local.as_str()).or_else(parameter).unwrap_or("*")
    }

    /// The path of a field for display, such as `order/line/@id`.
    pub fn title(&self, field: FieldId) -> String {
        let mut names = Vec::new();
        for id in std::iter::successors(Some(field), |&field| self.run.fields[field].parent) {
            names.push(self.name(id));
            if matches!(self.run.fields[id].listing, Listing::OtherRoot(_)) {
                break;
            }
        }
        names.reverse();
        names.join("/")
    }

    pub fn new(sort: MapSort, function: &str, location: Option<String>, place: Location) -> Self {
        let (function, (arguments, columns, run)) = (function.to_owned(), Default::default());
        let cause = "its name is computed".to_owned();
        let map = Err(Unfound { expected_at: Some(Expected::Engine), cause, similar: None });
        MapCall {
            sort,
            function,
            location,
            place,
            term: None,
            caller: None,
            map,
            arguments,
            columns,
            destination: None,
            run,
        }
    }
}
