//! Failures that people had with hand-written Terraform. Each test ends by taking the cure out of
//! the generated code, to show that the failure then appears.

use serde_json::json;

use crate::estate::Estate;
use crate::project::Project;
use crate::support::{Engine, Lab, both_engines};

both_engines!(us_keypairs, multiattach_boot, retired_image);

fn us_keypairs(engine: Engine) {
    let estate = Estate::generated(engine, Project::example("us-keypairs"));
    let (root, us) = (estate.root("main"), estate.us.as_ref().unwrap());
    let control = estate.project.copy();
    root.apply();
    assert!(root.plan().is_empty());
    for (tenant, region) in [
        (&estate.eu, "GRA11"),
        (us, "US-EAST-VA-1"),
        (us, "US-WEST-OR-1"),
    ] {
        assert!(
            tenant.names(region, "keypairs").contains_key("ops"),
            "{region}"
        );
    }

    // One login for every region, and no preflight check.
    control
        .edit("  main:\n", "  main:\n    preflight: false\n")
        .run("generate")
        .ok();
    let other = Lab::get().tenant("eu");
    let providers = control
        .read("terraform/main/providers.tf")
        .replace(&us.auth_url, &other.auth_url);
    control.write(
        "terraform/main/providers.tf",
        providers
            .replace(&us.project, &other.project)
            .replace(&estate.eu.project, &other.project),
    );
    let logins = ["eu", "us"].map(|key| {
        [
            (format!("TF_VAR_{key}_username"), &other.username),
            (format!("TF_VAR_{key}_password"), &other.password),
        ]
    });
    let root = estate.root_of(&control, "main").envs(logins.concat());
    assert_eq!(root.plan().actions().len(), 3, "the plan passes");
    assert!(
        root.try_apply()
            .unwrap_err()
            .contains("No suitable endpoint could be found in the service catalog")
    );
}

fn multiattach_boot(engine: Engine) {
    let estate = Estate::generated(engine, Project::example("multiattach-boot"));
    let neutron = |path: &str, body| estate.eu.api("GRA11", "neutron", "POST", path, Some(body));
    let office = neutron("/v2.0/networks", json!({"network": {"name": "office-net"}}));
    neutron(
        "/v2.0/subnets",
        json!({"subnet": {"network_id": office["network"]["id"], "ip_version": 4, "cidr": "10.9.0.0/24"}}),
    );
    let (root, control) = (estate.root("main"), estate.project.copy());
    root.apply();
    assert!(root.plan().is_empty());
    let quorum = &estate.eu.names("GRA11", "volumes")["quorum"];
    let volume = estate.eu.api(
        "GRA11",
        "cinder",
        "GET",
        &format!("/volumes/{quorum}"),
        None,
    );
    assert_eq!(volume["volume"]["attachments"].as_array().unwrap().len(), 2);

    control.edit_file(
        "terraform/main/modules/dc_gra11/main.tf",
        "multiattach = true",
        "",
    );
    let root = estate.root_of(&control, "main");
    let plan = root.plan_with(&["-target=module.dc_gra11.openstack_compute_instance_v2.bastion"]);
    assert_eq!(plan.actions().len(), 2, "the plan passes");
    let failure = root.run(&[
        "apply",
        "-auto-approve",
        "-target=module.dc_gra11.openstack_compute_instance_v2.bastion",
    ]);
    assert!(
        failure
            .unwrapped()
            .contains("only supported starting with compute API version 2.60"),
        "{}",
        failure.text
    );
}

fn retired_image(engine: Engine) {
    let (estate, lab) = (
        Estate::on_lab(engine, Project::example("retired-image")),
        Lab::get(),
    );
    let name = format!("Ubuntu of {}", estate.eu.project);
    let image = lab.publish_image("SBG5", &name);
    estate
        .project
        .edit("Ubuntu 24.04", &name)
        .run("generate")
        .ok();
    let root = estate.root("main");
    root.apply();
    assert!(root.plan().is_empty());
    lab.rename_image("SBG5", &image, &format!("{name} - deprecated"));
    let successor = lab.publish_image("SBG5", &name);
    assert!(root.plan().is_empty(), "after the image is renamed");
    lab.delete_image("SBG5", &image);
    assert!(root.plan().is_empty(), "after the image is deleted");

    // `prevent_destroy` stays, and does not help. `review` does.
    estate.project.edit_file(
        "terraform/main/modules/eu_sbg5/main.tf",
        "image_name, image_id, ",
        "",
    );
    let plan = root.plan();
    assert_eq!(
        plan.actions()["module.eu_sbg5.openstack_compute_instance_v2.web"],
        ["update"].into()
    );
    estate
        .review("main", &plan)
        .exits(1)
        .says("the plan rebuilds module.eu_sbg5.openstack_compute_instance_v2.web");
    root.apply_plan(&plan);
    let server = estate.eu.api(
        "SBG5",
        "nova",
        "GET",
        &format!("/servers/{}", estate.eu.names("SBG5", "servers")["web"]),
        None,
    );
    assert_eq!(
        server["server"]["image"]["id"], successor,
        "the disk was wiped"
    );
}
