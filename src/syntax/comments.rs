//! The comments of a file, each with the element that it stands before.

use super::element::{Element, Extent, Node};
use super::source::Span;

#[derive(Clone)]
pub struct Comment {
    pub text: String,
    pub span: Span,
    /// The next element, and that element's first child if it only wraps one.
    pub elements: Vec<Extent>,
}

/// The comments whose text starts with one of `openings`.
pub fn comments<'a>(root: Node<'a>, openings: &[&str], is_wrapper: impl Fn(Node<'a>) -> bool) -> Vec<Comment> {
    let comment = |node: Node<'a>| {
        let text = node.text()?.trim();
        openings.iter().find(|opening| text.starts_with(*opening))?;
        let next = node.next_sibling_element();
        let wrapped = next.filter(|&it| is_wrapper(it)).and_then(|it| it.first_element_child());
        let elements = next.into_iter().chain(wrapped).map(Element::extent).collect();
        Some(Comment { text: text.to_owned(), span: node.range().into(), elements })
    };
    root.document().descendants().filter(Node::is_comment).filter_map(comment).collect()
}
