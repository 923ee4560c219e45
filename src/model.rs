//! What the inventory means: accounts with their facts filled in, and each entry placed, copied,
//! overridden and linked to the entries that it names.
//!
//! Resolving carries on past mistakes, so that one run reports them all. What a mistake touches
//! is left out or marked broken, and is never rendered.

mod account;
mod backend;
mod budget;
mod entries;
mod inherit;
mod link_code;
mod links;
mod place;
mod placement;
mod region;
mod residency;
mod stack;
mod values;
mod versions;

use std::collections::HashMap;
use std::rc::Rc;

pub use account::{Account, Auth, Cloud};
pub use backend::Backend;
pub use link_code::{link_code, split_link};
pub use place::Place;
pub use region::Region;

use crate::diagnostic::{Code, Diagnostics, error};
use crate::folder::{self, Folder};
use crate::inventory::Inventory;
use crate::names::EntryName;
use crate::schema::{Kind, Scope};
use crate::source::{Sources, Span};
use crate::yaml::{Node, Pair};

pub struct Model {
    pub name: String,
    /// The folder of all stacks.
    pub output: String,
    pub accounts: Vec<Rc<Account>>,
    pub stacks: Vec<Stack>,
}

pub struct Stack {
    pub key: Rc<str>,
    pub span: Span,
    /// As written, without what its blueprints add.
    pub node: Node,
    pub folder: String,
    /// Each account, followed by its sites.
    pub places: Vec<Place>,
    pub backend: Option<Backend>,
    pub entries: Vec<Placed>,
    pub items: Vec<Item>,
    /// Entries that a mistake left with no place. What refers to them is not reported too.
    unplaced: Vec<(&'static Kind, Rc<str>)>,
    /// Raw provider arguments, by account and then by provider.
    pub provider_args: HashMap<Rc<str>, Node>,
    /// The source and version of each provider that it may use, and any further one's settings.
    pub providers: Vec<Pair>,
    pub variables: Vec<Pair>,
    pub outputs: Vec<Pair>,
}

/// An entry with its blueprints and defaults merged in.
pub struct Placed {
    pub kind: &'static Kind,
    pub pair: Pair,
    /// Indices into its stack's places.
    pub places: Vec<usize>,
}

/// One copy of one entry at one place.
pub struct Item {
    pub kind: &'static Kind,
    pub key: Rc<str>,
    pub span: Span,
    /// An index into its stack's places.
    pub place: usize,
    pub copy: Option<Rc<str>>,
    pub is_first_copy: bool,
    /// The name of its main resource, and the start of its parts' names.
    pub label: String,
    /// Its name in the cloud.
    pub name: String,
    /// With every override applied. `import` is this item's alone: an ID, or IDs by part.
    pub fields: Node,
    /// What its kind worked out for the template.
    pub derived: Vec<(&'static str, Node)>,
    pub is_broken: bool,
}

impl Stack {
    pub fn accounts(&self) -> impl Iterator<Item = &Rc<Account>> {
        self.places
            .iter()
            .filter(|place| place.region.is_none())
            .map(|place| &place.account)
    }

    /// For a site's item of a spanning entry, the item that holds the account-wide resource.
    pub fn whole_of(&self, index: usize) -> Option<usize> {
        let item = &self.items[index];
        if item.kind.scope != Scope::Spanning || self.places[item.place].region.is_none() {
            return None;
        }
        self.items[..index]
            .iter()
            .rposition(|other| other.copy == item.copy && self.places[other.place].region.is_none())
    }

    pub fn entry(&self, kind: &str, key: &str) -> Option<&Placed> {
        self.entries
            .iter()
            .find(|entry| entry.kind.name == kind && &*entry.pair.key == key)
    }

    pub fn items_of(&self, entry: &Placed) -> impl Iterator<Item = &Item> + Clone {
        self.items
            .iter()
            .filter(|item| item.kind.name == entry.kind.name && item.key == entry.pair.key)
    }

    pub fn has_preflight(&self) -> bool {
        self.node.flag("preflight").unwrap_or(true)
    }
}

impl Placed {
    pub fn name(&self) -> EntryName {
        EntryName::new(&self.kind.name, &self.pair.key)
    }
}

impl Item {
    pub fn entry(&self) -> EntryName {
        EntryName::new(&self.kind.name, &self.key)
    }

    pub fn is_existing(&self) -> bool {
        is_existing(&self.fields)
    }
}

fn is_existing(fields: &Node) -> bool {
    fields
        .get("existing")
        .is_some_and(|existing| existing.boolean() != Some(false))
}

pub fn resolve(
    inventory: &Inventory,
    folder: &dyn Folder,
    sources: &Sources,
    diagnostics: &mut Diagnostics,
) -> Model {
    let accounts: Vec<Rc<Account>> = inventory
        .accounts
        .iter()
        .filter_map(|pair| Account::resolve(pair, diagnostics))
        .map(Rc::new)
        .collect();
    let mut model = Model {
        name: inventory
            .root
            .text_of("name")
            .unwrap_or_default()
            .to_owned(),
        output: output(&inventory.root, diagnostics),
        accounts,
        stacks: Vec::new(),
    };
    check_folders(&inventory.stacks, diagnostics);
    let mut resolver = stack::Resolver::new(inventory, &model, diagnostics);
    // Everything is placed, and counted against the limits, before any value is worked out.
    let mut stacks: Vec<Stack> = inventory
        .stacks
        .iter()
        .map_while(|pair| resolver.stack(pair, diagnostics))
        .collect();
    if stacks.len() == inventory.stacks.len() {
        let mut files = values::Files::new(folder, sources);
        for stack in &mut stacks {
            let (key, node) = (stack.key.clone(), stack.node.span);
            diagnostics.in_stack(&key, stack.span, node, |diagnostics| {
                values::evaluate(stack, &mut files, diagnostics)
            });
        }
        if !files.are_too_large() {
            model.stacks = stacks;
        }
    }
    model
}

fn output(root: &Node, diagnostics: &mut Diagnostics) -> String {
    let output = folder::beside("", root.text_of("output").unwrap_or("terraform"));
    let first = output
        .split('/')
        .next()
        .unwrap_or_default()
        .to_ascii_lowercase();
    if !folder::stays_inside(&output) || matches!(first.as_str(), ".git" | "templates") {
        let problem = error(
            Code::UnsafePath,
            "`output` must be a folder of its own inside the project",
        );
        diagnostics.push(
            problem
                .at(root.span_of("output"))
                .help("use a relative path such as `terraform`"),
        );
    }
    output
}

/// Stacks become folders, and some file systems ignore letter case.
fn check_folders(stacks: &[Pair], diagnostics: &mut Diagnostics) {
    let mut first: HashMap<String, Span> = HashMap::new();
    for stack in stacks {
        if let Some(earlier) = first.insert(stack.key.to_ascii_lowercase(), stack.span) {
            let problem =
                error(Code::NameClash, "two stacks differ only in letter case").at(stack.span);
            diagnostics.push(
                problem
                    .label(earlier, "the other one")
                    .help("rename one of them"),
            );
        }
    }
}
