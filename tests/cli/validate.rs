//! Raw entries, `args`, `blocks` and `parts` are held against the providers' tables.

use crate::inventories::{HEAD, with_stack};
use crate::mistakes::refused;
use crate::project::Project;

const PORT: &str = "type: openstack_networking_port_v2, args: {network_id: n}";
const POOL: &str = "type: openstack_lb_pool_v2, args: {protocol: TCP, lb_method: SOURCE_IP";
const BUCKET: &str = "type: ovh_cloud_project_storage, args: {name: b, region_name: GRA";
const INTERFACE: &str =
    "type: openstack_networking_router_interface_v2, args: {router_id: r, port_id: p}";
const SERVER: &str = "flavor: b3-8, image: Debian 12";

fn raw(entry: &str) -> String {
    with_stack(&format!("resources:\n  it: {{{entry}}}"))
}

/// In `text`, `<WRONG|RIGHT>` is a mistake with its `^`, and what the advice makes of it.
#[track_caller]
pub fn mended(text: &str, code: &str, fix: &str) {
    let (before, rest) = text.split_once('<').unwrap();
    let (wrong, rest) = rest.split_once('|').unwrap();
    let (right, after) = rest.split_once('>').unwrap();
    refused(&format!("{before}{wrong}{after}"), code, fix);
    passes(&format!("{before}{right}{after}").replace('^', ""));
}

#[track_caller]
pub fn passes(inventory: &str) {
    let run = Project::new(inventory).run("check").ok();
    assert_eq!(run.stderr, "");
}

#[test]
fn an_unknown_type_gets_the_nearest_or_what_replaced_it() {
    for (entry, fix) in [
        (
            "type: <^openstack_networking_netwrok_v2|openstack_networking_network_v2>",
            "did you mean `openstack_networking_network_v2`?",
        ),
        (
            "type: <^openstack_networking_network|openstack_networking_network_v2>",
            "did you mean `openstack_networking_network_v2`?",
        ),
        (
            "type: <^openstack_fw_policy_v1|openstack_fw_policy_v2>",
            "removed in favour of openstack_fw_policy_v2",
        ),
        ("type: ^ovh_me<|, existing: true>", "add `existing: true`"),
    ] {
        mended(&raw(entry), "unknown-type", fix);
    }
    let lookup = raw("type: ^openstack_networking_router_route_v2, existing: true");
    refused(&lookup, "unknown-type", "it is only a resource");
}

#[test]
fn an_unknown_name_is_found_at_any_depth() {
    for (entry, fix) in [
        (
            "type: openstack_networking_port_v2, args: {<^netwrok_id|network_id>: n}".to_owned(),
            "did you mean `network_id`?",
        ),
        (
            format!("{PORT}, blocks: {{<^fixed_ips|fixed_ip>: {{subnet_id: s}}}}"),
            "has no block `fixed_ips`",
        ),
        (
            format!("{PORT}, blocks: {{fixed_ip: [{{subnet_id: s}}, {{<^subnet|ip_address>: s}}]}}"),
            "`fixed_ip` of openstack_networking_port_v2 has no argument `subnet`",
        ),
        (
            format!("{BUCKET}, versioning: {{<^staus|status>: enabled}}}}"),
            "the engine would drop it without a word",
        ),
        (
            "type: openstack_networking_router_v2, args: {<^external_gateway|external_network_id>: n}"
                .to_owned(),
            "removed in favour of `external_network_id`",
        ),
        (
            "type: openstack_images_image_v2, existing: true, args: {<^most_recnt|most_recent>: true}"
                .to_owned(),
            "data.openstack_images_image_v2 has no argument",
        ),
        (format!("<^name: a, |>{INTERFACE}"), "has no argument `name`"),
        ]
    {
        mended(&raw(&entry), "unknown-argument", fix);
    }
}

#[test]
fn args_and_parts_of_a_kind_are_checked_on_the_resource_as_rendered() {
    let server = |more: &str| with_stack(&format!("instances:\n  web: {{{SERVER}, {more}}}"));
    mended(
        &server("args: {<^config_drve|config_drive>: true}"),
        "unknown-argument",
        "did you mean `config_drive`?",
    );
    mended(
        &server("args: {<^name: null|name: other>}"),
        "missing-argument",
        "needs `name`",
    );
    let network = |more: &str| with_stack(&format!("networks:\n  app: {{{more}}}"));
    mended(
        &network("cidr: 10.1.0.0/24, parts: {subnet: {args: {enable_dhcp: <^maybe|false>}}}"),
        "wrong-type",
        "write `true` or `false`",
    );
    mended(
        &network("cidr: 10.1.0.0/24, parts: {subnet: {args: {^prefix_length: 24<|, cidr: null>}}}"),
        "conflicting-keys",
        "`cidr: null` here takes that out",
    );
    mended(
        &network("existing: app, args: {<^staus|status>: ACTIVE}"),
        "unknown-argument",
        "data.openstack_networking_network_v2 has no argument",
    );
}

