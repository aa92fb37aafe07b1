//! A process as a designer shows it: nested boxes, with branches side by side and links as dashed arrows.

mod arrow;
mod captions;
mod layout;
mod routing;
mod svg;

use std::collections::BTreeSet;

use crate::audit::Finding;
use crate::audit::data_flow::DataFlow;
use crate::xcfg::Xcfg;
use arrow::Arrow;
use layout::Layout;
use routing::Router;
pub(super) use svg::document;

pub const STYLE: &str = include_str!("style.css");

pub struct Picture {
    width: i32,
    height: i32,
    title: String,
    body: String,
}

impl Picture {
    pub fn new(graph: &Xcfg<'_>, findings: &[Finding], flow: Option<&DataFlow>) -> Self {
        let (captions, arrows) = (captions::of(graph, findings, flow), arrows(graph, flow));
        let (layout, mut body) = (Layout::new(graph, &captions, &arrows), String::new());
        layout.frames.iter().for_each(|frame| svg::frame(&mut body, frame, &captions[frame.construct.0 as usize]));
        layout.wires.iter().for_each(|wire| svg::path(&mut body, "wire", wire, ""));
        if !arrows.is_empty() {
            let mut router = Router::new(&layout);
            arrows.iter().for_each(|it| svg::path(&mut body, it.class, &router.route(it), &it.title));
        }
        Picture {
            width: layout.width,
            height: layout.height,
            title: graph.title(graph.constructs[0].start).to_owned(),
            body,
        }
    }

    pub fn standalone(&self) -> String {
        svg::document((self.width, self.height), &self.title, &self.body, &format!("<style>{STYLE}</style>"))
    }

    /// For a page that has the style.
    pub fn embedded(&self) -> String {
        svg::document((self.width, self.height), &self.title, &self.body, "")
    }
}

fn arrows(graph: &Xcfg<'_>, flow: Option<&DataFlow>) -> Vec<Arrow> {
    let mut arrows = BTreeSet::new();
    for (link, ends) in graph.process.links.iter().zip(&graph.links) {
        for (from, to) in ends.sources.iter().flat_map(|from| ends.targets.iter().map(move |to| (from, to))) {
            arrows.insert(Arrow {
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
        arrows.insert(Arrow { class: "data", from, to, title });
    }
    arrows.into_iter().collect()
}
