//! Mistakes in the kinds and fields that clusters need: each is refused at its line, and its advice leads on.

use crate::inventories::{SITE, with_stack};
use crate::mistakes::refused;
use crate::project::{Project, assert_has};

const BASE: &str = "routers:
  core: {}
  inner: {external: false}
networks:
  app: {cidr: 10.1.0.0/24, router: core}
  back: {cidr: 10.2.0.0/24, router: inner}
security_groups:
  ssh: {}
floating_ips:
  door: {}
ports:
  edge: {network: app}
instances:
  node: {copies: 2, flavor: d2-2, image: Debian 12, networks: [app]}";

/// The base, with one more entry of a kind.
fn with_entry(kind: &str, entry: &str) -> String {
    let heading = format!("{kind}:\n");
    let lines = match BASE.split_once(&heading) {
        Some((before, after)) => match next_heading(after) {
            Some(end) => format!(
                "{before}{heading}{}  x: {entry}\n{}",
                &after[..end],
                &after[end..]
            ),
            None => format!("{BASE}\n  x: {entry}"),
        },
        None => format!("{BASE}\n{heading}  x: {entry}"),
    };
    with_stack(&lines)
}

fn next_heading(lines: &str) -> Option<usize> {
    let mut starts = lines.match_indices('\n').map(|(at, _)| at + 1);
    starts.find(|&at| !lines[at..].starts_with(' '))
}

/// `fix` is what the advice says to replace, and by what.
#[track_caller]
fn leads_on(kind: &str, entry: &str, code: &str, advice: &str, fix: (&str, &str)) {
    refused(&with_entry(kind, entry), code, advice);
    let entry = entry.replace('^', "");
    assert!(entry.contains(fix.0));
    let mended = Project::new(&with_entry(kind, &entry.replace(fix.0, fix.1)));
    mended.run("generate").ok().never_says("warning");
}

fn code_of(kind: &str, entry: &str) -> String {
    Project::generated(&with_entry(kind, entry)).read(SITE)
}

fn instance(fields: &str) -> String {
    format!("{{flavor: d2-2, image: Debian 12, {fields}}}")
}

#[test]
fn routers_and_their_networks() {
    for (kind, entry, code, advice, fix) in [
        (
            "routers",
            "{external: false, ^external_network: a}",
            "conflicting-keys",
            "remove one",
            ("external: false, ", ""),
        ),
        (
            "routers",
            "{routes: [{to: ^10.9.0.1/16, via: {hcl: '\"10.1.0.9\"'}}]}",
            "invalid-address",
            "10.9.0.0/16",
            (".1/16", ".0/16"),
        ),
        (
            "networks",
            "{cidr: ^10.1.0.0/16, router: core}",
            "address-clash",
            "range of its own",
            ("10.1.", "10.3."),
        ),
        (
            "networks",
            "{cidr: 10.3.0.0/24, router: core, gateway: ^false}",
            "conflicting-keys",
            "remove one",
            (", gateway: false", ""),
        ),
        (
            "networks",
            "{cidr: 10.3.0.0/24, ^subnet: a}",
            "conflicting-keys",
            "remove it",
            (", subnet: a", ""),
        ),
        (
            "networks",
            "{cidr: 10.3.0.0/24, router: ^cora}",
            "unknown-reference",
            "`core`",
            ("cora", "core"),
        ),
    ] {
        leads_on(kind, entry, code, advice, fix);
    }
    let routed = |route: &str| {
        with_stack(&BASE.replace("core: {}", &format!("core: {{routes: [{route}]}}")))
    };
    refused(
        &routed("{to: 'fd00::/64', via: ^10.1.0.9}"),
        "invalid-address",
        "other IP version",
    );
    let project = Project::new(&routed("{to: 10.9.0.0/16, via: 10.2.0.9}"));
    project.run("check").says("give its network `router: core`");
    project
        .edit("router: inner", "router: core")
        .run("generate")
        .ok()
        .never_says("warning");
    assert_has(
        &project.read(SITE),
        "depends_on = [openstack_networking_router_interface_v2.back_router_interface]",
    );
}

