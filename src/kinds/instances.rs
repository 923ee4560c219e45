//! `instances`: what one boots from, its interfaces and its volumes.

use heck::ToSnakeCase;

use super::address::{overlap, range_of};
use super::{Scope, networks, volumes};
use crate::catalog::OVH;
use crate::diagnostic::{Code, error, warning};
use crate::model::{Cloud, link_code};
use crate::providers;
use crate::yaml::Node;

/// Nova takes 65,535 bytes of base64.
const USER_DATA_BYTES: usize = 65_535 / 4 * 3;

pub(super) fn prepare(scope: &mut Scope) {
    let fields = scope.fields;
    scope.check_zone(fields.get("zone"));
    scope.set(
        "flavor_is_id",
        fields.text_of("flavor").is_some_and(providers::is_uuid),
    );
    boot(scope);
    let interfaces = interfaces(scope);
    floating_ip(scope, &interfaces);
    scope.set("interfaces", interfaces);
    let attachments = attachments(scope);
    scope.set("attachments", attachments);
    if fields
        .text_of("user_data")
        .is_some_and(|data| data.len() > USER_DATA_BYTES)
    {
        let problem = error(
            Code::InvalidValue,
            format!("Nova takes at most {USER_DATA_BYTES} bytes of user data"),
        );
        scope.report(
            problem
                .at(fields.span_of("user_data"))
                .help("have the instance download the rest"),
        );
    }
}

fn boot(scope: &mut Scope) {
    let fields = scope.fields;
    scope.set(
        "image_is_id",
        fields.text_of("image").is_some_and(providers::is_uuid),
    );
    let is_said_elsewhere = fields.has("import")
        || fields
            .get("blocks")
            .is_some_and(|blocks| blocks.has("block_device"));
    match (fields.pair("image"), fields.pair("boot_volume")) {
        (Some(image), Some(volume)) => {
            let problem = error(
                Code::ConflictingKeys,
                "an instance boots from `image` or from `boot_volume`, not both",
            );
            scope.report(
                problem
                    .at(image.span)
                    .label(volume.span, "and this")
                    .help("put the image on the volume; `image: null` drops an inherited one"),
            );
        }
        (None, None) if !is_said_elsewhere => {
            scope.report(
                error(Code::MissingKey, "the instance has nothing to boot from")
                    .at(scope.item.span)
                    .help("add `image` or `boot_volume`"),
            );
        }
        _ => {}
    }
    let Some((key, volume)) = fields
        .get("boot_volume")
        .and_then(|key| Some((key, scope.linked(key)?)))
    else {
        return;
    };
    if !volume.is_existing()
        && !volume.is_broken
        && ["image", "import", "args"]
            .iter()
            .all(|source| !volume.fields.has(source))
    {
        let problem = error(
            Code::MissingKey,
            format!(
                "volume `{}` is empty, so nothing can boot from it",
                volume.key
            ),
        );
        scope.report(
            problem
                .at(key.span)
                .label(volume.span, "this volume")
                .help("give the volume an `image`"),
        );
    }
    let is_multiattach = shared_volume(scope, key)
        .is_some_and(|attachment| attachment.flag("multiattach") == Some(true));
    scope.set("boot_multiattach", is_multiattach);
}

