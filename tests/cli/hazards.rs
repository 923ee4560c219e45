//! Edits and imports that look harmless, and that a provider turns into something else.

use serde_json::{Value, json};

use crate::inventories::{HEAD, OTHER_UUID, SITE, UUID, estate, with_stack};
use crate::mistakes::refused;
use crate::project::{Project, Run, assert_has};

const ACCOUNT: &str = "terraform/prod/modules/eu/main.tf";
const DATABASE: &str = "version: 8, plan: essential, flavor: db1-4";

/// Reviews a plan of one change, to `MODULE.TYPE.NAME`.
fn review(project: &Project, address: &str, change: Value, deposed: Option<&str>) -> Run {
    let change = json!({
        "address": format!("module.{address}"), "mode": "managed", "type": address.split('.').nth(1),
        "deposed": deposed, "change": change,
    });
    let plan = json!({"format_version": "1.2", "planned_values": {}, "resource_changes": [change]});
    project.run_with(&["review", "-"], &plan.to_string())
}

fn on_ibm(lines: &str) -> String {
    with_stack(lines).replace(
        HEAD,
        "version: 1\nname: acme\naccounts: {eu: {cloud: ibm, regions: [eu-de]}}\n",
    )
}

#[test]
fn a_network_keeps_its_name_while_an_instance_would_lose_it() {
    for fields in ["", "ports: true, "] {
        let project = Project::generated(&estate().replace("web: {", &format!("web: {{{fields}")));
        project.edit("app: {", "app: {name: other, ");
        project
            .refuses("generate", "replace-unapproved")
            .says("a new name for `networks.app` would replace");
        project
            .run("generate --replace instances.web")
            .ok()
            .says("-replace=");
    }
    // An imported instance ignores its interfaces.
    let project =
        Project::generated(&estate().replace("web: {", &format!("web: {{import: {UUID}, ")));
    project
        .edit("app: {", "app: {name: other, ")
        .run("generate")
        .ok()
        .says("update  networks.app");
}

#[test]
fn what_an_imported_instance_stands_on_is_not_replaced_under_it() {
    let project = Project::generated(&with_stack(&format!(
        "volumes: {{root: {{size: 9, image: Debian 12, args: {{availability_zone: a}}}}}}
instances: {{web: {{flavor: b3-8, boot_volume: root, import: {UUID}}}}}"
    )));
    project.edit("zone: a", "zone: b");
    project
        .refuses("generate --replace volumes.root", "replace-unapproved")
        .says("while `instances.web` uses it");
}

#[test]
fn a_group_is_replaced_under_its_name_only_while_nothing_names_it() {
    let project = Project::generated(&with_stack(
        "security_groups: {ssh: {default_egress: true}}",
    ));
    project
        .copy()
        .edit("true}}", "false}}")
        .run("generate")
        .ok()
        .says("replace security_groups.ssh");
    project.edit(
        "true}}",
        "false}}\n    instances: {new: {flavor: a, image: b, security_groups: [ssh]}}",
    );
    project
        .refuses("generate --replace all", "replace-unapproved")
        .says("another `name`");
}

#[test]
fn taking_out_what_the_provider_would_keep_is_refused() {
    let database =
        format!("databases: {{db: {{engine: mysql, {DATABASE}, allow: [192.0.2.0/24]}}}}");
    for (lines, taken_out, why) in [
        (database.as_str(), "192.0.2.0/24", "keep their access"),
        (
            "buckets: {logs: {versioning: true, replicate_to: {bucket: b, region: SBG}}}",
            ", replicate_to: {bucket: b, region: SBG}",
            "go on replicating",
        ),
        (
            "dns_records: {a: {zone: example.org, subdomain: www, type: A, target: 192.0.2.1}}",
            "subdomain: www, ",
            "stay where it is",
        ),
        (
            "private_networks: {a: {cidr: 10.0.0.0/24, pool: {start: 10.0.0.5, end: 10.0.0.9}}}",
            ", pool: {start: 10.0.0.5, end: 10.0.0.9}",
            "keep the pool",
        ),
        (
            "networks: {a: {cidr: 10.0.0.0/24}}\ninstances: {b: {flavor: a, image: b, networks: [{network: a, ip: 10.0.0.5}]}}",
            ", ip: 10.0.0.5",
            "keep the address",
        ),
    ] {
        let project = Project::generated(&with_stack(lines));
        project
            .edit(taken_out, "")
            .refuses("generate", "never-applied")
            .says(why);
    }
}

