//! The ways to say anything else: raw resources, modules, providers, variables, outputs and computed values.

use crate::inventories::{OTHER_UUID, UUID, with_stack};
use crate::mistakes::refused;
use crate::project::{Project, assert_has};

const GRA: &str = "terraform/prod/modules/eu_gra11/main.tf";
const BALANCER: &str = "networks:
  app: {cidr: 10.1.0.0/24}
resources:
  front:
    type: openstack_lb_loadbalancer_v2
    name: front
    args: {vip_subnet_id: {ref: networks.app.subnet.id}, vip_address: 10.1.0.9}";

/// A stack with a `terraform_data` at the site, whose input is this value.
fn with_input(value: &str, more: &str) -> String {
    with_stack(&format!(
        "resources:\n  note: {{type: terraform_data, in: GRA11, args: {{input: {value}}}}}\n{more}"
    ))
}

fn two_sites(inventory: &str) -> String {
    inventory.replace("[GRA11]", "[GRA11, SBG5]")
}

#[test]
fn a_raw_resource_is_placed_wired_and_ruled_like_the_rest() {
    let project = Project::generated(&with_stack(BALANCER));
    assert_has(
        &project.read(GRA),
        "\"front\" { region = \"GRA11\" name = \"front\" vip_subnet_id = openstack_networking_subnet_v2.app_subnet.id",
    );
    let replaced = "replace module.eu_gra11.openstack_lb_loadbalancer_v2.front".to_owned();
    assert_eq!(
        project.edit("10.1.0.9", "10.1.0.8").forecast("generate"),
        [replaced.as_str()]
    );
    assert!(
        project
            .edit("/24", "/23")
            .forecast("generate")
            .contains(&replaced)
    );
}

#[test]
fn the_lock_guards_a_raw_resource_that_holds_data() {
    let volume = "resources:\n  disk: {type: openstack_blockstorage_volume_v3, args: {size: 10, availability_zone: a}}";
    let project = Project::generated(&with_stack(volume));
    assert_has(&project.read(GRA), "prevent_destroy = true");
    assert_has(&project.read(GRA), "ignore_changes = [image_id]");
    project
        .copy()
        .edit("size: 10", "size: 5")
        .refuses("generate", "never-applied");
    project
        .copy()
        .edit("zone: a", "zone: b")
        .refuses("generate", "replace-unapproved");
    project
        .copy()
        .edit("blockstorage_volume_v3", "compute_keypair_v2")
        .edit("size: 10, availability_zone: a", "name: disk")
        .refuses("generate", "removal-unapproved");
    assert_eq!(
        project
            .edit("disk:", "data:")
            .edit("{type", "{renamed_from: disk, type")
            .forecast("generate")
            .len(),
        1
    );
    project.write("inventory.yaml", with_stack(""));
    project
        .refuses("generate", "removal-unapproved")
        .says("--forget prod:resources.data");
}

#[test]
fn a_raw_import_builds_its_compound_id_and_passes_an_unknown_types_own() {
    let project = Project::generated(&with_stack(&format!(
        "resources:
  pool: {{type: openstack_lb_pool_v2, import: {UUID}, args: {{protocol: TCP, lb_method: SOURCE_IP, listener_id: l}}}}
  member: {{type: openstack_lb_member_v2, import: {OTHER_UUID}, args: {{address: 10.1.0.5, protocol_port: 80, pool_id: {{ref: resources.pool.id}}}}}}
  zone: {{type: openstack_dns_zone_v2, name: example.com., import: any/thing}}"
    )));
    let imports = project.read("terraform/prod/imports.tf");
    assert_has(&imports, &format!("member id = \"{UUID}/{OTHER_UUID}\""));
    assert_has(&imports, "zone id = \"any/thing\"");
    assert_eq!(
        project.read(GRA).matches("prevent_destroy = true").count(),
        3
    );
    project
        .edit("import: any/thing", "args: {ttl: 1}")
        .run("generate")
        .ok()
        .says("update  resources.zone");
}