fn interfaces(scope: &mut Scope) -> Vec<Node> {
    let public = [Node {
        span: scope.item.span,
        ..Node::from("public")
    }];
    let written = match scope.fields.get("networks") {
        Some(networks) => networks.items(),
        None if scope.account().cloud == Cloud::Ovh => &public[..],
        None => {
            let problem = warning(
                Code::MissingKey,
                "the instance names no network, which fails if its project sees several",
            );
            scope.report(
                problem
                    .at(scope.item.span)
                    .help("add `networks`; `networks: []` lets the cloud choose"),
            );
            &[]
        }
    };
    let mut interfaces: Vec<Node> = Vec::new();
    for (position, interface) in written.iter().enumerate() {
        let key = interface.get("network").unwrap_or(interface);
        let Some(name) = key.text() else { continue };
        let network = scope.linked(key);
        let cidr = network.and_then(|network| network.fields.get("cidr"));
        for other in written[..position]
            .iter()
            .map(|other| other.get("network").unwrap_or(other))
        {
            let ranges = range_of(cidr).zip(
                scope
                    .linked(other)
                    .and_then(|other| range_of(other.fields.get("cidr"))),
            );
            if other.text() == Some(name) || ranges.is_some_and(|(a, b)| overlap(a, b)) {
                let problem = error(
                    Code::AddressClash,
                    "two interfaces of one instance have overlapping ranges",
                )
                .at(key.span);
                scope.report(
                    problem
                        .label(other.span, "the other one")
                        .help("give each network a range of its own"),
                );
            }
        }
        if let Some(ip) = interface.get("ip") {
            fixed_address(scope, ip, key);
        }
        // Going through the subnet makes the instance wait for it.
        let has_subnet = network
            .is_some_and(|network| !network.is_existing() || network.kind.name != "networks");
        let link = |path: &str| key.link().map(|index| Node::code(&link_code(index, path)));
        interfaces.push(Node::map([
            ("part", name.to_snake_case().into()),
            ("network", network.map(|_| key).into()),
            (
                "public_name",
                network
                    .is_none()
                    .then(|| public_network(scope, key))
                    .flatten()
                    .into(),
            ),
            (
                "network_id",
                link(if has_subnet {
                    "subnet.network_id"
                } else {
                    "id"
                })
                .into(),
            ),
            ("subnet_id", link("subnet.id").filter(|_| has_subnet).into()),
            ("ip", interface.get("ip").into()),
        ]));
    }
    interfaces
}

fn public_network<'a>(scope: &mut Scope<'a>, key: &Node) -> Option<&'a str> {
    let account = scope.account();
    if let Some(preset) = account.preset.filter(|preset| preset.requires_floating_ip) {
        let problem = error(
            Code::NotOffered,
            format!(
                "instances on {} cannot join the external network",
                preset.name
            ),
        );
        scope.report(
            problem
                .at(key.span)
                .help("use a network with `router: true`, and `floating_ip: true`"),
        );
    }
    let is_metal = scope
        .fields
        .text_of("flavor")
        .is_some_and(|flavor| flavor.starts_with("bm-"));
    if is_metal && account.cloud == Cloud::Ovh && !account.node.has("external_network") {
        return Some(&OVH.metal_external_network);
    }
    scope.external_network(key.span)
}

fn fixed_address(scope: &mut Scope, ip: &Node, key: &Node) {
    let network = scope.linked(key).map(|network| &network.fields);
    let Some(address) = scope.address(ip, network.and_then(|network| network.get("cidr"))) else {
        return;
    };
    let taken = scope.claim(
        format!(
            "address {} {} {:?} {address}",
            scope.stack.key,
            scope.place.id,
            key.link()
        ),
        ip.span,
    );
    let problem = |message: String| error(Code::AddressClash, message).at(ip.span);
    if let Some((_, other)) = taken {
        let problem =
            problem(format!("{address} is given to two instances")).label(other.span, "also here");
        scope.report(problem.help("give each its own, with `per_copy` for copies"));
    } else if network.and_then(networks::gateway) == Some(address) {
        scope.report(
            problem(format!("{address} is the network's gateway")).help("choose another address"),
        );
    } else if address.is_ipv6() && scope.fields.flag("ports") != Some(true) {
        scope.report(
            error(Code::InvalidAddress, "a fixed IPv6 address needs a port")
                .at(ip.span)
                .help("add `ports: true`"),
        );
    }
}

