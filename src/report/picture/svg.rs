//! The elements of a picture.

use quick_xml::escape::partial_escape;
use serde::{Serialize, Serializer};

use super::captions::Caption;
use super::layout::{Frame, LINE, Point, Rectangle};
use crate::report::wording::printable;

pub fn document((width, height): Point, title: &str, body: &str, style: &str) -> String {
    let head = |class| {
        format!(
            r#"<marker id="{class}-head" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="7" markerHeight="7"
markerUnits="userSpaceOnUse" orient="auto"><path class="{class}-head" d="M0 0L8 4L0 8z"/></marker>"#
        )
    };
    let (heads, title) = (["wire", "link", "data"].map(head).concat(), printable(title));
    let size = format!(r#"width="{width}" height="{height}""#);
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" class="process" {size} viewBox="0 0 {width} {height}">
<title>{}</title>{style}<defs>{heads}</defs><rect class="paper" {size}/>
{body}</svg>
"#,
        partial_escape(&title)
    )
}

/// A box with its caption.
pub struct Shape {
    class: String,
    outline: Rectangle,
    /// The x coordinate on which the caption is centred.
    middle: i32,
    caption: Caption,
}

/// A wire or an arrow: its CSS class, its SVG path data and its tooltip.
#[derive(Serialize)]
pub struct Line(&'static str, String, String);

impl Shape {
    pub fn new(frame: &Frame, caption: Caption) -> Self {
        let severity = caption.severity.map(|severity| format!(" {severity}")).unwrap_or_default();
        let touched = if caption.touches_variable { " touched" } else { "" };
        let (class, middle) =
            (format!("{}{touched}{severity}", frame.class), frame.caption.x + frame.caption.width / 2);
        Shape { class, outline: frame.outer, middle, caption }
    }

    pub fn svg(&self) -> String {
        let Shape { class, outline: Rectangle { x, y, width, height }, middle, caption } = self;
        let ([first, last], tooltip) = (caption.extent.map(|it| it.line), caption.tooltip.join("\n"));
        let text = |(number, (class, line)): (i32, &(&str, String))| {
            let (y, line) = (y + number * LINE, partial_escape(line.trim_end()));
            format!(r#"<text class="{class}" x="{middle}" y="{y}">{line}</text>"#)
        };
        let (tooltip, texts) = (partial_escape(&tooltip), String::from_iter((1..).zip(&caption.lines).map(text)));
        let frame = format!(r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="5"/>"#);
        format!(
            r#"<g class="{class}" data-line="{first}" data-last="{last}"><title>{tooltip}</title>{frame}{texts}</g>"#
        ) + "\n"
    }
}

/// Serialised as a tuple without field names, since a report has thousands of shapes.
impl Serialize for Shape {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Shape { class, outline: Rectangle { x, y, width, height }, middle, caption } = self;
        let extent = caption.extent.map(|it| [it.line, it.column]);
        (class, [x, y, width, height, middle], extent.as_flattened(), &caption.lines).serialize(serializer)
    }
}

impl Line {
    pub fn new(class: &'static str, corners: &[Point], title: &str) -> Self {
        let corners = corners.chunk_by(PartialEq::eq).map(|same| format!("{} {}", same[0].0, same[0].1));
        Line(class, format!("M{}", Vec::from_iter(corners).join("L")), printable(title))
    }

    pub fn svg(&self) -> String {
        let Line(class, way, title) = self;
        let dashes = if *class == "link" { r#" stroke-dasharray="6 4""# } else { "" };
        let title = if title.is_empty() { String::new() } else { format!("<title>{}</title>", partial_escape(title)) };
        format!("<path class=\"{class}\"{dashes} d=\"{way}\">{title}</path>\n")
    }
}
