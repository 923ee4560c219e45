//! A stack's accounts, blueprints and settings.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use super::account::Account;
use super::backend::{self, Backend};
use super::budget::Budget;
use super::place::Place;
use super::project::Model;
use super::stack::Stack;
use super::states::States;
use super::{entries, inherit, versions};
use crate::catalog::Auth;
use crate::diagnostic::{Code, Diagnostics, error};
use crate::inventory::Inventory;
use crate::schema;
use crate::yaml::{Node, Pair, Value};

pub(super) struct Resolver<'a> {
    inventory: &'a Inventory,
    model: &'a Model,
    accounts: HashMap<&'a str, &'a Arc<Account>>,
    /// Every way to name a place of any stack, in lower case.
    selectors: HashSet<String>,
    providers: Node,
    states: States,
    budget: Budget,
}

impl<'a> Resolver<'a> {
    pub fn new(inventory: &'a Inventory, model: &'a Model, diagnostics: &mut Diagnostics) -> Self {
        let mut selectors = HashSet::new();
        for account in &model.accounts {
            selectors.insert(account.key.to_ascii_lowercase());
            for region in &account.regions {
                selectors.extend([
                    region.name.to_ascii_lowercase(),
                    format!("{}/{}", account.key, region.name).to_ascii_lowercase(),
                ]);
            }
        }
        Self {
            inventory,
            model,
            accounts: model
                .accounts
                .iter()
                .map(|account| (&*account.key, account))
                .collect(),
            selectors,
            providers: versions::providers(&inventory.root, diagnostics),
            states: States::default(),
            budget: Budget::default(),
        }
    }

    /// `None` once the project is past a limit.
    pub fn stack(&mut self, pair: &Pair, diagnostics: &mut Diagnostics) -> Option<Stack> {
        let node = &pair.value;
        let blueprints = self.blueprints(node, diagnostics);
        let merged = |section: &str, base: Node| inherit::section(section, base, &blueprints, node);
        let accounts = self.accounts(node, diagnostics);
        let mut stack = Stack {
            key: pair.key.clone(),
            span: pair.span,
            node: node.clone(),
            folder: format!("{}/{}", self.model.output, pair.key),
            places: accounts
                .iter()
                .flatten()
                .flat_map(|account| Place::all_of(account))
                .collect(),
            backend: diagnostics.in_stack(&pair.key, pair.span, node.span, |diagnostics| {
                Backend::resolve(pair, &self.model.name, diagnostics)
            }),
            shapes: self.model.shapes.clone(),
            entries: Vec::new(),
            entries_by_key: HashMap::new(),
            items: Vec::new(),
            needs: Vec::new(),
            needed_by: Vec::new(),
            layer: 0,
            borrowed: Vec::new(),
            is_placed: false,
            unplaced: Vec::new(),
            provider_args: BTreeMap::new(),
            projects: BTreeMap::new(),
            providers: merged("providers", self.providers.clone()),
            variables: merged("variables", Node::map([])),
            outputs: merged("outputs", Node::map([])),
        };
        self.budget
            .spend(stack.places.len(), 0, pair.span, diagnostics)?;
        self.states.claim(&stack, diagnostics);
        check_modules(&stack, diagnostics);
        stack.check_residency(diagnostics);
        // With an account or a blueprint unusable, every entry would seem wrong too.
        let used = node.one_or_many_of("use").len();
        if accounts.iter().any(Option::is_none) || blueprints.len() < used {
            stack.outputs.clear();
            return Some(stack);
        }
        diagnostics.in_stack(&pair.key, pair.span, node.span, |diagnostics| {
            check_settings(&stack, pair, diagnostics);
            for provider in &stack.providers {
                versions::check_age(&provider.key, provider.value.get("version"), diagnostics);
            }
            entries::place_all(
                &mut stack,
                &blueprints,
                &self.selectors,
                &mut self.budget,
                diagnostics,
            )
        })?;
        stack.is_placed = true;
        check_shared_environment(&stack, diagnostics);
        Some(stack)
    }

