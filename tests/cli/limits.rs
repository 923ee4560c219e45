//! Values that a cloud refuses or reads back otherwise, whichever way they reach the code.

use crate::inventories::{UUID, with_stack};
use crate::mistakes::refused;
use crate::project::{Project, assert_has};

const GRA: &str = "terraform/prod/modules/eu_gra11/main.tf";
const LAN: &str = "networks:\n  lan: {cidr: 10.1.0.0/24}\nsecurity_groups:\n  ssh: {}\n";

pub fn on_ibm(lines: &str) -> String {
    let indented: String = lines.lines().map(|line| format!("    {line}\n")).collect();
    format!(
        "version: 1\nname: acme\naccounts:\n  ibm: {{cloud: ibm, regions: [eu-de]}}\nstacks:\n  prod:\n{indented}"
    )
}

/// Each row has an inventory with a `?`, a value for it that is refused, one that passes, and words of the refusal.
#[track_caller]
fn check_pairs(rows: &[(String, &str, &str, &str)]) {
    for (inventory, wrong, right, words) in rows {
        Project::new(&inventory.replace('?', wrong))
            .run("check")
            .exits(1)
            .says(words);
        Project::new(&inventory.replace('?', right))
            .run("check")
            .ok();
    }
}

fn raw(resource_type: &str, args: &str) -> String {
    with_stack(&format!(
        "{LAN}resources:\n  it: {{type: {resource_type}, args: {{{args}}}}}"
    ))
}

fn instance(fields: &str) -> String {
    with_stack(&format!(
        "{LAN}instances:\n  web: {{flavor: b3-8, image: Debian 12, networks: [lan], {fields}}}"
    ))
}

fn pool(fields: &str) -> String {
    with_stack(&format!(
        "kube_clusters:\n  k: {{pools: {{p: {{flavor: b3-8, {fields}}}}}}}"
    ))
}

#[test]
fn a_form_or_a_size_is_checked_in_fields_and_in_args() {
    let long = "a".repeat(129);
    let record = |kind: &str| {
        raw(
            "ovh_domain_zone_record",
            &format!("zone: example.com, fieldtype: {kind}, target: ?"),
        )
    };
    check_pairs(&[
        (
            on_ibm("vpcs: {v: {tags: [?]}}"),
            "a/b",
            "a-b",
            "a tag holds",
        ),
        (
            on_ibm("vpcs: {v: {args: {tags: [?]}}}"),
            &long,
            &long[1..],
            "a tag holds",
        ),
        (
            on_ibm(
                "variables: {v: {}}\nvpcs: {v: {args: {tags: [{format: '?{v}', with: {v: {hcl: var.v}}}]}}}",
            ),
            "a/",
            "a:",
            "a tag holds",
        ),
        (
            record("CAA"),
            "0 issue ca.example",
            "'0 issue \"ca.example\"'",
            "in quotes",
        ),
        (
            record("SRV"),
            "10 sip.example.",
            "10 5 443 sip.example.",
            "a weight",
        ),
        (
            raw("openstack_dns_zone_v2", "name: ?"),
            "example.com",
            "example.com.",
            "ends in a dot",
        ),
        (instance("args: {tags: [?]}"), "a/b", "a-b", "no `,` or `/`"),
        (
            pool("anti_affinity: true, nodes: ?"),
            "6",
            "5",
            "at most 5 nodes",
        ),
        (
            pool("nodes: {min: 1, max: ?}"),
            "101",
            "100",
            "at most 100 nodes",
        ),
        (
            pool("nodes: 60}, q: {flavor: b3-8, nodes: ?"),
            "41",
            "40",
            "these pools have 101",
        ),
    ]);
    refused(
        &on_ibm("vpcs: {v: {tags: [ok, ^a/b]}}"),
        "invalid-value",
        "those alone",
    );
}

#[test]
fn the_fixed_text_of_a_format_counts_towards_a_size() {
    for data in ["user_data: DATA", "args: {user_data: DATA}"] {
        let format = "{format: {file: boot.sh}, with: {range: {ref: networks.lan.subnet.cidr}}}";
        let project = Project::new(&instance(&data.replace("DATA", format)));
        project.write("boot.sh", "route add {range}\n".repeat(4469));
        project
            .refuses("check", "invalid-value")
            .says("49149 bytes");
        project.write("boot.sh", "route add {range}\n".repeat(4468));
        project.run("check").ok();
    }
}

#[test]
fn a_caa_value_is_quoted_once() {
    for target in ["0 issue ca.example", "'0 issue \"ca.example\"'"] {
        let project = Project::generated(&with_stack(&format!(
            "dns_records: {{r: {{zone: example.com, type: CAA, target: {target}}}}}"
        )));
        assert_has(
            &project.read("terraform/prod/modules/eu/main.tf"),
            r#"target = "0 issue \"ca.example\"""#,
        );
    }
}