#[test]
fn a_block_and_an_argument_are_told_apart() {
    let port = "type: openstack_networking_port_v2, args: {network_id: n";
    mended(
        &raw(&format!(
            "{port}<, ^|}}, blocks: {{>fixed_ip: [{{subnet_id: s}}]}}"
        )),
        "argument-or-block",
        "move `fixed_ip` under `blocks`",
    );
    mended(
        &raw(&format!(
            "{BUCKET}<}}, blocks: {{^|, >versioning: {{status: enabled}}}}"
        )),
        "argument-or-block",
        "move `versioning` under `args`",
    );
    mended(
        &raw(&format!(
            "{PORT}, blocks: {{binding: [{{host_id: a}}<, ^{{host_id: b}}|>]}}"
        )),
        "invalid-value",
        "give at most 1",
    );
}

#[test]
fn what_is_required_is_asked_for_and_what_is_computed_refused() {
    let marked = |entry: &str| raw(entry).replace("it:", "^it:");
    mended(
        &marked("type: openstack_networking_port_v2<|, args: {network_id: n}>"),
        "missing-argument",
        "add `network_id` under `args`",
    );
    mended(
        &marked(&format!("{POOL}<|, listener_id: l>}}")),
        "missing-argument",
        "needs one of `listener_id`, `loadbalancer_id`",
    );
    mended(
        &raw(&format!(
            "{PORT}, blocks: {{allowed_address_pairs: ^{{mac_address: m<|, ip_address: i>}}}}"
        )),
        "missing-argument",
        "needs `ip_address`",
    );
    mended(
        &raw("type: ovh_me, <^existing: me|existing: true>"),
        "computed-attribute",
        "write `existing: true`",
    );
    for computed in ["all_tags: [a]", "id: i"] {
        mended(
            &raw(&format!(
                "type: openstack_networking_network_v2, args: {{<^{computed}|>}}"
            )),
            "computed-attribute",
            "remove it",
        );
    }
    mended(
        &raw(&format!("{POOL}, listener_id: l<, ^loadbalancer_id: b|>}}")),
        "conflicting-keys",
        "remove one of them",
    );
}

#[test]
fn a_value_has_its_type_and_is_among_its_choices() {
    let network = |args: &str| {
        raw(&format!(
            "type: openstack_networking_network_v2, args: {{{args}}}"
        ))
    };
    for (args, fix) in [
        ("mtu: <^big|1400>", "`mtu` must be a number, not text"),
        ("mtu: <^1.5|'1400'>", "must be a whole number"),
        ("shared: <^1|'true'>", "must be a boolean, not a number"),
        ("tags: <^a|[a, 1, true]>", "put it in brackets"),
        ("tags: [<^[a]|a>]", "each value in `tags` must be text"),
        (
            "description: <^{reff: a}|7>",
            "a map is one only as `{ref}`",
        ),
        ("value_specs: <^[a]|{a: 1}>", "must be a map"),
    ] {
        mended(&network(args), "wrong-type", fix);
    }
    mended(
        &raw(&format!("{POOL}, listener_id: l}}").replace("TCP", "<^tcp|TCP>")),
        "invalid-value",
        "did you mean `TCP`?",
    );
}

#[test]
fn a_value_that_only_the_engine_knows_passes() {
    passes(&with_stack(
        "variables: {on: {type: bool}}
networks: {app: {cidr: 10.1.0.0/24}}
resources:
  pool:
    type: openstack_lb_pool_v2
    args:
      protocol: {ref: networks.app.name}
      lb_method: {hcl: 'upper(\"source_ip\")'}
      tags: {hcl: '[for n in [1] : n]'}
      listener_id: {hcl: 'var.on ? \"l\" : null'}
      loadbalancer_id: {hcl: 'var.on ? null : \"b\"'}
      depends_on: [{ref: networks.app}]
    blocks: {lifecycle: {create_before_destroy: true}}",
    ));
}

