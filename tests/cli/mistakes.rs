//! A wrong inventory exits 1, writes nothing, and is told its line and its fix.

use crate::inventories::{HEAD, UUID, with_stack, with_stacks};
use crate::project::{Project, assert_has};

/// `^` marks where the one error must point.
#[track_caller]
pub fn refused(marked: &str, code: &str, fix: &str) {
    let (before, _) = marked.split_once('^').unwrap();
    let (line, column) = (
        before.lines().count(),
        before.lines().last().unwrap().chars().count() + 1,
    );
    let project = Project::new(&marked.replace('^', ""));
    let run = project
        .refuses("generate", code)
        .says(&format!("inventory.yaml:{line}:{column}\n"))
        .says(fix);
    assert_eq!(run.stderr.matches("error[").count(), 1, "{}", run.stderr);
}

/// Each row has an inventory with a `?`, a wrong and a right text for that, the code and the advice.
pub fn refused_beside_valid(rows: &[(String, &str, &str, &str, &str)]) {
    for (inventory, wrong, right, code, fix) in rows {
        refused(&inventory.replace('?', wrong), code, fix);
        Project::generated(&inventory.replace('?', right));
    }
}

#[test]
fn the_message_reads_like_rustc() {
    let run = Project::new(&HEAD.replace("[GRA11]", "[GRA11, US-EAST-VA-1]"))
        .run("check")
        .exits(1);
    let expected = "error[region-wrong-subsidiary]: US-EAST-VA-1 belongs to OVHcloud US
 --> inventory.yaml:8:22
  |
6 |     subsidiary: FR
  |                 -- this account signs in at https://auth.cloud.ovh.net/v3
7 |     project: 1a1a1a1a1a1a4a1a1a1a1a1a1a1a1a1a
8 |     regions: [GRA11, US-EAST-VA-1]
  |                      ^^^^^^^^^^^^ served only by https://auth.cloud.ovh.us/v3
  |
  = help: put it under an account of its own with `subsidiary: US`

";
    assert_eq!((run.stderr.as_str(), run.stdout.as_str()), (expected, ""));
}

#[test]
fn accounts() {
    let add = |line: &str| format!("{HEAD}    {line}\n");
    refused(&HEAD.replace("GRA11", "^GRA"), "storage-region", "`GRA11`");
    refused(
        &HEAD.replace("GRA11", "^GRA111"),
        "unknown-region",
        "did you mean `GRA11`?",
    );
    refused(
        &HEAD.replace("GRA11", "GRA11, ^gra11"),
        "name-clash",
        "listed twice",
    );
    refused(
        &HEAD.replace("FR", "US").replace("GRA11", "^GRA11"),
        "region-wrong-subsidiary",
        "outside the US",
    );
    refused(
        &HEAD.replace("FR", "^UK"),
        "unknown-subsidiary",
        "did you mean `GB`?",
    );
    refused(
        &HEAD.replace("cloud: ovh", "cloud: ^ohv"),
        "invalid-value",
        "did you mean `ovh`?",
    );
    refused(
        &HEAD.replace("regions", "^regoins"),
        "unknown-key",
        "did you mean `regions`?",
    );
    refused(
        &HEAD.replace("1a1a1a1a1a1a4a1a1a1a1a1a1a1a1a1a", "^0111222233334444"),
        "invalid-value",
        "not its name",
    );
    refused(
        &HEAD
            .replace("    subsidiary: FR\n", "")
            .replace("eu:", "^eu:"),
        "missing-key",
        "add `subsidiary`",
    );
    refused(
        &HEAD.replace("version: 1", "version: ^2"),
        "invalid-value",
        "newer scaffold",
    );
    refused(
        &add("auth_url: ^https://auth.cloud.ovh.us/v3/"),
        "auth-url",
        "the subsidiary gives it",
    );
    refused(
        &add("auth_url: ^https://keystone.example.org/v2.0"),
        "auth-url",
        "/v3",
    );
    refused(
        &add("endpoint: ^ovh-ca"),
        "auth-url",
        "the subsidiary gives it",
    );
    refused(&add("auth: ^oauth"), "auth-mode", "did you mean `oauth2`?");
    refused(
        &add("^visibility: private"),
        "unknown-key",
        "does not apply",
    );
    let other = |keys: &str| format!("version: 1\nname: a\naccounts:\n  {keys}\n");
    refused(
        &other("^dc: {cloud: openstack, project: p, regions: [One]}"),
        "missing-key",
        "`auth_url`, `preset`",
    );
    refused(
        &other("dc: {cloud: openstack, project: p, preset: ^infomaniac, regions: [dc3-a]}"),
        "unknown-preset",
        "`infomaniak`",
    );
    refused(
        &other(
            "dc: {cloud: openstack, project: p, auth_url: 'https://auth.cloud.ovh.net/v3', regions: [^US-WEST-OR-1]}",
        ),
        "region-wrong-subsidiary",
        "US",
    );
    let us = "  us: {cloud: ovh, subsidiary: US, project: 2b2b2b2b2b2b4b2b2b2b2b2b2b2b2b2b, regions: [], auth: ^env}\n";
    refused(
        &format!("{}{us}stacks: {{prod: }}\n", add("auth: env")),
        "auth-mode",
        "different URLs",
    );
}