#[test]
fn what_would_do_nothing_or_not_fit_gets_a_warning() {
    for (kind, entry, warning, fix) in [
        (
            "ports",
            "{existing: vip, floating_ip: door}",
            "`floating_ip` does nothing",
            ", floating_ip: door",
        ),
        (
            "networks",
            "{existing: true, router: core}",
            "`router` does nothing",
            ", router: core",
        ),
        (
            "images",
            "{file: a.raw, min_disk: 30}\nvolumes:\n  a: {size: 20, image: x}",
            "does not fit",
            ", min_disk: 30",
        ),
    ] {
        let project = Project::new(&with_entry(kind, entry));
        project.run("check").says(warning);
        project
            .edit(fix, "")
            .run("generate")
            .ok()
            .never_says("warning");
    }
}

#[test]
fn yes_is_still_true_where_a_key_would_do() {
    let project = Project::generated(&with_stack(&format!(
        "networks: {{app: {{cidr: 10.1.0.0/24, router: yes}}}}\ninstances: {{web: {}}}",
        instance("networks: [app], floating_ip: 'True'")
    )));
    for block in [
        "router_v2\" \"app_router",
        "floatingip_v2\" \"web_floating_ip",
    ] {
        assert_has(&project.read(SITE), block);
    }
}

#[test]
fn interfaces_and_addresses() {
    for (fields, code, advice, fix) in [
        (
            "networks: [back], floating_ip: ^door",
            "missing-key",
            "router: true",
            ("back", "app"),
        ),
        (
            "networks: [^{ip: 10.1.0.9}]",
            "missing-key",
            "add `network`",
            ("{ip", "{network: app, ip"),
        ),
        (
            "networks: [{network: app, ^address_pairs: [edge]}]",
            "missing-key",
            "ports: true",
            ("networks:", "ports: true, networks:"),
        ),
        (
            "networks: [{port: edge, ^ip: 10.1.0.9}]",
            "conflicting-keys",
            "`ports.edge`",
            (", ip: 10.1.0.9", ""),
        ),
        (
            "networks: [{port: edge}], ^security_groups: [ssh]",
            "conflicting-keys",
            "give them to the port",
            ("[ssh]", "null"),
        ),
        (
            "networks: [{port: edge}, back], ^security_groups: [ssh]",
            "conflicting-keys",
            "ports: true",
            ("networks:", "ports: true, networks:"),
        ),
        (
            "copies: 2, networks: [{port: ^edge}]",
            "address-clash",
            "address_pairs",
            (
                "networks: [{port: edge}]",
                "ports: true, networks: [{network: app, address_pairs: [edge]}]",
            ),
        ),
        (
            "copies: 2, networks: [app], floating_ip: ^door",
            "address-clash",
            "take it from one",
            ("floating_ip: door", "per_copy: {1: {floating_ip: door}}"),
        ),
        (
            "copies: 2, networks: [{network: app, ip: ^10.1.0.9}]",
            "address-clash",
            "{from: ADDRESS}",
            ("10.1.0.9", "{from: 10.1.0.9}"),
        ),
        (
            "copies: [a], networks: [{network: app, ip: {from: ^10.1.0.9}}]",
            "invalid-address",
            "a number from 1",
            ("[a]", "[a1]"),
        ),
        (
            "copies: 2, networks: [{network: app, ip: {from: ^10.1.0.254}}]",
            "invalid-address",
            "inside the range",
            ("254", "253"),
        ),
        (
            "networks: [{network: app, ip: {from: ^10.1.0.9, hcl: a}}]",
            "conflicting-keys",
            "remove the other",
            (", hcl: a", ""),
        ),
        (
            "networks: [{network: app, access: true}, {network: back, access: ^yes}]",
            "conflicting-keys",
            "one interface",
            (", access: yes", ""),
        ),
        (
            "ports: true, networks: [{network: app, port_security: false, ^address_pairs: [10.0.0.0/8]}]",
            "conflicting-keys",
            "remove `address_pairs`",
            (", address_pairs: [10.0.0.0/8]", ""),
        ),
    ] {
        leads_on("instances", &instance(fields), code, advice, fix);
    }
    let both = with_entry(
        "instances",
        &instance("networks: [{port: edge}], floating_ip: ^door"),
    );
    let both = both.replace(
        "edge: {network: app",
        "edge: {floating_ip: true, network: app",
    );
    refused(&both, "conflicting-keys", "remove one");
    let project = Project::generated(&both.replace(", floating_ip: ^door", ""));
    let outputs = project.read(&SITE.replace("main.tf", "outputs.tf"));
    assert_eq!(
        outputs
            .matches("floatingip_v2.edge_floating_ip.address")
            .count(),
        2
    );
}

