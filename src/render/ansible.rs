//! The output that Ansible reads as its inventory. It is built on the outputs of the kinds that
//! have a `host_address`, and knows nothing else of them.

use std::collections::BTreeMap;

use smol_str::SmolStr;

use super::draft::{Draft, Part, Role};
use super::value;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, error, list, warning};
use crate::hcl::{self, Block};
use crate::model::{Item, Placed, Stack};
use crate::names::{EntryName, snake_case};
use crate::source::Span;

const OUTPUT: &str = "ansible_inventory";
const DESCRIPTION: &str = "For Ansible: save `output -json ansible_inventory` as hosts.json.";

/// The groups that Ansible makes by itself.
const BUILT_IN: [&str; 2] = ["all", "ungrouped"];

struct Host<'a> {
    item: &'a Item,
    /// It always has its site, so that a new region renames no host.
    name: String,
    /// Its code in the root.
    address: String,
    is_secret: bool,
}

pub(super) fn render(draft: &mut Draft, diagnostics: &mut Diagnostics) {
    let stack = draft.stack;
    if stack.node.flag("ansible") != Some(true) {
        return;
    }
    let asked = stack.node.span_of("ansible");
    diagnostics.extend(taken_name(draft, asked));
    check_groups(stack, asked, diagnostics);
    let mut hosts = Vec::new();
    for (index, item) in stack.items.iter().enumerate() {
        // An item that has no parts has had its error.
        if item.kind.has_hosts() && !draft.parts_of(index).is_empty() {
            match host(draft, index) {
                Some(host) => hosts.push(host),
                None => diagnostics.push(no_address(item).at(asked)),
            }
        }
    }
    let mut output = Block::new("output", &[OUTPUT])
        .with("description", hcl::quote(DESCRIPTION))
        .with("value", inventory(stack, &hosts));
    if hosts.iter().any(|host| host.is_secret) {
        output.set("sensitive", "true");
    }
    draft.ansible = Some(output);
}

/// `None` if a user's template has left the address out of the item's output.
fn host<'a>(draft: &Draft<'a>, index: usize) -> Option<Host<'a>> {
    let item = &draft.stack.items[index];
    let (kind, label) = (&item.kind.name, &item.label);
    let mut parts = draft.parts[draft.parts_of(index)].iter();
    let output = &parts.find(|part| is_output(part, kind))?.block;
    let keys = hcl::object_keys(output.get("value")?);
    let key = item.kind.host_address.iter().find(|it| keys.contains(it))?;
    let module = &draft.stack.places[item.place].module;
    Some(Host {
        item,
        // Playbooks make host names of these, which take no `_`.
        name: format!("{label}.{module}").replace('_', "-"),
        address: format!("module.{module}.{kind}.{label}.{key}"),
        is_secret: output.get("sensitive") == Some("true"),
    })
}

fn is_output(part: &Part, name: &str) -> bool {
    part.role == Role::Output && part.block.name() == name
}

/// In the form of Ansible's YAML inventory, which it reads from JSON too.
fn inventory(stack: &Stack, hosts: &[Host]) -> String {
    // An empty group stays, so that a playbook may name it.
    let entries = entries(stack).map(|entry| snake_case(&entry.pair.key));
    let mut groups: BTreeMap<SmolStr, Vec<&str>> = entries
        .chain(site_groups(stack).map(SmolStr::from))
        .map(|name| (name, Vec::new()))
        .collect();
    for Host { item, name, .. } in hosts {
        let site = stack.places[item.place].module.as_str().into();
        for group in [snake_case(&item.key), site] {
            groups.entry(group).or_default().push(name);
        }
    }
    let children = groups.into_iter().map(|(group, names)| {
        let members = value::object(names.into_iter().map(|name| (name, "{}".to_owned())));
        (group, value::object([("hosts", members)]))
    });
    let variables = |host: &Host| format!("{{ ansible_host = {} }}", host.address);
    let hosts = hosts.iter().map(|host| (&host.name, variables(host)));
    let all = value::object([
        ("hosts", value::object(hosts)),
        ("children", value::object(children)),
    ]);
    value::object([("all", all)])
}

fn entries(stack: &Stack) -> impl Iterator<Item = &Placed> {
    stack.entries.iter().filter(|entry| entry.kind.has_hosts())
}

fn site_groups(stack: &Stack) -> impl Iterator<Item = &str> {
    let sites = stack.places.iter().filter(|place| place.region.is_some());
    sites.map(|site| site.module.as_str())
}

/// A play for one group must not reach the hosts of another. One key under two kinds is one group.
fn check_groups(stack: &Stack, asked: Span, diagnostics: &mut Diagnostics) {
    let mut keys: BTreeMap<SmolStr, &str> = BTreeMap::new();
    for entry in entries(stack) {
        let group = snake_case(&entry.pair.key);
        let first = *keys.entry(group.clone()).or_insert(&entry.pair.key);
        let owner = if BUILT_IN.contains(&group.as_str()) {
            "Ansible itself".to_owned()
        } else if site_groups(stack).any(|site| site == group) {
            "a site".to_owned()
        } else if first != &*entry.pair.key {
            format!("`{first}`")
        } else {
            continue;
        };
        let problem = shared_group(&entry.name(), &group, &owner).at(entry.pair.span);
        diagnostics.push(problem.label(asked, "because of this"));
    }
    if keys.is_empty() && !diagnostics.has_errors() {
        let message = "this stack has no instances, so its Ansible inventory is empty";
        let problem = warning(Code::MissingKey, message).at(asked);
        diagnostics.push(problem.help("put `ansible: true` on the stack that has them"));
    }
}

fn shared_group(entry: &EntryName, group: &str, owner: &str) -> Diagnostic {
    let message = format!("`{entry}` would share the Ansible group `{group}` with {owner}");
    let help = format!("give it another key: `scaffold rename {entry} NEW`");
    error(Code::NameClash, message).help(help)
}

fn taken_name(draft: &Draft, asked: Span) -> Option<Diagnostic> {
    let message = format!("`ansible: true` writes an output `{OUTPUT}`, and there is one already");
    let problem = error(Code::NameClash, message);
    let mut own = draft.stack.outputs.iter();
    let problem = match own.find(|pair| &*pair.key == OUTPUT) {
        Some(pair) => problem.at(pair.span).label(asked, "asked for here"),
        None => {
            let part = draft.parts.iter().find(|part| is_output(part, OUTPUT))?;
            let kind = &draft.item_of(part).kind.name;
            let note = format!("the template of `{kind}` renders it");
            problem.at(asked).note(note)
        }
    };
    Some(problem.help("rename that output, or take out `ansible: true`"))
}

fn no_address(item: &Item) -> Diagnostic {
    let kind = &item.kind.name;
    let keys = list(&item.kind.host_address);
    let message = format!("the template of `{kind}` gives Ansible no address");
    error(Code::Template, message).help(format!(
        "have it render an output `{kind}`, whose value is an object with one of {keys}"
    ))
}