#[test]
fn a_subnet_gains_a_gateway_by_its_address() {
    let project = Project::generated(&with_stack(
        "networks: {a: {cidr: 10.0.0.0/24, gateway: false}}",
    ));
    project
        .edit("false", "10.0.0.1")
        .run("generate")
        .ok()
        .says("update  networks.a.subnet");
}

#[test]
fn an_ibm_subnet_loses_its_gateway_only_along_with_the_gateway() {
    let project = Project::generated(&on_ibm(
        "vpcs: {v: {subnets: {a: {gateway: true, zone: 1, cidr: 10.0.0.0/24}, b: {gateway: yes, zone: 1, cidr: 10.1.0.0/24}}}}",
    ));
    project
        .edit("gateway: true, ", "")
        .refuses("generate", "never-applied")
        .says("way out to the internet");
    project
        .edit("gateway: yes, ", "")
        .run("generate")
        .ok()
        .says("destroy vpcs.v.gateway_1");
}

#[test]
fn a_private_subnets_pool_moves_only_on_purpose() {
    let project = Project::generated(&with_stack(
        "private_networks: {a: {cidr: 10.0.0.0/24, pool: {start: 10.0.0.5, end: 10.0.0.9}}}",
    ));
    project
        .edit("0.9", "0.99")
        .refuses("generate", "never-applied");
    project
        .run("generate --replace private_networks.a")
        .ok()
        .says("-replace=");
}

#[test]
fn an_imported_server_is_not_reinstalled() {
    let server =
        |kind: &str| with_stack(&format!("resources: {{s: {{type: {kind}, import: ns1}}}}"));
    assert_has(
        &Project::generated(&server("ovh_dedicated_server")).read(ACCOUNT),
        "os, storage, customizations, properties]",
    );
    assert_has(
        &Project::generated(&server("ovh_vps")).read(ACCOUNT),
        "image_id, public_ssh_key]",
    );
    let project =
        Project::generated(&server("ovh_dedicated_server").replace("import: ns1", "order: true"));
    project.edit("order: true", "order: true, args: {properties: {a: b}}");
    project
        .refuses("generate", "replace-unapproved")
        .says("rebuilt in place");
}

#[test]
fn a_type_that_holds_data_is_protected_without_further_rules() {
    let entry = "resources: {s: {type: openstack_sharedfilesystem_share_v2, name: s, args: {share_proto: NFS, size: 1}}}";
    let project = Project::generated(&with_stack(entry));
    assert_has(&project.read(SITE), "prevent_destroy = true");
    project
        .edit("size: 1}", "size: 2}, import: any-id")
        .run("generate")
        .ok()
        .says("update  resources.s");
    project
        .edit("NFS", "CIFS")
        .refuses("generate", "replace-unapproved")
        .says("`share_proto`");
    project.write("inventory.yaml", with_stack(""));
    project
        .refuses("generate", "removal-unapproved")
        .says("its data goes with it");
}

#[test]
fn a_value_is_followed_through_terraform_data() {
    let project = Project::generated(&with_stack(
        "resources: {d: {in: GRA11, type: terraform_data, args: {input: a}}}
volumes: {v: {size: 1, args: {snapshot_id: {ref: resources.d.output}}}}",
    ));
    project
        .edit("input: a", "input: b")
        .refuses("generate", "replace-unapproved")
        .says("`volumes.v`");
}

