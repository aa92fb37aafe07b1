//! The elements of a picture.

use html_escape::encode_text;

use super::captions::Caption;
use super::layout::{Frame, LINE, Point, Rectangle};
use crate::report::wording::printable;

pub fn document((width, height): Point, title: &str, body: &str, style: &str) -> String {
    let head = |class| {
        format!(
            r#"<marker id="{class}-head" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="7" markerHeight="7" markerUnits="userSpaceOnUse" orient="auto"><path class="{class}-head" d="M0 0L8 4L0 8z"/></marker>"#
        )
    };
    let (heads, title) = (["wire", "link", "data"].map(head).concat(), printable(title));
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" class="process" width="{width}" height="{height}" viewBox="0 0 {width} {height}">
<title>{}</title>{style}<defs>{heads}</defs><rect class="paper" width="{width}" height="{height}"/>
{body}</svg>
"#,
        encode_text(&title)
    )
}

pub fn frame(out: &mut String, frame: &Frame, caption: &Caption) {
    let (Rectangle { x, y, width, height }, (first, last)) = (frame.outer, caption.source_lines);
    let severity = caption.severity.map(|severity| format!(" {severity}")).unwrap_or_default();
    let touched = if caption.touches_variable { " touched" } else { "" };
    *out += &format!(
        r#"<g class="{}{touched}{severity}" data-line="{first}" data-last="{last}"><title>{}</title><rect x="{x}" y="{y}" width="{width}" height="{height}" rx="5"/>"#,
        frame.class,
        encode_text(&caption.tooltip.join("\n"))
    );
    let middle = frame.caption.x + frame.caption.width / 2;
    for (number, (class, line)) in (1..).zip(&caption.lines) {
        *out += &format!(
            r#"<text class="{class}" x="{middle}" y="{}">{}</text>"#,
            y + number * LINE,
            encode_text(line.trim_end())
        );
    }
    *out += "</g>\n";
}

pub fn path(out: &mut String, class: &str, corners: &[Point], title: &str) {
    let mut corners = corners.to_vec();
    corners.dedup();
    let way = corners.iter().map(|(x, y)| format!("{x} {y}")).collect::<Vec<_>>().join("L");
    let dashes = if class == "link" { r#" stroke-dasharray="6 4""# } else { "" };
    let title =
        if title.is_empty() { String::new() } else { format!("<title>{}</title>", encode_text(&printable(title))) };
    *out += &format!("<path class=\"{class}\"{dashes} d=\"M{way}\">{title}</path>\n");
}
