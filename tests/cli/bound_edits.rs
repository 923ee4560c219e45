//! Edits that pass a plan and then fail or go stale, because something else is bound to what changes.

use crate::inventories::with_stack;
use crate::limits::on_ibm;
use crate::project::{Project, assert_has};

const GRA: &str = "terraform/prod/modules/eu_gra11/main.tf";
const LAN: &str = "networks:\n  lan: {cidr: 10.1.0.0/24, router: true}\n";
const VM: &str = "flavor: b3-8, image: Debian 12";

fn on_lan(lines: &str) -> Project {
    Project::generated(&with_stack(&format!("{LAN}{lines}")))
}

#[test]
fn a_floating_ip_follows_the_address_of_its_port() {
    let project = on_lan(&format!(
        "instances:\n  door: {{{VM}, ports: true, floating_ip: true, networks: [{{network: lan, ip: 10.1.0.50}}]}}"
    ));
    project
        .edit("0.50", "0.51")
        .run("generate")
        .ok()
        .says("instances.door.floating_ip");
    assert_has(&project.read(GRA), "fixed_ip = \"10.1.0.51\"");
}

#[test]
fn a_raw_floating_ip_is_not_left_on_an_old_address() {
    let project = on_lan(
        "resources:
  port: {type: openstack_networking_port_v2, args: {network_id: {ref: networks.lan.id}}, blocks: {fixed_ip: {ip_address: 10.1.0.50}}}
  public: {type: openstack_networking_floatingip_v2, args: {pool: Ext-Net, port_id: {ref: resources.port.id}}}",
    );
    project
        .edit("0.50", "0.51")
        .refuses("generate", "never-applied")
        .says("as `fixed_ip` in its `args`");
    assert_eq!(
        project
            .edit("Ext-Net,", "Ext-Net, fixed_ip: 10.1.0.51,")
            .forecast("generate")
            .len(),
        2
    );
}

#[test]
fn a_prefix_is_not_replaced_under_its_subnet() {
    let project = Project::generated(&on_ibm(
        "vpcs:
  core:
    prefixes: {used: {zone: 1, cidr: 10.1.0.0/20}, spare: {zone: 2, cidr: 10.2.0.0/20}}
    subnets: {web: {zone: 1, cidr: 10.1.0.0/24}}",
    ));
    assert_eq!(
        project
            .edit("10.2.0.0/20", "10.2.0.0/18")
            .forecast("generate")
            .len(),
        1
    );
    project
        .edit("10.1.0.0/20", "10.1.0.0/18")
        .refuses("generate", "replace-unapproved")
        .says("vpcs.core.used_prefix");
    assert_eq!(project.forecast("generate --replace vpcs.core").len(), 2);
}

#[test]
fn a_router_interface_is_not_replaced_under_what_routes_through_it() {
    for (resource_type, args) in [
        (
            "openstack_networking_router_route_v2",
            ", destination_cidr: 172.16.0.0/16, next_hop: 10.1.0.9",
        ),
        ("openstack_vpnaas_service_v2", ""),
    ] {
        let project = on_lan(&format!(
            "resources:\n  it: {{type: {resource_type}, args: {{router_id: {{ref: networks.lan.router.id}}{args}}}}}"
        ));
        project
            .edit("router: true", "router: true, dns: [10.1.0.2]")
            .run("generate")
            .ok();
        project
            .edit("/24", "/23")
            .refuses("generate", "replace-unapproved")
            .says("while `resources.it` uses it");
        project
            .run("generate --replace resources.it")
            .ok()
            .says("-replace=");
    }
}

#[test]
fn a_volume_is_detached_before_it_is_attached_elsewhere() {
    let project = on_lan(&format!(
        "volumes: {{ledger: {{size: 1}}}}\ninstances:\n  blue: {{{VM}, volumes: [ledger]}}\n  green: {{{VM}, volumes: []}}"
    ));
    let hand_over = || {
        project
            .edit("[ledger]", "[was]")
            .edit("[]", "[ledger]")
            .edit("[was]", "[]")
            .forecast("generate")
    };
    for taker in ["green", "blue"] {
        let attachment =
            format!("module.eu_gra11.openstack_compute_volume_attach_v2.{taker}_ledger_attachment");
        assert_eq!(
            hand_over(),
            [
                format!("replace {attachment}"),
                format!("move {attachment}")
            ]
        );
    }
}