#[test]
fn an_ordered_type_is_not_ordered_unasked() {
    refused(
        &with_stack("resources:\n  ^net: {type: ovh_vrack}"),
        "missing-key",
        "`order: true`",
    );
    let project = Project::new(&with_stack(
        "resources:\n  net: {type: ovh_vrack, order: true}",
    ));
    project.run("generate").ok().says("places an order");
    assert_has(
        &project.read("terraform/prod/modules/eu/main.tf"),
        "ignore_changes = [ovh_subsidiary, plan, plan_option]",
    );
}

#[test]
fn existing_makes_a_raw_resource_a_data_source() {
    let lookup = "  base: {type: openstack_images_image_v2, existing: Debian 12, args: {tag: {format: \"{stack}\"}}}";
    let project = Project::new(&with_input("{ref: resources.base.id}", lookup));
    assert_eq!(
        project.forecast("generate"),
        ["create module.eu_gra11.terraform_data.note"]
    );
    assert_has(
        &project.read(GRA),
        "data \"openstack_images_image_v2\" \"base\" { region = \"GRA11\" name = \"Debian 12\" tag = \"prod\" }",
    );
    assert_has(
        &project.read(GRA),
        "input = data.openstack_images_image_v2.base.id",
    );
    refused(
        &with_stack("resources:\n  ^base: {existing: true}"),
        "missing-key",
        "`type`",
    );
}

#[test]
fn a_module_is_called_at_each_site_and_guarded_by_the_lock() {
    let call = "modules:\n  probe: {in: all, source: ./modules/probe, providers: [openstack], inputs: {site: {format: \"{region}\"}}}";
    let project = Project::new(&two_sites(&with_stack(call)));
    project.write("modules/probe/main.tf", "");
    project.run("generate").ok();
    let sbg = project.read("terraform/prod/modules/eu_sbg5/main.tf");
    assert_has(
        &sbg,
        "module \"probe\" { source = \"../../../../modules/probe\" site = \"SBG5\" }",
    );
    project
        .edit("in: all", "in: GRA11")
        .refuses("generate", "removal-unapproved");
    project.run("generate --forget modules.probe@SBG5").ok();
    assert_has(
        &project.read("terraform/prod/removed.tf"),
        "from = module.eu_sbg5.module.probe",
    );
}

#[test]
fn mistakes_in_a_module_call() {
    let call = |fields: &str| with_stack(&format!("modules:\n  probe: {{{fields}}}"));
    let versioned = Project::new(&call("source: ./probe, version: 1.0.0"));
    versioned.write("probe/main.tofu", "");
    versioned
        .refuses("generate", "conflicting-keys")
        .says("remove `version`");
    refused(
        &call("source: ^./modules/nowhere"),
        "unreadable-file",
        "relative to the file",
    );
    refused(
        &call("source: a/b/c, inputs: {^count: 2}"),
        "reserved-name",
        "`count`",
    );
    refused(
        &call("source: a/b/c, providers: ^[ibm]"),
        "wrong-place",
        "no ibm provider",
    );
}

#[test]
fn a_further_provider_is_declared_once_and_passed_down() {
    let record = "resources:\n  www: {type: cloudflare_record}";
    refused(
        &with_stack(&record.replace("type: ", "type: ^")),
        "unknown-provider",
        "providers: {cloudflare:",
    );
    let declared = "providers:
  cloudflare: {source: cloudflare/cloudflare, version: ~> 4.0, args: {api_token: {hcl: var.token}}}
variables:
  token: {sensitive: true, ephemeral: true}";
    let project = Project::generated(&with_stack(&format!("{record}\n{declared}")));
    assert_has(
        &project.read("terraform/prod/providers.tf"),
        "provider \"cloudflare\" { api_token = var.token }",
    );
    assert_has(
        &project.read("terraform/prod/main.tf"),
        "cloudflare = cloudflare",
    );
    assert_has(
        &project.read("terraform/prod/modules/eu/versions.tf"),
        "source = \"cloudflare/cloudflare\"",
    );
    assert_has(
        &project.read("terraform/prod/README.md"),
        "export TF_VAR_token=",
    );

    // The state still needs the provider to destroy the record.
    project.write("inventory.yaml", with_stack(""));
    project.run("generate").ok();
    assert_has(
        &project.read("terraform/prod/providers.tf"),
        "api_token = var.token",
    );
    assert_has(
        &project.read("terraform/prod/variables.tf"),
        "variable \"token\"",
    );
}

