//! Every OpenStack kind and every way to sign in, on the lab.

use crate::estate::Estate;
use crate::imported::imported;
use crate::project::Project;
use crate::support::{Engine, Lab, Root, both_engines};

both_engines!(
    every_kind_applies_and_imports,
    preflight_fails_the_plan_in_our_words,
    every_auth_mode_signs_in
);

fn every_kind_applies_and_imports(engine: Engine) {
    let (estate, lab) = (
        Estate::on_lab(engine, Project::example("openstack")),
        Lab::get(),
    );
    let name = format!("Debian of {}", estate.eu.project);
    let image = lab.publish_image("GRA11", &name);
    estate.project.edit("Debian 12", &name);
    estate.change("main", "generate");
    let root = estate.root("main");
    assert!(root.plan().is_empty(), "{:?}", root.plan());
    assert_eq!(
        root.outputs()["instances"]["dc/GRA11"]["db"]["ipv4"],
        "10.4.0.10"
    );
    let address = root.outputs()["instances"]["dc/GRA11"]["bastion"]["floating_ip"]
        .as_str()
        .unwrap()
        .to_owned();
    assert!(
        estate
            .eu
            .names("GRA11", "floatingips")
            .contains_key(&address)
    );
    lab.rename_image("GRA11", &image, &format!("{name} - deprecated"));
    assert!(root.plan().is_empty(), "after the image is renamed");
    lab.delete_image("GRA11", &image);
    assert!(root.plan().is_empty(), "after the image is deleted");

    let fresh = imported(&estate, Project::example("openstack"));
    let root = estate.root_of(&fresh, "main");
    // The rules for imported resources outlive the import blocks.
    fresh.edit("    use: imports\n", "").run("generate").ok();
    assert!(!fresh.has("terraform/main/imports.tf") && root.plan().is_empty());
}

fn preflight_fails_the_plan_in_our_words(engine: Engine) {
    // The lab has no WAW1.
    let estate = Estate::on_lab(engine, Project::example("retired-image"));
    estate
        .project
        .edit("[SBG5]", "[SBG5, WAW1]")
        .edit("{cidr", "{in: all, cidr")
        .edit("flavor:", "in: all\n        flavor:");
    estate.project.run("generate").ok();
    let failure = estate
        .root("main")
        .env("OS_REGION_NAME", "WAW1")
        .try_plan()
        .unwrap_err();
    assert!(
        failure.contains("The credentials of account eu do not reach region WAW1."),
        "{failure}"
    );
    assert!(!failure.contains("do not reach region SBG5"));

    estate
        .project
        .edit("[SBG5, WAW1]", "[SBG5]")
        .run("generate --unapplied eu/WAW1")
        .ok();
    estate.root("main").plan();
    estate
        .project
        .write("clouds.yaml", Lab::get().tenant("eu").clouds_yaml("other"));
    let root = estate
        .root("main")
        .env("OS_CLOUD", "other")
        .env("OS_CLIENT_CONFIG_FILE", estate.project.path("clouds.yaml"));
    let failure = root.try_plan().unwrap_err();
    assert!(
        failure.contains("The credentials of account eu open another project"),
        "{failure}"
    );
}

fn every_auth_mode_signs_in(engine: Engine) {
    let tenant = Lab::get().tenant("eu");
    let credential = tenant.application_credential();
    let modes: [(&str, &[(&str, &str)]); 4] = [
        (
            "application_credential",
            &[
                ("TF_VAR_eu_application_credential_id", &credential.id),
                (
                    "TF_VAR_eu_application_credential_secret",
                    &credential.secret,
                ),
            ],
        ),
        (
            "oauth2",
            &[
                ("TF_VAR_eu_username", &tenant.username),
                ("TF_VAR_eu_password", &tenant.password),
            ],
        ),
        (
            "env",
            &[
                ("OS_USERNAME", &tenant.username),
                ("OS_PASSWORD", &tenant.password),
                ("OS_USER_DOMAIN_NAME", "Default"),
            ],
        ),
        (
            "{clouds_yaml: lab}",
            &[("OS_CLIENT_CONFIG_FILE", "../../clouds.yaml")],
        ),
    ];
    for (number, (mode, environment)) in modes.into_iter().enumerate() {
        let project = Project::generated(&format!(
            "version: 1\nname: auth\naccounts:\n  eu: {{cloud: ovh, subsidiary: FR, project: {}, auth_url: '{}', auth: {mode}, regions: [DE1]}}\n\
             stacks: {{main: {{keypairs: {{key{number}: {{public_key: {{file: keys/ops.pub}}}}}}}}}}\n",
            tenant.project, tenant.auth_url
        ));
        project.write("clouds.yaml", tenant.clouds_yaml("lab"));
        let root =
            Root::new(engine, project.path("terraform/main")).envs(environment.iter().copied());
        let kept = format!("{}{}", root.apply().json, root.state());
        assert!(
            !kept.contains(&tenant.password) && !kept.contains(&credential.secret),
            "{mode} leaks"
        );
    }
    assert_eq!(tenant.names("DE1", "keypairs").len(), 4);
}
