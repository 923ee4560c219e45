//! A stack as blocks, before the lock has had its say.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use crate::diagnostic::Held;
use crate::hcl;
use crate::hcl::Block;
use crate::lock::Offer;
use crate::model::{Item, Stack};
use crate::names::{Address, ProviderAddress, ResourceType, dots};
use crate::providers;
use crate::source::Span;
use crate::yaml::{Node, Pair};

pub struct Draft<'a> {
    pub stack: &'a Stack,
    /// The blocks of every item, in the order of the items.
    pub parts: Vec<Part>,
    /// The index of each part that is imported, and where its ID is given.
    pub(super) imports: Vec<(usize, Span)>,
    /// One for each of the stack's places.
    pub modules: Vec<Module>,
    pub providers: Vec<Provider>,
    pub backend: Option<Block>,
    /// The root's variables and further outputs, and its preflight checks.
    pub variables: BTreeMap<String, Block>,
    pub outputs: Vec<Block>,
    pub checks: Vec<Block>,
    /// The output that `ansible: true` asks for.
    pub ansible: Option<Block>,
    /// One for each of the stack's needs.
    pub needed: Vec<Arc<Draft<'a>>>,
    /// The values that it reads from those, by the variable that takes each into a module.
    pub remotes: BTreeMap<String, Remote>,
}

/// A value from the state of a needed stack.
pub struct Remote {
    /// An index into the needed drafts, and one into that draft's parts.
    pub need: usize,
    pub part: usize,
    /// Its code in that part's module.
    pub code: String,
    /// The output of that stack's root.
    pub output: String,
    pub offer: Offer,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// A resource, or a call of a user's module.
    Managed,
    /// A data source.
    Lookup,
    Output,
}

/// One block of an item.
pub struct Part {
    pub item: usize,
    /// What follows the item's label in the block's name. Empty for the main resource.
    pub name: String,
    pub role: Role,
    /// Within its module.
    pub address: String,
    /// Without `prevent_destroy` and `ignore_changes`, which are below.
    pub block: Block,
    pub protect: Option<bool>,
    pub ignore_changes: Vec<String>,
    /// Arguments that its kind manages, though its type's rules would ignore them.
    pub stated: Vec<String>,
    /// The arguments that the inventory lists as `unknown`, whether or not it now gives them.
    pub unknown: Vec<String>,
    /// The maps whose `type`, `args`, `blocks` or `ignore_changes` went into it, the winning one last.
    pub raw: Vec<Node>,
    /// For the main resource, the names of the values that its kind worked out.
    pub derived: Vec<&'static str>,
    /// The ID that the inventory gives for it, as written.
    pub(super) given_id: Option<String>,
    /// The ID of its `import` block.
    pub import: Option<String>,
    rule: OnceLock<&'static providers::Rule>,
}

/// What one place's module holds.
#[derive(Default)]
pub struct Module {
    /// Indices into the draft's parts.
    pub parts: Vec<usize>,
    pub by_address: HashMap<String, usize>,
    pub providers: BTreeSet<String>,
    /// Values from other modules, by variable.
    pub inputs: BTreeMap<String, Wire>,
    /// Values for other modules: their code, by output.
    pub exports: BTreeMap<String, String>,
    /// Those of them that are secrets.
    pub secret_exports: BTreeSet<String>,
    /// Values from needed stacks: keys of the draft's remotes.
    pub remotes: BTreeSet<String>,
    /// The root's variables that it reads.
    pub variables: BTreeSet<String>,
}

/// A value that another module gives: that module's place, and its output.
#[derive(Clone)]
pub struct Wire {
    pub place: usize,
    pub output: String,
}

pub struct Provider {
    pub name: String,
    /// `None` for a provider that belongs to no account, and has no alias.
    pub place: Option<usize>,
    /// `None` when it needs no block.
    pub block: Option<Block>,
}

