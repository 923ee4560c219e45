//! The IBM Cloud kinds on the stand-in, which checks names, types and order but calls no cloud.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::project::Project;
use crate::support::{Engine, Plan, Root, both_engines};

both_engines!(
    every_kind_is_created,
    every_kind_is_imported,
    what_exists_is_looked_up,
    the_registration_waits_for_the_authorization_and_the_rule,
    another_accounts_key_fails_the_plan,
);

const EVERY_KIND: &str = include_str!("../inventories/ibm.yaml");
const SITE: &str = "module.cloud_us_south";

pub fn root(engine: Engine, project: &Project, stack: &str, mut values: Value) -> Root {
    values["data.ibm_iam_account_settings"] =
        json!({"account_id": "0123456789abcdef0123456789abcdef"});
    if values["data.ibm_is_images"].is_null() {
        values["data.ibm_is_images"] = json!({"images": [
            {"id": "r006-old", "name": "ubuntu", "status": "obsolete"},
            {"id": "r006-ubuntu", "name": "ubuntu", "status": "available"},
        ]});
    }
    Root::new(engine, project.path(&format!("terraform/{stack}")))
        .env("TF_VAR_cloud_api_key", "invented")
        .env("TF_VAR_target_api_key", "invented")
        .on_stand_in(&values)
}

fn change<'a>(plan: &'a Plan, address: &str) -> &'a Value {
    let mut changes = plan.json["resource_changes"].as_array().unwrap().iter();
    &changes
        .find(|change| change["address"] == format!("{SITE}.{address}"))
        .expect(address)["change"]
}

fn every_kind_is_created(engine: Engine) {
    let project = Project::new(EVERY_KIND);
    let forecast = project.forecast("generate --stack created");
    let without_the_image = root(
        engine,
        &project,
        "created",
        json!({"data.ibm_is_images": {"images": []}}),
    );
    assert!(
        without_the_image
            .try_plan()
            .unwrap_err()
            .contains("No usable image is called")
    );
    let created = root(engine, &project, "created", json!({}));
    created.lint();
    let plan = created.apply();
    let planned = plan
        .actions()
        .into_iter()
        .map(|(address, actions)| format!("{} {address}", Vec::from_iter(actions).join(",")));
    assert_eq!(
        planned.collect::<BTreeSet<_>>(),
        forecast.into_iter().collect()
    );
    assert_eq!(
        change(&plan, "ibm_is_instance.web_1")["after"]["image"],
        "r006-ubuntu"
    );
    assert_eq!(
        change(&plan, "ibm_is_instance.web_2")["after"]["zone"],
        "us-south-2"
    );

    let after_the_image_is_withdrawn = without_the_image.plan();
    assert!(
        after_the_image_is_withdrawn.is_empty(),
        "{after_the_image_is_withdrawn:?}"
    );
    project
        .edit("  created:\n", "  created:\n    protect: false\n")
        .run("generate --stack created")
        .ok();
    let replacing =
        without_the_image.run(&["plan", &format!("-replace={SITE}.ibm_is_instance.web_1")]);
    assert!(
        replacing.unwrapped().contains("No usable image is called"),
        "{}",
        replacing.text
    );
}

fn every_kind_is_imported(engine: Engine) {
    let project = Project::generated(EVERY_KIND);
    let root = root(engine, &project, "imported", json!({}));
    root.lint();
    let plan = root.plan();
    let not_imported = plan
        .actions()
        .into_iter()
        .filter(|(_, actions)| !actions.contains("import"));
    assert_eq!(
        not_imported.map(|(address, _)| address).collect::<Vec<_>>(),
        [format!("{SITE}.time_sleep.old_wait")]
    );
    assert_eq!(
        change(&plan, "ibm_container_ingress_instance.old_ingress")["importing"]["id"],
        "cluster1/old"
    );
    let reviewed = project.run_with(
        &["review", "--stack", "imported", "-"],
        &plan.json.to_string(),
    );
    reviewed.ok();
}

fn what_exists_is_looked_up(engine: Engine) {
    let project = Project::generated(EVERY_KIND);
    let values = json!({"data.ibm_is_subnet": {"zone": "us-south-3"}, "data.ibm_resource_instance": {"guid": "found"}});
    let root = root(engine, &project, "looked-up", values);
    root.lint();
    let plan = root.plan();
    assert_eq!(
        change(&plan, "ibm_is_instance.jump")["after"]["zone"],
        "us-south-3"
    );
    assert_eq!(
        change(&plan, "ibm_sm_secret_group.kube_secret_group")["after"]["instance_id"],
        "found"
    );
    assert_eq!(
        change(&plan, "ibm_container_vpc_cluster.kube")["after"]["kube_version"],
        "1.30"
    );
}

fn the_registration_waits_for_the_authorization_and_the_rule(engine: Engine) {
    let project = Project::example("private-ingress");
    project.run("generate").ok();
    let root = root(engine, &project, "main", json!({}));
    let provider =
        &root.plan().json["configuration"]["provider_config"]["ibm.target_us_south"]["expressions"];
    assert_eq!(provider["region"]["constant_value"], "us-south");
    assert_eq!(provider["visibility"]["constant_value"], "private");

    // A targeted plan holds what the engine's graph puts before its target.
    let before = |address: &str| -> BTreeSet<String> {
        let plan = root.plan_with(&[&format!("-target=module.target_us_south.{address}")]);
        plan.actions()
            .keys()
            .map(|address| address.replace("module.target_us_south.", ""))
            .collect()
    };
    assert!(before("ibm_container_ingress_instance.apps_ingress").contains("time_sleep.apps_wait"));
    let awaited = before("time_sleep.apps_wait");
    for address in [
        "ibm_iam_authorization_policy.apps_authorization",
        "ibm_cbr_rule.vault_rule",
        "ibm_cbr_zone.vault_services",
    ] {
        assert!(awaited.contains(address), "{address} is not in {awaited:?}");
    }
    assert!(!awaited.contains("ibm_container_ingress_instance.apps_ingress"));
    assert!(before("ibm_is_subnet.apps_two").contains("ibm_is_vpc_address_prefix.apps_two_prefix"));
}

fn another_accounts_key_fails_the_plan(engine: Engine) {
    let project = Project::generated(&EVERY_KIND.replace("account_id: 0123", "account_id: ffff"));
    let failure = root(engine, &project, "created", json!({}))
        .try_plan()
        .unwrap_err();
    assert!(failure.contains("opens another account"), "{failure}");
}
