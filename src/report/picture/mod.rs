//! A process as a designer shows it: nested boxes, with branches side by side and links as dashed arrows.

mod arrow;
mod captions;
mod layout;
mod routing;
mod svg;

use serde::Serialize;

use crate::audit::Finding;
use crate::audit::data_flow::DataFlow;
use crate::sorting::distinct;
use crate::xcfg::Xcfg;
use arrow::Arrow;
use layout::{Frame, Layout};
use routing::Router;
pub(super) use svg::document;
use svg::{Line, Shape};

pub const STYLE: &str = include_str!("style.css");

/// The HTML report draws it from the serialised fields, which are a quarter of the size of its SVG.
#[derive(Serialize)]
pub struct Picture {
    width: i32,
    height: i32,
    title: String,
    shapes: Vec<Shape>,
    lines: Vec<Line>,
}

impl Picture {
    pub fn new(graph: &Xcfg<'_>, findings: &[Finding], flow: Option<&DataFlow>) -> Self {
        let (mut captions, arrows) = (captions::of(graph, findings, flow), arrows(graph, flow));
        let layout = Layout::new(graph, &captions, &arrows);
        let mut lines = Vec::from_iter(layout.wires.iter().map(|wire| Line::new("wire", wire, "")));
        if !arrows.is_empty() {
            let mut router = Router::new(&layout);
            lines.extend(arrows.iter().map(|it| Line::new(it.class, &router.route(it), &it.title)));
        }
        let shape = |frame: &Frame| Shape::new(frame, std::mem::take(&mut captions[frame.construct.0 as usize]));
        let (shapes, title) = (layout.frames.iter().map(shape).collect(), graph.title(graph.constructs[0].start));
        Picture { width: layout.width, height: layout.height, title: title.to_owned(), shapes, lines }
    }

    pub fn standalone(&self) -> String {
        let body = String::from_iter(self.shapes.iter().map(Shape::svg).chain(self.lines.iter().map(Line::svg)));
        svg::document((self.width, self.height), &self.title, &body, &format!("<style>{STYLE}</style>"))
    }
}

fn arrows(graph: &Xcfg<'_>, flow: Option<&DataFlow>) -> Vec<Arrow> {
    let mut arrows = Vec::new();
    for (link, ends) in graph.process.links.iter().zip(&graph.links) {
        for (from, to) in ends.sources.iter().flat_map(|from| ends.targets.iter().map(move |to| (from, to))) {
            arrows.push(Arrow {
                class: "link",
                from: from.activity,
                to: to.activity,
                title: format!("link {}", link.name),
            });
        }
    }
    for &(write, read) in flow.iter().flat_map(|flow| &flow.reaches) {
        let [from, to] = [write, read].map(|node| captions::drawn(graph, graph.node(node).owner));
        let title = format!("{} reaches {}", graph.title(write), graph.title(read));
        arrows.push(Arrow { class: "data", from, to, title });
    }
    distinct(arrows)
}