#[test]
fn what_a_provider_or_an_engine_would_refuse_is_refused_at_its_line() {
    let mongodb = |fields: &str| {
        format!("databases: {{db: {{engine: mongodb, {DATABASE}, allow: [], {fields}}}}}")
    };
    for (lines, code, fix) in [
        (
            "kube_clusters: {k: {allow: ^[]}}",
            "invalid-value",
            "would let anyone in",
        ),
        (
            "registries: {r: {plan: small, allow: ^{}}}",
            "invalid-value",
            "would let anyone in",
        ),
        (
            &mongodb("users: {u: {roles: [^read]}}"),
            "invalid-value",
            "`read@admin`",
        ),
        (&mongodb("^settings: {a: b}"), "not-offered", "no settings"),
        (
            "networks: {a: {cidr: 10.0.0.0/24, dns: ^[10.0.0.2, 10.0.0.2]}}",
            "invalid-value",
            "free of repeats",
        ),
        (
            "instances: {a: {flavor: a, image: b, tags: [^a/b]}}",
            "invalid-value",
            "no `,` or `/`",
        ),
        (
            "variables: {^ignore_nested_deprecations: {}}",
            "reserved-name",
            "rename it",
        ),
        (
            "modules: {m: {source: a/b/c, inputs: {^lifecycle: 1}}}",
            "reserved-name",
            "no module has",
        ),
        (
            "variables: {v: {ephemeral: true}}\noutputs: {o: {sensitive: true, value: ^{hcl: var.v}}}",
            "sensitive-output",
            "ephemeral",
        ),
    ] {
        refused(&with_stack(lines), code, fix);
    }
}

#[test]
fn one_state_is_one_state_however_it_is_reached() {
    let backend = |more: &str| format!("{{backend: {{s3: {{bucket: b, key: k{more}}}}}}}");
    let stacks = |more: &str| {
        format!(
            "{HEAD}stacks:\n  a: {}\n  b: {}\n",
            backend(""),
            backend(more)
        )
    };
    Project::new(&stacks(", insecure: false")).refuses("check", "shared-state");
    Project::new(&stacks(", endpoints: {s3: 'https://s3.example.org'}"))
        .run("check")
        .ok();
}

#[test]
fn a_backend_gets_blocks_where_it_takes_them() {
    let code = |backend: &str| {
        Project::generated(&with_stack(&format!("backend: {backend}")))
            .read("terraform/prod/backend.tf")
    };
    assert_has(
        &code("{kubernetes: {secret_suffix: s, exec: {command: c}}}"),
        "exec { command",
    );
    assert_has(
        &code("{s3: {bucket: b, assume_role: {role_arn: r}}}"),
        "assume_role = { role_arn",
    );
}

#[test]
fn an_approved_replacement_does_not_cover_a_destruction() {
    let project = Project::generated(&estate());
    project
        .edit("Debian 12", "Debian 13")
        .run("generate --replace instances.web")
        .ok();
    let review = |deposed| {
        review(
            &project,
            "eu_gra11.openstack_compute_instance_v2.web",
            json!({"actions": ["delete"]}),
            deposed,
        )
    };
    review(None).exits(1).says("the plan destroys");
    review(Some("0a1b2c3d")).ok();
}

#[test]
fn an_edit_made_by_hand_is_confirmed_by_its_entry_and_approves_nothing_else() {
    for import in [String::new(), format!("import: {UUID}, ")] {
        let fields = format!(
            "{import}engine: mysql, {DATABASE}, allow: [192.0.2.0/24], databases: [shop, old]"
        );
        let project = Project::generated(&with_stack(&format!("databases: {{db: {{{fields}}}}}")));
        project
            .edit("192.0.2.0/24", "")
            .refuses("generate --migrated all", "never-applied")
            .says("--migrated prod:databases.db\n");
        project
            .copy()
            .edit(", old", "")
            .refuses("generate --migrated databases.db", "removal-unapproved");
        project.run("generate --migrated databases.db").ok();
        project.run("generate --check").ok();
    }
    let project = Project::generated(&estate().replace("size: 10", "size: 20"));
    project
        .edit("size: 20", "size: 10")
        .refuses("generate --migrated volumes.data", "never-applied");
}