/// What a traversal starts with.
pub enum Referent<'a> {
    /// A part, and the attributes that follow its address.
    Part(usize, &'a str),
    /// A value from the module at this place, and its code there.
    Wire(usize, &'a str),
    /// A value from a needed stack.
    Remote(&'a Remote),
    Variable(&'a str),
    Other,
}

impl<'a> Draft<'a> {
    pub(super) fn new(stack: &'a Stack, needed: Vec<Arc<Self>>) -> Self {
        Self {
            stack,
            parts: Vec::with_capacity(2 * stack.items.len()),
            imports: Vec::new(),
            modules: stack.places.iter().map(|_| Module::default()).collect(),
            providers: Vec::new(),
            backend: None,
            variables: BTreeMap::new(),
            outputs: Vec::new(),
            checks: Vec::new(),
            ansible: None,
            needed,
            remotes: BTreeMap::new(),
        }
    }

    pub fn item_of(&self, part: &Part) -> &'a Item {
        &self.stack.items[part.item]
    }

    /// The address from the root.
    pub fn address_of(&self, part: &Part) -> Address {
        Address::in_module(
            &self.stack.places[self.item_of(part).place].module,
            &part.address,
        )
    }

    pub fn managed(&self) -> impl Iterator<Item = &Part> {
        self.parts.iter().filter(|part| part.role == Role::Managed)
    }

    /// The indices of an item's parts.
    pub fn parts_of(&self, item: usize) -> std::ops::Range<usize> {
        self.parts.partition_point(|part| part.item < item)
            ..self.parts.partition_point(|part| part.item <= item)
    }

    /// Looks up a traversal that stands in the module at `place`.
    pub fn referent<'b>(&'b self, place: usize, traversal: &'b str) -> Referent<'b> {
        let module = &self.modules[place];
        let (address, attributes) = split_address(traversal);
        if let Some(name) = address.strip_prefix("var.") {
            return match module.inputs.get(name) {
                Some(Wire { place, output }) => {
                    Referent::Wire(*place, &self.modules[*place].exports[output])
                }
                None => match self.remotes.get(name) {
                    Some(remote) => Referent::Remote(remote),
                    None => Referent::Variable(name),
                },
            };
        }
        match module.by_address.get(address) {
            Some(&part) => Referent::Part(part, attributes),
            None => Referent::Other,
        }
    }

    /// The parts of this stack that code in a place's module refers to.
    pub fn parts_in(&self, place: usize, code: &str) -> Vec<&Part> {
        let mut parts = Vec::new();
        for traversal in hcl::traversals(code) {
            match self.referent(place, traversal.text) {
                Referent::Part(part, _) => parts.push(&self.parts[part]),
                Referent::Wire(place, code) => parts.extend(self.parts_in(place, code)),
                Referent::Variable(_) | Referent::Remote(_) | Referent::Other => {}
            }
        }
        parts
    }
}

/// A traversal's first two names, or three for a data source, and the attributes that follow.
fn split_address(traversal: &str) -> (&str, &str) {
    let names = if traversal.starts_with("data.") { 3 } else { 2 };
    match dots(traversal).nth(names - 1) {
        Some(dot) => (&traversal[..dot], &traversal[dot + 1..]),
        None => (traversal, ""),
    }
}

impl Part {
    /// A block that the template of the item at this index rendered.
    pub(super) fn new(index: usize, item: &Item, block: Block) -> Self {
        let (role, prefix) = match block.kind.as_str() {
            "resource" => (Role::Managed, ""),
            "module" => (Role::Managed, "module."),
            "data" => (Role::Lookup, "data."),
            _ => (Role::Output, "output."),
        };
        let name = match block.name().strip_prefix(&item.label) {
            Some(rest) if rest.is_empty() || rest.starts_with('_') => rest.trim_start_matches('_'),
            _ => block.name(),
        };
        let derived = item.derived.iter().filter(|_| name.is_empty());
        Self {
            item: index,
            derived: derived.map(|(name, _)| *name).collect(),
            name: name.to_owned(),
            role,
            address: match &block.labels[..] {
                [block_type, name] => [prefix, block_type, ".", name].concat(),
                _ => [prefix, block.name()].concat(),
            },
            block,
            protect: None,
            ignore_changes: Vec::new(),
            stated: Vec::new(),
            unknown: Vec::new(),
            raw: Vec::new(),
            given_id: None,
            import: None,
            rule: OnceLock::new(),
        }
    }

    pub fn is_main(&self) -> bool {
        self.name.is_empty()
    }

    /// Whether it only joins two objects for its entry, so that nothing is lost with it.
    pub fn only_joins(&self) -> bool {
        !self.is_main() && self.rule().only_joins
    }

    /// Whether it has an argument or a block, or with `NAME["KEY"]`, that key of a map.
    pub fn sets(&self, path: &str) -> bool {
        let Some((name, key)) = path.split_once('[') else {
            return self.block.body.iter().any(|it| it.name() == Some(path));
        };
        let key = hcl::unquote(key.trim_end_matches(']')).unwrap_or_default();
        hcl::object_keys(self.block.get(name).unwrap_or_default()).contains(&key)
    }

    pub fn is_module_call(&self) -> bool {
        self.block.kind == "module"
    }

    /// Whether the provider marks these attributes as sensitive. With none it is the whole resource.
    pub fn is_secret(&self, shapes: &providers::Shapes, attributes: &str) -> bool {
        let shape = shapes.get(self.mode(), &self.resource_type());
        let mut secrets = self.rule().secrets.iter();
        secrets.any(|secret| attributes.is_empty() || attributes.starts_with(secret))
            || shape.is_some_and(|shape| shape.is_sensitive(attributes))
    }

    /// The secret that the provider makes for it, if it makes one.
    pub fn made_secret(&self) -> Option<&'static providers::MadeSecret> {
        let secret = self.rule().makes_secret.as_ref()?;
        let given = secret
            .unless
            .as_deref()
            .and_then(|name| self.block.get(name));
        given.is_none().then_some(secret)
    }

    /// The key of its lifecycle rules.
    pub fn resource_type(&self) -> ResourceType {
        if self.is_module_call() {
            "module".into()
        } else {
            self.block.labels[0].clone().into()
        }
    }

    pub fn mode(&self) -> providers::Mode {
        match self.role {
            Role::Lookup => providers::Mode::DataSource,
            Role::Managed | Role::Output => providers::Mode::Resource,
        }
    }

    /// The key under `args` or `blocks` that has set this name, or unset it.
    pub fn written(&self, name: &str) -> Option<&Pair> {
        let latest_first = self.raw.iter().rev();
        latest_first
            .flat_map(|raw| {
                raw.all_pairs_of("blocks")
                    .iter()
                    .chain(raw.all_pairs_of("args"))
            })
            .find(|pair| &*pair.key == name)
    }

    /// For an error that spares a project which has this part already.
    pub fn held(&self) -> Held {
        Held::item(self.item).part(&self.name)
    }

    pub fn rule(&self) -> &'static providers::Rule {
        self.rule
            .get_or_init(|| providers::rule(&self.resource_type()))
    }
}

impl Provider {
    /// `openstack.eu_gra11`, or the name alone.
    pub fn address(&self, stack: &Stack) -> ProviderAddress {
        self.place.map_or(self.name.as_str().into(), |place| {
            ProviderAddress::aliased(&self.name, &stack.places[place].module)
        })
    }
}
