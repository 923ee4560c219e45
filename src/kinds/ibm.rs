//! What the IBM Cloud kinds share: names, resource groups, and the subnets of a VPC.

use heck::{ToKebabCase, ToSnakeCase};
use serde_json::json;

use super::subject::Subject;
use crate::diagnostic::{Code, error};
use crate::estate::{Estate, Row};
use crate::hcl;
use crate::model::link_code;
use crate::source::Span;
use crate::yaml::Node;

const LONGEST_NAME: usize = 63;

/// The name of a lookup that entries share.
pub(super) fn lookup_label(prefix: &str, name: &str) -> String {
    format!(
        "{prefix}_{}",
        name.replace(|c: char| !c.is_ascii(), "_").to_snake_case()
    )
}

/// A group's name is looked up, and an expression is its ID.
pub(super) fn resource_group(subject: &mut Subject) {
    let Some(group) = subject
        .fields
        .get("resource_group")
        .or(subject.account().node.get("resource_group"))
    else {
        return;
    };
    let Some(name) = group.text() else {
        return subject.set("resource_group_id", group);
    };
    let label = lookup_label("group", name);
    subject.set(
        "resource_group_id",
        Node::code(&format!("data.ibm_resource_group.{label}.id")),
    );
    subject.set(
        "group_lookup",
        Node::map([("label", label.into()), ("name", name.into())]),
    );
}

/// The item's name must suit the VPC API, and be the only one of its kind in the region.
pub(super) fn claim_name(subject: &mut Subject) {
    check_name(subject, &subject.item.name, subject.name_span());
    subject.claim_name(subject.place.id.as_str());
}

pub(super) fn check_name(subject: &mut Subject, name: &str, span: Span) {
    let help = if name.len() > LONGEST_NAME {
        format!("give it a `name` of at most {LONGEST_NAME} characters")
    } else if is_name(name) {
        return;
    } else if is_name(&name.to_kebab_case()) {
        format!("write `name: {}`", name.to_kebab_case())
    } else {
        "give it a `name` of small letters, digits and `-` that starts with a letter".to_owned()
    };
    subject.report(
        error(
            Code::InvalidName,
            format!("IBM Cloud does not take the name `{name}`"),
        )
        .at(span)
        .help(help),
    );
}

pub(super) fn is_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_lowercase())
        && !name.ends_with('-')
        && name
            .chars()
            .all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-')
}

/// The subnet that `key` names in the item's `vpc`, or with no key its only one: its `id`, its
/// `zone`, and the zone's `number` where that is known.
pub(super) fn subnet(subject: &mut Subject, key: Option<&Node>) -> Option<Node> {
    let index = subject.fields.get("vpc")?.link()?;
    let vpc = subject.stack.linked(index);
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
            .at(subject.item.span),
        };
        if !vpc.fields.holds_invalid() {
            subject.report(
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

/// The account's group needs no word. Any other is given by its ID, which the state is sure of.
pub(super) fn recognise_resource_group(estate: &mut Estate, row: &mut Row) -> Option<()> {
    let main = row.main();
    let is_usual = estate.place(row).account.node.text_of("resource_group")
        == Some(main.text("resource_group_name"));
    let id = ["resource_group", "resource_group_id"]
        .map(|name| main.text(name))
        .into_iter()
        .find(|id| !id.is_empty());
    row.set(
        "resource_group",
        id.filter(|_| !is_usual)
            .map(|id| json!({"hcl": hcl::quote(id)})),
    );
    Some(())
}

/// The key of a subnet under its VPC's row.
pub(super) fn subnet_key<'a>(vpc: &'a Row, id: &str) -> Option<&'a str> {
    let cidr = vpc
        .objects
        .iter()
        .find(|part| part.id() == id)?
        .get("ipv4_cidr_block");
    let mut subnets = vpc.fields.get("subnets")?.as_object()?.iter();
    subnets
        .find(|(_, subnet)| subnet["cidr"] == *cidr)
        .map(|(key, _)| key.as_str())
}
