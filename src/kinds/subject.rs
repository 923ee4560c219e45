//! The item that a kind is asked to prepare, and the checks that many kinds share.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap, HashSet};

use smol_str::SmolStr;

use super::ranges::Ranges;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, error, nearest, warning};
use crate::model::{Account, Item, Place, Region, Stack, link_code, split_link};
use crate::providers;
use crate::source::Span;
use crate::yaml::{Node, Type, Value};

/// One item, and what its kind may look at and do. A field that is absent, wrong or an
/// expression has no text, and checks pass over it.
pub(super) struct Subject<'a> {
    pub stack: &'a Stack,
    pub index: usize,
    pub item: &'a Item,
    pub fields: &'a Node,
    pub place: &'a Place,
    pub claims: &'a mut Claims,
    pub notes: &'a mut StackNotes,
    pub diagnostics: &'a mut Diagnostics,
    pub derived: Vec<(&'static str, Node)>,
}

/// The uses of each scarce thing so far, in all stacks.
pub(super) type Claims = HashMap<String, Vec<Claim>>;

/// What is kept from one item of a stack to the next, so that none has to go through them all.
#[derive(Default)]
pub(super) struct StackNotes {
    /// [`Stack::users`].
    users: OnceCell<HashMap<usize, BTreeSet<usize>>>,
    /// The kind of each item, and its name in lower case.
    names: OnceCell<HashSet<(&'static str, String)>>,
    /// By the link to what they share, the ranges so far, each with where it is written.
    pub ranges: HashMap<usize, Ranges<Span>>,
}

/// An earlier use of something that is scarce.
#[derive(Clone)]
pub(super) struct Claim {
    pub stack: SmolStr,
    pub item: usize,
    pub span: Span,
}

/// Code for `[PART.]ATTRIBUTE` of the entry that a key names.
pub(super) fn key_code(key: &Node, path: &str) -> Option<Node> {
    Some(Node::code(&link_code(key.link()?, path)))
}

impl<'a> Subject<'a> {
    pub fn account(&self) -> &'a Account {
        &self.place.account
    }