#[test]
fn a_reference_and_an_ignored_path_lead_to_an_attribute() {
    let output = |path: &str| {
        with_stack(&format!(
            "instances:\n  web: {{{SERVER}}}\noutputs:\n  it: {{value: ^{{ref: 'instances.web.{path}'}}}}"
        ))
    };
    for (path, fix) in [
        ("<acess_ip_v4|access_ip_v4>", "did you mean `access_ip_v4`?"),
        (
            "network[0].<fixed_ip|fixed_ip_v4>",
            "has no attribute `fixed_ip`",
        ),
        ("network<|[*]>.uuid", "write `network[0].uuid`"),
        ("security_groups<[0]|>", "is a set"),
        ("<name.first|metadata.role>", "holds nothing"),
    ] {
        mended(&output(path), "unknown-attribute", fix);
    }
    mended(
        &with_stack(
            "networks: {app: {cidr: 10.1.0.0/24}}\nresources:\n  it: {type: terraform_data, in: GRA11, args: {input: ^{format: 'a{b}', with: {b: {ref: networks.app.subnet.<cdir|cidr>}}}}}",
        ),
        "unknown-attribute",
        "did you mean `cidr`?",
    );
    for ignored in [
        "ignore_changes: ['metadata[\"a.b\"]', <^user_dta|user_data>]",
        "blocks: {lifecycle: {ignore_changes: [<^user_dta|user_data>]}}",
    ] {
        let server = with_stack(&format!("instances:\n  web: {{{SERVER}, {ignored}}}"));
        mended(&server, "unknown-attribute", "did you mean `user_data`?");
    }
}

#[test]
fn an_ephemeral_variable_reaches_no_stored_argument() {
    let with = |mark: &str, entries: &str| {
        with_stack(&format!("variables: {{pin: {{{mark}: true}}}}\n{entries}"))
    };
    let server =
        format!("instances:\n  web: {{{SERVER}, args: {{admin_pass: ^{{hcl: var.pin}}}}}}");
    mended(
        &with("<ephemeral|sensitive>", &server),
        "ephemeral-value",
        "make the variable `sensitive`",
    );
    let note = |args: &str| format!("resources:\n  it: {{type: terraform_data, args: {{{args}}}}}");
    mended(
        &with(
            "ephemeral",
            &note("input: ^{hcl: <var.pin|ephemeralasnull(var.pin)>}"),
        ),
        "ephemeral-value",
        "`input` is kept in the state",
    );
    let other = "providers: {vault: {source: hashicorp/vault, version: ~> 5.0}}
resources:\n  it: {type: vault_kv_secret_v2, args: {data_json_wo: {hcl: var.pin}}}";
    passes(&with("ephemeral", other));
}

#[test]
fn an_ibm_type_that_we_lack_passes_and_one_that_we_have_is_checked() {
    let account = "  ibm: {cloud: ibm, regions: [eu-de]}\n";
    let ibm =
        |entry: &str| raw(&format!("in: ibm, {entry}")).replace(HEAD, &format!("{HEAD}{account}"));
    passes(&ibm("type: ibm_is_lb, args: {anything: [1]}"));
    mended(
        &ibm("type: ibm_is_vpc, name: a, args: {<^tag|tags>: [a]}"),
        "unknown-argument",
        "did you mean `tags`?",
    );
}

#[test]
fn explain_prints_arguments_what_replaces_and_our_rules() {
    let project = Project::empty();
    let volume = "explain openstack_blockstorage_volume_v3";
    project
        .run(volume)
        .ok()
        .says("A resource type of openstack 3.4.0.")
        .says("Protected by default")
        .says("scaffold explain data.openstack_blockstorage_volume_v3");
    let page = project.run(&format!("{volume} --format json")).ok().json();
    let arguments = page["type"]["arguments"].as_array().unwrap();
    let argument = |path: &str| arguments.iter().find(|it| it["path"] == path).unwrap();
    assert_eq!(argument("size")["required"], true);
    assert_eq!(argument("name")["edit"], "updates");
    assert_eq!(argument("availability_zone")["edit"], "replaces");
    project.run("explain ovh_vrack").ok().says("`order: true`");
    project
        .run("explain ovh_me")
        .ok()
        .says("A data source of ovh");
    project.run("explain ovh").ok().says("\ndata.ovh_me\n");
    project
        .refuses("explain ovh_vrak", "unknown-topic")
        .says("did you mean `ovh_vrack`?");
    project
        .refuses("explain openstack_lb_pool_v1", "unknown-topic")
        .says("in favour of openstack_lb_pool_v2");
}
