//! Routes each arrow along the grid with A*, avoiding all text and, where possible, other lines.

use std::cell::Cell;

use pathfinding::prelude::astar;
use rustc_hash::{FxHashMap, FxHashSet};

use super::arrow::Arrow;
use super::layout::{CELL, Layout, Point, Rectangle};
use crate::xcfg::ConstructId;

const STEP: i32 = 2;
const BEND: i32 = 8;
const SHARED: i32 = 5;
/// The search budget for all arrows together. Once it is spent, the remaining arrows are drawn straight.
const MAX_SEARCHED: usize = 6_000_000;

/// A point of the grid, with the direction in which it was entered.
type State = (Point, Point);

pub struct Router {
    size: Point,
    /// For each construct, its whole box and the strip of that box beside the caption. Arrows attach to these.
    docks: FxHashMap<ConstructId, [Rectangle; 2]>,
    blocked: FxHashSet<Point>,
    /// The grid points that lines pass through, each with true if the line is horizontal there.
    lines: FxHashSet<(Point, bool)>,
    /// The routes of the data arrows from each write so far. Further arrows from that write branch off them.
    trunks: FxHashMap<ConstructId, Vec<State>>,
    searched: Cell<usize>,
}

impl Router {
    pub fn new(layout: &Layout) -> Self {
        let (docks, blocked, lines, trunks, searched) = Default::default();
        let mut router = Router { size: (layout.width, layout.height), docks, blocked, lines, trunks, searched };
        for frame in &layout.frames {
            let (Rectangle { x, y, width, height }, text) = (frame.outer, frame.caption);
            router.docks.insert(frame.construct, [frame.outer, Rectangle { height: text.height, ..frame.outer }]);
            let columns = (text.x..=text.x + text.width).step_by(CELL as usize);
            router
                .blocked
                .extend(columns.flat_map(|x| (y..=y + text.height).step_by(CELL as usize).map(move |y| (x, y))));
            router.add_line(&[(x, y), (x + width, y), (x + width, y + height), (x, y + height), (x, y)]);
        }
        layout.wires.iter().for_each(|wire| router.add_line(wire));
        router
    }

    /// Routes an arrow, and returns its corners.
    pub fn route(&mut self, arrow: &Arrow) -> Vec<Point> {
        let (from, to) = (arrow.from, arrow.to);
        let ([whole, head], [_, target]) = (self.docks[&from], self.docks[&to]);
        // A link may leave from the bottom of its source. Data leaves a structured activity only at its caption.
        let is_whole = arrow.class == "link" || whole.height == head.height;
        let exits: Vec<_> = side_ports(head).chain(edge_ports(whole, 1).filter(|_| is_whole)).collect();
        let entries: FxHashSet<_> = side_ports(target).chain(edge_ports(target, -1)).collect();
        let arrival = |&(point, (dx, dy)): &State| entries.contains(&(point, (-dx, -dy)));
        let remaining = |state: &Option<State>| {
            state.map_or(0, |((x, y), _)| {
                let across = (target.x - x).max(x - target.x - target.width).max(0);
                // A slightly inadmissible heuristic finds a good route far sooner than the optimal one.
                (across + (target.y - y).max(y - target.y - target.height).max(0)) / CELL * (STEP + 1)
            })
        };
        // An arrow from a box to itself leaves by one port only, so that it has another to come back to.
        let own = exits.iter().take(if from == to { 1 } else { exits.len() });
        let trunk = self.trunks.get(&from).filter(|_| arrow.class == "data").into_iter().flatten();
        let starts: Vec<_> = own.chain(trunk).map(|&start| (Some(start), 0)).collect();
        let onward = |state: &Option<State>| match *state {
            None => starts.clone(),
            Some(state) => self.steps(state, exits.contains(&state), arrival),
        };
        let found = astar(&None, onward, remaining, |state| state.as_ref().is_some_and(arrival));
        let Some((states, _)) = found else { return vec![exits[0].0, (target.x, target.y + CELL)] };
        let way: Vec<State> = states.into_iter().flatten().collect();
        if arrow.class == "data" {
            self.trunks.entry(from).or_default().extend(&way[..way.len().saturating_sub(2)]);
        }
        let corners = corners(way.into_iter().map(|(point, _)| point).collect());
        self.add_line(&corners);
        corners
    }

    fn steps(
        &self,
        ((x, y), heading): State,
        is_first: bool,
        arrives: impl Fn(&State) -> bool,
    ) -> Vec<(Option<State>, i32)> {
        self.searched.set(self.searched.get() + 1);
        let turns = [heading, (heading.1, heading.0), (-heading.1, -heading.0)];
        let allowed = if self.searched.get() > MAX_SEARCHED {
            0
        } else if is_first {
            1
        } else {
            3
        };
        let next = turns.into_iter().take(allowed).map(|(dx, dy)| ((x + dx * CELL, y + dy * CELL), (dx, dy)));
        let is_free = |&(x, y): &Point| {
            (1..self.size.0).contains(&x) && (1..self.size.1).contains(&y) && !self.blocked.contains(&(x, y))
        };
        let cost = |(point, direction): State| {
            STEP + BEND * i32::from(direction != heading)
                + SHARED * i32::from(self.lines.contains(&(point, direction.1 == 0)))
        };
        next.filter(|state| is_free(&state.0) || arrives(state)).map(|state| (Some(state), cost(state))).collect()
    }

    fn add_line(&mut self, corners: &[Point]) {
        for (&(x1, y1), &(x2, y2)) in corners.iter().zip(corners.iter().skip(1)) {
            let span = |one: i32, other: i32| (one.min(other)..=one.max(other)).step_by(CELL as usize);
            self.lines.extend(span(x1, x2).flat_map(|x| span(y1, y2).map(move |y| ((x, y), y1 == y2))));
        }
    }
}

/// Points on the sides of a box, each with the direction that leads out.
fn side_ports(Rectangle { x, y, width, height }: Rectangle) -> impl Iterator<Item = State> {
    (y + CELL..y + height).step_by(CELL as usize).flat_map(move |y| [((x + width, y), (1, 0)), ((x, y), (-1, 0))])
}

/// Points on the bottom (`side` 1) or top (`side` -1) of a box, each with the direction that leads out.
fn edge_ports(Rectangle { x, y, width, height }: Rectangle, side: i32) -> impl Iterator<Item = State> {
    let level = if side > 0 { y + height } else { y };
    (x + 2 * CELL..x + width - CELL).step_by(CELL as usize).map(move |x| ((x, level), (0, side)))
}

fn corners(mut way: Vec<Point>) -> Vec<Point> {
    let is_straight = |[before, _, after]: [Point; 3]| before.0 == after.0 || before.1 == after.1;
    let straight: Vec<_> = way.windows(3).map(|it| is_straight([it[0], it[1], it[2]])).collect();
    let mut keeps = [true].into_iter().chain(straight.into_iter().map(|is_straight| !is_straight));
    way.retain(|_| keeps.next().unwrap_or(true));
    way
}
