//! The IBM Cloud kinds: their traps, and what regeneration knows of them.

use serde_json::json;

use crate::mistakes::refused;
use crate::project::{Project, assert_has};

const EVERY_KIND: &str = include_str!("../inventories/ibm.yaml");
const INGRESS: &str = include_str!("../../examples/private-ingress/inventory.yaml");
const SITE: &str = "module.target_us_south";

fn code(inventory: &str) -> String {
    Project::generated(inventory).read("terraform/main/modules/target_us_south/main.tf")
}

/// The example, with one piece of text replaced.
#[track_caller]
fn ingress(from: &str, to: &str) -> String {
    assert_eq!(INGRESS.matches(from).count(), 1, "{from}");
    INGRESS.replace(from, to)
}

fn public(inventory: &str) -> String {
    inventory.replace("    visibility: private\n", "")
}

fn with_instance(fields: &str) -> String {
    format!("{INGRESS}    vpc_instances:\n      vm: {{vpc: apps, {fields}}}\n")
}

#[test]
fn the_kubernetes_service_is_admitted_in_the_one_rule() {
    let code = code(INGRESS);
    assert_eq!(code.matches("resource \"ibm_cbr_rule\"").count(), 1);
    assert_has(&code, "service_name = \"containers-kubernetes\" } } }");
    assert_has(
        &code,
        "contexts { attributes { name = \"networkZoneId\" value = ibm_cbr_zone.vault_services.id } }",
    );
    assert_has(
        &code,
        "name = \"serviceInstance\" value = ibm_resource_instance.vault.guid",
    );
    assert!(!code.contains("endpointType"));
}

#[test]
fn the_registration_waits_longer_under_an_enforced_rule() {
    assert_has(&code(INGRESS), "create_duration = \"10m\"");
    let reported = code(&ingress("          mode: enabled\n", ""));
    assert_has(&reported, "enforcement_mode = \"report\"");
    assert_has(
        &reported,
        "create_duration = \"30s\" triggers = { authorization = ibm_iam_authorization_policy.",
    );
    assert_has(&reported, "depends_on = [time_sleep.apps_wait]");
}

#[test]
fn a_restriction_cannot_lock_terraform_out() {
    let without_runner = ingress("          runner: schematics\n", "");
    refused(
        &without_runner.replace("mode: enabled", "mode: ^enabled"),
        "lock-out",
        "add `runner`",
    );
    for runner in ["apps", "[10.0.0.0/8, 192.168.0.1]"] {
        refused(
            &public(&ingress("schematics", &format!("^{runner}"))),
            "lock-out",
            "public address",
        );
    }
    Project::new(&ingress("schematics", "192.0.2.1"))
        .run("check")
        .ok()
        .says("warning[lock-out]");
    let closed = public(&ingress(
        "        restrict:",
        "        endpoints: ^private-only\n        restrict:",
    ));
    refused(&closed, "lock-out", "`visibility: private`");
}

#[test]
fn each_caller_gets_its_type_of_address() {
    let callers =
        "[10.0.0.1, 10.1.0.0/16, 10.2.0.1-10.2.0.9, 'crn:v1:a-b:c/d', {ref: vpcs.apps.crn}]";
    let code = code(&ingress(
        "allow: [apps]",
        &format!("allow: {callers}\n          services: [codeengine]"),
    ));
    for (kind, value) in [
        ("ipAddress", "\"10.0.0.1\""),
        ("subnet", "\"10.1.0.0/16\""),
        ("ipRange", "\"10.2.0.1-10.2.0.9\""),
        ("vpc", "\"crn:v1:a-b:c/d\""),
        ("vpc", "ibm_is_vpc.apps.crn"),
    ] {
        assert_has(&code, &format!("type = \"{kind}\" value = {value}"));
    }
    assert_has(&code, "service_name = \"codeengine\"");
    refused(
        &ingress("[apps]", "[^aps]"),
        "unknown-reference",
        "did you mean `apps`?",
    );
    refused(
        &ingress("[apps]", "[^10.0.0.9-10.0.0.1]"),
        "invalid-address",
        "lower address",
    );
    refused(
        &ingress("[apps]", "[^10.0.0.1/8]"),
        "invalid-address",
        "`10.0.0.0/8`",
    );
}