#[test]
fn only_the_approved_region_of_an_imported_network_may_go() {
    let inventory = with_stack(
        "private_networks: {a: {in: all, import: {network: pn-1_0}, cidr: {GRA11: 10.0.0.0/24, SBG5: 10.1.0.0/24}}}",
    );
    let project = Project::generated(&inventory.replace("[GRA11]", "[GRA11, SBG5]"));
    project.run("region remove eu SBG5 --destroy eu/SBG5").ok();
    assert_has(
        &project.read(ACCOUNT),
        r#"keys(self.regions_openstack_ids), ["GRA11", "SBG5"])"#,
    );
    let review = |before: &[&str]| {
        let update = json!({"actions": ["update"], "before": {"regions": before}, "after": {"regions": ["GRA11"]}});
        review(
            &project,
            "eu.ovh_cloud_project_network_private.a",
            update,
            None,
        )
    };
    review(&["GRA11", "SBG5"]).ok();
    review(&["GRA11", "SBG5", "DE1"])
        .exits(1)
        .says("deletes a region");
}

#[test]
fn a_group_gets_no_further_name_while_its_replacement_is_pending() {
    let project = Project::generated(&with_stack(
        "security_groups: {ssh: {}}\ninstances: {web: {flavor: a, image: b, security_groups: [ssh]}}",
    ));
    project
        .edit("ssh: {}", "ssh: {name: next, default_egress: false}")
        .run("generate")
        .ok();
    project
        .edit("name: next, ", "")
        .refuses("generate", "replace-unapproved")
        .says("apply and prune");
    project
        .run("generate --replace security_groups.ssh@GRA11 --unapplied security_groups.ssh")
        .ok();
}

#[test]
fn what_an_instance_only_mentions_may_change() {
    let project = Project::generated(&with_stack(
        "networks: {n: {cidr: 10.0.0.0/24}}
security_groups: {g: {}}
volumes: {v: {size: 1, protect: false, args: {snapshot_id: a}}}
instances: {web: {flavor: a, image: b, metadata: {n: {ref: networks.n.id}, g: {ref: security_groups.g.id}, v: {ref: volumes.v.id}}}}",
    ));
    project
        .edit("{cidr", "{name: other, cidr")
        .edit("g: {}", "g: {default_egress: false}")
        .edit("_id: a", "_id: b");
    project.run("generate").ok().says("update  instances.web");
}

#[test]
fn a_version_that_was_left_out_cannot_come_back_lower() {
    let project = Project::generated(&with_stack("kube_clusters: {k: {version: '1.33'}}"));
    assert!(
        project
            .edit("version: '1.33'", "")
            .forecast("generate")
            .is_empty()
    );
    project
        .edit("k: {}", "k: {version: '1.31'}")
        .refuses("generate", "never-applied");
    assert!(project.edit("1.31", "1.33").forecast("generate").is_empty());
}

#[test]
fn an_imported_object_keeps_what_is_taken_out_and_stays_protected() {
    let project = Project::generated(&with_stack(&format!(
        "networks: {{a: {{cidr: 10.0.0.0/24, dns: [10.0.0.2], import: {{network: {UUID}, subnet: {OTHER_UUID}}}}}}}"
    )));
    project.write(
        "inventory.yaml",
        with_stack("networks: {a: {cidr: 10.0.0.0/24}}"),
    );
    project
        .run("generate")
        .ok()
        .says("keeps what the inventory does not state")
        .never_says("--replace");
    project.run("show").ok().says("imported, protected");
}

#[test]
fn a_rename_to_the_name_keeps_a_name_that_the_key_would_not_give() {
    for (lines, entry) in [
        (
            "defaults: {server_groups: {name: other}}\nserver_groups: {a: {name: b, policy: affinity}}",
            "server_groups.a",
        ),
        (
            "resources: {a: {name: b, type: openstack_networking_router_v2}}",
            "resources.a",
        ),
    ] {
        let forecast =
            Project::generated(&with_stack(lines)).forecast(&format!("rename {entry} b"));
        assert!(
            forecast.len() == 1 && forecast[0].starts_with("move "),
            "{forecast:?}"
        );
    }
}

#[test]
fn how_a_backend_signs_in_is_not_where_its_state_is() {
    let project = Project::generated(&with_stack(
        "backend: {kubernetes: {secret_suffix: s, exec: {command: old}}}",
    ));
    project.edit("old", "new").run("generate").ok();
    project
        .edit("suffix: s", "suffix: t")
        .refuses("generate", "state-moved");
}
