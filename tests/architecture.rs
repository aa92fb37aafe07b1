//! The layers of `docs/architecture.md`, checked on the `use` declarations of the source.

use std::collections::BTreeMap;
use std::fs;

use petgraph::algo::tarjan_scc;
use petgraph::graphmap::DiGraphMap;
use syn::{Item, UseTree};

type Names = Vec<String>;

/// By module, each name that it imports, with the path from the crate's root.
struct Imports(BTreeMap<Names, Vec<(String, Names)>>);

impl Imports {
    fn read() -> Self {
        let files = walkdir::WalkDir::new("src").into_iter().map(|entry| entry.unwrap().into_path());
        let module = |path: std::path::PathBuf| {
            let steps = path.with_extension("");
            let steps = steps.iter().skip(1).map(|it| it.to_str().unwrap().to_owned());
            let names: Names = steps.filter(|it| it != "mod" && it != "lib").collect();
            let mut imports = Vec::new();
            for item in syn::parse_file(&fs::read_to_string(&path).unwrap()).unwrap().items {
                if let Item::Use(item) = item {
                    flatten(&item.tree, names.clone(), &mut imports);
                }
            }
            (names, imports)
        };
        Imports(files.filter(|path| path.extension().is_some_and(|it| it == "rs")).map(module).collect())
    }

    /// The module that defines what the path names, past any re-export.
    fn home<'a>(&'a self, path: &[String]) -> &'a Names {
        let (module, imports) = (0..=path.len()).rev().find_map(|end| self.0.get_key_value(&path[..end])).unwrap();
        let onward = imports
            .iter()
            .find(|(name, target)| Some(name) == path.get(module.len()) && !target.starts_with(&path[..=module.len()]));
        onward.map_or(module, |(_, target)| self.home(target))
    }

    fn edges(&self) -> impl Iterator<Item = (&Names, &Names)> {
        let all =
            self.0.iter().flat_map(move |(from, imports)| imports.iter().map(move |(_, to)| (from, self.home(to))));
        all.filter(|(from, to)| from != to)
    }
}

/// Another crate's item comes out as a name below the module, and so makes no edge.
fn flatten(tree: &UseTree, path: Names, imports: &mut Vec<(String, Names)>) {
    let step = |name: &syn::Ident| match name.to_string().as_str() {
        "crate" => Vec::new(),
        "super" => path[..path.len() - 1].to_vec(),
        "self" => path.clone(),
        name => [&path[..], &[name.to_owned()]].concat(),
    };
    match tree {
        UseTree::Path(it) => flatten(&it.tree, step(&it.ident), imports),
        UseTree::Name(it) => imports.push((it.ident.to_string(), step(&it.ident))),
        UseTree::Rename(it) => imports.push((it.rename.to_string(), step(&it.ident))),
        UseTree::Glob(_) => imports.push(("*".to_owned(), path.clone())),
        UseTree::Group(it) => it.items.iter().for_each(|tree| flatten(tree, path.clone(), imports)),
    }
}

#[test]
fn no_file_imports_in_a_circle_with_another() {
    let imports = Imports::read();
    let graph: DiGraphMap<_, ()> = DiGraphMap::from_edges(imports.edges());
    assert!(graph.edge_count() > 500);
    let circles: Vec<_> = tarjan_scc(&graph).into_iter().filter(|it| it.len() > 1).collect();
    assert!(circles.is_empty(), "{circles:?}");
}

#[test]
fn a_layer_imports_only_from_those_above_it_in_the_table() {
    let page = fs::read_to_string("docs/architecture.md").unwrap();
    let layers: Vec<_> =
        page.lines().filter_map(|line| line.strip_prefix("| `src/")?.split(['/', '.']).next()).collect();
    let rank = |name: &String| layers.iter().position(|it| it == name).unwrap_or_else(|| panic!("no row for {name}"));
    for (from, to) in Imports::read().edges().filter(|(from, _)| !from.is_empty()) {
        assert!(to.first().is_some_and(|layer| rank(layer) <= rank(&from[0])), "{from:?} imports {to:?}");
    }
}