#[test]
fn an_address_does_not_change_hands_in_one_apply() {
    let door = |key: &str, ip: u8| {
        format!("  {key}: {{{VM}, ports: true, networks: [{{network: lan, ip: 10.1.0.{ip}}}]}}\n")
    };
    let project = on_lan(&format!(
        "instances:\n{}{}",
        door("blue", 50),
        door("green", 60)
    ));
    project.edit("0.50", "0.70");
    project
        .copy()
        .edit("0.60", "0.50")
        .refuses("generate", "handed-over")
        .says("from `instances.blue.lan_port`");
    project.run("generate").ok();
    project.edit("0.60", "0.50").run("generate").ok();
}

#[test]
fn a_name_does_not_change_hands_in_one_apply() {
    let project = Project::generated(&with_stack(
        "keypairs: {old: {name: ops, public_key: {file: keys/ops.pub}}}",
    ));
    project
        .edit("old: {", "new: {")
        .refuses("generate --destroy keypairs.old", "handed-over")
        .says("`renamed_from`");
    project
        .copy()
        .run("generate --destroy keypairs.old --migrated keypairs.new")
        .ok();
    project
        .edit("new: {", "new: {renamed_from: old, ")
        .run("generate")
        .ok();
}

#[test]
fn a_cluster_goes_up_one_version_at_a_time() {
    let project = Project::generated(&with_stack(
        "kube_clusters: {k: {version: '1.31', update_policy: NEVER_UPDATE}}",
    ));
    project
        .edit("1.31", "1.33")
        .refuses("generate", "never-applied")
        .says("one minor version");
    project
        .copy()
        .run("generate --migrated kube_clusters.k")
        .ok();
    project
        .edit("1.33", "1.32")
        .run("generate")
        .ok()
        .says("under NEVER_UPDATE");
    project
        .edit("NEVER_UPDATE", "ALWAYS_UPDATE")
        .run("generate")
        .ok();
    project
        .edit("1.32", "1.33")
        .run("generate")
        .ok()
        .never_says("NEVER_UPDATE");
}

#[test]
fn a_registry_cannot_go_to_a_smaller_plan() {
    let project = Project::generated(&with_stack("registries: {r: {plan: small}}"));
    project.edit("small", "large").run("generate").ok();
    for smaller in ["medium", "small"] {
        project
            .copy()
            .edit("large", smaller)
            .refuses("generate", "never-applied")
            .says("cannot shrink");
    }
}

#[test]
fn one_of_two_fixed_addresses_is_not_taken_out() {
    let networks = "[{network: lan, ip: 10.1.0.5}, {network: back, ip: 10.2.0.5}]";
    let project = on_lan(&format!(
        "  back: {{cidr: 10.2.0.0/24}}\ninstances:\n  web: {{{VM}, networks: {networks}}}"
    ));
    project
        .copy()
        .edit("10.2.0.5", "10.2.0.6")
        .refuses("generate", "replace-unapproved");
    project
        .edit(", ip: 10.2.0.5", "")
        .refuses("generate", "never-applied")
        .says("leave the address in");
}

#[test]
fn only_adding_or_removing_an_object_lock_replaces_a_bucket() {
    let lock = ", object_lock: {mode: governance, days: 7}";
    let project = Project::generated(&with_stack(&format!(
        "buckets: {{b: {{name: acme-logs, versioning: true{lock}}}}}"
    )));
    project
        .copy()
        .edit(lock, "")
        .refuses("generate", "replace-unapproved");
    project
        .edit("days: 7", "days: 9")
        .run("generate")
        .ok()
        .says("1 to update");
}

#[test]
fn a_caution_shows_only_for_the_value_that_it_is_about() {
    let project = Project::generated(&on_ibm(
        "secrets_managers: {s: {endpoints: public-and-private}}",
    ));
    project
        .edit("public-and-private", "private-only")
        .run("generate")
        .ok()
        .says("cuts off");
    project
        .edit("private-only", "public-and-private")
        .run("generate")
        .ok()
        .never_says("cuts off");
}
