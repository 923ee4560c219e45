//! OVHcloud's kinds: the traps that the code avoids, the mistakes that are refused, and regeneration.

use serde_json::json;

use crate::inventories::{OTHER_UUID, UUID, with_stack};
use crate::mistakes::refused;
use crate::project::{Project, assert_has};
use crate::validate::passes;

const CREATED: &str = include_str!("../inventories/ovh-created.yaml");
const IMPORTED: &str = include_str!("../inventories/ovh-imported.yaml");
const NETWORK: &str = include_str!("../inventories/ovh-network.yaml");

const PROJECT: &str = "1a1a1a1a1a1a4a1a1a1a1a1a1a1a1a1a";
const APP: &str = "module.eu.ovh_cloud_project_network_private.app";
const SUBNET: &str = "ovh_cloud_project_network_private_subnet_v2.app_subnet";
const DATABASE: &str = "engine: postgresql, version: 17, plan: essential, flavor: db1-4, allow: []";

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

fn in_regions(regions: &str, lines: &str) -> String {
    with_stack(lines).replace("[GRA11]", regions)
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

#[test]
fn private_network_mistakes() {
    let two = |lines: &str| {
        in_regions(
            "[GRA11, SBG5]",
            &format!("private_networks:\n  app:\n    in: all\n{lines}"),
        )
    };
    refused(
        &two("    cidr: ^10.0.0.0/24"),
        "address-clash",
        "hand out the same addresses",
    );
    refused(
        &two("    cidr: {GRA11: 10.0.0.0/24}").replace("app:", "^app:"),
        "missing-key",
        "cidr",
    );
    let ranges = "    cidr: {GRA11: 10.0.0.0/24, SBG5: 10.1.0.0/24}\n";
    refused(
        &two(&ranges.replace('}', ", ^SBG9: 10.2.0.0/24}")),
        "unknown-place",
        "`SBG5`",
    );
    refused(
        &two(&format!("{ranges}    per_region: {{SBG5: {{vlan: ^3}}}}")),
        "unknown-key",
        "whole network",
    );
    refused(
        &two(&format!("{ranges}    import: ^pn-000001_42")),
        "invalid-import",
        "write `vlan: 42`",
    );
    let subnet_only = format!("{ranges}    import: {{SBG5: ^{UUID}/{OTHER_UUID}}}");
    refused(&two(&subnet_only), "invalid-import", "add `network: pn-");
    let pools = "    cidr: 10.0.0.0/24
    pool: {start: 10.0.0.10, end: 10.0.0.99}
    per_region: {SBG5: {pool: {start: 10.0.0.100, end: 10.0.0.199}}}";
    Project::generated(&two(pools));
    refused(
        &two(&format!(
            "    gateway: true\n{}",
            pools.replace("cidr: ", "cidr: ^")
        )),
        "address-clash",
        "gateway",
    );

    let first = "private_networks: {app: {vlan: 7, cidr: 10.0.0.0/24}}";
    let stacks = format!(
        "{}  test:\n    {}\n",
        with_stack(first),
        first.replace('7', "^7")
    );
    refused(&stacks, "address-clash", "also used by stack `prod`");
    let unattached =
        "vracks: {core: {order: true}}\nprivate_networks: {app: {cidr: 10.0.0.0/24, vrack: ^core}}";
    refused(&with_stack(unattached), "missing-key", "attach: new");
}

#[test]
fn local_zones_and_undeclared_regions_lack_services() {
    let database = format!("databases: {{^x: {{{DATABASE}}}}}");
    for entry in [
        "private_networks: {^x: {cidr: 10.0.0.0/24}}",
        "kube_clusters: {^x: {}}",
        "registries: {^x: {}}",
        &database,
    ] {
        refused(
            &in_regions("[EU-SOUTH-LZ-MAD-A]", entry),
            "not-offered",
            "is a local zone",
        );
    }
    refused(
        &in_regions("[{name: NEW1, country: FR}]", &database),
        "missing-key",
        "storage: NAME",
    );
}

#[test]
fn cluster_mistakes() {
    let network = "private_networks: {app: {cidr: 10.0.0.0/24, gateway: true}}\n";
    let paris = |cluster: &str| {
        in_regions(
            "[EU-WEST-PAR]",
            &format!("{network}kube_clusters: {{{cluster}}}"),
        )
    };
    refused(&paris("^k: {}"), "missing-key", "`gateway: true`");
    refused(
        &paris("^k: {network: app}").replace(", gateway: true", ""),
        "missing-key",
        "`gateway: true`",
    );
    refused(
        &paris("k: {network: app, plan: ^free}"),
        "not-offered",
        "only the `standard` plan",
    );
    refused(
        &paris("k: {network: app, pools: {^a: {flavor: f, nodes: 1}}}"),
        "missing-key",
        "zone: eu-west-par-a",
    );
    let cluster = |fields: &str| with_stack(&format!("kube_clusters: {{k: {{{fields}}}}}"));
    refused(
        &cluster("pools: {a: {flavor: f, nodes: 1, zone: ^a}}"),
        "not-offered",
        "single zone",
    );
    refused(
        &cluster("pools: {a: {flavor: f, nodes: ^{min: 3, max: 2}}}"),
        "invalid-value",
        "lower `min`",
    );
    refused(
        &cluster("pools: {a: {flavor: f, nodes: 1, name: ^a_b}}"),
        "invalid-value",
        "lower-case",
    );
    refused(
        &cluster("version: ^1.33.2"),
        "invalid-value",
        "major and minor",
    );
    refused(
        &cluster("private_routing: ^true"),
        "missing-key",
        "`gateway: true`",
    );
    refused(
        &cluster("allow: [^192.0.2.1]"),
        "invalid-address",
        "192.0.2.1/32",
    );
    refused(&cluster("existing: ^prod"), "cannot-look-up", "UUID");
    let inside = format!(
        "{}kube_clusters: {{k: {{network: app}}}}",
        network.replace("10.0.", "10.2.")
    );
    Project::new(&with_stack(&inside))
        .run("check")
        .ok()
        .says("overlaps 10.2.0.0/16");
}

#[test]
fn database_and_bucket_mistakes() {
    let database = |engine: &str, fields: &str| {
        with_stack(&format!(
            "residency: EU\ndatabases: {{d: {{{}, {fields}}}}}",
            DATABASE.replace("postgresql", engine)
        ))
    };
    refused(&database("^redis", "nodes: 1"), "invalid-value", "valkey");
    refused(
        &database("valkey", "databases: [^app]"),
        "not-offered",
        "valkey has no databases",
    );
    refused(
        &database("kafka", "backup_time: ^02:00:00"),
        "not-offered",
        "no backup time",
    );
    refused(
        &database("grafana", "users: [^me]"),
        "not-offered",
        "avnadmin",
    );
    refused(
        &database("mysql", "users: {me: {roles: ^[a]}}"),
        "not-offered",
        "no roles",
    );
    refused(
        &database("mysql", "users: [me]").replace("essential", "^business"),
        "missing-key",
        "add `nodes`",
    );
    refused(
        &database("mysql", "backup_regions: [GRA, ^BHS5]"),
        "residency",
        "is in CA",
    );
    let closed = database("mysql", "nodes: 1").replace("allow: [], ", "");
    Project::new(&closed)
        .run("check")
        .ok()
        .says("nothing can connect");

    let bucket = |entry: &str| with_stack(&format!("residency: EU\nbuckets: {{{entry}}}"));
    refused(&bucket("^my_files: {}"), "invalid-name", "3 to 63");
    refused(
        &bucket("files: {replicate_to: {bucket: b, region: ^UK}}"),
        "residency",
        "is in GB",
    );
    refused(
        &bucket("files: {replicate_to: {bucket: b, region: ^US-EAST-VA}}"),
        "unknown-region",
        "reaches no",
    );
    let locked = "files: {versioning: ^false, object_lock: {mode: governance, days: 1}}";
    refused(&bucket(locked), "conflicting-keys", "versioning: true");
    refused(
        &in_regions("[GRA11, SBG5]", "buckets: {^files: {in: all}}"),
        "name-clash",
        "{region}-files",
    );
    refused(
        &format!(
            "{}  test:\n    buckets: {{^files: {{}}}}\n",
            bucket("files: {}")
        ),
        "name-clash",
        "{stack}-files",
    );
    refused(
        &bucket("files: {import: ^other}"),
        "invalid-import",
        "add `name: other`",
    );
}

#[test]
fn record_mistakes_and_secrets_in_outputs() {
    let records = |entries: &str| {
        with_stack(&format!(
            "defaults: {{dns_records: {{zone: example.com}}}}\ndns_records: {{{entries}}}"
        ))
    };
    refused(
        &records("a: {type: A, target: ^example.org}"),
        "invalid-value",
        "an IPv4 address",
    );
    refused(
        &records("a: {type: MX, target: ^mx.example.org.}"),
        "invalid-value",
        "a priority",
    );
    refused(
        &records("a: {type: TXT, target: x, ttl: ^30}"),
        "invalid-value",
        "at least 60",
    );
    refused(
        &records("a: {type: ^CNAME, target: x.}"),
        "invalid-value",
        "add `subdomain`",
    );
    let (alias, text) = (
        "{subdomain: w, type: CNAME, target: x.}",
        "{subdomain: w, type: TXT, target: x}",
    );
    refused(
        &records(&format!("a: {alias}, ^b: {text}")),
        "name-clash",
        "beside another record",
    );
    refused(
        &records(&format!("a: {text}, ^b: {alias}")),
        "name-clash",
        "beside another record",
    );
    refused(
        &records(&format!("a: {text}, ^b: {text}")),
        "name-clash",
        "same record twice",
    );
    let relative = records("a: {subdomain: w.example.com, type: CNAME, target: example.org}");
    Project::new(&relative)
        .run("check")
        .ok()
        .says("write `example.org.`")
        .says("w.example.com.example.com");

    let output = "kube_clusters: {k: {}}\noutputs: {config: {value: {ref: kube_clusters.k.kubeconfig}, sensitive: ^false}}";
    refused(&with_stack(output), "sensitive-output", "sensitive: false");
}

#[test]
fn harmful_edits_are_refused() {
    let project = Project::generated(CREATED);
    for (from, to, code, advice) in [
        (
            "flavor: b3-16",
            "flavor: b3-32",
            "replace-unapproved",
            "add a pool under a new key",
        ),
        (
            "acme-archive",
            "acme-vault",
            "replace-unapproved",
            "buckets.archive",
        ),
        (
            "vlan: 42",
            "vlan: 44",
            "replace-unapproved",
            "kube_clusters.web",
        ),
        (
            "GRA11: 10.10.0.0/24",
            "GRA11: 10.10.0.0/23",
            "replace-unapproved",
            "databases.pg",
        ),
        (
            "        vlan: 42\n",
            "        vlan: 42\n        name: lan\n",
            "never-applied",
            "name",
        ),
        (
            "version: 1.30",
            "version: 1.30\n        plan: standard",
            "never-applied",
            "plan",
        ),
        ("version: 1.30", "version: 1.9", "never-applied", "version"),
        ("version: 17", "version: 16", "never-applied", "version"),
        (
            "nodes: 2",
            "nodes: 3",
            "never-applied",
            "change `plan` along with it",
        ),
        (
            "        network: app\n        allow: {",
            "        network: quiet\n        allow: {",
            "never-applied",
            "nodes",
        ),
        (
            "        databases: [app]\n",
            "",
            "removal-unapproved",
            "--destroy main:databases.pg.app_database",
        ),
    ] {
        project
            .copy()
            .edit(from, to)
            .refuses("generate", code)
            .says(advice);
    }
}

#[test]
fn harmless_edits_are_forecast() {
    let project = Project::generated(CREATED);
    let site = "module.eu_gra11.ovh_cloud_project";
    project
        .edit("nodes: 2", "nodes: 3")
        .edit("business", "enterprise");
    assert_eq!(
        project.forecast("generate"),
        [format!("update {site}_database.pg")]
    );
    project
        .edit("version: 1.30", "version: 1.31")
        .run("generate")
        .ok()
        .says("every node is reinstalled");
    project.edit("max: 5", "max: 9");
    assert_eq!(
        project.forecast("generate"),
        [format!("update {site}_kube_nodepool.web_burst")]
    );
    project.edit(
        "      quiet: {",
        "      calm: {renamed_from: quiet, name: quiet, ",
    );
    assert!(
        project
            .forecast("generate")
            .iter()
            .map(|line| &line[..4])
            .eq(["move"; 2])
    );
}

#[test]
fn a_private_network_loses_a_region_only_when_that_is_destroyed() {
    let original = Project::generated(NETWORK);
    let deleted = [
        format!("destroy {APP}"),
        format!("destroy module.eu_sbg5.{SUBNET}"),
        format!("update {APP}"),
    ];
    let sorted = |project: &Project, command: &str| {
        let mut lines = project.forecast(command);
        lines.sort();
        lines
    };
    let project = original.copy();
    project
        .edit("[GRA11, SBG5]", "[GRA11]")
        .edit(", SBG5: 10.11.0.0/24", "");
    project.refuses("generate", "region-deleted");
    project
        .refuses("generate --forget eu/SBG5", "region-deleted")
        .says("--forget private_networks.app");
    assert_eq!(sorted(&project, "generate --destroy eu/SBG5"), deleted);

    let project = original.copy();
    project
        .edit("in: all", "in: GRA11")
        .edit(", SBG5: 10.11.0.0/24", "");
    project
        .refuses("generate", "region-deleted")
        .says("--destroy main:private_networks.app@eu/SBG5");
    assert_eq!(
        sorted(
            &project,
            "generate --destroy main:private_networks.app@eu/SBG5"
        ),
        deleted
    );

    let project = original.copy();
    project.write(
        "inventory.yaml",
        NETWORK.split_once("    private_networks:").unwrap().0,
    );
    let forecast = project.forecast("generate --forget private_networks.app");
    assert!(
        forecast.iter().map(|line| &line[..6]).eq(["forget"; 3]),
        "{forecast:?}"
    );
    project.write("inventory.yaml", NETWORK);
    project.refuses("generate", "forgotten-returns");
}

#[test]
fn region_commands_keep_ranges_by_region_whole() {
    let project = Project::generated(NETWORK);
    project
        .run("region add eu DE1")
        .ok()
        .says("`private_networks.app.cidr` is 10.12.0.0/24 at eu/DE1");
    project.run("region remove eu SBG5 --destroy eu/SBG5").ok();
    assert!(!project.read("inventory.yaml").contains("SBG5"));
}

#[test]
fn review_catches_what_only_a_plan_shows() {
    let project = Project::generated(IMPORTED);
    let review = |address: &str, change| {
        let resource_type = address.split('.').nth(2).unwrap();
        let changes = [
            json!({"address": address, "mode": "managed", "type": resource_type, "change": change}),
        ];
        project.write(
            "plan.json",
            json!({"format_version": "1.2", "planned_values": {}, "resource_changes": changes})
                .to_string(),
        );
        project.run("review plan.json")
    };
    let regions = |after: &[&str]| json!({"actions": ["update"], "before": {"regions": ["GRA11", "SBG5"]}, "after": {"regions": after}});
    review(APP, regions(&["GRA11"]))
        .exits(1)
        .says("deletes a region of");
    review(APP, regions(&["DE1", "GRA11", "SBG5"])).ok();
    review(
        "module.eu.ovh_cloud_project.project",
        json!({"actions": ["create"]}),
    )
    .exits(1)
    .says("orders again");
    review(
        "module.eu_gra11.ovh_cloud_project_storage.assets",
        json!({"actions": ["create"]}),
    )
    .exits(1)
    .says("creates anew");
    let replaced = json!({"actions": ["delete", "create"], "replace_paths": [["flavor_name"]]});
    review(
        "module.eu_gra11.ovh_cloud_project_kube_nodepool.web_base",
        replaced,
    )
    .exits(1)
    .says("`flavor_name`");
}