#[test]
fn a_value_that_is_read_back_otherwise_is_refused() {
    let subnet = "network_id: {ref: networks.lan.id}, cidr: '?'";
    check_pairs(&[
        (
            with_stack("volumes: {v: {size: 1, type: ?}}").replace(
                "cloud: ovh\n    subsidiary: FR",
                "cloud: openstack\n    auth_url: https://keystone.example.org/v3",
            ),
            UUID,
            "ssd",
            "by its name",
        ),
        (
            instance("args: {security_groups: [{ref: security_groups.ssh.?}]}"),
            "id",
            "name",
            "by its name",
        ),
        (
            raw("openstack_networking_floatingip_v2", "pool: ?"),
            UUID,
            "Ext-Net",
            "by its name",
        ),
        (
            raw("openstack_networking_subnet_v2", subnet),
            "10.2.0.1/24",
            "10.2.0.0/24",
            "another spelling",
        ),
        (
            raw("openstack_networking_subnet_v2", subnet),
            "FD00:0::/64",
            "fd00::/64",
            "another spelling",
        ),
        (
            raw(
                "openstack_networking_port_v2",
                "network_id: a, mac_address: '?'",
            ),
            "FA:16:3E:00:00:01",
            "fa:16:3e:00:00:01",
            "lower case",
        ),
    ]);
}

#[test]
fn duplicates_are_found_in_any_spelling() {
    let rules = "security_groups:\n  g:\n    rules:\n      - {protocol: vrrp, from: 10.0.0.0/8}\n      - ^{protocol: 112, from: 10.0.0.0/8}";
    refused(&with_stack(rules), "duplicate-rule", "remove one");
    let beside_kind = "security_groups: {g: {rules: [{ports: 22, from: 0.0.0.0/0}]}}
resources:
  again:
    type: openstack_networking_secgroup_rule_v2
    args: {security_group_id: {ref: security_groups.g.id}, direction: ingress, ethertype: IPv4, protocol: '?', port_range_min: 22, port_range_max: 22}";
    let two = |resource_type: &str, args: &str| {
        format!(
            "{}      other: {{type: {resource_type}, args: {{{args}}}}}\n",
            raw(resource_type, &args.replace('?', "80"))
        )
    };
    check_pairs(&[
        (
            with_stack(&rules.replace("^{protocol: 112", "{protocol: ?")),
            "112",
            "113",
            "duplicate-rule",
        ),
        (with_stack(beside_kind), "6", "17", "duplicate-rule"),
        (
            two(
                "openstack_lb_member_v2",
                "pool_id: p, address: 10.1.0.5, protocol_port: ?",
            ),
            "'80'",
            "81",
            "the same address and port",
        ),
    ]);
}

#[test]
fn args_cannot_contradict_a_field() {
    let port = "ports: true, security_groups: [ssh], parts: {lan_port: {args: {port_security_enabled: false?}}}";
    let open_network =
        |inventory: String| inventory.replace("/24}", "/24, args: {port_security_enabled: ?}}");
    check_pairs(&[
        (
            instance(port),
            "",
            ", security_group_ids: null",
            "without port security",
        ),
        (
            open_network(instance("ports: true, security_groups: [ssh]")),
            "false",
            "true",
            "without port security",
        ),
        (
            open_network(instance("security_groups: [ssh]")),
            "false",
            "true",
            "without port security",
        ),
    ]);
}

#[test]
fn a_bucket_in_a_local_zone_has_no_users_encryption_or_tags() {
    let bucket =
        with_stack("buckets: {b: {name: acme-logs, ?}}").replace("GRA11", "EU-WEST-LZ-MRS-A");
    for field in [
        "users: {app: read-only}",
        "encryption: true",
        "tags: {a: b}",
    ] {
        check_pairs(&[(bucket.clone(), field, "versioning: true", "is a local zone")]);
    }
}

#[test]
fn an_imported_pool_states_its_whole_template_or_none() {
    let imported = format!(
        "kube_clusters:\n  k: {{import: {{cluster: {UUID}, p: {UUID}}}, pools: {{p: {{flavor: b3-8, nodes: 1, labels: {{a: b}}?}}}}}}"
    );
    check_pairs(&[(
        with_stack(&imported),
        "",
        ", taints: [], annotations: {}",
        "would clear the `annotations`, `taints`",
    )]);
}

#[test]
fn a_placeholder_that_stays_text_is_warned_of() {
    let check = |value: &str| {
        Project::new(&with_stack(&format!(
            "volumes: {{v: {{size: 1, description: {value}}}}}"
        )))
        .run("check")
        .ok()
    };
    check("'in {region}'")
        .says("`{region}` is not filled in")
        .says("{format");
    for meant in [
        "{format: 'in {region}'}",
        "'${region}'",
        "'{{region}}'",
        "'{other}'",
    ] {
        check(meant).never_says("warning");
    }
}

#[test]
fn an_image_that_refers_to_an_id_is_written_as_one() {
    for (attribute, argument) in [("id", "image_id"), ("name", "image_name")] {
        let inventory = instance("")
            .replace("Debian 12", &format!("{{ref: resources.base.{attribute}}}"))
            + "    resources: {base: {type: openstack_images_image_v2, existing: base}}\n";
        assert_has(
            &Project::generated(&inventory).read(GRA),
            &format!("{argument} = data.openstack_images_image_v2.base.{attribute}"),
        );
    }
}
