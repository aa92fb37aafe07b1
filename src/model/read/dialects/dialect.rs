//! What a vendor's elements and attributes mean.

use crate::model::access::Access;
use crate::model::process::Body;
use crate::model::read::reader::Reader;
use crate::syntax::Node;

/// Each method returns None for what the dialect does not know, which is then guessed at.
pub trait Dialect {
    /// Whether the element configures its parent, and so is not an activity even where one could stand.
    fn is_companion(&self, _node: Node<'_>) -> bool {
        false
    }

    fn activity<'a>(&self, _reader: &mut Reader<'a>, _node: Node<'a>) -> Option<Body> {
        None
    }

    /// What an operation of an assign does.
    fn operation<'a>(&self, _reader: &mut Reader<'a>, _node: Node<'a>) -> Option<Vec<Access>> {
        None
    }

    /// What a child of a standard element does.
    fn companion<'a>(&self, _reader: &mut Reader<'a>, _node: Node<'a>) -> Option<Vec<Access>> {
        None
    }

    /// What an attribute of a standard element does.
    fn attribute<'a>(
        &self,
        _reader: &mut Reader<'a>,
        _holder: Node<'a>,
        _name: &str,
        _value: &str,
    ) -> Option<Vec<Access>> {
        None
    }
}
