//! Sizes each box from the inside out, and then places it. Every edge lies on a grid, along which arrows are routed.

use rustc_hash::FxHashMap;

use super::arrow::Arrow;
use super::captions::{Caption, is_drawn};
use crate::xcfg::{Class, ConstructId, Xcfg};

pub const CELL: i32 = 8;
pub const LINE: i32 = 16;
/// An upper bound on the width of a monospace character at the style sheet's font size.
const COLUMN: f32 = 7.4;
const PADDING: i32 = 2 * CELL;
const GAP: i32 = 3 * CELL;

pub type Point = (i32, i32);

#[derive(Clone, Copy, Default)]
pub struct Rectangle {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

pub struct Frame {
    pub construct: ConstructId,
    /// `step`, `group`, `branch` or `handler`.
    pub class: &'static str,
    pub outer: Rectangle,
    pub caption: Rectangle,
}

#[derive(Default)]
pub struct Layout {
    pub width: i32,
    pub height: i32,
    /// The boxes in pre-order: each comes before those inside it.
    pub frames: Vec<Frame>,
    /// The control-flow lines, each as a list of corners.
    pub wires: Vec<Vec<Point>>,
}

/// A box with its size, and what it holds: rows under its caption, and handlers beside those.
struct Block {
    frame: Frame,
    rows: Vec<Vec<Block>>,
    /// Whether control flows from each row to the next, as in a sequence.
    is_chained: bool,
    handlers: Vec<Block>,
    body_width: i32,
}

struct Sizer<'a> {
    graph: &'a Xcfg<'a>,
    captions: &'a [Caption],
    /// For each activity that is the target of links, the sources of those links.
    sources: FxHashMap<ConstructId, Vec<ConstructId>>,
}

impl Layout {
    pub fn new(graph: &Xcfg<'_>, captions: &[Caption], arrows: &[Arrow]) -> Self {
        let mut sources: FxHashMap<_, Vec<_>> = FxHashMap::default();
        arrows.iter().filter(|it| it.class == "link").for_each(|it| sources.entry(it.to).or_default().push(it.from));
        let root = Sizer { graph, captions, sources }.block(ConstructId(0));
        let Rectangle { width, height, .. } = root.frame.outer;
        let mut layout = Layout { width: width + 2 * PADDING, height: height + 2 * PADDING, ..Layout::default() };
        layout.place(root, (PADDING, PADDING));
        layout
    }

    fn place(&mut self, Block { mut frame, rows, is_chained, handlers, body_width }: Block, (x, y): Point) {
        let axis = x + body_width / 2;
        (frame.outer.x, frame.outer.y, frame.caption.x, frame.caption.y) = (x, y, axis - frame.caption.width / 2, y);
        let top = y + frame.caption.height;
        self.frames.push(frame);
        let (mut above, mut bottom) = ((axis, top), top);
        for (index, row) in rows.into_iter().enumerate() {
            let (mut left, y) = (axis - row_width(&row) / 2, bottom + GAP);
            bottom = y + row_height(&row);
            for block in row {
                let (entry, Rectangle { width, height, .. }) = (left + block.body_width / 2, block.frame.outer);
                if is_chained || index == 0 {
                    self.wires.push(vec![above, (above.0, y - GAP / 2), (entry, y - GAP / 2), (entry, y)]);
                }
                if is_chained {
                    above = (entry, y + height);
                }
                self.place(block, (left, y));
                left += width + GAP;
            }
        }
        handlers.into_iter().fold(x + body_width, |left, handler| {
            let width = handler.frame.outer.width;
            self.place(handler, (left, y + PADDING));
            left + width + PADDING
        });
    }
}

impl Sizer<'_> {
    fn block(&self, id: ConstructId) -> Block {
        let (construct, text) = (self.graph.construct(id), &self.captions[id.0 as usize]);
        let (handlers, body): (Vec<_>, Vec<_>) =
            self.members(id).into_iter().partition(|&it| self.graph.construct(it).class == Class::Handler);
        let is_chained =
            construct.kind != "flow" && body.iter().all(|&it| self.graph.construct(it).class == Class::Activity);
        let rows =
            if is_chained { body.into_iter().map(|member| vec![member]).collect() } else { self.tiers(id, body) };
        let blocks = |members: Vec<ConstructId>| members.into_iter().map(|it| self.block(it)).collect::<Vec<_>>();
        let (rows, handlers) = (rows.into_iter().map(blocks).collect::<Vec<_>>(), blocks(handlers));

        let width = rounded((text.width() as f32 * COLUMN) as i32 + CELL).max(8 * CELL);
        let caption = Rectangle { width, height: text.lines.len() as i32 * LINE + CELL, ..Rectangle::default() };
        let class = match construct.class {
            Class::Activity if rows.is_empty() && handlers.is_empty() => "step",
            Class::Activity => "group",
            Class::Branch => "branch",
            Class::Handler => "handler",
        };
        let padding = if class == "step" { 0 } else { PADDING };
        let body_width = rounded(rows.iter().map(|row| row_width(row)).fold(width, i32::max) + 2 * padding);
        let body_height = caption.height + rows.iter().map(|row| row_height(row) + GAP).sum::<i32>();
        let outer = Rectangle {
            width: body_width + handlers.iter().map(|it| it.frame.outer.width + PADDING).sum::<i32>(),
            height: body_height.max(padding + row_height(&handlers)) + padding,
            ..Rectangle::default()
        };
        Block { frame: Frame { construct: id, class, outer, caption }, rows, is_chained, handlers, body_width }
    }

    fn members(&self, id: ConstructId) -> Vec<ConstructId> {
        let member = |&child: &ConstructId| match self.graph.construct(child) {
            construct if is_drawn(construct) => vec![child],
            _ => self.members(child),
        };
        self.graph.construct(id).children.iter().flat_map(member).collect()
    }

    /// Arranges branches in rows: side by side, except that the target of a link goes below its source.
    fn tiers(&self, parent: ConstructId, branches: Vec<ConstructId>) -> Vec<Vec<ConstructId>> {
        let is_sibling = |source: &&ConstructId| self.graph.construct(**source).parent == Some(parent);
        let mut awaited = petgraph::graphmap::DiGraphMap::<ConstructId, ()>::new();
        for &branch in &branches {
            awaited.add_node(branch);
            awaited.extend(self.sources.get(&branch).into_iter().flatten().filter(is_sibling).map(|&it| (branch, it)));
        }
        // Branches on a cycle of links share a tier.
        let mut tier_of: FxHashMap<ConstructId, usize> = FxHashMap::default();
        for cycle in petgraph::algo::kosaraju_scc(&awaited) {
            let earlier = cycle.iter().flat_map(|&it| awaited.neighbors(it)).filter_map(|it| tier_of.get(&it));
            let tier = earlier.max().map_or(0, |tier| tier + 1);
            tier_of.extend(cycle.into_iter().map(|branch| (branch, tier)));
        }
        let mut tiers = vec![Vec::new(); tier_of.values().max().map_or(0, |last| last + 1)];
        branches.into_iter().for_each(|branch| tiers[tier_of[&branch]].push(branch));
        tiers
    }
}

/// Rounds a width up, so that half of it still lies on the grid.
fn rounded(width: i32) -> i32 {
    (width + 2 * CELL - 1) / (2 * CELL) * (2 * CELL)
}

fn row_width(row: &[Block]) -> i32 {
    rounded(row.iter().map(|block| block.frame.outer.width + GAP).sum::<i32>() - GAP)
}

fn row_height(row: &[Block]) -> i32 {
    row.iter().map(|block| block.frame.outer.height).max().unwrap_or_default()
}
