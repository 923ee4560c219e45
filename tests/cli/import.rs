//! `scaffold import`.

use crate::project::{Project, assert_has};
use crate::region::{HEAD, two_regions};

fn id(number: u8) -> String {
    format!("0f5e1c52-7b1d-4c57-9a52-3d1f6c0a9e1{number}")
}

#[test]
fn adopts_a_vrack_that_would_have_been_ordered() {
    let project = Project::new(&format!(
        "{HEAD}stacks:\n  prod:\n    vracks:\n      core: {{order: true}}\n"
    ));
    project
        .refuses("import vracks.core 000001", "invalid-import")
        .says("pn-123456");
    assert_eq!(
        project.forecast("import vracks.core pn-000001"),
        ["import module.eu.ovh_vrack.core"]
    );
    assert_has(&project.read("inventory.yaml"), "core: {import: pn-000001}");
}

#[test]
fn parts_join_the_main_id() {
    let project = Project::new(&format!(
        "{HEAD}stacks:\n  prod:\n    networks:\n      app: {{cidr: 10.0.0.0/24}}\n"
    ));
    project
        .run(&format!("import networks.app {}", id(1)))
        .ok()
        .says("warning[import-incomplete]");
    project.refuses(
        &format!("import networks.app.subent {}", id(2)),
        "unknown-part",
    );
    project
        .run(&format!("import networks.app.subnet {}", id(2)))
        .ok()
        .never_says("warning");
    assert_has(
        &project.read("inventory.yaml"),
        &format!("import: {{network: {}, subnet: {}}}", id(1), id(2)),
    );
}

#[test]
fn an_id_goes_to_one_stack_site_and_copy() {
    let head = two_regions();
    let project = Project::new(&format!(
        "{head}blueprints:
  base: {{volumes: {{data: {{in: all, size: 1, copies: 2}}}}}}
stacks:
  test: {{use: base}}
  prod:
    use: base
"
    ));
    project
        .run(&format!("import prod:volumes.data {}", id(1)))
        .exits(2)
        .says("`prod:volumes.data.2@eu/SBG5`");
    project.refuses(
        &format!("import prod:volumes.data.3@SBG5 {}", id(1)),
        "unknown-target",
    );
    for (number, copy, site) in [(1, 2, "SBG5"), (2, 1, "SBG5"), (3, 1, "GRA11")] {
        project
            .run(&format!(
                "import prod:volumes.data.{copy}@{site} {}",
                id(number)
            ))
            .ok();
        let address = format!(
            "module.eu_{}.openstack_blockstorage_volume_v3.data_{copy}",
            site.to_lowercase()
        );
        assert_has(
            &project.read("terraform/prod/imports.tf"),
            &format!("to = {address} id = \"{}\"", id(number)),
        );
    }
    assert_eq!(
        project
            .read("terraform/prod/imports.tf")
            .matches("import {")
            .count(),
        3
    );
    assert!(!project.has("terraform/test/imports.tf"));
    project.refuses(
        &format!("import test:volumes.data.1@GRA11 {}", id(1)),
        "duplicate-import",
    );
}

#[test]
fn a_private_network_has_one_id_and_one_for_each_subnet() {
    let (head, cidr) = (two_regions(), "{GRA11: 10.1.0.0/24, SBG5: 10.2.0.0/24}");
    let project = Project::new(&format!(
        "{head}stacks:\n  prod:\n    private_networks:\n      lan:\n        in: all\n        vlan: 1\n        cidr: {cidr}\n"
    ));
    project.run("import private_networks.lan pn-000001_1").ok();
    project
        .run(&format!(
            "import private_networks.lan.subnet@SBG5 {}/{}",
            id(1),
            id(2)
        ))
        .ok();
    assert_has(
        &project.read("inventory.yaml"),
        "import: network: pn-000001_1 SBG5: {subnet: ",
    );
    project.refuses("import private_networks.lan@SBG5 x", "unknown-target");
    let imports = project.read("terraform/prod/imports.tf");
    assert_eq!(imports.matches("import {").count(), 2, "{imports}");
    assert_has(
        &imports,
        "to = module.eu.ovh_cloud_project_network_private.lan",
    );
    assert_has(&imports, "to = module.eu_sbg5.");
}

#[test]
fn follows_the_nesting_that_is_there() {
    let (head, first, second) = (two_regions(), id(1), id(2));
    for (before, after) in [
        (
            format!("import: {{a: {{GRA11: {first}}}}}"),
            format!("{{a: {{GRA11: {first}}}, b: {{SBG5: {second}}}}}"),
        ),
        (
            format!("import: {{eu/SBG5: {{a: {first}}}}}"),
            format!("{{eu/SBG5: {{a: {first}, b: {second}}}}}"),
        ),
        (
            format!("per_region: {{SBG5: {{import: {{a: {first}}}}}}}"),
            format!("{{import: {{a: {first}, b: {second}}}}}"),
        ),
    ] {
        let entry = format!("{{in: all, size: 1, copies: [a, b], {before}}}");
        let project = Project::new(&format!(
            "{head}stacks: {{prod: {{volumes: {{data: {entry}}}}}}}\n"
        ));
        project
            .run(&format!("import volumes.data.b@SBG5 {second}"))
            .ok();
        assert_has(&project.read("inventory.yaml"), &after);
    }
}
