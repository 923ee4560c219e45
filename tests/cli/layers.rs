//! Imports run one way: between the modules of the code map, and at every depth inside them.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::Path;

use crate::docs::{files, read};

/// A module by the names that lead to it, such as `["model", "backend"]`.
type Module = Vec<String>;
type Imports = BTreeMap<Module, BTreeSet<Module>>;

#[test]
fn each_module_imports_only_those_before_it_in_the_code_map() {
    let page = read("docs/architecture.md");
    let code_map = page
        .split("\n## ")
        .find(|part| part.starts_with("Code map"));
    let rows = code_map.unwrap().lines();
    let cells = rows.filter_map(|row| row.strip_prefix("| `")?.split("` |").next());
    let order: Vec<&str> = cells.flat_map(|cell| cell.split("`, `")).collect();
    let position = |module: &Module| {
        let found = order.iter().position(|name| *name == module[0]);
        found.unwrap_or_else(|| panic!("the code map lacks {}", module[0]))
    };
    for (module, imported) in imports(&sources()) {
        for other in imported {
            assert!(
                position(&other) <= position(&module),
                "{module:?} imports {other:?}"
            );
        }
    }
}

#[test]
fn there_is_no_import_circle_at_any_depth() {
    let found = circles(&imports(&sources()));
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn circles_are_found_however_they_are_written() {
    let circles_in = |files: &[(&str, &str)]| {
        let sources = files
            .iter()
            .map(|(name, text)| (module_named(name), (*text).to_owned()));
        circles(&imports(&sources.collect()))
    };
    let parent = ("a", "mod b; mod c; pub use b::B;");
    let leaf = ("a/c", "// See super::b.\nconst C: &str = \"super::b\";");
    assert!(circles_in(&[parent, ("a/b", "use super::c::C;"), leaf]).is_empty());
    assert_eq!(
        circles_in(&[parent, ("a/b", "use super::{c::C, A};"), leaf]),
        ["a -> a::b -> a"]
    );
    // No file comes back to itself here, but the folder `a/b` does.
    assert_eq!(
        circles_in(&[
            ("a/b/x", "fn f() { crate::a::c::f() }"),
            ("a/b/y", ""),
            ("a/c", "use crate::{a::b::{self, y::Y}};"),
        ]),
        ["a::b -> a::c -> a::b"]
    );
}

/// The text of each module of the library.
fn sources() -> BTreeMap<Module, String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut sources = BTreeMap::new();
    for path in files("src", ".rs") {
        let name = path.strip_prefix(&root).unwrap().with_extension("");
        let name = name.to_str().unwrap();
        if !["lib", "main", "build"].contains(&name) {
            sources.insert(module_named(name), read(&path));
        }
    }
    sources
}

fn module_named(path: &str) -> Module {
    path.split('/').map(str::to_owned).collect()
}

/// The modules that each one names, in `use` or in a path. To declare a child is not to import it.
fn imports(sources: &BTreeMap<Module, String>) -> Imports {
    let mut imports = Imports::new();
    for (module, text) in sources {
        let imported = imports.entry(module.clone()).or_default();
        for path in paths(text) {
            imported.extend(resolve(module, &path, sources));
        }
        imported.remove(module);
    }
    imports
}

/// The module that holds what a path names, if it is one of ours.
fn resolve(from: &Module, path: &[String], sources: &BTreeMap<Module, String>) -> Option<Module> {
    let mut whole = from.clone();
    for name in path {
        match name.as_str() {
            "crate" => whole.clear(),
            "super" => drop(whole.pop()),
            "self" => {}
            _ => whole.push(name.clone()),
        }
    }
    while !sources.contains_key(&whole) {
        whole.pop()?;
    }
    Some(whole)
}

/// Every path of two names or more, with `a::{b, c}` spelled out as `a::b` and `a::c`.
fn paths(text: &str) -> Vec<Vec<String>> {
    let tokens = tokens(text);
    let mut rest = tokens.as_slice();
    let mut paths = Vec::new();
    while let [_, next, ..] = rest {
        if next == "::" {
            read_tree(&mut rest, Vec::new(), &mut paths);
        } else {
            rest = &rest[1..];
        }
    }
    paths
}

fn read_tree(rest: &mut &[String], mut path: Vec<String>, paths: &mut Vec<Vec<String>>) {
    while let Some(token) = rest.split_off_first() {
        if token == "{" {
            while rest[0] != "}" {
                read_tree(rest, path.clone(), paths);
                // Past `as NAME` and the comma.
                let end = rest.iter().position(|token| token == "," || token == "}");
                *rest = &rest[end.unwrap()..];
                *rest = rest.strip_prefix(&[",".to_owned()]).unwrap_or(rest);
            }
            *rest = &rest[1..];
            return;
        }
        path.push(token.clone());
        if rest.first().is_none_or(|next| next != "::") {
            break;
        }
        *rest = &rest[1..];
    }
    paths.push(path);
}

/// Names and punctuation, without comments, one-line strings and the unit tests.
fn tokens(text: &str) -> Vec<String> {
    let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
    // `pub(in PATH)` says who may see an item, and imports nothing.
    let code = code.replace("pub(in crate::", "pub(in ");
    let mut spaced = String::new();
    for line in code.lines() {
        let line = line.replace("\\\"", "").replace("'\"'", "");
        let unquoted: String = line.split('"').step_by(2).collect();
        for character in unquoted.split("//").next().unwrap().chars().chain([' ']) {
            if character.is_alphanumeric() || character == '_' {
                spaced.push(character);
            } else {
                spaced += &format!(" {character} ");
            }
        }
    }
    let spaced = spaced.replace(" :  : ", " :: ");
    spaced.split_whitespace().map(str::to_owned).collect()
}

/// The shortest circle through each module. Seen from outside, a folder is one module.
fn circles(imports: &Imports) -> Vec<String> {
    let mut between = Imports::new();
    for (module, imported) in imports {
        for other in imported {
            let shared = module.iter().zip(other).take_while(|(a, b)| a == b).count();
            let [from, to] =
                [module, other].map(|whole| whole.iter().take(shared + 1).cloned().collect());
            between.entry(from).or_default().insert(to);
        }
    }
    let mut found = BTreeSet::new();
    for module in between.keys() {
        if let Some(mut circle) = way_back(&between, module) {
            // Spelled from its least name, a circle is listed once.
            let least = (0..circle.len()).min_by_key(|index| circle[*index]);
            circle.rotate_left(least.unwrap());
            circle.push(circle[0]);
            let names: Vec<String> = circle.iter().map(|module| module.join("::")).collect();
            found.insert(names.join(" -> "));
        }
    }
    found.into_iter().collect()
}

fn way_back<'a>(imports: &'a Imports, start: &'a Module) -> Option<Vec<&'a Module>> {
    let mut seen = BTreeSet::new();
    let mut ways = VecDeque::from([vec![start]]);
    while let Some(way) = ways.pop_front() {
        for next in imports.get(way[way.len() - 1]).into_iter().flatten() {
            if next == start {
                return Some(way);
            } else if seen.insert(next) {
                ways.push_back([&way[..], &[next]].concat());
            }
        }
    }
    None
}
