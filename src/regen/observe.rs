//! Reads a stack's record off its rendered blocks, never off the inventory, so that templates and
//! raw arguments are covered too.

use std::collections::BTreeMap;

use super::arguments::{Found, fingerprints, of_remote};
use super::declared::{Declared, DeclaredAccount, DeclaredResource};
use super::former::formers;
use super::hidden::{self, Holdings};
use super::sides::Observed;
use crate::catalog;
use crate::hcl::{self, Block};
use crate::lock::{self, NeededState, PlaceRecord, Read, Resource, StackRecord};
use crate::model::Stack;
use crate::names::{Address, PlaceId};
use crate::render::{self, Draft, Part};

pub fn observe(draft: &Draft, found: &Found) -> Observed {
    let stack = draft.stack;
    let mut record = StackRecord {
        folder: stack.folder.clone(),
        backend: hcl::print(&draft.backend),
        ..StackRecord::default()
    };
    for place in &stack.places {
        let observed = PlaceRecord {
            module: place.module.clone(),
            ..PlaceRecord::default()
        };
        record.places.insert(place.id.clone(), observed);
    }
    for provider in &draft.providers {
        let observed = observe_provider(stack, provider);
        record.providers.insert(provider.address(stack), observed);
        if let Some(block) = &provider.block {
            add_variables(draft, block, &mut record.variables);
        }
    }
    observe_needs(draft, &mut record);
    let mut declared = declare_stack(stack);
    let mut holdings = Holdings::of(draft);
    for part in draft.managed() {
        let address = draft.address_of(part);
        let resource = observe_resource(draft, part, &address, found);
        declared.resources.insert(
            address.clone(),
            declare_resource(draft, part, &mut holdings),
        );
        record.resources.insert(address, resource);
    }
    Observed { record, declared }
}

pub fn is_protected(part: &Part) -> bool {
    let by_default = part.rule().protect.is_some() || part.import.is_some();
    part.protect.unwrap_or(by_default) && !part.only_joins()
}

fn observe_needs(draft: &Draft, record: &mut StackRecord) {
    for lender in &draft.needed {
        let backend = hcl::print(&lender.backend);
        record
            .needs
            .insert(lender.stack.key.to_string(), NeededState { backend });
    }
    for remote in draft.remotes.values() {
        let read = Read {
            stack: draft.stack.needs[remote.need].key.to_string(),
            output: remote.output.clone(),
            offer: remote.offer.clone(),
            value: of_remote(draft, remote),
            let_go: false,
        };
        record.reads.insert(read.key(), read);
    }
}

fn declare_stack(stack: &Stack) -> Declared {
    let backend = stack.node.pair("backend");
    let mut declared = Declared {
        stack: stack.span,
        backend: backend.map_or(stack.span, |pair| pair.span),
        ..Declared::nothing()
    };
    for account in stack.accounts() {
        let said = DeclaredAccount {
            span: account.span,
            renamed_from: account.node.text_of("renamed_from").map(str::to_owned),
        };
        declared.accounts.insert(account.key.to_string(), said);
    }
    for item in stack.items.iter().filter(|item| item.is_existing()) {
        let place = stack.places[item.place].id.clone();
        declared.looked_up.insert((item.entry(), place));
    }
    declared
}

fn declare_resource(draft: &Draft, part: &Part, holdings: &mut Holdings) -> DeclaredResource {
    let item = draft.item_of(part);
    DeclaredResource {
        span: item.span,
        renamed_from: formers(draft.stack, item),
        is_first_copy: item.is_first_copy,
        has_import: part.import.is_some(),
        protect: if part.only_joins() {
            Some(false)
        } else {
            part.protect
        },
        holds: holdings.held_by(part),
        unknown: part
            .unknown
            .iter()
            .filter(|path| !part.sets(path))
            .cloned()
            .collect(),
        unstated: hidden::unstated(part),
        ignored: render::ignored(part, false),
        ignored_if_imported: render::ignored(part, true),
    }
}

fn observe_resource(draft: &Draft, part: &Part, address: &Address, found: &Found) -> Resource {
    let item = draft.item_of(part);
    Resource {
        place: draft.stack.places[item.place].id.clone(),
        entry: item.entry(),
        copy: item.copy.as_deref().unwrap_or_default().to_owned(),
        part: part.name.clone(),
        protected: is_protected(part),
        imported: part.import.clone(),
        regions: spanned_regions(part),
        args: fingerprints(draft, part, address, found),
        takes_along: hidden::taken_along(draft, part),
        measures: hidden::measures(draft, part),
        ..Resource::default()
    }
}

fn spanned_regions(part: &Part) -> Vec<String> {
    let argument = part.rule().spans.as_ref();
    let Some(list) = argument.and_then(|argument| part.block.get(argument)) else {
        return Vec::new();
    };
    let regions = hcl::list_items(list);
    regions
        .iter()
        .filter_map(|code| hcl::unquote(code))
        .collect()
}

fn observe_provider(stack: &Stack, provider: &render::Provider) -> lock::Provider {
    let settings = stack
        .providers
        .iter()
        .find(|pair| *pair.key == provider.name);
    let [source, version] = ["source", "version"].map(|key| {
        let setting = settings.and_then(|pair| pair.value.text_of(key));
        setting.unwrap_or_default().to_owned()
    });
    lock::Provider {
        place: provider
            .place
            .map_or(PlaceId::nowhere(), |place| stack.places[place].id.clone()),
        source,
        version,
        identity: identity(stack, provider),
        code: hcl::print(&provider.block),
        retired: false,
    }
}

/// The settings that decide where a provider's resources live.
fn identity(stack: &Stack, provider: &render::Provider) -> BTreeMap<String, String> {
    let mut identity = BTreeMap::new();
    if let Some(known) = catalog::provider(&provider.name) {
        for name in &known.identity {
            identity.extend(setting(provider, name).map(|value| (name.clone(), value)));
        }
    }
    // Not every way of signing in names the project in the block.
    let account = provider.place.map(|place| &stack.places[place].account);
    let declared =
        account.and_then(|account| account.project().or(account.node.text_of("account_id")));
    if let Some(project) = setting(provider, "tenant_id").or(declared.map(str::to_owned)) {
        identity.insert("project".to_owned(), project);
    }
    identity
}

/// Keystone answers with or without `/v3`, so the spelling of one URL is no change.
fn setting(provider: &render::Provider, name: &str) -> Option<String> {
    let code = provider.block.as_ref()?.get(name)?;
    let text = hcl::unquote(code).unwrap_or_else(|| code.to_owned());
    Some(
        text.trim_end_matches('/')
            .trim_end_matches("/v3")
            .to_owned(),
    )
}

/// A provider may outlive its account, and then the variables that it reads must too.
fn add_variables(draft: &Draft, provider: &Block, variables: &mut BTreeMap<String, String>) {
    provider.each_code(&mut |code| {
        for name in hcl::variables(code) {
            if !variables.contains_key(name)
                && let Some(variable) = draft.variables.get(name)
            {
                variables.insert(name.to_owned(), hcl::print([variable]));
            }
        }
    });
}
