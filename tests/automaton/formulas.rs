//! Random formulas about the named parts of a process.

use fastrand::Rng;

pub struct Formulas {
    random: Rng,
    /// Atoms about activities, about compensation, and about the rest.
    atoms: [Vec<String>; 3],
}

/// The shapes that people ask, which are also those that the reduction treats specially.
const SHAPES: [&str; 14] = [
    "AG # ",
    "AG !(# & #)",
    "EF #",
    "EF (# & #)",
    "AG (# -> EF #)",
    "AG (# -> (EF # | EF #))",
    "AG (# -> AF #)",
    "AG (# -> AG #)",
    "EF (# & EG #)",
    "EF (EF # & EF #)",
    "A[# U #]",
    "E[# U (# & EF #)]",
    "EF AG #",
    "AF #",
];

impl Formulas {
    pub fn about(process: &str, seed: u64) -> Self {
        let mut atoms = [Vec::new(), vec!["end".to_owned()], vec!["end".to_owned(), "deadlock".to_owned()]];
        let document = roxmltree::Document::parse(process).unwrap();
        for node in document.descendants().filter(|node| node.has_attribute("name")) {
            let position = document.text_pos_at(node.range().start);
            let (kind, aspects): (usize, &[&str]) = match node.tag_name().name() {
                "variable" => (2, &["set"]),
                "link" => (2, &["link"]),
                "partnerLink" | "correlationSet" | "messageExchange" => continue,
                "scope" => (1, &["compensating", "compensated", "running", "completed", "faulted"]),
                _ => (0, &["running", "completed", "completed", "skipped", "faulted"]),
            };
            atoms[kind].extend(aspects.iter().map(|aspect| format!("{aspect}(@{}:{})", position.row, position.col)));
        }
        Formulas { random: Rng::with_seed(seed), atoms }
    }

    pub fn some(&mut self, count: usize) -> Vec<String> {
        (0..count).map(|index| if index % 4 == 3 { self.nested(3) } else { self.shaped() }).collect()
    }

    /// An LTL formula, and one of CTL that means the same.
    pub fn twins(&mut self) -> [String; 2] {
        let (p, q) = (self.literal(), self.literal());
        match self.random.u8(0..4) {
            0 => [format!("G ({p} -> F {q})"), format!("AG ({p} -> AF {q})")],
            1 => [format!("{p} U {q}"), format!("A[{p} U {q}]")],
            2 => [format!("G ({p} -> X {q})"), format!("AG ({p} -> AX {q})")],
            _ => [format!("G F {p}"), format!("AG AF {p}")],
        }
    }

    fn shaped(&mut self) -> String {
        let shape = SHAPES[self.random.usize(..SHAPES.len())];
        shape.chars().map(|it| if it == '#' { self.literal() } else { it.to_string() }).collect()
    }

    fn nested(&mut self, depth: u8) -> String {
        if depth == 0 {
            return self.literal();
        }
        let (left, right) = (self.nested(depth - 1), self.nested(depth - 1));
        match self.random.usize(0..14) {
            choice @ 0..8 => format!("{} {left}", ["AG", "EF", "AF", "EG", "AG", "EF", "AX", "EX"][choice]),
            choice @ 8..12 => format!("({left} {} {right})", ["&", "|", "->", "<->"][choice - 8]),
            choice => format!("{}[{left} U {right}]", ["A", "E"][choice - 12]),
        }
    }

    fn literal(&mut self) -> String {
        let atoms = &self.atoms[[0, 0, 0, 1, 2][self.random.usize(..5)]];
        format!("{}{}", if self.random.u8(0..3) == 0 { "!" } else { "" }, atoms[self.random.usize(..atoms.len())])
    }
}
