//! Edits that are dangerous with plain Terraform, applied, and then checked with the cloud's own API.

use std::collections::BTreeMap;

use crate::estate::Estate;
use crate::inventories::HEAD;
use crate::project::Project;
use crate::support::{Engine, both_engines};

both_engines!(
    regions_come_and_go,
    renames_copies_and_a_replacement,
    a_stack_and_an_account_leave,
    review_sees_drift
);

fn estate(engine: Engine, rest: &str) -> Estate {
    let estate = Estate::on_lab(engine, Project::new(&format!("{HEAD}{rest}")));
    estate.change("prod", "generate");
    estate
}

/// After `prune` the plan is empty, and the project is as if it had never held anything else.
#[track_caller]
fn assert_prunes_clean(estate: &Estate) {
    estate.prune("prod").ok();
    assert!(estate.root("prod").apply().is_empty());
    let fresh = Project::generated(&estate.project.read("inventory.yaml"));
    assert_eq!(
        estate.project.tree_without_counts(),
        fresh.tree_without_counts()
    );
}

fn regions_come_and_go(engine: Engine) {
    let estate = estate(
        engine,
        "stacks:\n  prod:\n    keypairs: {ops: {in: all, public_key: {file: keys/ops.pub}}}\n    volumes: {data: {in: all, size: 1}}\n",
    );
    let (project, root) = (&estate.project, estate.root("prod"));
    let volumes = |region: &str| estate.eu.names(region, "volumes");
    let first = volumes("GRA11");
    project.edit("[GRA11]", "[GRA11, SBG5, DE1]");
    estate.change("prod", "generate");
    let second = volumes("SBG5");
    assert!(second.contains_key("data") && volumes("DE1").contains_key("data"));

    project
        .edit("SBG5, ", "")
        .refuses("generate", "removal-unapproved");
    let older = root.state().to_string();
    estate.change("prod", "generate --forget eu/SBG5");
    assert_eq!(volumes("SBG5"), second);
    assert!(estate.eu.names("SBG5", "keypairs").contains_key("ops"));
    project
        .run_with(&["prune", "--state", "-"], &older)
        .exits(1)
        .says("prune-unproven");

    project.edit(", DE1", "");
    estate.change("prod", "generate --destroy eu/DE1");
    assert_eq!(
        (volumes("DE1"), estate.eu.names("DE1", "keypairs")),
        (BTreeMap::new(), BTreeMap::new())
    );
    root.lint();
    assert_prunes_clean(&estate);
    assert_eq!((volumes("GRA11"), volumes("SBG5")), (first, second));
}

fn renames_copies_and_a_replacement(engine: Engine) {
    let estate = estate(
        engine,
        "stacks:\n  prod:\n    volumes:\n      data: {size: 1}\n    instances:\n      web: {flavor: d2-2, image: Debian 12, volumes: [data]}\n      job: {flavor: d2-2, image: 'Debian 12'}\n",
    );
    let project = &estate.project;
    let (servers, volumes) = (
        estate.eu.names("GRA11", "servers"),
        estate.eu.names("GRA11", "volumes"),
    );

    // The attachment is named after the volume, and must move with it.
    project
        .edit("data: {size: 1}", "disk: {size: 1, renamed_from: data}")
        .edit("[data]", "[disk]");
    let plan = estate.change("prod", "generate");
    assert_eq!(
        plan.actions()["module.eu_gra11.openstack_compute_volume_attach_v2.web_disk_attachment"],
        ["move"].into()
    );
    assert_eq!(estate.eu.names("GRA11", "volumes")["disk"], volumes["data"]);

    project.edit("  eu:\n", "  europe:\n    renamed_from: eu\n");
    assert!(
        estate
            .change("prod", "generate")
            .actions()
            .values()
            .all(|words| *words == ["move"].into())
    );
    assert_eq!(estate.eu.names("GRA11", "servers"), servers);
    estate.root("prod").lint();

    project.edit("job: {", "job: {copies: 2, ");
    estate.change("prod", "generate");
    let copies = estate.eu.names("GRA11", "servers");
    assert!(copies["job-1"] == servers["job"] && copies.contains_key("job-2"));

    project
        .edit("image: Debian 12", "image: Ubuntu 24.04")
        .run("generate")
        .ok()
        .says("Terraform will do nothing");
    assert!(estate.root("prod").plan().is_empty());
    estate.change("prod", "generate --replace instances.web");
    let replaced = estate.eu.names("GRA11", "servers");
    assert!(replaced["web"] != servers["web"] && replaced["job-1"] == servers["job"]);
    assert_eq!(estate.eu.names("GRA11", "volumes")["disk"], volumes["data"]);
    assert_prunes_clean(&estate);
}

