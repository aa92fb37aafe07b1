//! What rules have run on (a process or an estate), and how its values are shown to the user.

use super::evaluation::Evaluation;
use super::finding::{Finding, Place, Spot};
use crate::datalog::compiler::program::Relation;
use crate::datalog::compiler::roles::{Message, Piece};
use crate::datalog::compiler::types::Type;

pub trait Subject {
    fn evaluation(&self) -> &Evaluation<'_>;

    /// The tuples of a relation, sorted.
    fn rows(&self, relation: usize) -> Vec<Vec<u32>>;

    /// The name of an id in the source. None if ids of this kind have no names.
    fn name(&self, kind: &str, value: u32) -> Option<String>;

    /// The line of an id, in its own file.
    fn line(&self, kind: &str, value: u32) -> Option<usize>;

    fn role(&self, node: u32) -> &str;

    fn without_secrets(&self, text: &str) -> String;

    fn place(&self, spot: Spot) -> Place;

    /// Narrows a place to an expression or, if the mark is a text, to the attribute of that name.
    fn narrowed(&self, _place: &Place, _mark: &Type, _value: u32) -> Option<Place> {
        None
    }

    /// `marker` is hashed in, to distinguish these findings from the same rule's others at the same places.
    fn assign_fingerprints(&self, findings: &mut [Finding], marker: &[&str]);

    /// A value as the source names it.
    fn show(&self, column: &Type, value: u32) -> String {
        match column {
            Type::Text => self.without_secrets(&self.evaluation().text(value)),
            Type::Number => self.evaluation().database.symbols.number(value).unwrap_or_default().to_string(),
            Type::Id(kind) if let Some(name) = self.name(kind, value) => name,
            Type::Set(_) => "{…}".to_owned(),
            _ => value.to_string(),
        }
    }

    /// The message, with its placeholders filled in from the row.
    fn fill(&self, message: &Message, relation: &Relation, row: &[u32]) -> String {
        let Evaluation { rules, database, .. } = self.evaluation();
        let piece = |piece: &Piece| match *piece {
            Piece::Text(ref text) => text.clone(),
            Piece::Column(at) => self.show(&relation.columns[at].kind, row[at]),
            Piece::Parameter(it) => {
                self.show(&rules.program.relations[it].columns[0].kind, database.table(it).row(0)[0])
            }
        };
        message.iter().map(piece).collect()
    }
}
