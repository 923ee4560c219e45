//! `inventory.yaml` and the files that it includes, as the user wrote them, checked by the schemas.

mod includes;
mod secrets;

use std::collections::HashMap;
use std::sync::Arc;

use smol_str::SmolStr;

use crate::diagnostic::{Code, Diagnostics, error};
use crate::folder::Folder;
use crate::limits;
use crate::schema::{self, Kind};
use crate::source::{Sources, Span};
use crate::yaml::{self, Node, Pair, Value};

pub const FILE: &str = "inventory.yaml";

/// The top-level keys that an included file may add to.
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
    let start_of_file = Span {
        end: root.span.start,
        ..root.span
    };
    schema::INVENTORY.check_complete(&root.without(&SECTIONS), start_of_file, diagnostics);

    let mut documents = vec![root.clone()];
    let mut is_whole = true;
    for file in includes::find(&root, FILE, folder, diagnostics) {
        match document(&file.path, file.named_at, folder, sources, diagnostics) {
            Some(document) => {
                check_included(&document, diagnostics);
                documents.push(document);
            }
            None => is_whole = false,
        }
    }
    if !is_whole {
        return None;
    }
    let [accounts, stacks, blueprints] =
        SECTIONS.map(|name| section(name, &documents, diagnostics));
    Some(Inventory {
        root,
        accounts,
        stacks,
        blueprints,
    })
}

/// A key with no value, such as `prod:`, stands for an empty map.
pub fn or_empty(node: &Node) -> Node {
    if node.is_null() {
        node.with(Value::Map(Arc::new([])))
    } else {
        node.clone()
    }
}

/// One file, without its secrets and its `x-` keys, checked down to the keys of its entries.
fn document(
    path: &str,
    named_at: Span,
    folder: &dyn Folder,
    sources: &mut Sources,
    diagnostics: &mut Diagnostics,
) -> Option<Node> {
    let text = match folder.text(path, limits::FILE_BYTES) {
        Ok(text) => text,
        Err(cause) => {
            let message = format!("cannot read {path}: {cause}");
            diagnostics.push(error(Code::UnreadableFile, message).at(named_at));
            return None;
        }
    };
    let file = sources.add(path, text);
    let parsed = yaml::parse(&sources.get(file)?.text, file, diagnostics)?;
    let parsed = secrets::take_out(&or_empty(&parsed), diagnostics);
    if !parsed.is_map() {
        let message = format!("{path} must be a map of keys and values");
        diagnostics.push(error(Code::InvalidValue, message).at(parsed.span));
        return None;
    }
    let keys = parsed.all_pairs().iter().map(|pair| &*pair.key);
    let anchors: Vec<&str> = keys.filter(|key| key.starts_with("x-")).collect();
    Some(schema::INVENTORY.check(&parsed.without(&anchors), diagnostics))
}

fn check_included(document: &Node, diagnostics: &mut Diagnostics) {
    for pair in document.pairs() {
        let is_allowed = SECTIONS.contains(&&*pair.key) || &*pair.key == "version";
        if !is_allowed && !pair.value.holds_invalid() {
            let problem = error(
                Code::UnknownKey,
                format!("`{}` belongs in {FILE}", pair.key),
            )
            .at(pair.span)
            .help("an included file holds `accounts`, `stacks` and `blueprints`");
            diagnostics.push(problem);
        }
    }
}

/// One section of every file, as one list.
fn section(name: &str, documents: &[Node], diagnostics: &mut Diagnostics) -> Vec<Pair> {
    let mut declared: HashMap<SmolStr, Span> = HashMap::new();
    let mut pairs = Vec::new();
    for pair in documents.iter().flat_map(|file| file.all_pairs_of(name)) {
        if let Some(earlier) = declared.insert(pair.key.clone(), pair.span) {
            let message = format!("`{}` is declared twice under `{name}`", pair.key);
            let problem = error(Code::DuplicateKey, message)
                .at(pair.span)
                .label(earlier, "first declared here")
                .help("rename one of them");
            diagnostics.push(problem);
            continue;
        }
        let mut value = or_empty(&pair.value);
        if name != "accounts" {
            value = check_entries(&value, diagnostics);
        }
        pairs.push(Pair {
            value,
            ..pair.clone()
        });
    }
    pairs
}

/// A stack or a blueprint, with each entry and each default checked by its kind's schema.
fn check_entries(owner: &Node, diagnostics: &mut Diagnostics) -> Node {
    owner.map_children(|pair, section| {
        if pair.is_some_and(|pair| &*pair.key == "defaults") {
            section.map_children(|pair, defaults| check_entry(kind_of(pair), defaults, diagnostics))
        } else if let Some(kind) = kind_of(pair) {
            section.map_children(|_, entry| check_entry(Some(kind), entry, diagnostics))
        } else {
            section.clone()
        }
    })
}

fn kind_of(pair: Option<&Pair>) -> Option<&'static Kind> {
    schema::kind(&pair?.key)
}

fn check_entry(kind: Option<&'static Kind>, entry: &Node, diagnostics: &mut Diagnostics) -> Node {
    match kind {
        Some(kind) if !entry.is_null() => kind.schema().check(entry, diagnostics),
        _ => entry.clone(),
    }
}
