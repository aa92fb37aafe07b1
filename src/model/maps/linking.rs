//! A map together with the stylesheets that it includes, and the names that none of them defines.

use rustc_hash::FxHashMap;

use super::call::Maps;
use super::reading::{Global, MapFile, MapFlaw, MapSort, Module, Needed, Template};
use crate::model::ids::MapId;
use crate::sorting::Arrange;
use crate::syntax::expression::{Expanded, Expr, Kind, Name};
use crate::syntax::nearest;

/// Bounds the spelling suggestions for one map, since each is a search.
const MAX_SUGGESTIONS: usize = 50;

/// A definition, with its file.
pub type In<'m, T> = (MapId, &'m T);

pub struct Linked<'m> {
    pub main: In<'m, MapFile>,
    /// The global variables and parameters.
    pub globals: FxHashMap<Expanded, In<'m, Global>>,
    /// The functions, by namespace, local name and arity.
    pub functions: FxHashMap<(Option<&'m str>, &'m str, usize), In<'m, Expr>>,
    pub named: FxHashMap<&'m str, In<'m, Template>>,
    /// Each pattern with its template, in the order in which they are tried.
    pub rules: Vec<(&'m Expr, In<'m, Template>)>,
    /// One of the map's files is missing or does not parse.
    pub is_incomplete: bool,
    modules: Vec<In<'m, Module>>,
}

impl<'m> Linked<'m> {
    /// `parts` has each file with its import depth, the main one first.
    pub fn new(Maps { files, .. }: &'m Maps, parts: &[(MapId, usize)], lacks_a_part: bool) -> Self {
        let mut parts = parts.to_vec();
        let main = (parts[0].0, &*files[parts[0].0]);
        parts.arrange_by_key(|&(_, imports)| imports);
        let modules: Vec<_> = parts.iter().map(|&(file, _)| (file, &files[file].module)).collect();
        let is_incomplete = lacks_a_part || modules.iter().any(|(_, module)| module.is_incomplete);
        let (globals, functions, named, rules) = Default::default();
        let mut linked = Linked { main, globals, functions, named, rules, is_incomplete, modules };
        let mut rules = Vec::new();
        for &(file, imports) in parts.iter().rev() {
            let module = &files[file].module;
            linked.add_names(file, module);
            for template in &module.templates {
                rules.extend(template.patterns.iter().map(|(it, priority)| (imports, *priority, it, (file, template))));
            }
        }
        rules.reverse();
        rules.arrange_by(|one, other| one.0.cmp(&other.0).then(other.1.total_cmp(&one.1)));
        Linked { rules: rules.into_iter().map(|(_, _, pattern, template)| (pattern, template)).collect(), ..linked }
    }

    pub fn function(&self, name: &'m Name, arguments: usize) -> Option<In<'m, Expr>> {
        self.functions.get(&(name.namespace.as_deref(), &name.local, arguments)).copied()
    }

    pub fn hides_result(&self) -> bool {
        self.modules.iter().any(|(_, module)| module.hides_result)
    }

    /// A flaw for each use of a variable, a template or a function that nothing defines.
    pub fn undefined_names(&self) -> Vec<(MapId, MapFlaw)> {
        let mut flaws = Vec::new();
        for &(file, module) in self.modules.iter().filter(|_| !self.is_incomplete) {
            for (needed, span) in &module.needs {
                let Some((what, name, known)) = self.undefined(needed) else { continue };
                let similar = nearest(name, known.filter(|_| flaws.len() < MAX_SUGGESTIONS));
                let hint = similar.map(|it| format!(", but there is `{it}`")).unwrap_or_default();
                let cause = format!("it has no {what} `{name}`{hint}");
                flaws.push((file, MapFlaw { kind: "undefined", span: *span, cause }));
            }
        }
        flaws
    }

    /// For a name without a definition: what it should be, its spelling, and the names of that kind that exist.
    fn undefined(&self, needed: &'m Needed) -> Option<(String, &'m str, Box<dyn Iterator<Item = &'m str> + '_>)> {
        // A query may take a variable with a prefix from a library.
        let may_be_imported = |name: &Name| name.prefix.is_some() && self.main.1.sort == MapSort::Query;
        match needed {
            Needed::Variable(name) if !self.globals.contains_key(&name.expanded()) && !may_be_imported(name) => Some((
                "variable".to_owned(),
                &name.local,
                Box::new(self.globals.keys().map(|(_, local)| local.as_str())),
            )),
            Needed::Template(name) if !self.named.contains_key(&**name) => {
                Some(("template".to_owned(), name, Box::new(self.named.keys().copied())))
            }
            Needed::Function(name, arity) if self.function(name, *arity).is_none() => {
                let what = format!("function of arity {arity} named");
                Some((what, &name.local, Box::new(self.functions.keys().map(|key| key.1))))
            }
            _ => None,
        }
    }

    /// Adds a module's globals, named templates and functions, which override earlier ones of the same name.
    fn add_names(&mut self, file: MapId, module: &'m Module) {
        self.globals.extend(module.globals.iter().filter_map(|it| Some((it.binding.name()?.expanded(), (file, it)))));
        self.named.extend(module.templates.iter().filter_map(|it| Some((it.name.as_deref()?, (file, it)))));
        for function in &module.functions {
            let Kind::Function(name) = &function.kind else { continue };
            let arity = function.operands.iter().filter(|it| matches!(it.kind, Kind::Binding(..))).count();
            self.functions.insert((name.namespace.as_deref(), &name.local, arity), (file, function));
        }
    }
}
