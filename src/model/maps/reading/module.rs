//! What one file of XSLT or XQuery defines. Every span is of the file's text.

use crate::syntax::expression::{Expr, Kind, Name};
use crate::syntax::{QName, Span};

const LOCAL_FUNCTIONS: &str = "http://www.w3.org/2005/xquery-local-functions";

#[derive(Default)]
pub struct Module {
    pub globals: Vec<Global>,
    /// Each is a [`Kind::Function`].
    pub functions: Vec<Expr>,
    pub templates: Vec<Template>,
    pub includes: Vec<Include>,
    /// The body of a query. None for a stylesheet.
    pub body: Option<Expr>,
    /// The file is a stylesheet that declares version 1.0.
    pub is_xslt1: bool,
    /// The result cannot be analysed: the output method is not XML, or a `namespace-alias` changes its names.
    pub hides_result: bool,
    /// Some of its definitions are not known.
    pub is_incomplete: bool,
    /// The uses of names that this file or another one of the map must define.
    pub needs: Vec<(Needed, Span)>,
    pub flaws: Vec<MapFlaw>,
    pub terms: usize,
}

/// A variable or a parameter of the whole map.
pub struct Global {
    /// A [`Kind::Binding`], whose operand is its value or its default.
    pub binding: Expr,
    /// The element named by the declared type, or by the comment that Oracle's designer puts after that type.
    pub element: Option<QName>,
}

pub struct Template {
    pub name: Option<String>,
    /// The alternatives of its pattern, each with its priority.
    pub patterns: Vec<(Expr, f64)>,
    pub modes: Vec<String>,
    pub body: Expr,
}

pub struct Include {
    pub location: String,
    pub span: Span,
    /// True for `xsl:import`, whose definitions have lower precedence than the importer's.
    pub is_import: bool,
}

pub enum Needed {
    Variable(Name),
    Template(String),
    /// With its number of arguments.
    Function(Name, usize),
}

/// Something that does not parse, or that the language forbids.
#[derive(Clone)]
pub struct MapFlaw {
    /// A value of the enum `MapFlaw` in `rules/schema/maps.dl`.
    pub kind: &'static str,
    pub span: Span,
    pub cause: String,
}

impl Module {
    pub fn add_flaw(&mut self, kind: &'static str, span: Span, cause: impl Into<String>) {
        self.flaws.push(MapFlaw { kind, span, cause: cause.into() });
    }

    /// A module that could not be read, with the flaw that says why.
    pub fn failed(kind: &'static str, span: Span, cause: impl Into<String>) -> Self {
        Module { is_incomplete: true, flaws: vec![MapFlaw { kind, span, cause: cause.into() }], ..Module::default() }
    }

    /// The outermost terms, apart from patterns.
    pub fn trees(&self) -> impl Iterator<Item = &Expr> {
        let (globals, bodies) = (self.globals.iter().map(|it| &it.binding), self.templates.iter().map(|it| &it.body));
        globals.chain(bodies).chain(&self.functions).chain(&self.body)
    }

    /// Notes what the tree needs, and adds a flaw for each prefix in it that nothing declares.
    pub fn add_names_in(&mut self, tree: &Expr) {
        tree.walk(&mut |term| {
            match term.kind {
                Kind::Variable(name) => self.needs.push((Needed::Variable(name), term.span)),
                Kind::Call(name) if name.namespace.as_deref() == Some(LOCAL_FUNCTIONS) => {
                    self.needs.push((Needed::Function(name, term.operands.len()), term.span))
                }
                _ => {}
            }
            let Some(Name { prefix: Some(prefix), namespace: None, .. }) = term.name() else { return };
            let kind = if matches!(term.kind, Kind::Call(_)) { "function-prefix" } else { "prefix" };
            self.add_flaw(kind, term.span, prefix.as_str());
        });
    }
}