    fn accounts(
        &self,
        stack: &Node,
        diagnostics: &mut Diagnostics,
    ) -> Vec<Option<&'a Arc<Account>>> {
        let declared = || self.inventory.accounts.iter().map(|pair| &*pair.key);
        let Some(names) = stack.get("accounts") else {
            return declared()
                .map(|key| self.accounts.get(key).copied())
                .collect();
        };
        let mut find = |name: &Node| {
            let key = name.text()?;
            if !self.accounts.contains_key(key) && declared().all(|other| other != key) {
                diagnostics.push(
                    error(Code::UnknownPlace, format!("there is no account `{key}`"))
                        .at(name.span)
                        .suggest(key, declared()),
                );
            }
            self.accounts.get(key).copied()
        };
        names.one_or_many().iter().map(&mut find).collect()
    }

    fn blueprints(&self, stack: &Node, diagnostics: &mut Diagnostics) -> Vec<&'a Node> {
        let declared = &self.inventory.blueprints;
        let find = |name: &Node| {
            let key = name.text()?;
            let found = declared.iter().find(|pair| &*pair.key == key);
            if found.is_none() {
                let problem = error(
                    Code::UnknownReference,
                    format!("there is no blueprint `{key}`"),
                )
                .at(name.span);
                diagnostics.push(problem.suggest(key, declared.iter().map(|pair| &*pair.key)));
            }
            found.map(|pair| &pair.value)
        };
        stack
            .one_or_many_of("use")
            .iter()
            .filter_map(find)
            .collect()
    }
}

/// Reports the keys that a value of a top-level section lacks.
pub(super) fn check_complete(section: &str, pair: &Pair, diagnostics: &mut Diagnostics) {
    let alone = pair.value.with(Value::Map(Arc::new([pair.clone()])));
    let document = Node::map([
        ("version", 1.into()),
        ("name", "name".into()),
        (section, alone),
    ]);
    schema::INVENTORY.check_complete(&document, pair.span, diagnostics);
}

fn check_settings(stack: &Stack, pair: &Pair, diagnostics: &mut Diagnostics) {
    let section = |pairs: &[Pair]| Node::new(Value::Map(pairs.into()));

    let settings = Node::map([
        ("backend", section(backend::written(&stack.node).as_slice())),
        ("providers", section(&stack.providers)),
        ("outputs", section(&stack.outputs)),
    ]);
    check_complete(
        "stacks",
        &Pair {
            value: settings,
            ..pair.clone()
        },
        diagnostics,
    );
}

fn check_modules(stack: &Stack, diagnostics: &mut Diagnostics) {
    let mut first: HashMap<&str, &Place> = HashMap::new();
    for place in &stack.places {
        if let Some(other) = first.insert(&place.module, place) {
            let message = format!(
                "`{}` and `{}` would both be `module.{}`",
                other.id, place.id, place.module
            );
            let problem = error(Code::NameClash, message)
                .at(place.span())
                .label(other.span(), "the other one");
            diagnostics.push(problem.help("rename one of the accounts"));
        }
    }
}

/// The environment is one for all aliases, so accounts that read it must take the same credentials.
fn check_shared_environment(stack: &Stack, diagnostics: &mut Diagnostics) {
    let mut first: HashMap<&str, &Account> = HashMap::new();
    for account in stack.accounts().filter(|account| account.auth == Auth::Env) {
        let other = *first
            .entry(account.cloud.site_provider())
            .or_insert(account);
        let reason = if other.auth_url() != account.auth_url() {
            "they sign in at different URLs"
        } else if other.api_endpoint() != account.api_endpoint() {
            "they use different API endpoints"
        } else if let Some(reason) = &account.cloud.one_project_a_user
            && other.project_name() != account.project_name()
        {
            reason
        } else if other.node.text_of("account_id") != account.node.text_of("account_id") {
            "an API key belongs to one account"
        } else {
            continue;
        };
        let message = format!(
            "`{}` and `{}` both read the environment in stack `{}`, but {reason}",
            other.key, account.key, stack.key
        );
        let problem = error(Code::AuthMode, message)
            .at(account.node.span_of("auth"))
            .label(other.node.span_of("auth"), "the other one");
        diagnostics
            .push(problem.help("remove `auth: env`, so that each account has its own variables"));
    }
}
