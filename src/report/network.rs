//! Draws a directed graph in layers from left to right, and routes long edges between the boxes.

use indexmap::IndexMap;
use petgraph::algo::greedy_feedback_arc_set;
use petgraph::graph::DiGraph;
use petgraph::unionfind::UnionFind;
use petgraph::visit::EdgeRef;
use quick_xml::escape::partial_escape;
use rustc_hash::FxHashMap;
use unicode_width::UnicodeWidthStr;

use super::picture::{STYLE, document};
use super::wording::printable;
use crate::sorting::Arrange;

const CHARACTER: f32 = 7.3;
const LINE: f32 = 16.0;
const PADDING: f32 = 8.0;
const GAP: f32 = 44.0;
const LEAST_ROW: f32 = 1100.0;
/// A longer line is clipped at its start. The tooltip has the full text.
const MAX_CHARACTERS: usize = 60;
const ORDERING_PASSES: usize = 6;

pub struct Network {
    pub title: String,
    /// A note shown below the picture.
    pub remark: Option<String>,
    pub vertices: Vec<Vertex>,
    pub edges: Vec<Edge>,
}

pub struct Vertex {
    pub lines: Vec<String>,
    pub tooltip: String,
    /// A CSS class of the pictures' style sheet.
    pub class: &'static str,
}

pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub label: String,
    pub tooltip: String,
    pub is_dashed: bool,
}