#[test]
fn the_endpoints_of_a_secrets_manager_follow_the_visibility() {
    for (inventory, network, endpoint) in [
        (INGRESS.to_owned(), "private-only", "private"),
        (public(INGRESS), "public-and-private", "public"),
    ] {
        let code = code(&inventory);
        assert_has(
            &code,
            &format!("parameters = {{ allowed_network = \"{network}\" }}"),
        );
        assert_has(&code, &format!("endpoint_type = \"{endpoint}\""));
        assert_has(
            &code,
            &format!(
                "disable_public_service_endpoint = {}",
                endpoint == "private"
            ),
        );
        assert!(!code.contains("service_endpoints ="));
    }
}

#[test]
fn private_endpoints_outside_the_us_are_warned_of() {
    let toronto = ingress("[us-south]", "[ca-tor]");
    Project::new(&toronto)
        .run("check")
        .ok()
        .says("warning[may-fail]: ca-tor")
        .says("endpoint of us-south");
    Project::new(&public(&toronto))
        .run("check")
        .ok()
        .never_says("warning");
    Project::new(&ingress("[us-south]", "[us-east]"))
        .run("check")
        .ok()
        .never_says("warning");
}

#[test]
fn a_subnet_waits_for_its_prefix_and_a_zone_has_one_gateway() {
    let code =
        Project::generated(EVERY_KIND).read("terraform/created/modules/cloud_us_south/main.tf");
    assert_eq!(
        code.matches("depends_on = [ibm_is_vpc_address_prefix.apps_wide_prefix]")
            .count(),
        2
    );
    assert_has(
        &code,
        "depends_on = [ibm_is_vpc_address_prefix.apps_two_prefix]",
    );
    for once in [
        "resource \"ibm_is_public_gateway\"",
        "data \"ibm_resource_group\"",
        "data \"ibm_is_images\"",
    ] {
        assert_eq!(code.matches(once).count(), 1, "{once}");
    }
}

#[test]
fn mistakes_in_a_vpc() {
    let prefixes = |prefix: &str| {
        ingress(
            "      apps:\n        subnets:",
            &format!("      apps:\n        prefixes: {prefix}\n        subnets:"),
        )
    };
    refused(
        &ingress("10.10.1.0/24", "^10.10.0.0/23"),
        "address-clash",
        "overlaps `one`",
    );
    refused(
        &ingress("10.10.1.0/24", "^10.10.1.0/30"),
        "invalid-address",
        "/29",
    );
    refused(&ingress("zone: 2", "zone: ^4"), "invalid-value", "3");
    refused(
        &prefixes("{all: {zone: 1, cidr: 10.10.0.0/16}}").replace("10.10.1.0", "^10.10.1.0"),
        "address-clash",
        "its own zone",
    );
    refused(&prefixes("^manual"), "invalid-value", "`auto`");
    refused(
        &prefixes("auto\n        name: ^My_VPC"),
        "invalid-name",
        "`name: my-vpc`",
    );
    refused(
        &prefixes("{}\n        import: {vpc: a, ^one: b}"),
        "invalid-import",
        "`prefixes: auto`",
    );
    refused(
        &ingress(
            "          two:",
            "          ^id: {zone: 3, cidr: 10.9.0.0/24}\n          two:",
        ),
        "reserved-name",
        "another key",
    );
    assert!(!code(&prefixes("auto")).contains("address_prefix"));
}

#[test]
fn mistakes_in_a_cluster() {
    refused(
        &ingress("bx2.4x16", "^bx2-4x16"),
        "invalid-value",
        "`bx2.4x16`",
    );
    for version in ["4", "4.18"] {
        refused(
            &ingress("4.18_openshift", &format!("^{version}")),
            "invalid-value",
            "`4.18_openshift`",
        );
    }
    refused(
        &ingress("[one, two]", "[one, ^tow]"),
        "unknown-reference",
        "did you mean `two`?",
    );
    refused(
        &ingress("[one, two]", "[one, ^two]").replace("zone: 2", "zone: 1"),
        "conflicting-keys",
        "each zone",
    );
    refused(
        &ingress("[one, two]", "[one]").replace("workers: 2", "workers: ^1"),
        "invalid-value",
        "two workers",
    );
    refused(
        &ingress("version: 4.18_openshift", "^cos: 'crn:x'"),
        "conflicting-keys",
        "`_openshift`",
    );
    assert!(!code(&ingress("4.18_openshift", "1.30")).contains("cloud-object-storage"));
}