#[test]
fn entries() {
    let two_regions = |lines: &str| with_stack(lines).replace("[GRA11]", "[GRA11, SBG5]");
    let volume = |fields: &str| with_stack(&format!("volumes:\n  data: {{size: 1, {fields}}}"));
    refused(
        &with_stack("^volume: {data: {size: 1}}"),
        "unknown-key",
        "did you mean `volumes`?",
    );
    refused(
        &with_stack("volumes: {^data: {type: classic}}"),
        "missing-key",
        "add `size`",
    );
    refused(
        &with_stack("volumes: {data: {size: ^10GB}}"),
        "invalid-value",
        "a whole number",
    );
    refused(
        &with_stack("volumes: {^1st: {size: 1}}"),
        "invalid-name",
        "a letter",
    );
    refused(
        &with_stack("volumes: {data: {size: 1}, ^data: {size: 2}}"),
        "duplicate-key",
        "first given here",
    );
    refused(
        &with_stack("volumes: {a: {size: 1, copies: 1}, ^a-1: {size: 2}}"),
        "name-clash",
        "volume_v3.a_1",
    );
    refused(
        &volume("^protcet: false"),
        "unknown-key",
        "did you mean `protect`?",
    );
    refused(
        &volume("in: ^GRA1l"),
        "unknown-place",
        "did you mean `GRA11`?",
    );
    refused(
        &volume("per_region: {^SBG5: {size: 2}}"),
        "unknown-place",
        "GRA11",
    );
    refused(
        &volume("copies: 2, per_copy: {^3: {size: 2}}"),
        "unknown-reference",
        "no copy `3`",
    );
    refused(
        &volume("name: ^'{regoin}-data'"),
        "unknown-placeholder",
        "did you mean `{region}`?",
    );
    refused(&volume("type: ^classic-multiattach"), "not-offered", "3-AZ");
    refused(
        &volume("zone: ^eu-west-par-a"),
        "not-offered",
        "single zone",
    );
    refused(
        &volume("args: {^count: 2}"),
        "reserved-name",
        "use `copies`",
    );
    refused(
        &volume("parts: {^subnet: {args: {a: 1}}}"),
        "unknown-part",
        "`volume`",
    );
    refused(&volume("import: ^data"), "invalid-import", "a UUID");
    refused(
        &volume(&format!("copies: 2, import: ^{UUID}")),
        "duplicate-import",
        "for each site or copy",
    );
    refused(
        &volume(&format!("existing: true, ^import: {UUID}")),
        "conflicting-keys",
        "keep one",
    );
    refused(
        &volume("description: {file: ^missing.txt}"),
        "unreadable-file",
        "missing.txt",
    );
    refused(
        &two_regions("volumes: {^data: {size: 1}}"),
        "ambiguous-place",
        "add `in: all`",
    );
    refused(
        &with_stack("vracks: {^core: {description: x}}"),
        "missing-key",
        "nothing is ordered unasked",
    );
    refused(
        &with_stack("vracks: {core: {in: ^GRA11, order: true}}"),
        "wrong-place",
        "write `eu`",
    );
    refused(
        &with_stack("keypairs: {ops: {public_key: {file: keys/ops.pub}, import: ^old}}"),
        "invalid-import",
        "add `name: old`",
    );
    refused(
        &with_stack("keypairs: {ops: {public_key: ^keys/ops.pub}}"),
        "invalid-public-key",
        "{file: PATH}",
    );
    refused(
        &with_stack("keypairs: {ops: {public_key: ^ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIC0r}}"),
        "invalid-public-key",
        "cut short",
    );
    refused(
        &(with_stack("security_groups: {web: }") + "  test: {security_groups: {^web: }}\n"),
        "name-clash",
        "{stack}-web",
    );
    refused(
        &(with_stack("backend: {http: {address: x}}")
            + "  ^test: {backend: {http: {address: x}}}\n"),
        "shared-state",
        "{stack}",
    );
}

