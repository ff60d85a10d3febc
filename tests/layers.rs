//! Imports point one way: each part uses only those above it in the table of `docs/architecture.md`,
//! and no modules use each other in a circle. Tests are free to use anything.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use syn::visit::{self, Visit};
use syn::{Attribute, Item, UseTree};

/// From the crate's root.
type Name = Vec<String>;
/// Its name, and the number of its arguments after `self`.
type Method = (String, usize);

#[derive(Default)]
struct Module {
    /// As they are written.
    paths: Vec<Name>,
    imports: BTreeMap<String, Name>,
    children: Vec<String>,
    methods: BTreeSet<Method>,
    calls: BTreeSet<Method>,
    /// The methods that it adds to `Universe`, which others can call without an import.
    universe_methods: BTreeSet<Method>,
}

fn is_for_tests(attributes: &[Attribute]) -> bool {
    let mut lists = attributes.iter().filter_map(|it| it.meta.require_list().ok());
    lists.any(|list| list.path.is_ident("cfg") && list.tokens.to_string() == "test")
}

impl Module {
    fn import(&mut self, mut path: Name, tree: &UseTree) {
        let (last, alias) = match tree {
            UseTree::Path(it) => {
                path.push(it.ident.to_string());
                return self.import(path, &it.tree);
            }
            UseTree::Group(it) => {
                return it.items.iter().for_each(|it| self.import(path.clone(), it));
            }
            UseTree::Glob(_) => return self.paths.push(path),
            UseTree::Name(it) => (&it.ident, &it.ident),
            UseTree::Rename(it) => (&it.ident, &it.rename),
        };
        path.extend((last != "self").then(|| last.to_string()));
        let alias = if alias == "self" { path[path.len() - 1].clone() } else { alias.to_string() };
        self.imports.insert(alias, path.clone());
        self.paths.push(path);
    }
}

impl Visit<'_> for Module {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Mod(it) if is_for_tests(&it.attrs) => {}
            Item::Mod(it) if it.content.is_none() => self.children.push(it.ident.to_string()),
            Item::Use(it) if !is_for_tests(&it.attrs) => self.import(Name::new(), &it.tree),
            Item::Impl(it) => {
                let is_universe =
                    matches!(&*it.self_ty, syn::Type::Path(ty) if ty.path.is_ident("Universe"));
                for item in &it.items {
                    let syn::ImplItem::Fn(function) = item else { continue };
                    let arguments = function.sig.inputs.len().saturating_sub(1);
                    let method = (function.sig.ident.to_string(), arguments);
                    self.universe_methods.extend(is_universe.then(|| method.clone()));
                    self.methods.insert(method);
                }
                visit::visit_item(self, item);
            }
            _ => visit::visit_item(self, item),
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.paths.push(path.segments.iter().map(|it| it.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    fn visit_expr_method_call(&mut self, call: &syn::ExprMethodCall) {
        self.calls.insert((call.method.to_string(), call.args.len()));
        visit::visit_expr_method_call(self, call);
    }
}

struct Crate(BTreeMap<Name, Module>);

impl Crate {
    fn read(root: &str) -> Self {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join(root);
        let (mut modules, mut unread) = (BTreeMap::new(), vec![(Name::new(), root.clone())]);
        while let Some((name, file)) = unread.pop() {
            let mut module = Module::default();
            module.visit_file(&syn::parse_file(&fs::read_to_string(file).unwrap()).unwrap());
            for child in &module.children {
                let name = [&name[..], std::slice::from_ref(child)].concat();
                let stem = root.with_file_name(name.join("/"));
                let file = Some(stem.join("mod.rs"))
                    .filter(|it| it.exists())
                    .unwrap_or(stem.with_extension("rs"));
                unread.push((name, file));
            }
            modules.insert(name, module);
        }
        Self(modules)
    }

    /// The module that a path leads to, through any imports on the way.
    fn resolve(&self, from: &[String], path: &[String]) -> Name {
        let Some((first, rest)) = path.split_first() else { return from.to_vec() };
        let module = &self.0[from];
        match module.imports.get(first) {
            _ if first == "crate" => self.resolve(&[], rest),
            _ if first == "super" => self.resolve(&from[..from.len() - 1], rest),
            _ if module.children.contains(first) => {
                self.resolve(&[from, &path[..1]].concat(), rest)
            }
            Some(import) if import[0] != *first => self.resolve(from, &[import, rest].concat()),
            _ => from.to_vec(),
        }
    }

    /// Who uses whom, among modules with the same parent. What is within a module counts as that module.
    fn uses(&self) -> BTreeSet<(Name, Name)> {
        let mut uses = BTreeSet::new();
        for (name, module) in &self.0 {
            for used in module.paths.iter().map(|path| self.resolve(name, path)) {
                let fork = name.iter().zip(&used).position(|(ours, theirs)| ours != theirs);
                uses.extend(fork.map(|at| (name[..=at].to_vec(), used[..=at].to_vec())));
            }
        }
        uses
    }
}

/// What is left once all that leads into no circle, or out of none, is taken away.
fn circles(mut uses: BTreeSet<(Name, Name)>) -> Vec<String> {
    loop {
        let (users, used): (BTreeSet<_>, BTreeSet<_>) = uses.iter().cloned().unzip();
        let count = uses.len();
        uses.retain(|(a, b)| used.contains(a) && users.contains(b));
        if uses.len() == count {
            return uses
                .iter()
                .map(|(a, b)| format!("{} uses {}", a.join("::"), b.join("::")))
                .collect();
        }
    }
}

#[test]
fn no_modules_use_each_other_in_a_circle() {
    let roots = ["src/lib.rs", "src/bin/life/main.rs"];
    let found = roots.map(|root| circles(Crate::read(root).uses())).concat();
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn a_circle_would_be_found() {
    let mut uses = Crate::read("src/lib.rs").uses();
    uses.insert((vec!["base".into()], vec!["geometry".into()]));
    assert_eq!(circles(uses), ["base uses geometry", "geometry uses base"]);
}

#[test]
fn each_part_uses_only_those_above_it() {
    let library = Crate::read("src/lib.rs");
    let rows =
        include_str!("../docs/architecture.md").lines().filter_map(|it| it.strip_prefix("| `src/"));
    let parts = Vec::from_iter(
        rows.filter_map(|row| row.split(['/', '.']).next()).filter(|&it| it != "bin"),
    );
    let all = library.0[&Name::new()].children.iter().map(String::as_str);
    assert_eq!(BTreeSet::from_iter(all), BTreeSet::from_iter(parts.iter().copied()));

    let rank =
        |name: &Name| parts.iter().position(|&part| name.first().is_some_and(|it| it == part));
    for (user, used) in library.uses() {
        assert!(rank(&used) <= rank(&user), "{user:?} uses {used:?}");
    }
    for (owner, method) in
        library.0.iter().flat_map(|(name, it)| it.universe_methods.iter().map(move |it| (name, it)))
    {
        let could_have_a_universe = rank(&vec!["universe".into()])..rank(owner);
        let mut above =
            library.0.iter().filter(|(name, _)| could_have_a_universe.contains(&rank(name)));
        let is_namesake = |(name, module): (_, &Module)| {
            rank(name) < rank(owner) && module.methods.contains(method)
        };
        if !library.0.iter().any(is_namesake) {
            let caller = above.find(|(_, module)| module.calls.contains(method)).map(|it| it.0);
            assert_eq!(caller, None, "it calls {method:?} of {owner:?}");
        }
    }
}