/// Neutron refuses the address until the subnet is routed, and nothing else would order the two.
fn floating_ip(scope: &mut Scope, interfaces: &[Node]) {
    let span = scope.fields.span_of("floating_ip");
    if scope.fields.flag("floating_ip") != Some(true)
        || scope
            .fields
            .get("networks")
            .is_some_and(Node::holds_invalid)
    {
        return;
    }
    scope.refuse_in_local_zone("floating IPs", span);
    scope.external_network(span);
    let routed = interfaces.iter().find_map(|interface| {
        let index = interface.get("network")?.link()?;
        let route = networks::route(scope, index);
        (route.is_some() || scope.stack.items[index].is_existing())
            .then(|| interface.overridden_by(&Node::map([("route", route.into())])))
    });
    match routed {
        Some(interface) => scope.set("floating_interface", interface),
        None => {
            let problem = error(
                Code::MissingKey,
                "a floating IP needs an interface on a routed private network",
            )
            .at(span);
            scope.report(problem.help(
                "add a network with `router: true`, or a private network with `gateway: true`",
            ));
        }
    }
}

fn attachments(scope: &mut Scope) -> Vec<Node> {
    let mut attachments = Vec::new();
    for item in scope
        .fields
        .get("volumes")
        .map_or(&[][..], Node::one_or_many)
    {
        attachments.extend(shared_volume(scope, item));
        for pair in item.pairs() {
            volumes::check_type(scope, &pair.value);
            attachments.push(Node::map([
                ("part", pair.key.to_snake_case().into()),
                ("name", format!("{}-{}", scope.item.name, pair.key).into()),
                ("own", pair.value.clone()),
                (
                    "multiattach",
                    volumes::is_multiattach(scope, &pair.value).into(),
                ),
            ]));
        }
    }
    attachments
}

/// The attachment of a volume that is an entry of its own.
fn shared_volume(scope: &mut Scope, key: &Node) -> Option<Node> {
    let volume = scope.linked(key)?;
    let is_multiattach = volumes::is_multiattach(scope, &volume.fields);
    let earlier = scope.claim(
        format!("volume {} {}", scope.stack.key, key.link()?),
        key.span,
    );
    let most = if scope.account().cloud == Cloud::Ovh {
        OVH.multiattach_instances
    } else {
        usize::MAX
    };
    if let Some((count, other)) = &earlier {
        let (fault, help) = match () {
            () if other.item == scope.index => ("twice to one instance".to_owned(), "name it once"),
            () if !is_multiattach => (
                "to two instances, but its type is not multiattach".to_owned(),
                "use a type from the account's `multiattach_types`, or `volumes: [{KEY: {size: N}}]` for one volume a copy",
            ),
            () if *count >= most => (
                format!("to more than {most} instances"),
                "use several volumes",
            ),
            () => (String::new(), ""),
        };
        if !fault.is_empty() && !volume.is_broken {
            let problem = error(
                Code::VolumeShared,
                format!("volume `{}` is attached {fault}", volume.key),
            )
            .at(key.span);
            scope.report(
                problem
                    .label(other.span, "also attached here")
                    .label(volume.span, "the volume")
                    .help(help),
            );
        }
    }
    let zones = scope
        .fields
        .text_of("zone")
        .zip(volume.fields.text_of("zone"));
    if let Some((here, there)) = zones.filter(|(here, there)| here != there && !is_multiattach) {
        let problem = error(
            Code::ReferenceElsewhere,
            format!(
                "volume `{}` is in {there}, but the instance is in {here}",
                volume.key
            ),
        );
        scope.report(problem.at(key.span).help("put both in one zone"));
    }
    // Attachments of one volume that run at once fail, so each waits for the one before.
    let part = key.text()?.split('.').next()?.to_snake_case();
    let after = earlier.map(|(_, other)| {
        let boots_from_it = scope.stack.items[other.item]
            .fields
            .get("boot_volume")
            .and_then(Node::link)
            == key.link();
        Node::code(&link_code(
            other.item,
            &if boots_from_it {
                String::new()
            } else {
                format!("{part}_attachment")
            },
        ))
    });
    Some(Node::map([
        ("part", part.into()),
        ("volume", key.clone()),
        ("multiattach", is_multiattach.into()),
        ("after", after.into()),
    ]))
}