#[test]
fn networks_and_rules() {
    let network = |fields: &str| with_stack(&format!("networks:\n  app: {{{fields}}}"));
    let rules = |rules: &str| with_stack(&format!("security_groups:\n  web: {{rules: [{rules}]}}"));
    refused(
        &network("cidr: ^10.0.0.5/16"),
        "invalid-address",
        "write `10.0.0.0/16`",
    );
    refused(
        &network("cidr: ^10.0.0.0/33"),
        "invalid-address",
        "not a CIDR",
    );
    refused(
        &network("cidr: 10.0.0.0/24, pool: {start: ^10.0.1.2, end: 10.0.0.9}"),
        "invalid-address",
        "not a host address",
    );
    refused(
        &network("cidr: 10.0.0.0/24, pool: {start: ^10.0.0.1, end: 10.0.0.9}"),
        "invalid-address",
        "holds the gateway",
    );
    refused(
        &network("cidr: 10.0.0.0/24, dns: [^ns.example.org]"),
        "invalid-address",
        "not an IP address",
    );
    refused(&rules("^{ports: 22}"), "conflicting-keys", "`from`");
    refused(
        &rules("{ports: ^70000, from: 0.0.0.0/0}"),
        "invalid-value",
        "65535",
    );
    refused(
        &rules("{protocol: icmp, ports: ^22, from: 0.0.0.0/0}"),
        "invalid-value",
        "has no ports",
    );
    refused(
        &rules("{protocol: ^tpc, from: 0.0.0.0/0}"),
        "invalid-value",
        "did you mean `tcp`?",
    );
    refused(
        &rules("{ports: 22, from: ^192.0.2.1}"),
        "invalid-address",
        "192.0.2.1/32",
    );
    refused(
        &rules("{ports: 22, from: ^wbe}"),
        "unknown-reference",
        "did you mean `web`?",
    );
    refused(
        &rules("{ports: 22, from: web}, ^{protocol: TCP, ports: 22-22, from: web}"),
        "duplicate-rule",
        "remove one",
    );
    refused(
        &rules("^{to: 0.0.0.0/0}"),
        "duplicate-rule",
        "default_egress: false",
    );
}