#[test]
fn root_volumes_and_images() {
    for (kind, entry, code, advice, fix) in [
        (
            "instances",
            "{flavor: d2-2, ^root_volume: {size: 9}}",
            "missing-key",
            "add the `image`",
            ("{flavor", "{image: a, flavor"),
        ),
        (
            "images",
            "{url: ^'https://example.org/a.img'}",
            "missing-key",
            "disk_format",
            ("{url", "{disk_format: qcow2, url"),
        ),
        (
            "images",
            "{^url: 'https://example.org/a.raw', file: a.raw}",
            "conflicting-keys",
            "remove one",
            (", file: a.raw", ""),
        ),
        (
            "images",
            "{file: a.raw, web_download: ^true}",
            "conflicting-keys",
            "remove `web_download`",
            (", web_download: true", ""),
        ),
        (
            "images",
            "{file: ^a.raw.xz}",
            "invalid-value",
            "unpack",
            (".xz", ""),
        ),
        (
            "images",
            "{url: ^'https://example.org/a.raw.xz', web_download: true}",
            "invalid-value",
            "remove `web_download`",
            (", web_download: true", ""),
        ),
    ] {
        leads_on(kind, entry, code, advice, fix);
    }
    refused(
        &with_stack("images: {^a: {}}"),
        "missing-key",
        "add `url` or `file`",
    );
    let both = "volumes: {a: {size: 9, image: a}}\ninstances: {a: {flavor: d2-2, boot_volume: a, ^root_volume: {size: 9}}}";
    refused(&with_stack(both), "conflicting-keys", "root_volume: null");
    Project::generated(&with_stack(
        &both.replace("^root_volume: {size: 9}", "root_volume: null"),
    ));
    let packed = code_of("images", "{url: 'https://example.org/a.QCOW2.xz?b=c.raw'}");
    assert_has(&packed, "disk_format = \"qcow2\"");
    assert_has(&packed, "decompress = true");
}

#[test]
fn an_image_is_a_key_if_there_is_one_and_else_a_name() {
    let project = Project::new(&(with_stack("use: base") + "include: [more/*.yaml]\n"));
    project.write(
        "more/base.yaml",
        "blueprints:
  base:
    images: {own: {file: disks/own.raw}}
    volumes: {a: {size: 9, image: own}, b: {size: 9, image: 22.04}}
    instances: {web: {flavor: d2-2, image: own}}",
    );
    project.run("generate").ok();
    let code = project.read(SITE);
    assert_has(&code, "local_file_path = \"../../more/disks/own.raw\"");
    assert_has(&code, "name = \"22.04\"");
    assert_eq!(
        code.matches("= openstack_images_image_v2.own.id").count(),
        2
    );
    project.run("rename images.own mine").ok();
    assert_eq!(
        project
            .read("more/base.yaml")
            .matches("image: mine")
            .count(),
        2
    );
}

#[test]
fn listeners() {
    for (listener, code, advice, fix) in [
        (
            "{port: 80}, b: {protocol: http, port: ^80}",
            "address-clash",
            "its own port",
            ("http", "udp"),
        ),
        (
            "{port: 80, members: [node, ^node.2]}",
            "name-clash",
            "remove one",
            (", node.2", ""),
        ),
        (
            "{port: 80, members: ^nod}",
            "unknown-reference",
            "`node`",
            ("nod", "node"),
        ),
        (
            "{port: 80, members: [^10.1.0.0/24]}",
            "invalid-address",
            "write an address",
            ("0/24", "9"),
        ),
        (
            "{port: 80, ^certificate: a}",
            "conflicting-keys",
            "terminated_https",
            ("{port", "{protocol: terminated_https, port"),
        ),
        (
            "{port: 80, allow: [^'::/0']}",
            "invalid-address",
            "remove this range",
            (", allow: ['::/0']", ""),
        ),
        (
            "{port: 80, health_check: {type: tcp, ^path: /}}",
            "conflicting-keys",
            "`http`",
            ("tcp", "http"),
        ),
        (
            "{port: 53, protocol: udp, health_check: {type: ^ping}}",
            "invalid-value",
            "leave `type` out",
            ("type: ping", ""),
        ),
    ] {
        let entry = format!("{{network: app, listeners: {{a: {listener}}}}}");
        leads_on("load_balancers", &entry, code, advice, fix);
    }
    let bare = "{network: app, listeners: {^a: {protocol: terminated_https, port: 443}}}";
    leads_on(
        "load_balancers",
        bare,
        "missing-key",
        "protocol: https",
        ("terminated_", ""),
    );
}

