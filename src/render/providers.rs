//! Provider blocks, their credentials, and the checks that they reach the right place.

use std::collections::BTreeSet;

use tera::{Context, Map, Value};

use super::draft::Provider;
use super::files::UNUSED;
use super::templates::Templates;
use super::{Draft, Part, Role, credentials, raw};
use crate::catalog::OVH;
use crate::diagnostic::{Code, Diagnostics, error, warning};
use crate::hcl::{self, Block};
use crate::model::{Account, Auth, Cloud, Place};
use crate::names::ResourceType;
use crate::yaml::Node;

const MANY_ALIASES: usize = 50;

pub(super) fn render(draft: &mut Draft, templates: &Templates, diagnostics: &mut Diagnostics) {
    let stack = draft.stack;
    assign(draft, diagnostics);
    let mut first = 0;
    for places in stack.places.chunk_by(|a, b| a.account.key == b.account.key) {
        let (account, sites) = (&places[0].account, first + 1..first + places.len());
        let modules = &draft.modules[first..sites.end];
        let uses = |provider: &str| {
            modules
                .iter()
                .any(|module| module.providers.contains(provider))
        };
        let site_provider = account.cloud.site_provider();
        let (uses_api, is_checked) = (
            uses("ovh"),
            stack.has_preflight() && (uses(site_provider) || stack.items.is_empty()),
        );
        let mut builder = Builder {
            draft,
            templates,
            diagnostics,
        };
        sites
            .clone()
            .for_each(|site| builder.alias(site_provider, site));
        if uses_api {
            builder.alias("ovh", first);
        }
        if is_checked && !sites.is_empty() {
            let has_many_keystones = account
                .auth_url()
                .is_some_and(|url| url.contains("{region}"));
            if account.cloud == Cloud::Ibm {
                builder.preflight("ibm", sites.start, &[]);
            } else if has_many_keystones {
                sites.clone().for_each(|site| {
                    builder.preflight("openstack", site, &stack.places[site..=site])
                });
            } else {
                builder.alias("openstack", first);
                builder.preflight("openstack", first, &places[1..]);
            }
        }
        first = sites.end;
    }
    if draft.providers.len() > MANY_ALIASES {
        let message = format!(
            "stack `{}` has {} provider aliases",
            stack.key,
            draft.providers.len()
        );
        let problem = warning(Code::ManyAliases, message)
            .at(stack.span)
            .note("each is a process of its own during a plan, and one dead region fails them all");
        diagnostics
            .push(problem.help("split the stack, for instance by account, and share a blueprint"));
    }
    let used: BTreeSet<&str> = draft
        .modules
        .iter()
        .flat_map(|module| &module.providers)
        .map(String::as_str)
        .collect();
    // One that the stack declares may be meant for the user's own files.
    let further = stack
        .providers
        .iter()
        .filter(|pair| !Cloud::has_provider(&pair.key));
    let mut providers = Vec::new();
    for pair in
        further.filter(|pair| used.contains(&*pair.key) || pair.span != crate::source::Span::NONE)
    {
        let mut block = Block::new("provider", &[&pair.key]);
        raw::set_arguments(&mut block, pair.value.all_pairs_of("args"));
        raw::set_blocks(&mut block, pair.value.all_pairs_of("blocks"), diagnostics);
        providers.push(Provider {
            name: pair.key.to_string(),
            place: None,
            block: (!block.body.is_empty()).then_some(block),
        });
    }
    draft.providers.extend(providers);
    for pair in stack
        .providers
        .iter()
        .filter(|pair| Cloud::has_provider(&pair.key) && pair.value.has("args"))
    {
        let problem = error(
            Code::ReservedName,
            format!("accounts configure the {} provider", pair.key),
        )
        .at(pair.span);
        diagnostics.push(problem.help("use the account's `provider_args`"));
    }
}

/// Reads each module's providers off its blocks.
fn assign(draft: &mut Draft, diagnostics: &mut Diagnostics) {
    let stack = draft.stack;
    for part in draft.parts.iter().filter(|part| part.role != Role::Output) {
        let item = &stack.items[part.item];
        let place = &stack.places[item.place];
        // `terraform_data` is built in.
        for name in needed(part, &item.fields, &place.account)
            .into_iter()
            .filter(|name| *name != "terraform")
        {
            let offered = place.account.cloud.providers();
            let problem = if !stack.providers.iter().any(|pair| &*pair.key == name) {
                let problem = error(
                    Code::UnknownProvider,
                    format!("the stack has no provider `{name}`"),
                );
                problem.help(format!(
                    "declare it: `providers: {{{name}: {{source: OWNER/{name}, version: \"~> 1.0\"}}}}`"
                ))
            } else if Cloud::has_provider(name)
                && (!offered.contains(&name) || (name == offered[0] && place.region.is_none()))
            {
                error(
                    Code::WrongPlace,
                    format!("`{}` has no {name} provider", place.id),
                )
            } else {
                if !draft.modules[item.place].providers.contains(name) {
                    draft.modules[item.place].providers.insert(name.to_owned());
                }
                continue;
            };
            diagnostics.push(
                problem.at(item
                    .fields
                    .get("type")
                    .or(item.fields.get("providers"))
                    .map_or(item.span, |node| node.span)),
            );
        }
    }
}

