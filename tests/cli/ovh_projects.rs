//! OVHcloud's `projects`: ordered, imported, looked up, and used by a later stack.

use crate::inventories::{with_stack, with_stacks};
use crate::ovh::{block, heeded};
use crate::project::{Project, assert_has};
use crate::validate::mended;

const LAYERS: &str = include_str!("../inventories/ovh-projects.yaml");
const RAW_LAYERS: &str = include_str!("../inventories/layers/ordered-project.yaml");
const ID: &str = "2b2b2b2b2b2b4b2b2b2b2b2b2b2b2b2b";
const SHOP: &str = "ovh_cloud_project.shop";

fn shop(fields: &str) -> String {
    with_stack(&format!("projects: {{shop: {{{fields}}}}}"))
}

#[test]
fn nothing_is_ordered_unasked() {
    for fields in ["order: true", "existing: true", &format!("import: {ID}")] {
        mended(
            &with_stack(&format!("projects: {{^shop: {{<order: false|{fields}>}}}}")),
            "missing-key",
            "`order: true` to order one",
        );
    }
    mended(
        &shop(&format!("import: {ID}<, order: ^true|>")),
        "conflicting-keys",
        "remove `order`",
    );
    mended(
        &shop(&format!("import: <^shop|{ID}>")),
        "invalid-import",
        "32 hexadecimal digits",
    );
}

#[test]
fn an_order_is_announced_and_fits_the_subsidiary() {
    let order = |subsidiary: &str| {
        let inventory = shop("order: true").replace("[GRA11]", "[]");
        let project = Project::new(&inventory.replace("FR", subsidiary));
        project.run("generate").ok().says("this places an order");
        block(&project, "eu", SHOP)
    };
    assert_has(&order("FR"), "plan_code = \"project.2018\"");
    assert_has(&order("US"), "plan_code = \"project\"");
    assert!(!order("IN").contains("ovh_subsidiary ="));
}

#[test]
fn an_imported_one_can_never_be_bought_and_neither_is_dropped_unasked() {
    let project = Project::generated(&shop("order: true"));
    project.run(&format!("import projects.shop {ID}")).ok();
    let code = block(&project, "eu", SHOP);
    assert!(!code.contains("plan {") && code.contains("prevent_destroy = true"));
    assert!(!project.read("terraform/prod/README.md").contains("/order"));
    project.write("inventory.yaml", with_stack("preflight: true"));
    project
        .refuses("generate", "removal-unapproved")
        .says("terminates the project");
}

#[test]
fn only_an_order_joins_a_vrack() {
    let inventory = |fields: &str| shop(fields) + "    vracks: {core: {import: pn-000001}}\n";
    let project = Project::generated(&inventory("order: true, vrack: core"));
    assert_has(
        &block(&project, "eu", SHOP),
        "label = \"vrack\" value = ovh_vrack.core.service_name",
    );
    project
        .edit(", vrack: core", "")
        .run("generate")
        .ok()
        .says("Forecast: 1 ignored.");
    heeded(
        &inventory(&format!("import: {ID}<, ^vrack: core|>")),
        "never-applied",
        "remove it",
    );
}

#[test]
fn a_later_stack_works_in_it_however_it_came() {
    for fields in ["order: true", "existing: Shop", &format!("import: {ID}")] {
        let project = Project::new(&LAYERS.replace("order: true", fields));
        project
            .run("generate")
            .ok()
            .says("Apply in this order: projects, shop.");
        assert_has(
            &block(&project, "modules/shop", "ovh_cloud_project_user.deploy"),
            "service_name = var.",
        );
    }
}

#[test]
fn one_that_another_stack_looks_up_keeps_its_name() {
    let project = Project::generated(&with_stacks(
        "a: {projects: {shop: {order: true, name: Shop}}}\nb: {projects: {shop: {existing: Shop}}}",
    ));
    project
        .edit("name: Shop", "name: Store")
        .refuses("generate", "used-by-stack")
        .says("change this lookup along with it");
    project
        .edit("existing: Shop", "existing: Store")
        .run("generate")
        .ok();
}

#[test]
fn a_raw_entry_becomes_one_with_no_new_order() {
    let raw = with_stack(
        "resources: {old: {type: ovh_cloud_project, order: true, args: {description: shop, ovh_subsidiary: FR}}}",
    );
    let project = Project::generated(&raw);
    project.write("inventory.yaml", shop("order: true"));
    project
        .refuses("generate", "removal-unapproved")
        .says("`renamed_from`");
    project.write(
        "inventory.yaml",
        shop("order: true, renamed_from: resources.old"),
    );
    assert_eq!(
        project.forecast("generate"),
        [format!("move module.eu.{SHOP}")]
    );
    project.run("generate --check").ok();
}

#[test]
fn a_raw_entry_that_stays_is_not_taken() {
    let raw = "    resources: {old: {type: ovh_cloud_project, order: true}}\n";
    let project = Project::generated(&(with_stack("") + raw));
    project.write(
        "inventory.yaml",
        shop("order: true, renamed_from: resources.old") + raw,
    );
    project
        .refuses("generate", "address-reused")
        .says("`resources.old` is still in use");
    project.edit(raw, "");
    assert!(
        project
            .forecast("generate")
            .contains(&format!("move module.eu.{SHOP}"))
    );
}

#[test]
fn a_raw_entry_under_a_later_stack_becomes_one_with_no_change() {
    let project = Project::generated(RAW_LAYERS);
    let (_, raw) = RAW_LAYERS.split_once("    resources:\n").unwrap();
    let (raw, _) = raw.split_once("\n  shop:\n").unwrap();
    project
        .edit(raw, "      shop: {order: true}")
        .edit("resources", "projects");
    project
        .refuses("generate", "account-retargeted")
        .says("--migrated shop:shop");
    assert_eq!(project.forecast("generate --migrated shop:shop"), [""; 0]);
}
