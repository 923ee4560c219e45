//! `inventory.yaml` and the files that it includes, as the user wrote them, checked by the schemas.

use std::collections::HashMap;
use std::rc::Rc;

use crate::diagnostic::{Code, Diagnostics, error, leak, warning};
use crate::folder::{self, Folder};
use crate::schema::{self, Kind};
use crate::source::{Sources, Span};
use crate::yaml::{self, Node, Pair, Value};
use crate::{limits, secret};

pub const FILE: &str = "inventory.yaml";

const SECTIONS: [&str; 3] = ["accounts", "stacks", "blueprints"];

/// Values that the schemas refused are [`Value::Invalid`]. An empty stack or blueprint is an empty map.
pub struct Inventory {
    /// The main file.
    pub root: Node,
    pub accounts: Vec<Pair>,
    pub stacks: Vec<Pair>,
    pub blueprints: Vec<Pair>,
}

/// `None` when a file cannot be read as YAML, since all that it declares would seem to be missing.
pub fn load(
    folder: &dyn Folder,
    sources: &mut Sources,
    diagnostics: &mut Diagnostics,
) -> Option<Inventory> {
    let root = document(FILE, Span::NONE, folder, sources, diagnostics)?;
    schema::INVENTORY.check_complete(
        &root.without(&SECTIONS),
        Span {
            end: root.span.start,
            ..root.span
        },
        diagnostics,
    );
    let mut documents = vec![Some(root.clone())];
    for (path, span) in included(&root, folder, diagnostics) {
        let document = document(&path, span, folder, sources, diagnostics);
        for pair in document.iter().flat_map(Node::pairs) {
            if !SECTIONS.contains(&&*pair.key)
                && &*pair.key != "version"
                && !pair.value.holds_invalid()
            {
                let problem = error(
                    Code::UnknownKey,
                    format!("`{}` belongs in {FILE}", pair.key),
                )
                .at(pair.span);
                diagnostics.push(
                    problem.help("an included file holds `accounts`, `stacks` and `blueprints`"),
                );
            }
        }
        documents.push(document);
    }
    let documents: Vec<Node> = documents.into_iter().collect::<Option<_>>()?;
    let [accounts, stacks, blueprints] =
        SECTIONS.map(|name| section(name, &documents, diagnostics));
    Some(Inventory {
        root,
        accounts,
        stacks,
        blueprints,
    })
}

fn document(
    path: &str,
    named_at: Span,
    folder: &dyn Folder,
    sources: &mut Sources,
    diagnostics: &mut Diagnostics,
) -> Option<Node> {
    let text = folder.text(path, limits::FILE_BYTES).map_err(|cause| {
        diagnostics
            .push(error(Code::UnreadableFile, format!("cannot read {path}: {cause}")).at(named_at));
    });
    let file = sources.add(path, text.ok()?);
    let parsed = yaml::parse(&sources.get(file)?.text, file, diagnostics)?;
    let parsed = without_secrets(&or_empty(&parsed), None, diagnostics);
    if !parsed.is_map() {
        diagnostics.push(
            error(
                Code::InvalidValue,
                format!("{path} must be a map of keys and values"),
            )
            .at(parsed.span),
        );
        return None;
    }
    let anchors: Vec<&str> = parsed
        .all_pairs()
        .iter()
        .map(|pair| &*pair.key)
        .filter(|key| key.starts_with("x-"))
        .collect();
    Some(schema::INVENTORY.check(&parsed.without(&anchors), diagnostics))
}

