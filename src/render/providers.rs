//! Which providers each module uses, and a block for each of them.

use std::collections::BTreeSet;

use super::aliases::Aliases;
use super::draft::{Draft, Part, Provider, Role};
use super::raw;
use super::templates::Templates;
use crate::catalog;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, error, warning};
use crate::hcl::Block;
use crate::model::{Item, Place, Stack};
use crate::names::ResourceType;
use crate::source::Span;

const MANY_ALIASES: usize = 50;
/// The provider of `terraform_data`, which is part of the engines.
const BUILT_IN: &str = "terraform";

pub(super) fn render(draft: &mut Draft, templates: &Templates, diagnostics: &mut Diagnostics) {
    assign(draft, diagnostics);
    Aliases::render(draft, templates, diagnostics);
    check_alias_count(draft, diagnostics);
    let further = further_providers(draft, diagnostics);
    draft.providers.extend(further);
    check_settings(draft.stack, diagnostics);
}

/// Reads each module's providers off its blocks.
fn assign(draft: &mut Draft, diagnostics: &mut Diagnostics) {
    let stack = draft.stack;
    for part in draft.parts.iter().filter(|part| part.role != Role::Output) {
        let item = &stack.items[part.item];
        let place = &stack.places[item.place];
        let used = &mut draft.modules[item.place].providers;
        for name in needed(part, item, place) {
            if name == BUILT_IN || used.contains(name) {
                continue;
            }
            if let Some(problem) = unavailable(name, place, stack) {
                let cause = item.fields.get("type").or(item.fields.get("providers"));
                diagnostics.push(problem.at(cause.map_or(item.span, |node| node.span)));
            } else {
                used.insert(name.to_owned());
            }
        }
    }
}

/// A user's module gets the providers that it lists, or else all those of its account.
fn needed<'a>(part: &'a Part, item: &'a Item, place: &Place) -> Vec<&'a str> {
    if !part.is_module_call() {
        return vec![ResourceType::provider_of(&part.block.labels[0])];
    }
    let of_account = &place.account.cloud.providers;
    match item.fields.get("providers") {
        Some(names) => names
            .items()
            .iter()
            .filter_map(|name| name.text())
            .collect(),
        None => of_account.iter().map(String::as_str).collect(),
    }
}

fn unavailable(name: &str, place: &Place, stack: &Stack) -> Option<Diagnostic> {
    if !stack.providers.iter().any(|pair| &*pair.key == name) {
        let message = format!("the stack has no provider `{name}`");
        let example = format!("{{{name}: {{source: OWNER/{name}, version: \"~> 1.0\"}}}}");
        let help = format!("declare it: `providers: {example}`");
        return Some(error(Code::UnknownProvider, message).help(help));
    }
    let cloud = place.account.cloud;
    let lacks_site = name == cloud.site_provider() && place.region.is_none();
    if catalog::is_cloud_provider(name) && (!cloud.has_provider(name) || lacks_site) {
        let message = format!("`{}` has no {name} provider", place.id);
        return Some(error(Code::WrongPlace, message));
    }
    None
}

fn check_alias_count(draft: &Draft, diagnostics: &mut Diagnostics) {
    let count = draft.providers.len();
    if count > MANY_ALIASES {
        let message = format!("stack `{}` has {count} provider aliases", draft.stack.key);
        let problem = warning(Code::ManyAliases, message)
            .at(draft.stack.span)
            .note("each is a process of its own during a plan, and one dead region fails them all")
            .help("split the stack, for instance by account, and share a blueprint");
        diagnostics.push(problem);
    }
}

/// Those that belong to no account.
fn further_providers(draft: &Draft, diagnostics: &mut Diagnostics) -> Vec<Provider> {
    let of_modules = draft.modules.iter().flat_map(|module| &module.providers);
    let used: BTreeSet<&str> = of_modules.map(String::as_str).collect();
    let mut providers = Vec::new();
    for pair in &draft.stack.providers {
        // One that the stack declares may be meant for the user's own files.
        let is_wanted = pair.span != Span::NONE || used.contains(&*pair.key);
        if !is_wanted || catalog::is_cloud_provider(&pair.key) {
            continue;
        }
        let mut block = Block::new("provider", &[&pair.key]);
        raw::set_arguments(&mut block, pair.value.all_pairs_of("args"));
        raw::set_blocks(&mut block, pair.value.all_pairs_of("blocks"), diagnostics);
        providers.push(Provider {
            name: pair.key.to_string(),
            place: None,
            block: (!block.body.is_empty()).then_some(block),
        });
    }
    providers
}

fn check_settings(stack: &Stack, diagnostics: &mut Diagnostics) {
    for pair in &stack.providers {
        if catalog::is_cloud_provider(&pair.key) && pair.value.has("args") {
            let message = format!("accounts configure the {} provider", pair.key);
            let problem = error(Code::ReservedName, message).at(pair.span);
            diagnostics.push(problem.help("use the account's `provider_args`"));
        }
    }
}