#[test]
fn a_member_on_another_network_names_its_subnet() {
    let code = code_of(
        "load_balancers",
        "{network: back, listeners: {a: {port: 80, members: node.2}}}",
    );
    assert_has(
        &code,
        "address = openstack_compute_instance_v2.node_2.access_ip_v4 protocol_port = 80 \
         subnet_id = openstack_networking_subnet_v2.app_subnet.id",
    );
    assert!(!code.contains("member_node_1"));
}

fn rules(written: &str) -> Vec<String> {
    let project = Project::new(&with_stack(&format!("security_groups: {written}")));
    let created = project.forecast("generate").into_iter();
    created
        .filter_map(|line| Some(line.split_once("rule_v2.a_")?.1.to_owned()))
        .collect()
}

#[test]
fn a_rule_with_lists_is_one_for_each_pair() {
    assert_eq!(
        rules("{a: {rules: [{ports: [22, 80-81], from: [a, 10.0.0.0/8]}]}}"),
        [
            "in_tcp_22_10_0_0_0_8",
            "in_tcp_22_group_a",
            "in_tcp_80_to_81_10_0_0_0_8",
            "in_tcp_80_to_81_group_a"
        ]
    );
    for (rule, expected) in [
        (
            "{from: any}",
            &["in_any_anywhere", "in_any_anywhere_v6"][..],
        ),
        (
            "{from: any, ports: any, ethertype: IPv4}",
            &["in_tcp_anywhere"],
        ),
        (
            "{to: any, protocol: icmpv6}",
            &["out_ipv6_icmp_anywhere_v6"],
        ),
    ] {
        assert_eq!(rules(&format!("{{a: {{rules: [{rule}]}}}}")), expected);
    }
    // A group that has this key keeps it.
    assert_eq!(
        rules("{any: {}, a: {rules: [{from: any}]}}"),
        ["in_any_group_any"]
    );
    let twice =
        "security_groups: {a: {rules: [{ports: [22, 23], from: a}, ^{ports: 23, from: a}]}}";
    refused(&with_stack(twice), "duplicate-rule", "remove one");
}

#[test]
fn a_protocol_has_ports_by_its_number_too() {
    let sctp = "{a: {rules: [{protocol: 132, ports: 22, from: a}]}}";
    assert_eq!(rules(sctp), ["in_132_22_group_a"]);
    let gre = "security_groups: {a: {rules: [{protocol: 47, ports: ^22, from: a}]}}";
    refused(&with_stack(gre), "invalid-value", "has no ports");
}

#[test]
fn pairs_and_members_count_towards_the_limit() {
    let many = |each: &dyn Fn(usize) -> String| (1..=400).map(each).collect::<Vec<_>>().join(", ");
    let ports = many(&|n| n.to_string());
    let ranges = many(&|n| format!("10.{}.{}.0/24", n / 256, n % 256));
    let rule =
        format!("security_groups: {{a: {{rules: [{{ports: [{ports}], from: [{ranges}]}}]}}}}");
    Project::new(&with_stack(&rule)).refuses("generate", "over-limit");
    let listeners = many(&|n| format!("l{n}: {{port: {n}, members: node}}"));
    let balancer = with_entry(
        "load_balancers",
        &format!("{{network: app, listeners: {{{listeners}}}}}"),
    );
    Project::new(&balancer.replace("copies: 2", "copies: 1000")).refuses("generate", "over-limit");
}
