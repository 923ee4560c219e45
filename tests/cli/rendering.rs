//! What the inventory's keys become. The end-to-end suite shows that engines accept it.

use crate::inventories::{OTHER_UUID, SITE, UUID, with_stack};
use crate::project::{Project, assert_has};
use crate::texts::{awkward_texts, yaml};

#[test]
fn each_site_signs_in_where_its_subsidiary_does() {
    let project = Project::example("us-keypairs");
    project.run("generate").ok();
    let providers = project.read("terraform/main/providers.tf");
    assert_has(
        &providers,
        r#"alias = "eu_gra11" auth_url = "https://auth.cloud.ovh.net/v3" region = "GRA11""#,
    );
    assert_has(
        &providers,
        r#"alias = "us_us_east_va_1" auth_url = "https://auth.cloud.ovh.us/v3" region = "US-EAST-VA-1""#,
    );
    assert_has(
        &providers,
        "user_name = var.us_username password = var.us_password",
    );
    assert!(
        !providers.contains("provider \"ovh\""),
        "API keys are asked for only when needed"
    );
    assert_has(
        &project.read("terraform/main/README.md"),
        "export TF_VAR_us_password=",
    );
}

#[test]
fn a_preset_may_have_a_keystone_for_each_region() {
    let project = Project::generated(
        "version: 1\nname: a\naccounts: {c: {cloud: openstack, preset: Cleura, project: p, regions: [fra1, Sto2]}}\nstacks: {prod: }\n",
    );
    assert_has(
        &project.read("terraform/prod/providers.tf"),
        r#"auth_url = "https://fra1.citycloud.com:5000/v3" region = "Fra1""#,
    );
    assert_eq!(
        project
            .read("terraform/prod/main.tf")
            .matches("auth_scope_v3")
            .count(),
        2
    );
}

#[test]
fn overrides_apply_by_region_and_then_by_copy() {
    let project = Project::generated(&with_stack(
        "defaults: {volumes: {type: classic, size: 1, description: old}}
volumes:
  data:
    name: '{stack}-{region}'
    copies: [a, b]
    args: {metadata: {kept: 1, lost: 2}}
    per_copy: {b: {size: 4, name: own}}
    per_region:
      eu/GRA11: {size: 3, description: null}
      eu: {size: 2, args: {metadata: {lost: null, added: 3}}}",
    ));
    let code = project.read(SITE);
    assert_has(
        &code,
        r#""data_a" { region = "GRA11" name = "prod-GRA11-a" size = 3 volume_type = "classic""#,
    );
    assert_has(
        &code,
        r#""data_b" { region = "GRA11" name = "own" size = 4"#,
    );
    assert_has(&code, "metadata = { kept = 1 added = 3 }");
}

