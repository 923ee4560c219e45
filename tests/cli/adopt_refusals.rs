//! What `adopt` refuses, leaves out or keeps secret.

use serde_json::{Value, json};

use crate::adopt::{
    ADOPT, EU, INVENTORY, instance, project, project_in, resource, stack, uuid, web, with,
};
use crate::project::assert_has;

#[test]
fn what_is_left_stops_the_adoption_until_the_user_chooses() {
    let in_module = |resource: Value| with(resource, "", "module", json!("module.dns[\"a.b\"]"));
    let estate = [
        web(),
        in_module(with(
            resource("aws_route53_record.www", json!({})),
            "",
            "provider",
            json!("provider[\"registry.terraform.io/hashicorp/aws\"].dns"),
        )),
        resource(
            "openstack_blockstorage_volume_v2.old",
            json!({"id": uuid(2), "region": "GRA11"}),
        ),
        resource(
            "openstack_vpnaas_service_v2.vpn",
            json!({"id": uuid(3), "region": "GRA11"}),
        ),
    ];
    let project = project(&estate);
    let refusal = project
        .refuses(ADOPT, "adopt-left")
        .says("module.dns.aws_route53_record.www");
    refusal
        .says("a `volumes` entry")
        .says("that no entry can say")
        .says("openstack_vpnaas_service_v2.vpn")
        .says("old.json --forget-rest");

    project
        .run(&format!("{ADOPT} --forget-rest"))
        .ok()
        .says("tofu state rm openstack_blockstorage_volume_v2.old");
    let removed = project.read("terraform/prod/removed.tf");
    assert_has(
        &removed,
        "from = module.dns.aws_route53_record.www lifecycle { destroy = false }",
    );
    assert_eq!(removed.matches("destroy = false").count(), 3);
    assert_has(
        &project.read("terraform/prod/providers.tf"),
        "provider \"aws\" { alias = \"dns\" }",
    );
    assert_has(
        &project.read("terraform/prod/providers.tf"),
        "provider \"openstack\" { auth_url",
    );
    assert_has(
        &project.read("terraform/prod/versions.tf"),
        "source = \"hashicorp/aws\"",
    );
    project.run("generate --check").ok();
}

#[test]
fn what_the_users_own_files_declare_is_left_alone() {
    let project = project(&[
        web(),
        instance(2, "db", "GRA11", "d2-2"),
        resource("random_pet.name", json!({"id": "owl"})),
    ]);
    project.write(
        "terraform/prod/own.tf",
        "resource \"random_pet\" \"name\" {}\nresource \"openstack_compute_instance_v2\" \"i2\" {}\n",
    );
    project.run(ADOPT).ok().says("Forecast: 1 to move.");
    assert!(!project.has("terraform/prod/removed.tf"));
}

#[test]
fn no_secret_is_written_or_printed() {
    let metadata = json!({"role": "web", "db_password": "FAKE-SECRET-1", "marked": "FAKE-SECRET-2", "copy": "x FAKE-SECRET-3 y",
        "url": "postgres://app:FAKE-SECRET-4@db/app"});
    let mut server = web();
    for (name, value) in [
        ("metadata", metadata),
        ("admin_pass", json!("FAKE-SECRET-5")),
        ("user_data", json!("FAKE-SECRET-6")),
    ] {
        server = with(server, "/instances/0/attributes", name, value);
    }
    let path = json!([[{"type": "get_attr", "value": "metadata"}, {"type": "index", "value": {"value": "marked", "type": "string"}}]]);
    let random = resource(
        "random_password.p",
        json!({"id": "none", "result": "FAKE-SECRET-3"}),
    );
    let listener = json!({"id": uuid(2), "region": "GRA11", "loadbalancer_id": uuid(3), "protocol": "HTTP", "protocol_port": 80,
        "description": "token=FAKE-SECRET-7"});
    let estate = [
        with(server, "/instances/0", "sensitive_attributes", path),
        with(
            random,
            "/instances/0",
            "sensitive_attributes",
            json!([[{"type": "get_attr", "value": "result"}]]),
        ),
        resource("openstack_lb_listener_v2.http", listener),
    ];
    for flags in ["--forget-rest --diff", "--import --format json"] {
        let project = project(&estate);
        project
            .run(&format!("{ADOPT} {flags}"))
            .ok()
            .says("the state does not tell")
            .says("`user_data`")
            .never_says("FAKE-SECRET");
        let stack = stack(&project);
        assert_eq!(
            stack["instances"]["web"]["metadata"],
            json!({"role": "web"})
        );
        assert_eq!(
            stack["instances"]["web"]["ignore_changes"]
                .as_array()
                .unwrap()
                .len(),
            4
        );
        assert_eq!(
            stack["resources"]["http-listener"]["ignore_changes"],
            json!(["description"])
        );
        assert!(
            project
                .tree()
                .iter()
                .all(|(path, text)| path == "old.json" || !text.contains("FAKE-SECRET"))
        );
    }
}