fn included(
    root: &Node,
    folder: &dyn Folder,
    diagnostics: &mut Diagnostics,
) -> Vec<(String, Span)> {
    let mut paths: Vec<(String, Span)> = Vec::new();
    for node in root.get("include").map_or(&[][..], Node::one_or_many) {
        let Some(text) = node.text() else { continue };
        let pattern = folder::beside(FILE, text);
        let found = match glob::Pattern::new(&pattern) {
            _ if !folder::stays_inside(&pattern) => Err("it leaves the project".to_owned()),
            Ok(pattern) => folder.glob(&pattern).map_err(|cause| cause.to_string()),
            Err(cause) => Err(cause.msg.to_owned()),
        };
        match found {
            Ok(found) if !found.is_empty() => {
                let new: Vec<String> = found
                    .into_iter()
                    .filter(|path| path != FILE && paths.iter().all(|(old, _)| old != path))
                    .collect();
                paths.extend(new.into_iter().map(|path| (path, node.span)));
            }
            Ok(_) if text.contains(['*', '?', '[']) => {
                diagnostics.push(
                    warning(Code::UnreadableFile, "this pattern matches no file").at(node.span),
                );
            }
            Ok(_) => paths.push((pattern, node.span)),
            Err(cause) => diagnostics.push(
                error(
                    Code::UnreadableFile,
                    format!("cannot include this: {cause}"),
                )
                .at(node.span),
            ),
        }
    }
    paths
}

/// One section of every file, as one list.
fn section(name: &str, documents: &[Node], diagnostics: &mut Diagnostics) -> Vec<Pair> {
    let mut first: HashMap<Rc<str>, Span> = HashMap::new();
    let mut pairs = Vec::new();
    for pair in documents
        .iter()
        .flat_map(|document| document.all_pairs_of(name))
    {
        if let Some(earlier) = first.insert(pair.key.clone(), pair.span) {
            let problem = error(
                Code::DuplicateKey,
                format!("`{}` is declared twice under `{name}`", pair.key),
            );
            diagnostics.push(
                problem
                    .at(pair.span)
                    .label(earlier, "first declared here")
                    .help("rename one of them"),
            );
            continue;
        }
        let value = or_empty(&pair.value);
        let value = if name == "accounts" {
            value
        } else {
            checked_entries(&value, diagnostics)
        };
        pairs.push(Pair {
            value,
            ..pair.clone()
        });
    }
    pairs
}

/// A stack or a blueprint, with each entry and each default checked by its kind's schema.
fn checked_entries(owner: &Node, diagnostics: &mut Diagnostics) -> Node {
    let kind_of = |pair: Option<&Pair>| schema::kind(&pair?.key);
    let mut check = |kind: Option<&'static Kind>, entry: &Node| match kind {
        Some(kind) if !entry.is_null() => kind.schema().check(entry, diagnostics),
        _ => entry.clone(),
    };
    owner.map_children(|pair, section| match kind_of(pair) {
        _ if pair.is_some_and(|pair| &*pair.key == "defaults") => {
            section.map_children(|pair, defaults| check(kind_of(pair), defaults))
        }
        None => section.clone(),
        kind => section.map_children(|_, entry| check(kind, entry)),
    })
}

/// Reports each secret and takes it out, so that no later message can quote it.
fn without_secrets(node: &Node, owner: Option<&Pair>, diagnostics: &mut Diagnostics) -> Node {
    let is_secret_variable = node.flag("sensitive") == Some(true)
        || owner.is_some_and(|owner| secret::is_name(&owner.key));
    node.map_children(|pair, value| {
        let is_named = pair.is_some_and(|pair| {
            secret::is_name(&pair.key) || (is_secret_variable && &*pair.key == "default")
        });
        // A bucket's user may be called `token`.
        let is_literal = |text: &str| {
            !matches!(text, "" | "read-only" | "read-write") && value.boolean().is_none()
        };
        let found = match value.text() {
            Some(text) => {
                secret::found_in(text).or((is_named && is_literal(text)).then_some("a credential"))
            }
            None => (is_named && value.has("file")).then_some("a credential"),
        };
        match found {
            Some(what) => {
                diagnostics.push(leak(what, value.span));
                value.with(Value::Invalid)
            }
            None => without_secrets(value, pair, diagnostics),
        }
    })
}

pub fn or_empty(node: &Node) -> Node {
    if node.is_null() {
        node.with(Value::Map(Rc::new([])))
    } else {
        node.clone()
    }
}
