//! Reads a stack's record off its rendered blocks.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::fingerprint;
use crate::catalog;
use crate::hcl::{self, Block};
use crate::lock::{self, Resource, StackRecord};
use crate::names::{Address, EntryName, PlaceId};
use crate::render::{self, Draft, Part};
use crate::source::Span;

/// A record with no history, and what else the inventory says that bears on the comparison.
pub struct Observed {
    pub record: StackRecord,
    pub(super) hints: HashMap<Address, Hint>,
    pub(super) declared: Declared,
}

pub(super) struct Hint {
    pub span: Span,
    /// The former `KIND.KEY`, and where that is said.
    pub renamed_from: Option<(EntryName, Span)>,
    pub is_first_copy: bool,
    pub has_import: bool,
    /// What `protect` says, if anything.
    pub protect: Option<bool>,
    /// What it ignores as it stands, and what it would once imported.
    pub ignored: [Vec<String>; 2],
}

pub(super) struct Declared {
    pub stack: Span,
    pub backend: Span,
    /// Each entry that is `existing`, with its place.
    pub looked_up: BTreeSet<(EntryName, PlaceId)>,
    /// Each account's span, and the key that it says it had.
    pub accounts: HashMap<String, (Span, Option<String>)>,
}

impl Observed {
    /// A stack that has left the inventory keeps its folder and backend, so that it can still be applied.
    pub(super) fn removed(old: &StackRecord) -> Self {
        Self {
            record: StackRecord {
                folder: old.folder.clone(),
                backend: old.backend.clone(),
                removed_stack: true,
                ..StackRecord::default()
            },
            hints: HashMap::new(),
            declared: Declared {
                stack: Span::NONE,
                backend: Span::NONE,
                looked_up: BTreeSet::new(),
                accounts: HashMap::new(),
            },
        }
    }
}

pub fn observe(draft: &Draft) -> Observed {
    let stack = draft.stack;
    let mut record = StackRecord {
        folder: stack.folder.clone(),
        backend: hcl::print(&draft.backend),
        ..StackRecord::default()
    };
    for place in &stack.places {
        record.places.insert(
            place.id.clone(),
            lock::PlaceRecord {
                module: place.module.clone(),
                formerly: Vec::new(),
            },
        );
    }
    observe_providers(draft, &mut record);
    let mut hints = HashMap::new();
    for part in draft.managed() {
        let (item, address) = (draft.item_of(part), draft.address_of(part));
        let renamed_from = item
            .fields
            .get("renamed_from")
            .and_then(|key| Some((EntryName::new(&item.kind.name, key.text()?), key.span)));
        let ignored = [false, true].map(|is_imported| render::ignored(part, is_imported));
        hints.insert(
            address.clone(),
            Hint {
                span: item.span,
                renamed_from,
                is_first_copy: item.is_first_copy,
                has_import: part.import.is_some(),
                protect: part.protect,
                ignored,
            },
        );
        record.resources.insert(address, resource(draft, part));
    }
    let accounts = stack.accounts().map(|account| {
        (
            account.key.to_string(),
            (
                account.span,
                account.node.text_of("renamed_from").map(str::to_owned),
            ),
        )
    });
    let existing = stack.items.iter().filter(|item| item.is_existing());
    let looked_up = existing
        .map(|item| (item.entry(), stack.places[item.place].id.clone()))
        .collect();
    let backend = stack
        .node
        .pair("backend")
        .map_or(stack.span, |pair| pair.span);
    Observed {
        record,
        hints,
        declared: Declared {
            stack: stack.span,
            backend,
            looked_up,
            accounts: accounts.collect(),
        },
    }
}

fn resource(draft: &Draft, part: &Part) -> Resource {
    let (item, rule) = (draft.item_of(part), part.rule());
    let regions = rule
        .spans
        .as_ref()
        .and_then(|argument| part.block.get(argument))
        .map(hcl::list_items)
        .unwrap_or_default();
    Resource {
        place: draft.stack.places[item.place].id.clone(),
        entry: item.entry(),
        copy: item.copy.as_deref().unwrap_or_default().to_owned(),
        part: part.name.clone(),
        protected: is_protected(part),
        imported: part.import.clone(),
        regions: regions
            .iter()
            .filter_map(|code| hcl::unquote(code))
            .collect(),
        args: fingerprint::arguments(draft, part),
        ..Resource::default()
    }
}

fn observe_providers(draft: &Draft, record: &mut StackRecord) {
    let stack = draft.stack;
    for provider in &draft.providers {
        let place = provider.place.map(|index| &stack.places[index]);
        let settings = stack
            .providers
            .iter()
            .find(|pair| *pair.key == provider.name)
            .map(|pair| &pair.value);
        let setting = |key: &str| {
            settings
                .and_then(|settings| settings.text_of(key))
                .unwrap_or_default()
                .to_owned()
        };
        let mut identity = provider
            .block
            .as_ref()
            .map(|block| identity(&provider.name, block))
            .unwrap_or_default();
        // Not every way of signing in names the project in the block.
        let declared = place.and_then(|place| {
            place
                .account
                .project()
                .or(place.account.node.text_of("account_id"))
        });
        let rendered = provider
            .block
            .as_ref()
            .and_then(|block| block.get("tenant_id"))
            .map(text);
        identity.extend(
            rendered
                .or(declared.map(str::to_owned))
                .map(|project| ("project".to_owned(), project)),
        );
        if let Some(block) = &provider.block {
            block.each_code(&mut |code| {
                for (name, variable) in hcl::variables(code)
                    .into_iter()
                    .filter_map(|name| draft.variables.get_key_value(name))
                {
                    record
                        .variables
                        .entry(name.clone())
                        .or_insert_with(|| hcl::print([variable]));
                }
            });
        }
        let (place, code) = (
            place.map_or(PlaceId::nowhere(), |place| place.id.clone()),
            hcl::print(&provider.block),
        );
        let observed = lock::Provider {
            place,
            source: setting("source"),
            version: setting("version"),
            identity,
            code,
            retired: false,
        };
        record.providers.insert(provider.address(stack), observed);
    }
}

fn identity(provider: &str, block: &Block) -> BTreeMap<String, String> {
    let arguments = catalog::provider(provider).map_or(&[][..], |provider| &provider.identity);
    arguments
        .iter()
        .filter_map(|name| Some((name.clone(), text(block.get(name)?))))
        .collect()
}

/// Keystone answers with or without `/v3`, so the spelling of one URL is no change.
fn text(code: &str) -> String {
    let text = hcl::unquote(code).unwrap_or_else(|| code.to_owned());
    text.trim_end_matches('/')
        .trim_end_matches("/v3")
        .to_owned()
}

pub fn is_protected(part: &Part) -> bool {
    part.protect
        .unwrap_or(part.rule().protect.is_some() || part.import.is_some())
}