#[test]
fn a_provider_that_fits_two_accounts_is_settled_by_project_alias_or_flag() {
    let second = "  lab: {cloud: ovh, subsidiary: FR, project: 2b2b2b2b2b2b4b2b2b2b2b2b2b2b2b2b, regions: [GRA11]}\nstacks:";
    let inventory = INVENTORY.replace("stacks:", second);
    let placed = |estate: &[Value], flags: &str| {
        let project = project_in(&inventory, estate);
        project.run(&format!("{ADOPT} {flags}")).ok();
        stack(&project)["instances"]["web"]["in"].take()
    };
    project_in(&inventory, &[web()])
        .refuses(ADOPT, "adopt-ambiguous")
        .says("--place openstack=lab");
    assert_eq!(placed(&[web()], "--place openstack=lab"), "lab/GRA11");
    assert_eq!(
        placed(
            &[with(
                web(),
                "",
                "provider",
                json!("provider[\"a/b/openstack\"].lab_gra")
            )],
            ""
        ),
        "lab/GRA11"
    );
    let group = resource(
        "openstack_networking_secgroup_v2.g",
        json!({"id": uuid(2), "name": "g", "region": "GRA11", "tenant_id": EU}),
    );
    assert_eq!(placed(&[web(), group], ""), "eu/GRA11");
}

#[test]
fn says_what_keeps_a_state_from_being_adopted() {
    project(&[instance(1, "web", "DE1", "d2-2")])
        .refuses(ADOPT, "adopt-unplaced")
        .says("scaffold region add eu DE1");
    let foreign = with(
        web(),
        "/instances/0/attributes",
        "tenant_id",
        json!("f".repeat(32)),
    );
    project(&[foreign])
        .refuses(ADOPT, "adopt-unplaced")
        .says("--place openstack=eu");
    project(&[with(web(), "/instances/0", "status", json!("tainted"))])
        .refuses(ADOPT, "adopt-unsettled");
    project(&[web()]).refuses(&format!("{ADOPT} --place openstack=ue"), "unknown-place");
    project(&[web()])
        .refuses(&format!("{ADOPT} --stack prd"), "unknown-reference")
        .says("`prod`");
    project_in(&format!("{INVENTORY}  test: {{}}\n"), &[web()])
        .refuses(ADOPT, "adopt-ambiguous")
        .says("--stack test");

    let at = |server: Value, name: &str| {
        with(
            with(server, "", "module", json!("module.eu_gra11")),
            "",
            "name",
            json!(name),
        )
    };
    project(&[
        at(web(), "db"),
        at(instance(2, "db", "GRA11", "d2-2"), "web"),
    ])
    .refuses(ADOPT, "address-reused");
}

#[test]
fn says_which_kind_of_file_is_no_state() {
    let whole =
        json!({"version": 4, "resources": [web()], "outputs": {"key": {"value": "FAKE-SECRET"}}})
            .to_string();
    for (content, cause) in [
        (&whole[..whole.len() - 3], "truncated"),
        (
            r#"{"encrypted_data": "FAKE-SECRET", "encryption_version": "v0"}"#,
            "encrypted",
        ),
        (r#"{"format_version": "1.0", "values": {}}"#, "`show -json`"),
        (r#"{"version": 3, "modules": []}"#, "not a version 4 state"),
        (
            r#"{"version": 4, "resources": ["FAKE-SECRET"]}"#,
            "not in the form",
        ),
        ("", "empty"),
    ] {
        let project = project(&[]);
        project.write("old.json", content);
        project
            .run(ADOPT)
            .exits(2)
            .says(cause)
            .says("old.json")
            .never_says("FAKE-SECRET");
        assert_eq!(project.read("inventory.yaml"), INVENTORY);
    }
}