fn a_stack_and_an_account_leave(engine: Engine) {
    const US: &str = "  us:\n    cloud: ovh\n    subsidiary: US\n    regions: [US-EAST-VA-1]\n    project: 2b2b2b2b2b2b4b2b2b2b2b2b2b2b2b2b\n";
    const TEST: &str =
        "  test:\n    accounts: [eu]\n    keypairs: {trial: {public_key: {file: keys/ops.pub}}}\n";
    let estate = estate(
        engine,
        &format!(
            "{US}stacks:\n  prod:\n    keypairs: {{ops: {{in: all, public_key: {{file: keys/ops.pub}}}}}}\n{TEST}"
        ),
    );
    let (project, us) = (&estate.project, estate.us.as_ref().unwrap());
    estate.root("test").apply();
    assert_eq!(estate.eu.names("GRA11", "keypairs").len(), 2);

    project
        .edit(TEST, "")
        .refuses("generate", "removal-unapproved");
    estate.change("test", "generate --destroy test:");
    assert!(estate.eu.names("GRA11", "keypairs").keys().eq(["ops"]));
    estate.prune("test").ok();
    assert!(
        project.has("terraform/test/terraform.tfstate")
            && !project.has("terraform/test/versions.tf")
    );

    let inventory = project.read("inventory.yaml");
    project.edit(
        &inventory[inventory.find("  us:").unwrap()..inventory.find("stacks:").unwrap()],
        "",
    );
    assert_eq!(us.names("US-EAST-VA-1", "keypairs").len(), 1);
    estate.change("prod", "generate --destroy us");
    assert!(us.names("US-EAST-VA-1", "keypairs").is_empty());
    assert_prunes_clean(&estate);

    // The preflight check's alias goes with it, while the state still holds its data source.
    project.edit("  prod:\n", "  prod:\n    preflight: false\n");
    assert!(estate.change("prod", "generate").is_empty());
}

fn review_sees_drift(engine: Engine) {
    let estate = estate(
        engine,
        "stacks:\n  prod:\n    volumes: {data: {size: 1}}\n    keypairs: {ops: {protect: false, public_key: {file: keys/ops.pub}}}\n",
    );
    let (tenant, root) = (&estate.eu, estate.root("prod"));
    tenant.api(
        "GRA11",
        "cinder",
        "DELETE",
        &format!("/volumes/{}", tenant.names("GRA11", "volumes")["data"]),
        None,
    );
    tenant.api("GRA11", "nova", "DELETE", "/os-keypairs/ops", None);
    let other_key = estate
        .project
        .read("keys/ops.pub")
        .replace("ops@", "other@");
    tenant.api(
        "GRA11",
        "nova",
        "POST",
        "/os-keypairs",
        Some(serde_json::json!({"keypair": {"name": "ops", "public_key": other_key}})),
    );
    let review = estate.review("prod", &root.plan()).exits(1);
    review
        .says("replaces module.eu_gra11.openstack_compute_keypair_v2.ops")
        .says("forced by `public_key`")
        .says("creates anew module.eu_gra11.openstack_blockstorage_volume_v3.data");
}