#[test]
fn mistakes_in_instances_keys_and_secrets_managers() {
    refused(
        &with_instance("subnet: one, image: a, profile: ^bx2.2x8"),
        "invalid-value",
        "`bx2-2x8`",
    );
    refused(
        &with_instance("subnet: one, image: ^Ubuntu 24.04, profile: b"),
        "invalid-value",
        "ibmcloud is images",
    );
    refused(
        &with_instance("image: a, profile: b").replace("vm:", "^vm:"),
        "missing-key",
        "`one`",
    );
    let keys = "    ssh_keys:\n      a: {public_key: {file: keys/ops.pub}}\n      b: {public_key: ^{file: keys/ops.pub}}\n";
    refused(&format!("{INGRESS}{keys}"), "name-clash", "`existing`");
    let trials = "      a: {plan: trial}\n      b: {plan: ^trial}\n      vault:";
    refused(
        &ingress("      vault:", trials),
        "not-offered",
        "`plan: standard`",
    );
    refused(
        &ingress("      vault:", "      a: {restrict: ^{}}\n      vault:"),
        "missing-key",
        "admits nobody",
    );
    refused(
        &ingress(
            "        restrict:",
            "        existing: true\n        ^restrict:",
        ),
        "conflicting-keys",
        "`import`",
    );
}

#[test]
fn compound_import_ids_are_built_from_plain_ones() {
    let project = Project::new(EVERY_KIND);
    project.run("generate").ok().never_says("warning");
    let imports = project.read("terraform/imported/imports.tf");
    assert_has(&imports, "old_one_prefix id = \"r006-vpc/r006-prefix\"");
    assert_has(&imports, "old_ingress id = \"cluster1/old\"");
    assert_has(
        &imports,
        "\"us-south/22222222-2222-4222-8222-222222222222/44444444-4444-4444-8444-444444444444\"",
    );
    assert_has(
        &project.read("terraform/imported/modules/cloud_us_south/main.tf"),
        "image, user_data, volumes,",
    );
}

#[test]
fn an_edit_that_is_only_sent_at_creation_is_refused() {
    for (from, to, argument) in [
        ("workers: 2", "workers: 3", "worker_count"),
        ("bx2.4x16", "bx2.8x32", "flavor"),
        ("[one, two]", "[one]", "zones"),
        (
            "workers: 2",
            "workers: 2\n        public_endpoint: true",
            "disable_public_service_endpoint",
        ),
    ] {
        let project = Project::generated(INGRESS);
        project
            .edit(from, to)
            .refuses("generate", "never-applied")
            .says(argument);
        let forecast = project.forecast("generate --replace vpc_clusters.apps");
        assert!(
            forecast.contains(&format!("replace {SITE}.ibm_container_vpc_cluster.apps")),
            "{forecast:?}"
        );
        assert!(
            forecast.contains(&format!("replace {SITE}.time_sleep.apps_wait")),
            "{forecast:?}"
        );
    }
    let project = Project::generated(EVERY_KIND);
    project
        .copy()
        .edit("        keys: [ops]\n", "")
        .refuses("generate", "never-applied")
        .says("keys");
    project
        .edit("boot_size: 100", "boot_size: 50")
        .refuses("generate", "never-applied")
        .says("cannot shrink");
}

#[test]
fn the_forecast_knows_what_each_edit_does() {
    let project = Project::generated(EVERY_KIND);
    let said = |from: &str, to: &str| project.copy().edit(from, to).run("generate").ok();
    said("amd64-1", "amd64-2").says("Terraform will do nothing");
    said("4.18_openshift", "4.19_openshift").says("Terraform will do nothing");
    said("bx2-2x8", "bx2-4x16").says("stopped and started");
    said("192.0.2.0/28, ", "").says("loses access");
    for (from, to) in [("echo", "printf"), ("Apps and data", "other")] {
        project
            .copy()
            .edit(from, to)
            .refuses("generate", "replace-unapproved");
    }
    project
        .copy()
        .edit("[us-south]", "[us-east]")
        .refuses("generate", "removal-unapproved");
}

#[test]
fn review_fails_a_plan_that_loses_a_cluster_or_its_secrets() {
    let project = Project::generated(INGRESS);
    let review = |address: &str, actions: &[&str]| {
        let change = json!({
            "address": format!("{SITE}.{address}"), "mode": "managed", "type": address.split('.').next(),
            "change": {"actions": actions, "replace_paths": [["resource_group_id"]]},
        });
        let plan =
            json!({"format_version": "1.2", "planned_values": {}, "resource_changes": [change]});
        project.run_with(&["review", "-"], &plan.to_string())
    };
    review("ibm_container_vpc_cluster.apps", &["delete", "create"])
        .exits(1)
        .says("resource_group_id");
    review("ibm_resource_instance.vault", &["delete"])
        .exits(1)
        .says("destroys");
    review("ibm_cbr_zone.vault_clients", &["update"]).ok();
}