#[test]
fn text_is_as_typed() {
    let code = Project::generated(&with_stack(
        "instances: {web: {name: 007, flavor: 1e5, image: 22.10, metadata: {ref: true, v: 1.30}}}",
    ))
    .read(SITE);
    assert_has(
        &code,
        r#"name = "007" flavor_name = "1e5" image_name = "22.10""#,
    );
    assert_has(&code, r#"ref = "true" v = "1.30""#);
    let digits = "12345678901234567890123456789012";
    let project =
        Project::generated(&with_stack("").replace("1a1a1a1a1a1a4a1a1a1a1a1a1a1a1a1a", digits));
    assert_has(
        &project.read("terraform/prod/providers.tf"),
        &format!("tenant_id = \"{digits}\""),
    );
}

#[test]
fn any_text_survives_as_text() {
    let texts = awkward_texts(7, 300);
    let entries: String = texts
        .iter()
        .enumerate()
        .map(|(number, text)| format!("\n  v{number}: {{size: 1, description: {}}}", yaml(text)))
        .collect();
    let project = Project::generated(&with_stack(&format!("volumes:{entries}")));
    let body = hcl_edit::parser::parse_body(&project.read(SITE)).unwrap();
    let read: Vec<&str> = body
        .blocks()
        .map(|block| {
            block
                .body
                .get_attribute("description")
                .unwrap()
                .value
                .as_str()
                .unwrap()
        })
        .collect();
    assert_eq!(read, texts);
    project.run("generate --check").ok();
}

#[test]
fn raw_arguments_and_blocks_replace_generated_ones() {
    let code = Project::generated(&with_stack(
        "networks:
  app:
    cidr: 10.0.0.0/24
    args: {mtu: 1400, name: null}
    ignore_changes: [tags]
    parts:
      subnet:
        blocks:
          allocation_pool: [{start: 10.0.0.5, end: 10.0.0.9}, {start: 10.0.0.15, end: 10.0.0.19}]
          lifecycle: {create_before_destroy: true}",
    ))
    .read(SITE);
    assert_has(
        &code,
        r#""app" { region = "GRA11" mtu = 1400 lifecycle { ignore_changes = [tags] } }"#,
    );
    assert_has(
        &code,
        r#"end = "10.0.0.9" } allocation_pool { start = "10.0.0.15""#,
    );
    assert_has(&code, "lifecycle { create_before_destroy = true }");
}

#[test]
fn an_import_is_protected_and_its_attachment_follows() {
    let project = Project::generated(&with_stack(&format!(
        "volumes: {{data: {{size: 1, import: {{GRA11: {UUID}}}}}}}\ninstances: {{web: {{copies: 2, flavor: a, image: b, import: {{1: {OTHER_UUID}}}, per_copy: {{1: {{volumes: [data]}}}}}}}}"
    )));
    let imports = project.read("terraform/prod/imports.tf");
    assert_has(
        &imports,
        &format!(
            "to = module.eu_gra11.openstack_compute_volume_attach_v2.web_1_data_attachment id = \"{OTHER_UUID}/{UUID}\""
        ),
    );
    assert!(!imports.contains("web_2"));
    assert_eq!(project.read(SITE).matches("block_device,").count(), 1);
    let network = with_stack(&format!(
        "networks: {{app: {{cidr: 10.0.0.0/24, import: {UUID}}}}}"
    ));
    Project::new(&network)
        .run("check")
        .ok()
        .says("warning[import-incomplete]")
        .says("subnet: ID");
}

#[test]
fn a_rule_keeps_its_address_when_others_change() {
    let project = Project::generated(&with_stack(
        "security_groups: {web: {rules: [{ports: 22, from: '::/0'}, {ports: 443, from: 0.0.0.0/0}]}}",
    ));
    assert_has(
        &project.read(SITE),
        r#""web_in_tcp_22_anywhere_v6" { region = "GRA11""#,
    );
    project.edit("{ports: 22, from: '::/0'}, ", "");
    assert_eq!(
        project.forecast("generate"),
        ["destroy module.eu_gra11.openstack_networking_secgroup_rule_v2.web_in_tcp_22_anywhere_v6"]
    );
}

#[test]
fn the_default_volume_type_of_a_3_az_region_is_multiattach() {
    let stack = "volumes: {root: {size: 10, image: Debian 12}}\ninstances: {web: {flavor: a, boot_volume: root, volumes: {data: {size: 1}}}}";
    let code = Project::generated(&with_stack(stack).replace("GRA11", "EU-WEST-PAR"))
        .read("terraform/prod/modules/eu_eu_west_par/main.tf");
    assert_eq!(code.matches("multiattach = true").count(), 2);
    assert!(
        !Project::generated(&with_stack(stack))
            .read(SITE)
            .contains("multiattach")
    );
}

#[test]
fn each_stack_has_a_state_key_of_its_own() {
    let project = Project::generated(
        &(with_stack("backend: &s3 {ovh_s3: {bucket: acme-state, region: gra}}")
            + "  test: {backend: *s3}\n  raw: {backend: {gcs: {bucket: b}}}\n"),
    );
    assert_has(
        &project.read("terraform/prod/backend.tf"),
        r#"key = "acme/prod/terraform.tfstate" region = "gra" endpoints = { s3 = "https://s3.gra.io.cloud.ovh.net" }"#,
    );
    assert_has(
        &project.read("terraform/test/backend.tf"),
        r#"key = "acme/test/terraform.tfstate""#,
    );
    assert_has(
        &project.read("terraform/raw/backend.tf"),
        r#"backend "gcs" { bucket = "b" prefix = "acme/raw" }"#,
    );
}

#[test]
fn ovh_s3_locks_and_encrypts_as_told_and_keeps_its_state() {
    let backend = "terraform/prod/backend.tf";
    let project = Project::generated(&with_stack(
        "backend: {ovh_s3: {bucket: state, region: GRA}}",
    ));
    assert_has(&project.read(backend), "use_lockfile = true skip_");
    let settings = "GRA, use_lockfile: false, encrypt: true}";
    project.edit("GRA}", settings).run("generate").ok();
    assert_has(
        &project.read(backend),
        "use_lockfile = false encrypt = true",
    );
    project
        .edit("encrypt: true", "encrypt: AES256")
        .refuses("generate", "invalid-value");
}

#[test]
fn an_unprotected_stack_protects_nothing() {
    assert!(
        !Project::generated(&with_stack(
            "protect: false\nvolumes: {data: {size: 1, protect: true}}"
        ))
        .read(SITE)
        .contains("prevent_destroy")
    );
}

#[test]
fn the_name_of_the_project_is_any_text() {
    let project = Project::generated(
        &with_stack("backend: {s3: {bucket: b}}").replace("acme", "'Société *${x}* <b>'"),
    );
    assert_has(
        &project.read("terraform/prod/README.md"),
        r"# Société \*${x}\* \<b\>: prod",
    );
    assert_has(
        &project.read("terraform/prod/backend.tf"),
        r#"key = "Société *$${x}* <b>/prod/terraform.tfstate""#,
    );
}