#[test]
fn instances() {
    let others = "networks: {app: {cidr: 10.0.0.0/24}, wide: {cidr: 10.0.0.0/16}}\nvolumes: {data: {size: 1}, logs: {size: 1, copies: 2}}";
    let instance = |fields: &str| {
        with_stack(&format!(
            "{others}\ninstances:\n  web: {{flavor: b3-8, image: Debian 12, {fields}}}"
        ))
    };
    refused(
        &instance("networks: [^ap]"),
        "unknown-reference",
        "did you mean `app`?",
    );
    refused(
        &instance("keypair: ^ops"),
        "unknown-reference",
        "{existing: NAME}",
    );
    refused(
        &instance("networks: [app, ^wide]"),
        "address-clash",
        "overlapping",
    );
    refused(
        &instance("networks: [{network: app, ip: ^10.0.1.5}]"),
        "invalid-address",
        "10.0.0.0/24",
    );
    refused(
        &instance("networks: [{network: app, ip: ^10.0.0.1}]"),
        "address-clash",
        "gateway",
    );
    refused(
        &instance("copies: 2, networks: [{network: app, ip: ^10.0.0.5}]"),
        "address-clash",
        "per_copy",
    );
    refused(
        &instance("copies: 2, volumes: [^data]"),
        "volume-shared",
        "not multiattach",
    );
    refused(
        &instance("volumes: [^logs]"),
        "ambiguous-copy",
        "`logs.1`, `logs.2`",
    );
    refused(
        &instance("networks: [app], floating_ip: ^true"),
        "missing-key",
        "router: true",
    );
    refused(&instance("existing: ^true"), "cannot-look-up", "`import`");
    refused(
        &instance("boot_volume: ^data").replace("image: Debian 12, ", ""),
        "missing-key",
        "give the volume an `image`",
    );
    let elsewhere = "networks: {app: {in: GRA11, cidr: 10.0.0.0/24}}\ninstances: {web: {in: all, flavor: a, image: b, networks: [^app]}}";
    refused(
        &with_stack(elsewhere).replace("[GRA11]", "[GRA11, SBG5]"),
        "reference-elsewhere",
        "add eu/SBG5 to its `in`",
    );
}

#[test]
fn all_mistakes_come_in_one_run_and_each_once() {
    let stack =
        "volumes: {data: {in: all, sise: 1}, a: {in: all, size: 1, copies: 1}, a_1: {in: all, size: 1}}
networks: {app: {in: all, cidr: 10.0.0.1/24}}
instances: {web: {in: all, copies: 3, flavor: a, image: b, keypair: none, networks: [app]}}";
    let project = Project::new(&with_stack(stack).replace("[GRA11]", "[GRA11, SBG5, GRA]"));
    let json = project.run("check --format json").exits(1).json();
    let found: Vec<String> = json["diagnostics"]
        .as_array()
        .unwrap()
        .iter()
        .map(|found| format!("{} {}", found["line"], found["code"]))
        .collect();
    assert_eq!(
        found,
        [
            "8 \"storage-region\"",
            "11 \"unknown-key\"",
            "11 \"name-clash\"",
            "12 \"invalid-address\"",
            "13 \"unknown-reference\""
        ]
    );
}

#[test]
fn no_secret_is_written_or_printed() {
    let private_key = "-----BEGIN OPENSSH PRIVATE KEY-----\nFAKESECRETb3BlbnNzaC1rZXktdjEAAAAABG5vbmUAAAAEbm9uZQ\n-----END OPENSSH PRIVATE KEY-----\n";
    let instance = |fields: &str| {
        with_stack(&format!(
            "instances: {{web: {{flavr: a, image: b, {fields}}}}}"
        ))
    };
    for inventory in [
        format!("{HEAD}    password: FAKESECRET\n"),
        format!(
            "{HEAD}    provider_args: {{ovh: {{application_secret: FAKESECRET}}, opnstack: {{}}}}\n"
        ),
        format!("{HEAD}    auth_url: https://user:FAKESECRET@keystone.example.org/v3\n"),
        with_stack("backend: {pg: {conn_str: 'postgres://me:FAKESECRET@db/state'}}"),
        with_stack("variables: {key: {sensitive: true, default: FAKESECRET}}"),
        with_stack("keypairs: {ops: {public_key: {file: keys/private}}}"),
        with_stack(&format!(
            "keypairs: {{ops: {{public_key: {private_key:?}}}}}"
        )),
        instance("args: {admin_pass: FAKESECRET}"),
        instance("user_data: \"#cloud-config\\npassword: FAKESECRET\\n\""),
    ] {
        let project = Project::new(&inventory);
        project.write("keys/private", private_key);
        project
            .refuses("generate", "secret-in-inventory")
            .never_says("FAKESECRET");
        project
            .run("check --format json")
            .exits(1)
            .never_says("FAKESECRET");
    }
    Project::new(&format!("{HEAD}    password: FAKESECRET: [\n"))
        .refuses("check", "yaml-syntax")
        .never_says("FAKESECRET");
}

