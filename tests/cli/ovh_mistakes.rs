//! Mistakes in OVHcloud's kinds: each is refused at its line, with its fix.

use crate::inventories::{OTHER_UUID, UUID, with_stack};
use crate::mistakes::refused;
use crate::project::Project;

const DATABASE: &str = "engine: postgresql, version: 17, plan: essential, flavor: db1-4, allow: []";

fn in_regions(regions: &str, lines: &str) -> String {
    with_stack(lines).replace("[GRA11]", regions)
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