    pub fn region(&self) -> Option<&'a Region> {
        self.place.region.as_deref()
    }

    /// Gives the template a variable. It replaces a field of the same name.
    pub fn set(&mut self, name: &'static str, value: impl Into<Node>) {
        self.derived.push((name, value.into()));
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    /// The item that a key names, which may be a needed stack's.
    pub fn linked(&self, key: &Node) -> Option<&'a Item> {
        key.link().map(|link| self.stack.linked(link))
    }

    /// The stack's items that hold a link, in order, each with its index.
    pub fn users_of(&self, link: usize) -> impl Iterator<Item = (usize, &'a Item)> {
        let stack = self.stack;
        let users = self.notes.users.get_or_init(|| stack.users()).get(&link);
        let indices = users.into_iter().flatten();
        indices.map(|&index| (index, &stack.items[index]))
    }

    /// Whether an item of the stack has this kind, and this name in any letter case.
    pub fn has_named(&self, kind: &'static str, name: &str) -> bool {
        let named = |item: &Item| (item.kind.name.as_str(), item.name.to_ascii_lowercase());
        let all = || self.stack.items.iter().map(named).collect();
        self.notes
            .names
            .get_or_init(all)
            .contains(&(kind, name.to_ascii_lowercase()))
    }

    /// Where the item's name is written, or else its key.
    pub fn name_span(&self) -> Span {
        let name = self.fields.get("name");
        name.map_or(self.item.span, |name| name.span)
    }

    /// Code for `[PART.]ATTRIBUTE` of this item.
    pub fn own_code(&self, path: &str) -> Node {
        Node::code(&link_code(self.index, path))
    }

    /// For a kind that `existing` finds by name or by UUID. Returns whether it is only looked up.
    pub fn look_up(&mut self) -> bool {
        let is_existing = self.item.is_existing();
        if is_existing {
            self.set("name_is_id", providers::is_uuid(&self.item.name));
        }
        is_existing
    }

    /// Takes a share of `what`, across all stacks. Returns the number of earlier claims, and the last of them.
    pub fn claim(&mut self, what: String, span: Span) -> Option<(usize, Claim)> {
        let earlier = self.claimed(&what);
        self.claims.entry(what).or_default().push(Claim {
            stack: self.stack.key.clone(),
            item: self.index,
            span,
        });
        earlier
    }

    pub fn claimed(&self, what: &str) -> Option<(usize, Claim)> {
        let claims = self.claims.get(what)?;
        Some((claims.len(), claims.last()?.clone()))
    }

    /// The item's name must be the only one of its kind `within` a site, an account or a cloud.
    pub fn claim_name(&mut self, within: &str) {
        let (kind, name) = (&self.item.kind.name, &self.item.name);
        let span = self.name_span();
        let Some((_, other)) = self.claim(format!("{kind} {within} {name}"), span) else {
            return;
        };
        let is_same_stack = other.stack == self.stack.key;
        let stacks = if is_same_stack {
            String::new()
        } else {
            format!(", by stacks `{}` and `{}`", other.stack, self.stack.key)
        };
        // One line that clashes with itself is an entry at several sites.
        let placeholder = if is_same_stack && other.span == span {
            "{region}"
        } else {
            "{stack}"
        };
        let problem = error(
            Code::NameClash,
            format!("the name `{name}` is used twice for {kind} in {within}{stacks}"),
        );
        let help = format!(
            "give it a name of its own, such as `name: \"{placeholder}-{}\"`, or look it up with `existing`",
            self.item.key
        );
        self.report(
            problem
                .at(span)
                .label(other.span, "the other one")
                .help(help),
        );
    }

    /// The external network's name, which the value at `span` needs.
    pub fn external_network(&mut self, span: Span) -> Option<&'a str> {
        let account = self.account();
        let own = self.fields.text_of("external_network");
        own.or(account.external_network()).or_else(|| {
            let problem =
                error(Code::MissingKey, format!("account `{}` does not name its external network", account.key));
            let help = "add `external_network` to the account; `openstack network list --external` shows it";
            self.report(
                problem.label(span, "needed for this").label(account.span, "this account").help(help),
            );
            None
        })
    }

    /// `what`, asked for at `span`, does not exist in OVHcloud's local zones.
    pub fn refuse_in_local_zone(&mut self, what: &str, span: Span) {
        if let Some(region) = self.region().filter(|region| region.is_local_zone()) {
            let problem = error(
                Code::NotOffered,
                format!("{} is a local zone, and has no {what}", region.name),
            );
            self.report(
                problem
                    .at(span)
                    .help("leave this region out, with `in` or `per_region`"),
            );
        }
    }

    /// Whether a field is an ID, or a `{ref}` to one, and so no name.
    pub fn is_id(&self, field: &str) -> bool {
        match self
            .fields
            .get(field)
            .map(|node| (node.text(), &node.value))
        {
            Some((_, Value::Scalar(code, Type::Code))) => split_link(code).is_some_and(|link| {
                let attribute = link.path.rsplit(['.', '_']).next();
                link.before.is_empty() && link.after.is_empty() && attribute == Some("id")
            }),
            Some((Some(text), _)) => providers::is_uuid(text),
            _ => false,
        }
    }

    /// Warns of a flavor that is nearly one of the cloud's. One that is far from all may be new.
    pub fn check_flavor(&mut self, flavor: Option<&Node>) {
        let Some((name, span)) = flavor.and_then(|flavor| Some((flavor.text()?, flavor.span)))
        else {
            return;
        };
        let cloud = &self.account().cloud;
        let likely = nearest(name, cloud.flavors.iter().map(String::as_str));
        if let Some(likely) = likely.filter(|likely| *likely != name) {
            let message = format!("{} is not known to have a flavor `{name}`", cloud.title);
            self.report(
                warning(Code::UnknownFlavor, message)
                    .at(span)
                    .help(format!("did you mean `{likely}`?")),
            );
        }
    }

    /// An availability zone must be one of the region's, where those are known.
    pub fn check_zone(&mut self, zone: Option<&Node>) {
        let (Some(region), Some(zone)) = (self.region(), zone) else {
            return;
        };
        let Some(name) = zone
            .text()
            .filter(|name| region.zones.iter().all(|known| known != name))
        else {
            return;
        };
        let problem = error(
            Code::NotOffered,
            format!("{} has no zone `{name}`", region.name),
        )
        .at(zone.span);
        if !region.zones.is_empty() {
            self.report(problem.suggest(name, region.zones.iter().map(String::as_str)));
        } else if let Some(only) = &self.account().cloud.only_zone
            && region.facts.is_some()
            && name != only
        {
            self.report(
                problem
                    .help("it has a single zone: leave the zone out, or set it with `per_region`"),
            );
        }
    }
}
