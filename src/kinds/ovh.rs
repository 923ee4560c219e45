//! What OVHcloud's managed services have in common: the second name of a region, the network that
//! they join, who may reach them, and their users and pools.

pub(super) mod buckets;
pub(super) mod databases;
pub(super) mod dns_records;
pub(super) mod kube_clusters;
pub(super) mod private_networks;
pub(super) mod registries;

use heck::ToSnakeCase;

use super::Scope;
use crate::catalog::{self, OVH};
use crate::diagnostic::{Code, error};
use crate::model::{Item, link_code};
use crate::providers;
use crate::yaml::Node;

/// A list of keys, or a map by key, as a list of maps that have `key`, `part` and `name` too.
/// A key's single value is under `value`.
fn members(written: Option<&Node>) -> Vec<Node> {
    let member = |key: &str, span, value: &Node| {
        let text = |text: &str| Node {
            span,
            ..Node::from(text)
        };
        let base = Node::map([
            ("key", text(key)),
            ("part", text(&key.to_snake_case())),
            ("name", text(key)),
        ]);
        let own = if value.is_map() {
            value.clone()
        } else {
            Node::map([("value", value.clone())])
        };
        Node {
            span,
            ..base.overridden_by(&own)
        }
    };
    let listed = written.into_iter().flat_map(Node::items);
    let listed = listed.filter_map(|item| Some(member(item.text()?, item.span, item)));
    let mapped = written.into_iter().flat_map(Node::pairs);
    listed
        .chain(mapped.map(|pair| member(&pair.key, pair.span, &pair.value)))
        .collect()
}

impl<'a> Scope<'a> {
    /// Buckets, databases and registries know a site by another name than compute does.
    fn need_storage_region(&mut self) {
        let Some(region) = self.region().filter(|region| region.storage.is_none()) else {
            return;
        };
        if region.is_local_zone() {
            return self.refuse_in_local_zone(&self.item.kind.name, self.item.span);
        }
        let problem = error(
            Code::MissingKey,
            format!(
                "{} use another name for {}, which is not known",
                self.item.kind.name, region.name
            ),
        );
        let help = format!("declare it: `{{name: {}, storage: NAME}}`", region.name);
        self.report(
            problem
                .at(self.item.span)
                .label(region.span, "this region")
                .help(help),
        );
    }

    /// A region that data is copied to, by its storage name. It is held to the stack's residency.
    fn copy_region(&mut self, written: &Node) -> Node {
        let Some(text) = written.text() else {
            return written.clone();
        };
        let declared = self.account().regions.iter().find(|region| {
            region
                .storage
                .iter()
                .chain([&region.name])
                .any(|name| name.eq_ignore_ascii_case(text))
        });
        let storage = declared.and_then(|region| region.storage.as_deref());
        let name = storage
            .or_else(|| catalog::region(&OVH.regions, text)?.storage.as_deref())
            .unwrap_or(text);
        let realm = self.account().endpoint.map(|endpoint| &endpoint.realm);
        let mut reachable = OVH
            .storage_regions
            .iter()
            .filter(|region| Some(&region.realm) == realm);
        let choices = reachable.clone().map(|region| region.name.as_str());
        let known = reachable.find(|region| region.name.eq_ignore_ascii_case(name));
        let problem = if known.is_none() && storage.is_none() {
            let problem = error(
                Code::UnknownRegion,
                format!("this account reaches no storage region `{text}`"),
            );
            Some(problem.at(written.span).suggest(text, choices))
        } else {
            let country = known
                .map(|region| &*region.country)
                .or_else(|| declared?.country.as_deref());
            self.stack
                .outside_residency(&format!("the copy in {name}"), written.span, country)
        };
        self.diagnostics.extend(problem);
        known.map_or(name, |region| &region.name).into()
    }

    /// For a type that the provider can find only by its ID.
    fn need_id_to_look_up(&mut self) {
        if !providers::is_uuid(&self.item.name) {
            let problem = error(
                Code::CannotLookUp,
                format!("the provider finds {} only by ID", self.item.kind.name),
            );
            self.report(
                problem
                    .at(self.fields.span_of("existing"))
                    .help("write `existing: UUID`"),
            );
        }
    }

    /// The network that a key names. It must have a part `subnet`, which also makes its users wait.
    fn subnet_owner(&mut self, key: &Node) -> Option<&'a Item> {
        let network = self.linked(key)?;
        if network.is_existing() && network.kind.name == "networks" {
            let problem = error(
                Code::CannotLookUp,
                format!("the subnet of `{}` is not known", network.key),
            );
            let problem = problem
                .at(key.span)
                .label(network.span, "only the network is looked up");
            self.report(
                problem.help("move it to `private_networks`, which look their subnets up too"),
            );
            return None;
        }
        Some(network)
    }

    /// Makes `allow` a list of `{cidr, description}`. A network's key stands for its range.
    fn allow(&mut self) {
        let listed = self
            .fields
            .items_of("allow")
            .iter()
            .map(|range| (None, range));
        let described = self
            .fields
            .pairs_of("allow")
            .map(|pair| (Some(&*pair.key), &pair.value));
        let mut ranges = Vec::new();
        for (description, written) in listed.chain(described) {
            let cidr = match written.link() {
                Some(index) => self
                    .subnet_owner(written)
                    .map(|_| Node::code(&link_code(index, "subnet.cidr"))),
                None => Some(
                    self.range(written)
                        .map_or(written.clone(), |range| range.to_string().into()),
                ),
            };
            let description = description.map(|text| ("description", text.into()));
            ranges.push(Node::map(
                [("cidr", cidr.into())].into_iter().chain(description),
            ));
        }
        self.set("allow", ranges);
    }

    /// The same for a service that is open until it has a restriction, and has none with no range.
    fn allow_or_anyone(&mut self) {
        let is_empty = |allow: &&Node| {
            allow.items().is_empty() && allow.pairs().next().is_none() && !allow.holds_invalid()
        };
        if let Some(allow) = self.fields.get("allow").filter(is_empty) {
            let problem =
                error(Code::InvalidValue, "an empty `allow` would let anyone in").at(allow.span);
            self.report(
                problem.help("give at least one range, or leave `allow` out to mean anyone"),
            );
        }
        self.allow();
    }
}