#[test]
fn a_variable_reaches_only_the_modules_that_read_it() {
    let project = Project::generated(&two_sites(&with_input(
        "{hcl: var.size}",
        "variables:\n  size: {type: number, default: 3}",
    )));
    assert_has(
        &project.read("terraform/prod/modules/eu_gra11/variables.tf"),
        "variable \"size\" { type = number }",
    );
    assert!(!project.has("terraform/prod/modules/eu_sbg5/variables.tf"));
    assert_eq!(
        project
            .edit("default: 3", "default: 4")
            .forecast("generate"),
        ["update module.eu_gra11.terraform_data.note"]
    );
    refused(
        &with_input("^{hcl: var.sise}", "variables: {size: {}}"),
        "unknown-reference",
        "did you mean `size`?",
    );
    refused(
        &with_stack("variables: {^source: {}}"),
        "reserved-name",
        "rename it",
    );
    refused(
        &with_stack("variables: {a: {type: ^list(}}"),
        "invalid-hcl",
        "not a type",
    );
    refused(
        &with_stack("variables: {a: {type: ^strnig}}"),
        "invalid-hcl",
        "`string`",
    );
    refused(
        &with_input("1", "variables: {a: {default: {ref: ^resources.note.id}}}"),
        "invalid-value",
        "cannot refer",
    );
}

#[test]
fn an_output_that_holds_a_secret_is_sensitive() {
    let output = |fields: &str| {
        let key = "keypairs:\n  ops: {public_key: {file: keys/ops.pub}}\nvariables:\n  pin: {sensitive: true}";
        with_stack(&format!("{key}\noutputs:\n  shown: {{{fields}}}"))
    };
    for value in ["{ref: keypairs.ops.private_key}", "{hcl: var.pin}"] {
        let project = Project::generated(&output(&format!("value: {value}")));
        assert_has(
            &project.read("terraform/prod/outputs.tf"),
            "sensitive = true",
        );
        refused(
            &output(&format!("value: {value}, sensitive: ^false")),
            "sensitive-output",
            "take out `sensitive: false`",
        );
    }
    let plain = Project::generated(&output("value: {ref: keypairs.ops.fingerprint}"));
    assert!(
        !plain
            .read("terraform/prod/outputs.tf")
            .contains("sensitive")
    );
    let project = Project::generated(&output(
        "value: {ref: keypairs.ops.private_key}, sensitive: true",
    ));
    assert_has(
        &project.read("terraform/prod/outputs.tf"),
        "value = module.eu_gra11.keypair_ops_private_key sensitive = true",
    );
    refused(
        &with_stack("outputs:\n  ^shown: {description: a}"),
        "missing-key",
        "`value`",
    );
}

#[test]
fn a_reference_reaches_other_sites_parts_and_copies() {
    let targets = "networks:\n  app: {in: SBG5, cidr: 10.1.0.0/24}\nvolumes:\n  disk: {in: all, size: 1, copies: [a, b]}";
    let referring =
        |reference: &str| two_sites(&with_input(&format!("{{ref: {reference}}}"), targets));
    assert_has(
        &Project::generated(&referring("volumes.disk.b.id")).read(GRA),
        "input = openstack_blockstorage_volume_v3.disk_b.id",
    );
    let project = Project::generated(&referring("networks.app@SBG5.subnet.gateway_ip"));
    assert_has(
        &project.read(GRA),
        "input = var.eu_sbg5_network_app_subnet_gateway_ip",
    );
    let root = project.read("terraform/prod/main.tf");
    assert_has(
        &root,
        "eu_sbg5_network_app_subnet_gateway_ip = module.eu_sbg5.network_app_subnet_gateway_ip",
    );
    assert!(!root.contains("depends_on"));

    refused(
        &referring("^networks.app.id"),
        "reference-elsewhere",
        "`KEY@SITE`",
    );
    refused(&referring("^volumes.disk.id"), "ambiguous-copy", "`disk.a`");
    refused(
        &referring("^volumes.disk@eu.a.id"),
        "ambiguous-place",
        "`eu/SBG5`",
    );
    refused(
        &referring("^volume.disk.id"),
        "unknown-reference",
        "did you mean `volumes`?",
    );
    refused(&referring("^disk"), "invalid-value", "KIND.KEY");
    Project::new(&referring("networks.app@SBG5.subnte.id"))
        .refuses("generate", "unknown-part")
        .says("`subnet`");
}

