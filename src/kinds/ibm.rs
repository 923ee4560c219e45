//! What the IBM Cloud kinds share: names, resource groups, and the subnets of a VPC.

pub(super) mod clusters;
pub(super) mod instances;
pub(super) mod secrets_managers;
pub(super) mod ssh_keys;
pub(super) mod vpcs;

use heck::{ToKebabCase, ToSnakeCase};

use super::Scope;
use crate::diagnostic::{Code, error};
use crate::model::link_code;
use crate::source::Span;
use crate::yaml::Node;

const LONGEST_NAME: usize = 63;

/// The name of a lookup that entries share.
fn lookup_label(prefix: &str, name: &str) -> String {
    format!(
        "{prefix}_{}",
        name.replace(|c: char| !c.is_ascii(), "_").to_snake_case()
    )
}

/// A group's name is looked up, and an expression is its ID.
fn resource_group(scope: &mut Scope) {
    let Some(group) = scope
        .fields
        .get("resource_group")
        .or(scope.account().node.get("resource_group"))
    else {
        return;
    };
    let Some(name) = group.text() else {
        return scope.set("resource_group_id", group);
    };
    let label = lookup_label("group", name);
    scope.set(
        "resource_group_id",
        Node::code(&format!("data.ibm_resource_group.{label}.id")),
    );
    scope.set(
        "group_lookup",
        Node::map([("label", label.into()), ("name", name.into())]),
    );
}

/// The item's name must suit the VPC API, and be the only one of its kind in the region.
fn claim_name(scope: &mut Scope) {
    let span = scope
        .fields
        .get("name")
        .map_or(scope.item.span, |name| name.span);
    check_name(scope, &scope.item.name, span);
    scope.claim_name(&scope.place.id);
}

fn check_name(scope: &mut Scope, name: &str, span: Span) {
    let help = match () {
        () if name.len() > LONGEST_NAME => {
            format!("give it a `name` of at most {LONGEST_NAME} characters")
        }
        () if is_name(name) => return,
        () if is_name(&name.to_kebab_case()) => format!("write `name: {}`", name.to_kebab_case()),
        () => {
            "give it a `name` of small letters, digits and `-` that starts with a letter".to_owned()
        }
    };
    scope.report(
        error(
            Code::InvalidName,
            format!("IBM Cloud does not take the name `{name}`"),
        )
        .at(span)
        .help(help),
    );
}

fn is_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_lowercase())
        && !name.ends_with('-')
        && name
            .chars()
            .all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-')
}

/// The subnet that `key` names in the item's `vpc`, or with no key its only one: its `id`, its
/// `zone`, and the zone's `number` where that is known.
fn subnet(scope: &mut Scope, key: Option<&Node>) -> Option<Node> {
    let index = scope.fields.get("vpc")?.link()?;
    let vpc = &scope.stack.items[index];
    let subnets = vpc.fields.pairs_of("subnets");
    let keys = subnets.clone().map(|pair| &*pair.key);
    let wanted = match key {
        Some(key) => Some(key.text()?),
        None => keys.clone().next().filter(|_| keys.clone().count() == 1),
    };
    let Some(found) = subnets.clone().find(|pair| Some(&*pair.key) == wanted) else {
        let problem = match wanted.zip(key) {
            Some((name, key)) => error(
                Code::UnknownReference,
                format!("VPC `{}` has no subnet `{name}`", vpc.key),
            )
            .at(key.span),
            None => error(
                Code::MissingKey,
                format!("this needs a `subnet` of VPC `{}`", vpc.key),
            )
            .at(scope.item.span),
        };
        if !vpc.fields.holds_invalid() {
            scope.report(
                problem
                    .label(vpc.span, "the VPC")
                    .suggest(wanted.unwrap_or_default(), keys),
            );
        }
        return None;
    };
    let attribute = |name: &str| Node::code(&link_code(index, &format!("{}.{name}", found.key)));
    Some(Node::map([
        ("id", attribute("id")),
        ("zone", attribute("zone")),
        ("number", found.value.get("zone").into()),
    ]))
}
