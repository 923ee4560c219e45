//! The provider blocks of a stack's accounts, and the checks that they reach the right place.

use std::ops::Range;

use tera::{Context, Value};

use super::draft::{Draft, Provider};
use super::files::UNUSED;
use super::templates::Templates;
use super::{credentials, raw, value};
use crate::catalog::{self, Auth, Preflight};
use crate::diagnostic::{Code, Diagnostics, error};
use crate::hcl::Block;
use crate::model::{Account, Place, Stack};

pub(super) struct Aliases<'a, 'b> {
    draft: &'a mut Draft<'b>,
    templates: &'a Templates,
    diagnostics: &'a mut Diagnostics,
}

impl<'a, 'b> Aliases<'a, 'b> {
    pub fn render(
        draft: &'a mut Draft<'b>,
        templates: &'a Templates,
        diagnostics: &'a mut Diagnostics,
    ) {
        let places = &draft.stack.places;
        let mut aliases = Self {
            draft,
            templates,
            diagnostics,
        };
        let mut first = 0;
        for own in places.chunk_by(|a, b| a.account.key == b.account.key) {
            aliases.of_account(first, first + 1..first + own.len());
            first += own.len();
        }
    }

    /// `whole` and `sites` are the account's places, as indices.
    fn of_account(&mut self, whole: usize, sites: Range<usize>) {
        let stack = self.draft.stack;
        let cloud = stack.places[whole].account.cloud;
        for site in sites.clone() {
            self.alias(cloud.site_provider(), site);
        }
        for provider in cloud.account_providers() {
            if self.is_used(provider, whole..sites.end) {
                self.alias(provider, whole);
            }
        }
        // A stack with no entries yet is planned only to try its credentials.
        let signs_in =
            self.is_used(cloud.site_provider(), whole..sites.end) || stack.items.is_empty();
        if stack.has_preflight() && signs_in && !sites.is_empty() {
            self.preflight(cloud.site_provider(), whole, sites);
        }
    }

    fn is_used(&self, provider: &str, places: Range<usize>) -> bool {
        let mut modules = self.draft.modules[places].iter();
        modules.any(|module| module.providers.contains(provider))
    }

    fn alias(&mut self, provider: &str, index: usize) {
        let stack = self.draft.stack;
        let account = &stack.places[index].account;
        let mut context = context(stack, &stack.places[index]);
        let credentials = credentials::declare(provider, account, self.draft, self.diagnostics);
        context.insert_value("credentials", credentials);
        let Some(mut block) = self.block(provider, &stack.places[index], &context) else {
            return;
        };
        if let Some(arguments) = stack.provider_args.get(&account.key) {
            raw::set_arguments(&mut block, arguments.all_pairs_of(provider));
        }
        self.draft.providers.push(Provider {
            name: provider.to_owned(),
            place: Some(index),
            block: Some(block),
        });
    }

    /// Runs the provider's template, which may be the user's own.
    fn block(&mut self, provider: &str, place: &Place, context: &Context) -> Option<Block> {
        let template = format!("providers/{provider}.tf.tera");
        let problem = match self.templates.blocks(&template, context, &["provider"]) {
            Ok(mut blocks) if is_alias(&blocks, provider, place) => return blocks.pop(),
            Ok(_) => error(
                Code::Template,
                format!("templates/{template} must render one provider block, with its alias"),
            ),
            // An account that lacks a key was reported already.
            Err(_) if self.diagnostics.has_errors() => return None,
            Err(problem) => problem.label(place.account.span, "for this account"),
        };
        self.diagnostics.push(problem);
        None
    }

    fn preflight(&mut self, provider: &str, whole: usize, sites: Range<usize>) {
        let auth_url = self.draft.stack.places[whole].account.auth_url();
        let has_many_keystones = auth_url.is_some_and(|url| url.contains("{region}"));
        match catalog::provider(provider).and_then(|known| known.preflight) {
            None => {}
            Some(Preflight::FirstSite) => self.check(provider, sites.start, 0..0),
            Some(Preflight::OwnAlias) if has_many_keystones => {
                for site in sites {
                    self.check(provider, site, site..site + 1);
                }
            }
            Some(Preflight::OwnAlias) => {
                self.alias(provider, whole);
                self.check(provider, whole, sites);
            }
        }
    }

    /// Adds the check that the alias of the place `through` reaches these sites.
    fn check(&mut self, provider: &str, through: usize, sites: Range<usize>) {
        let places = &self.draft.stack.places;
        let regions: Vec<&str> = places[sites]
            .iter()
            .filter_map(Place::region_name)
            .collect();
        let mut context = context(self.draft.stack, &places[through]);
        context.insert("regions", &regions);
        let template = format!("stack/preflight_{provider}.tf.tera");
        match self.templates.blocks(&template, &context, &["data"]) {
            Ok(blocks) => {
                let checks = blocks.into_iter().map(|block| block.explained(UNUSED));
                self.draft.checks.extend(checks);
            }
            Err(problem) => self.diagnostics.push(*problem),
        }
    }
}

fn is_alias(blocks: &[Block], provider: &str, place: &Place) -> bool {
    let [block] = blocks else { return false };
    block.name() == provider && block.literal("alias").as_ref() == Some(&place.module)
}

/// What the templates of providers and of preflight checks can read.
fn context(stack: &Stack, place: &Place) -> Context {
    let account = &place.account;
    let auth_url = match &place.region {
        Some(region) => region.auth_url.as_deref(),
        None => account.auth_url(),
    };
    let known = [
        ("alias", Some(place.module.as_str())),
        ("account", Some(&*account.key)),
        ("auth", Some(account.auth.name())),
        ("clouds_yaml", account.clouds_yaml()),
        ("auth_url", auth_url),
        ("region", place.region_name()),
        ("project_name", account.project_name()),
        ("domain", domain(account)),
        ("endpoint", account.api_endpoint()),
        ("visibility", Some(account.visibility())),
        ("account_id", account.node.text_of("account_id")),
    ];
    let mut context = Context::new();
    for (name, text) in known {
        if let Some(text) = text {
            context.insert_value(name, Value::normal_string(text));
        }
    }
    if let Some(project) = stack.project_of(account) {
        context.insert_value("project", value::from_node(&project));
    }
    context
}

/// Only a user with a password needs one.
fn domain(account: &Account) -> Option<&str> {
    let has_password = matches!(account.auth, Auth::Variables | Auth::Oauth2);
    let default = account.cloud.default_domain().filter(|_| has_password);
    account.node.text_of("domain").or(default)
}