#[test]
fn a_copy_refers_to_its_namesake() {
    let inventory = with_input(
        "{ref: volumes.disk.id}",
        "volumes:\n  disk: {size: 1, copies: 2}",
    );
    let project = Project::generated(&inventory.replace("in: GRA11", "in: GRA11, copies: 2"));
    assert_has(
        &project.read(GRA),
        "\"note_2\" { input = openstack_blockstorage_volume_v3.disk_2.id }",
    );
}

#[test]
fn a_format_fills_in_its_names_and_leaves_the_rest_as_text() {
    let format = r#"{format: '{"at": "{region}", "id": "{id}", "n": {n}, "sh": "${HOME}"}', with: {id: {ref: volumes.disk.id}, n: 1.50}}"#;
    let project = Project::generated(&with_input(format, "volumes:\n  disk: {size: 1}"));
    let expected = r#"input = "{\"at\": \"GRA11\", \"id\": \"${openstack_blockstorage_volume_v3.disk.id}\", \"n\": 1.50, \"sh\": \"$${HOME}\"}""#;
    assert_has(&project.read(GRA), expected);
    refused(
        &with_input("{format: '{a}', with: {a: 1, ^b: 2}}", ""),
        "unknown-placeholder",
        "`{b}`",
    );
    refused(
        &with_input("{format: '{a}', with: {a: ^[1]}}", ""),
        "invalid-value",
        "single values",
    );
}

#[test]
fn hcl_is_one_expression() {
    assert_has(
        &Project::generated(&with_input("{hcl: 'max( 1,2 )'}", "")).read(GRA),
        "input = max(1, 2)",
    );
    for wrong in ["'max(1,'", "''", "\"1\\nother = 2\"", "'1 # why'"] {
        refused(
            &with_input(&format!("{{hcl: ^{wrong}}}"), ""),
            "invalid-hcl",
            "not an HCL expression",
        );
    }
}

#[test]
fn a_cycle_is_an_error_at_its_references() {
    let other =
        "  other: {type: terraform_data, in: SBG5, args: {input: {ref: resources.note@GRA11.id}}}";
    let across_sites = two_sites(&with_input("^{ref: resources.other@SBG5.id}", other));
    refused(
        &across_sites,
        "reference-cycle",
        "`resources.other` waits for `resources.note`",
    );
    refused(
        &with_input("^{ref: resources.note.id}", ""),
        "reference-cycle",
        "plain value",
    );
    refused(
        &with_input("^{hcl: terraform_data.note.id}", ""),
        "reference-cycle",
        "plain value",
    );
}

#[test]
fn a_flavor_and_an_existing_network_may_be_given_by_id() {
    let project = Project::generated(&with_stack(&format!(
        "networks:\n  shared: {{existing: {UUID}}}\ninstances:\n  web: {{flavor: {OTHER_UUID}, image: a, networks: [shared]}}"
    )));
    assert_has(&project.read(GRA), &format!("network_id = \"{UUID}\""));
    assert_has(&project.read(GRA), &format!("flavor_id = \"{OTHER_UUID}\""));
}

#[test]
fn an_empty_list_of_networks_lets_the_cloud_choose() {
    let project = Project::new(&with_stack(
        "instances:\n  web: {flavor: a, image: b, networks: []}",
    ));
    project.run("generate").ok().never_says("warning");
    assert!(!project.read(GRA).contains("network {"));
}