/// A connected component. Vertices carry their index in the network, and edges the indices of their ends in `vertices`.
#[derive(Default)]
struct Part<'n> {
    vertices: Vec<(usize, &'n Vertex)>,
    edges: Vec<(usize, usize, &'n Edge)>,
}

/// A slot in the layout: a vertex, or a dummy node where an edge crosses a column. The vertices' cells come first.
#[derive(Clone, Default)]
struct Cell {
    column: usize,
    /// The cells that an edge connects to this one.
    neighbours: Vec<usize>,
    x: f32,
    y: f32,
    width: f32,
    height: f32,
}

impl Network {
    pub fn standalone(&self) -> String {
        self.drawn(&format!("<style>{STYLE}</style>"))
    }

    /// The SVG without a style sheet, for a page that already has it.
    pub fn embedded(&self) -> String {
        self.drawn("")
    }

    /// Draws each connected component separately, and packs them into rows, largest first.
    fn drawn(&self, style: &str) -> String {
        let parts: Vec<_> = self.parts().iter().map(|part| part.draw()).collect();
        let area: f32 = parts.iter().map(|(_, width, height)| width * height).sum();
        let most = parts.iter().map(|part| part.1).fold(LEAST_ROW.max((1.6 * area).sqrt()), f32::max);
        let (mut body, mut x, mut y, mut right, mut bottom) = (String::new(), 0.0, 0.0, 0.0f32, 0.0f32);
        for (part, width, height) in parts {
            (x, y) = if x + width > most { (0.0, bottom) } else { (x, y) };
            body += &format!("<svg x=\"{x:.0}\" y=\"{y:.0}\" overflow=\"visible\">\n{part}</svg>\n");
            (x, right, bottom) = (x + width, right.max(x + width), bottom.max(y + height));
        }
        if let Some(remark) = &self.remark {
            (right, bottom) = (right.max(remark.width() as f32 * CHARACTER), bottom + 2.0 * LINE);
            body += &format!(r#"<text class="detail" x="{:.0}" y="{bottom:.0}">{remark}</text>"#, (right + LINE) / 2.0);
        }
        document(((right + LINE) as i32, (bottom + LINE) as i32), &self.title, &body, style)
    }

    fn parts(&self) -> Vec<Part<'_>> {
        let mut sets = UnionFind::new(self.vertices.len());
        self.edges.iter().for_each(|edge| _ = sets.union(edge.from, edge.to));
        let (mut parts, mut places) = (IndexMap::<usize, Part<'_>>::new(), Vec::new());
        for (index, vertex) in self.vertices.iter().enumerate() {
            let part = parts.entry(sets.find_mut(index)).or_default();
            places.push(part.vertices.len());
            part.vertices.push((index, vertex));
        }
        self.edges
            .iter()
            .for_each(|edge| parts[&sets.find(edge.from)].edges.push((places[edge.from], places[edge.to], edge)));
        parts.sort_by(|_, one, _, other| other.vertices.len().cmp(&one.vertices.len()));
        parts.into_values().collect()
    }
}

impl Part<'_> {
    /// Returns the SVG of the component, with its width and height.
    fn draw(&self) -> (String, f32, f32) {
        let (mut cells, routes) = self.cells();
        let (width, height) = arrange(&mut cells);
        let edges = self.edges.iter().zip(&routes).map(|(&(.., edge), route)| draw_edge(edge, route, &cells));
        let vertices =
            self.vertices.iter().zip(&cells).map(|(&(index, vertex), cell)| draw_vertex(index, vertex, cell));
        (edges.chain(vertices).collect(), width - GAP, height - LINE)
    }

    /// Returns all cells, and the route of each edge through them. Vertices take the even columns, which leaves each
    /// edge a cell for its label. Unlabelled edges with the same target and direction share cells.
    fn cells(&self) -> (Vec<Cell>, Vec<Vec<usize>>) {
        let sized = |(&(_, vertex), rank): (&(usize, &Vertex), usize)| Cell {
            column: 2 * rank,
            width: vertex.lines.iter().map(|line| text_width(line)).fold(0.0, f32::max) + 2.0 * PADDING,
            height: vertex.lines.len() as f32 * LINE + PADDING,
            ..Cell::default()
        };
        let mut cells: Vec<_> = self.vertices.iter().zip(self.ranks()).map(sized).collect();
        let (mut routes, mut shared) = (Vec::new(), FxHashMap::default());
        for &(from, to, edge) in &self.edges {
            let (first, last) = (cells[from].column, cells[to].column);
            let mut columns = Vec::from_iter(first.min(last) + 1..first.max(last).max(first.min(last) + 2));
            columns.arrange_by_key(|column| column.abs_diff(first));
            let mut route = vec![from];
            for (index, column) in columns.into_iter().enumerate() {
                let label = if index == 0 { &*edge.label } else { "" };
                let own = cells.len();
                let cell =
                    if label.is_empty() { *shared.entry((to, column, first < last)).or_insert(own) } else { own };
                let height = if label.is_empty() { 0.0 } else { LINE };
                cells.extend((cell == own).then(|| Cell {
                    column,
                    width: text_width(label),
                    height,
                    ..Cell::default()
                }));
                route.push(cell);
            }
            route.push(to);
            for pair in route.windows(2) {
                cells[pair[0]].neighbours.push(pair[1]);
                cells[pair[1]].neighbours.push(pair[0]);
            }
            routes.push(route);
        }
        (cells, routes)
    }

    /// Ranks each vertex by the longest path to it, after cycles are broken. A source then moves next to its nearest
    /// successor.
    fn ranks(&self) -> Vec<usize> {
        let mut graph = DiGraph::<(), ()>::new();
        let nodes: Vec<_> = self.vertices.iter().map(|_| graph.add_node(())).collect();
        self.edges.iter().filter(|it| it.0 != it.1).for_each(|it| _ = graph.update_edge(nodes[it.0], nodes[it.1], ()));
        let closing: Vec<_> = greedy_feedback_arc_set(&graph).map(|edge| (edge.source(), edge.target())).collect();
        for (from, to) in closing {
            graph.find_edge(from, to).and_then(|edge| graph.remove_edge(edge));
            graph.update_edge(to, from, ());
        }
        let (order, mut ranks) =
            (petgraph::algo::toposort(&graph, None).unwrap_or_default(), vec![0usize; nodes.len()]);
        for &node in &order {
            graph
                .neighbors(node)
                .for_each(|next| ranks[next.index()] = ranks[next.index()].max(ranks[node.index()] + 1));
        }
        for node in graph.externals(petgraph::Direction::Incoming) {
            ranks[node.index()] =
                graph.neighbors(node).map(|next| ranks[next.index()].saturating_sub(1)).min().unwrap_or(0);
        }
        ranks
    }
}

/// Positions the cells, ordering each column by the barycentre heuristic to reduce crossings. Returns the total size.
fn arrange(cells: &mut [Cell]) -> (f32, f32) {
    let mut columns = vec![Vec::new(); cells.iter().map(|cell| cell.column + 1).max().unwrap_or_default()];
    cells.iter().enumerate().for_each(|(index, cell)| columns[cell.column].push(index));
    for pass in 0..=ORDERING_PASSES {
        for step in 0..columns.len() {
            let is_rightward = pass % 2 == 0;
            let column = if is_rightward { step } else { columns.len() - 1 - step };
            let wish = |index: usize| {
                let placed = cells[index]
                    .neighbours
                    .iter()
                    .map(|&it| &cells[it])
                    .filter(|it| (it.column < column) == is_rightward);
                let (count, sum) = placed.fold((0.0, 0.0), |(count, sum), it| (count + 1.0, sum + it.y));
                if count > 0.0 { sum / count } else { cells[index].y }
            };
            let mut wishes: Vec<_> = columns[column].iter().map(|&index| (wish(index), index)).collect();
            wishes.arrange_by(|one, other| one.0.total_cmp(&other.0));
            stack(cells, &wishes);
        }
    }
    close_gaps(cells);
    let top = cells.iter().map(|cell| cell.y - cell.height / 2.0).fold(f32::MAX, f32::min) - LINE;
    let mut x = LINE;
    for column in &columns {
        let width = column.iter().map(|&it| cells[it].width).fold(0.0, f32::max);
        column.iter().for_each(|&it| (cells[it].x, cells[it].y, cells[it].width) = (x, cells[it].y - top, width));
        x += width + GAP;
    }
    (x, cells.iter().map(|cell| cell.y + cell.height / 2.0).fold(0.0, f32::max) + LINE)
}

/// Moves cells up to remove empty horizontal bands.
fn close_gaps(cells: &mut [Cell]) {
    let top = |cell: &Cell| cell.y - cell.height / 2.0;
    let mut from_the_top = Vec::from_iter(cells);
    from_the_top.arrange_by(|one, other| top(one).total_cmp(&top(other)));
    let (mut bottom, mut lift) = (from_the_top.first().map_or(0.0, |it| top(it)), 0.0);
    for cell in from_the_top {
        lift += (top(cell) - bottom - PADDING).max(0.0);
        bottom = bottom.max(top(cell) + cell.height);
        cell.y -= lift;
    }
}

/// Stacks the cells of a column without overlap, centred on the mean of their preferred positions.
fn stack(cells: &mut [Cell], wishes: &[(f32, usize)]) {
    let (mut bottom, mut drift) = (f32::MIN, 0.0);
    for &(wish, index) in wishes {
        let cell = &mut cells[index];
        cell.y = wish.max(bottom + PADDING + cell.height / 2.0);
        (bottom, drift) = (cell.y + cell.height / 2.0, drift + cell.y - wish);
    }
    wishes.iter().for_each(|&(_, index)| cells[index].y -= drift / wishes.len() as f32);
}

fn draw_edge(edge: &Edge, route: &[usize], cells: &[Cell]) -> String {
    // An edge runs below its label.
    let level = |at: usize| cells[route[at]].y + if at == 1 { cells[route[1]].height / 2.0 } else { 0.0 };
    let mut way = String::new();
    for at in 1..route.len() {
        let (from, to) = (&cells[route[at - 1]], &cells[route[at]]);
        let (x1, x2) = if from.column < to.column { (from.x + from.width, to.x) } else { (from.x, to.x + to.width) };
        let (y1, y2, middle) = (level(at - 1), level(at), (x1 + x2) / 2.0);
        way += &format!(
            "{}{x1:.0} {y1:.0}C{middle:.0} {y1:.0} {middle:.0} {y2:.0} {x2:.0} {y2:.0}",
            if at == 1 { 'M' } else { 'L' }
        );
    }
    let (dashes, cell) = (if edge.is_dashed { r#" stroke-dasharray="6 4""# } else { "" }, &cells[route[1]]);
    let label = text("detail", cell.x + cell.width / 2.0, cell.y + LINE / 4.0, &edge.label);
    let (Edge { from, to, .. }, title) = (edge, tooltip(&edge.tooltip));
    let wire = format!(r#"<path class="wire"{dashes} d="{way}"/>"#);
    format!(r#"<g data-from="{from}" data-to="{to}"><title>{title}</title>{wire}{label}</g>"#) + "\n"
}

fn draw_vertex(index: usize, vertex: &Vertex, Cell { x, y, width, height, .. }: &Cell) -> String {
    let top = y - height / 2.0;
    let line = |(index, line): (usize, &String)| {
        text(if index == 0 { "name" } else { "detail" }, x + width / 2.0, top + (index + 1) as f32 * LINE, line)
    };
    let (class, title) = (&vertex.class, tooltip(&vertex.tooltip));
    let frame = format!(r#"<rect x="{x:.0}" y="{top:.0}" width="{width:.0}" height="{height:.0}" rx="5"/>"#);
    let lines = String::from_iter(vertex.lines.iter().enumerate().map(line));
    format!(r#"<g class="{class}" data-vertex="{index}"><title>{title}</title>{frame}{lines}</g>"#) + "\n"
}

fn text(class: &str, x: f32, y: f32, line: &str) -> String {
    if line.is_empty() {
        String::new()
    } else {
        format!(r#"<text class="{class}" x="{x:.0}" y="{y:.0}">{}</text>"#, partial_escape(clipped(line)))
    }
}

fn tooltip(text: &str) -> String {
    partial_escape(Vec::from_iter(text.lines().map(printable)).join("\n")).into_owned()
}

fn clipped(line: &str) -> String {
    let line = printable(line);
    let start = line.char_indices().rev().nth(MAX_CHARACTERS - 2).filter(|_| line.chars().count() > MAX_CHARACTERS);
    start.map_or(line.clone(), |(at, _)| format!("…{}", &line[at..]))
}

fn text_width(line: &str) -> f32 {
    clipped(line).width() as f32 * CHARACTER
}
