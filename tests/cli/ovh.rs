//! The code of OVHcloud's kinds, and the traps that it avoids.

use serde_json::json;

use crate::inventories::with_stack;
use crate::project::{Project, assert_has};
use crate::validate::passes;

pub const CREATED: &str = include_str!("../inventories/ovh-created.yaml");
pub const IMPORTED: &str = include_str!("../inventories/ovh-imported.yaml");

const PROJECT: &str = "1a1a1a1a1a1a4a1a1a1a1a1a1a1a1a1a";
pub const SUBNET: &str = "ovh_cloud_project_network_private_subnet_v2.app_subnet";

/// One block of a module of the only stack.
#[track_caller]
pub fn block(project: &Project, module: &str, address: &str) -> String {
    let (path, code) = project
        .tree()
        .into_iter()
        .find(|(path, _)| path.ends_with(&format!("/{module}/main.tf")))
        .unwrap();
    let header = format!("\"{}\" {{", address.replace('.', "\" \""));
    let (_, rest) = code
        .split_once(&header)
        .unwrap_or_else(|| panic!("no {address} in {path}:\n{code}"));
    rest.split_once("\n}\n").unwrap().0.to_owned()
}

/// In `text`, `<WRONG|RIGHT>` draws one warning at its `^`, and then follows the advice.
#[track_caller]
pub fn heeded(text: &str, code: &str, fix: &str) {
    let (before, rest) = text.split_once('<').unwrap();
    let (wrong, rest) = rest.split_once('|').unwrap();
    let (right, after) = rest.split_once('>').unwrap();
    let marked = format!("{before}{wrong}{after}");
    let lines: Vec<&str> = marked.split_once('^').unwrap().0.lines().collect();
    let (line, column) = (lines.len(), lines[lines.len() - 1].len() + 1);
    let run = Project::new(&marked.replace('^', ""))
        .run("check")
        .ok()
        .says(&format!("warning[{code}]"))
        .says(&format!("inventory.yaml:{line}:{column}\n"))
        .says(fix);
    assert_eq!(run.stderr.matches("warning[").count(), 1, "{}", run.stderr);
    passes(&format!("{before}{right}{after}").replace('^', ""));
}

#[test]
fn each_service_gets_its_own_name_of_the_region_and_its_own_id_of_the_network() {
    let project = Project::generated(CREATED);
    let has = |address: &str, piece: &str| assert_has(&block(&project, "eu_gra11", address), piece);
    has(
        "ovh_cloud_project_storage.assets",
        "region_name = \"GRA\" name = \"acme-assets-gra11\"",
    );
    has(
        "ovh_cloud_project_containerregistry.images",
        "region = \"GRA\"",
    );
    has(
        "ovh_cloud_project_database.pg",
        "backup_regions = [\"GRA\", \"SBG\"]",
    );
    has(
        "ovh_cloud_project_database.pg",
        &format!("region = \"GRA\" network_id = {SUBNET}.network_id"),
    );
    has("ovh_cloud_project_kube.web", "region = \"GRA11\"");
    has(
        "ovh_cloud_project_kube.web",
        &format!("= {SUBNET}.network_id nodes_subnet_id = {SUBNET}.id"),
    );
    has(SUBNET, "regions_openstack_ids[\"GRA11\"]");
    let wide = block(&project, "eu_eu_west_par", "ovh_cloud_project_kube.wide");
    assert_has(&wide, "plan = \"standard\"");
    assert_has(
        &wide,
        "depends_on = [ovh_cloud_project_gateway.app_gateway]",
    );
    let network = block(&project, "eu", "ovh_cloud_project_network_private.app");
    assert_has(
        &network,
        "vlan_id = 42 regions = [\"GRA11\", \"EU-WEST-PAR\"]",
    );
    assert_has(
        &network,
        "depends_on = [ovh_vrack_cloudproject.core_project]",
    );
}

#[test]
fn an_instance_waits_for_the_subnet_and_its_floating_ip_for_the_gateway() {
    let project = Project::generated(&with_stack(
        "private_networks: {app: {cidr: 10.10.0.0/24, gateway: true}}
instances: {web: {flavor: b3-8, image: Debian 12, networks: [app], floating_ip: true}}",
    ));
    let code = project.read("terraform/prod/modules/eu_gra11/main.tf");
    assert_has(&code, &format!("uuid = {SUBNET}.network_id"));
    assert_has(
        &code,
        "depends_on = [ovh_cloud_project_gateway.app_gateway]",
    );
}

#[test]
fn the_autoscaler_owns_the_size_of_its_pool_and_a_reader_cannot_write() {
    let project = Project::generated(CREATED);
    let code = |address: &str| block(&project, "eu_gra11", address);
    let burst = code("ovh_cloud_project_kube_nodepool.web_burst");
    assert!(
        burst.contains("ignore_changes = [desired_nodes]") && !burst.contains("desired_nodes =")
    );
    let fixed = code("ovh_cloud_project_kube_nodepool.web_base_load");
    assert!(
        fixed.contains("\"base-load\"")
            && fixed.contains("desired_nodes = 3")
            && !fixed.contains("ignore_")
    );
    assert!(code("ovh_cloud_project_user_s3_policy.assets_app_policy").contains("s3:PutObject"));
    assert!(!code("ovh_cloud_project_user_s3_policy.assets_cdn_policy").contains("s3:PutObject"));
}