fn needed<'a>(part: &'a Part, fields: &'a Node, account: &Account) -> Vec<&'a str> {
    match fields.get("providers") {
        _ if part.block.kind != "module" => vec![ResourceType::provider_of(&part.block.labels[0])],
        Some(names) => names.items().iter().filter_map(Node::text).collect(),
        None => account.cloud.providers().to_vec(),
    }
}

struct Builder<'a, 'b> {
    draft: &'a mut Draft<'b>,
    templates: &'a Templates,
    diagnostics: &'a mut Diagnostics,
}

impl Builder<'_, '_> {
    fn alias(&mut self, provider: &str, index: usize) {
        let stack = self.draft.stack;
        let place = &stack.places[index];
        let account = &place.account;
        let mut arguments = Map::default();
        for (argument, suffix, what) in credentials::of(provider, &account.auth) {
            let name = format!("{}_{suffix}", account.prefix());
            arguments.insert(
                (*argument).into(),
                Value::safe_string(&format!("var.{name}")),
            );
            self.declare(
                name,
                &format!("The {what} of account {}.", account.key),
                account,
            );
        }
        let mut context = context(place);
        context.insert_value("credentials", arguments.into());
        let template = format!("providers/{provider}.tf.tera");
        match self
            .templates
            .blocks(&template, &context, &["provider"])
            .map(<[Block; 1]>::try_from)
        {
            Ok(Ok([mut block]))
                if block.name() == provider
                    && block.literal("alias").as_ref() == Some(&place.module) =>
            {
                let raw = stack
                    .provider_args
                    .get(&account.key)
                    .map_or(&[][..], |args| args.all_pairs_of(provider));
                raw::set_arguments(&mut block, raw);
                self.draft.providers.push(Provider {
                    name: provider.to_owned(),
                    place: Some(index),
                    block: Some(block),
                });
            }
            Ok(_) => self.diagnostics.push(error(
                Code::Template,
                format!("templates/{template} must render one provider block, with its alias"),
            )),
            // An account that lacks a key was reported already.
            Err(_) if self.diagnostics.has_errors() => {}
            Err(problem) => self
                .diagnostics
                .push(problem.label(account.span, "for this account")),
        }
    }

    /// Ephemeral, so that it stays out of plan files, and not empty, since providers then fall back on the environment.
    fn declare(&mut self, name: String, description: &str, account: &Account) {
        let description = hcl::quote(description);
        if let Some(other) = self.draft.variables.get(&name) {
            if other.get("description") != Some(&description) {
                let problem = error(
                    Code::NameClash,
                    format!(
                        "account `{}` needs the variable `{name}`, which is taken",
                        account.key
                    ),
                );
                let declared = self
                    .draft
                    .stack
                    .variables
                    .iter()
                    .find(|pair| *pair.key == name);
                self.diagnostics.push(
                    problem
                        .at(declared.map_or(account.span, |pair| pair.span))
                        .help("rename the variable or the account"),
                );
            }
            return;
        }
        let validation = Block::new("validation", &[])
            .with("condition", format!("var.{name} != \"\""))
            .with(
                "error_message",
                hcl::quote(
                    "An empty value would make the provider use whatever the environment holds.",
                ),
            );
        let block = Block::new("variable", &[&name])
            .with("description", description)
            .with("type", "string");
        let block = block
            .with("sensitive", "true")
            .with("ephemeral", "true")
            .with("nullable", "false")
            .with_block(validation);
        self.draft.variables.insert(name, block);
    }

    fn preflight(&mut self, provider: &str, index: usize, sites: &[Place]) {
        let mut context = context(&self.draft.stack.places[index]);
        context.insert(
            "regions",
            &sites
                .iter()
                .filter_map(Place::region_name)
                .collect::<Vec<_>>(),
        );
        match self.templates.blocks(
            &format!("stack/preflight_{provider}.tf.tera"),
            &context,
            &["data"],
        ) {
            Ok(blocks) => self
                .draft
                .checks
                .extend(blocks.into_iter().map(|block| block.explained(UNUSED))),
            Err(problem) => self.diagnostics.push(*problem),
        }
    }
}

fn context(place: &Place) -> Context {
    let account = &place.account;
    let (auth, clouds_yaml) = match &account.auth {
        Auth::Variables => ("variables", None),
        Auth::ApplicationCredential => ("application_credential", None),
        Auth::Oauth2 => ("oauth2", None),
        Auth::Env => ("env", None),
        Auth::CloudsYaml(name) => ("clouds_yaml", Some(name.as_str())),
    };
    let has_password = matches!(account.auth, Auth::Variables | Auth::Oauth2);
    let known = [
        ("alias", Some(place.module.as_str())),
        ("account", Some(&*account.key)),
        ("auth", Some(auth)),
        ("clouds_yaml", clouds_yaml),
        (
            "auth_url",
            place
                .region
                .as_ref()
                .map_or(account.auth_url(), |region| region.auth_url.as_deref()),
        ),
        ("region", place.region_name()),
        ("project", account.project()),
        (
            "domain",
            account
                .node
                .text_of("domain")
                .or_else(|| has_password.then(|| OVH.domain.as_str())),
        ),
        ("endpoint", account.api_endpoint()),
        ("visibility", Some(account.visibility())),
        ("account_id", account.node.text_of("account_id")),
    ];
    let mut context = Context::new();
    for (name, text) in known
        .into_iter()
        .filter_map(|(name, text)| Some((name, text?)))
    {
        context.insert_value(name, Value::normal_string(text));
    }
    context
}