#[test]
fn a_command_that_cannot_run_exits_2() {
    Project::empty()
        .run("check")
        .exits(2)
        .says("there is no inventory.yaml");
    Project::new(HEAD)
        .run("generate --forget volume.data")
        .exits(2)
        .says("did you mean `volumes`?");
}

#[test]
fn a_wrong_project_is_not_blamed_on_a_template_too() {
    for project in [
        "",
        "project: a b,",
        "project: {reff: projects.a.project_id},",
    ] {
        let run = Project::new(&format!(
            "version: 1
name: acme
accounts:
  eu: {{cloud: ovh, subsidiary: FR, {project} regions: [GRA11]}}
stacks:
  prod:
    project_users: {{deploy: {{roles: [compute_operator]}}}}"
        ))
        .run("check")
        .exits(1);
        assert_eq!(run.stderr.matches("error[").count(), 1, "{}", run.stderr);
    }
}

#[test]
fn a_share_that_is_no_number_is_told_so() {
    let pool = "{flavor: b3-8, nodes: {min: 1, max: 2}, scale_down: {threshold: half}}";
    Project::new(&with_stack(&format!(
        "kube_clusters:\n  main: {{pools: {{a: {pool}}}}}"
    )))
    .refuses("check", "invalid-value")
    .says("`threshold` must be a number");
}

#[test]
fn a_key_with_no_value_is_held_to_the_form_of_keys() {
    for (inventory, wrong, right) in [
        (with_stacks("?:"), "^../../out", "out"),
        (with_stack("security_groups: {?: }"), "^1 a", "a"),
        (with_stack("variables: {?: }"), "^'x\" y'", "x"),
    ] {
        refused_beside_valid(&[(inventory, wrong, right, "invalid-name", "this key must be")]);
    }
}

#[test]
fn a_backend_with_no_value_is_not_dropped_and_hides_no_other() {
    Project::new(&with_stack("backend: {ovh_s3: }"))
        .refuses("generate", "missing-key")
        .says("`bucket` is missing");
    let beside = with_stack("backend: {ovh_s3: null, s3: {bucket: states, region: eu-west-3}}");
    let code = Project::generated(&beside).read("terraform/prod/backend.tf");
    assert_has(&code, "region = \"eu-west-3\"");
}

#[test]
fn a_mistake_in_the_files_of_one_stack_hides_none_in_the_next() {
    let stack = |name| format!("{name}: {{outputs: {{scaffold_history: {{value: 1}}}}}}\n");
    Project::new(&with_stacks(&["a", "b"].map(stack).concat()))
        .refuses("generate", "name-clash")
        .says("inventory.yaml:10:17\n")
        .says("inventory.yaml:11:17\n");
}

#[test]
fn address_pairs_on_the_external_network_are_warned_of() {
    let project = Project::new(&with_stack(
        "networks: {lan: {cidr: 10.1.0.0/24}}
ports: {vip: {network: public, address_pairs: [192.0.2.1]}}",
    ));
    project.run("check").ok().says("only a network's owner");
    project.edit("network: public", "network: lan");
    project.run("check").ok().never_says("warning");
}