#[test]
fn a_txt_value_is_written_as_the_api_stores_it() {
    let (long, accented) = ("a".repeat(255), "é".repeat(127));
    for (written, stored) in [
        ("v=spf1 -all".to_owned(), "\"v=spf1 -all\"".to_owned()),
        ("\"quoted\"".to_owned(), "\"quoted\"".to_owned()),
        ("\"in\" \"two\"".to_owned(), "\"in\" \"two\"".to_owned()),
        ("say \"hi\"".to_owned(), r#""say \"hi\"""#.to_owned()),
        (long.clone(), format!("\"{long}\"")),
        (format!("\"{long}b\""), format!("\"{long}\" \"b\"")),
        (format!("{accented}é"), format!("\"{accented}\" \"é\"")),
    ] {
        let record =
            format!("dns_records: {{key: {{zone: example.com, type: txt, target: '{written}'}}}}");
        let code = block(
            &Project::generated(&with_stack(&record)),
            "eu",
            "ovh_domain_zone_record.key",
        );
        assert_has(&code, &format!("target = {}", json!(stored)));
    }
}

#[test]
fn imports_get_the_providers_ids_and_ignore_what_would_replace_them() {
    let project = Project::generated(IMPORTED);
    let uuid = |last: char| format!("00000000-0000-4000-8000-00000000000{last}");
    let imports = project.read("terraform/main/imports.tf");
    for (address, id) in [
        ("network_private.app", "pn-000001_42".to_owned()),
        (
            "subnet_v2.app_subnet",
            format!("GRA11/{}/{}", uuid('1'), uuid('2')),
        ),
        (
            "subnet_v2.app_subnet",
            format!("SBG5/{}/{}", uuid('4'), uuid('5')),
        ),
        ("gateway.app_gateway", format!("GRA11/{}", uuid('3'))),
        ("nodepool.web_base", format!("{}/{}", uuid('6'), uuid('7'))),
        ("iprestrictions.web_allow", uuid('6')),
        (
            "postgresql_user.pg_app",
            format!("{}/{}", uuid('9'), uuid('a')),
        ),
        (
            "database.pg_app_database",
            format!("postgresql/{}/{}", uuid('9'), uuid('b')),
        ),
        ("storage.assets", "GRA/acme-assets".to_owned()),
        (
            "credential.assets_app_credential",
            "1234/0a0a0a0a".to_owned(),
        ),
        ("user.images_ci", format!("{}/7", uuid('d'))),
    ] {
        assert_has(&imports, &format!("{address} id = \"{PROJECT}/{id}\""));
    }
    assert_has(&imports, "record.www id = \"5678.example.com\"");
    for (module, address, ignored) in [
        (
            "eu",
            "ovh_cloud_project.project",
            "ovh_subsidiary, plan, plan_option",
        ),
        (
            "eu",
            "ovh_domain_zone.zone",
            "ovh_subsidiary, plan, plan_option",
        ),
        (
            "eu_gra11",
            SUBNET,
            "name, allocation_pools, host_route, use_default_public_dns_resolver",
        ),
        (
            "eu_gra11",
            "ovh_cloud_project_gateway.app_gateway",
            "network_id, subnet_id, model",
        ),
        (
            "eu_gra11",
            "ovh_cloud_project_kube.web",
            " private_network_configuration, private_network_id, load_balancers_subnet_id, customization_kube_proxy, ",
        ),
        (
            "eu_gra11",
            "ovh_cloud_project_kube_nodepool.web_base",
            "desired_nodes, availability_zones, anti_affinity, template",
        ),
        (
            "eu_gra11",
            "ovh_cloud_project_database.pg",
            " ip_restrictions, deletion_protection, opensearch_acls_enabled, kafka_rest_api, kafka_schema_registry, nodes, ",
        ),
        (
            "eu_gra11",
            "ovh_cloud_project_user.assets_app",
            "description, role_names",
        ),
    ] {
        let code = block(&project, module, address);
        assert_has(&code, &format!("ignore_changes = [{ignored}]"));
        assert_has(&code, "prevent_destroy = true");
    }

    // What the inventory states is managed again, and an owner's compound ID serves its parts too.
    project.edit(
        "        users: [app]\n",
        "        users: [app]\n        allow: [app]\n",
    );
    project
        .edit("cluster: ", &format!("cluster: {PROJECT}/"))
        .run("generate")
        .ok();
    assert_has(
        &block(&project, "eu_gra11", "ovh_cloud_project_database.pg"),
        "= [ deletion_protection, opensearch",
    );
    assert_eq!(project.read("terraform/main/imports.tf"), imports);
}

#[test]
fn the_readme_lists_the_least_routes() {
    let routes = |inventory: &str| {
        Project::generated(inventory)
            .read("terraform/main/README.md")
            .replace(PROJECT, "P")
    };
    let (created, imported) = (routes(CREATED), routes(IMPORTED));
    for route in [
        "POST /order/cart",
        "POST /cloud/project/P/kube\n",
        "POST /cloud/project/P/region/GRA/storage\n",
    ] {
        assert!(
            created.contains(route) && !imported.contains(route),
            "{route}"
        );
    }
    for readme in [created, imported] {
        assert_has(
            &readme,
            "POST /cloud/project/P/user/*/s3Credentials/*/secret",
        );
        assert_has(&readme, "POST /domain/zone/example.com/refresh");
        for absent in ["/terminate", "bulkDeleteObjects", "does not know"] {
            assert!(!readme.contains(absent), "{absent} in:\n{readme}");
        }
    }
}
