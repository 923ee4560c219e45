//! What OVHcloud's managed services have in common: how they are ordered, the second name of a
//! region, the network that they join, who may reach them, and their users and pools.

use heck::ToSnakeCase;
use serde_json::{Map, Value};

use super::networks;
use super::subject::Subject;
use crate::catalog;
use crate::diagnostic::{Code, error};
use crate::estate::{Estate, Row, is_blank, link, text};
use crate::model::{Item, Region, link_code};
use crate::providers;
use crate::source::Span;
use crate::yaml::Node;

/// A user and its parts, which a bucket or a `project_users` entry may have.
pub(super) const USER: &str = "ovh_cloud_project_user";
pub(super) const S3_CREDENTIAL: &str = "ovh_cloud_project_user_s3_credential";
pub(super) const S3_POLICY: &str = "ovh_cloud_project_user_s3_policy";

/// A list of keys, or a map by key, as a list of maps that have `key`, `part` and `name` too.
/// A key's single value is under `value`.
pub(super) fn written_members(written: Option<&Node>) -> Vec<Node> {
    let listed = written.into_iter().flat_map(Node::items);
    let listed = listed.filter_map(|item| Some(member(item.text()?, item.span, item)));
    let mapped = written.into_iter().flat_map(Node::pairs);
    listed
        .chain(mapped.map(|pair| member(&pair.key, pair.span, &pair.value)))
        .collect()
}

fn member(key: &str, span: Span, value: &Node) -> Node {
    let [key, part] = [key, &key.to_snake_case()].map(|word| Node {
        span,
        ..Node::from(word)
    });
    let base = Node::map([("key", key.clone()), ("part", part), ("name", key)]);
    let own = if value.is_map() {
        value.clone()
    } else {
        Node::map([("value", value.clone())])
    };
    Node {
        span,
        ..base.overridden_by(&own)
    }
}

impl<'a> Subject<'a> {
    /// Whether the entry orders a service. It must, unless the service is there already.
    pub(super) fn check_order(&mut self, service: &str, id: &str) -> bool {
        let is_ordered = self.fields.flag("order") == Some(true);
        let is_present = self.fields.has("import") || self.item.is_existing();
        if is_ordered && is_present {
            let problem = error(
                Code::ConflictingKeys,
                format!("a {service} is ordered or already there, not both"),
            );
            self.report(problem.at(self.fields.span_of("order")).help(format!(
                "remove `order`: an imported {service} can then never be bought again"
            )));
        } else if !is_ordered && !is_present && !self.item.is_broken {
            let problem = error(Code::MissingKey, "nothing is ordered unasked").at(self.item.span);
            self.report(problem.help(format!(
                "add `import: {id}` to adopt a {service}, or `order: true` to order one"
            )));
        }
        is_ordered
    }

    /// Buckets, databases and registries know a site by another name than compute does.
    pub(super) fn need_storage_region(&mut self) {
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
    pub(super) fn copy_region(&mut self, written: &Node) -> Node {
        let Some(text) = written.text() else {
            return written.clone();
        };
        let declared = self
            .account()
            .regions
            .iter()
            .find(|region| is_called(region, text));
        let storage = declared.and_then(|region| region.storage.as_deref());
        let name = storage
            .or_else(|| {
                catalog::region(&self.account().cloud.regions, text)?
                    .storage
                    .as_deref()
            })
            .unwrap_or(text);
        let realm = self.account().endpoint.map(|endpoint| &endpoint.realm);
        let mut reachable = self
            .account()
            .cloud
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
    pub(super) fn need_id_to_look_up(&mut self) {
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
    pub(super) fn subnet_owner(&mut self, key: &Node) -> Option<&'a Item> {
        let network = self.linked(key)?;
        if !networks::has_subnet(network) {
            let problem = error(
                Code::CannotLookUp,
                format!("the subnet of `{}` is not known", network.key),
            );
            let problem = problem
                .at(key.span)
                .label(network.span, "only the network is looked up");
            self.report(
                problem.help("name its `subnet`, or move it to `private_networks`, which look their subnets up too"),
            );
            return None;
        }
        Some(network)
    }

    /// Makes `allow` a list of `{cidr, description}`. A network's key stands for its range.
    pub(super) fn allow(&mut self) {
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
    pub(super) fn allow_or_anyone(&mut self) {
        if let Some(allow) = self.fields.get("allow")
            && allow.pairs().next().is_none()
            && allow.items().is_empty()
            && !allow.holds_invalid()
        {
            let problem =
                error(Code::InvalidValue, "an empty `allow` would let anyone in").at(allow.span);
            self.report(
                problem.help("give at least one range, or leave `allow` out to mean anyone"),
            );
        }
        self.allow();
    }
}

/// The account's sites that OVHcloud knows by this name, for compute or for storage.
pub(super) fn sites(estate: &Estate, row: &Row, name: &str) -> Vec<usize> {
    let account = &estate.place(row).account;
    let mut sites = Vec::new();
    for (index, place) in estate.stack.places.iter().enumerate() {
        let is_named = place
            .region
            .as_deref()
            .is_some_and(|region| is_called(region, name));
        if is_named && place.account.key == account.key {
            sites.push(index);
        }
    }
    sites
}

/// Whether either name of a region is this one.
fn is_called(region: &Region, name: &str) -> bool {
    let mut names = region.storage.iter().chain([&region.name]);
    names.any(|own| own.eq_ignore_ascii_case(name))
}

/// Puts a row at the site of its network, or else at the first that fits its region.
pub(super) fn settle(estate: &Estate, row: &mut Row, region: &str, network_id: &str) -> Option<()> {
    let sites = sites(estate, row, region);
    let on_network = sites
        .iter()
        .find_map(|&site| Some((site, networks::row_of(estate, site, network_id)?)));
    row.place = on_network
        .map(|(site, _)| site)
        .or(sites.first().copied())?;
    row.set("network", on_network.map(|(_, network)| link(network)));
    Some(())
}

/// A list, or a map by description. A mixture of the two is left to raw arguments.
pub(super) fn allowed(ranges: &[Value], cidr: &str) -> Option<Value> {
    let described = ranges
        .iter()
        .filter(|range| !is_blank(&range["description"]));
    let described: Map<String, Value> = described
        .map(|range| (text(&range["description"]).to_owned(), range[cidr].clone()))
        .collect();
    match described.len() {
        0 => Some(ranges.iter().map(|range| range[cidr].clone()).collect()),
        count => (count == ranges.len()).then(|| described.into()),
    }
}
