use serde_json::{Value, json};

use crate::project::{Project, assert_has};

const EU: &str = "1a1a1a1a1a1a4a1a1a1a1a1a1a1a1a1a";
const INVENTORY: &str = "version: 1
name: acme
accounts:
  eu: {cloud: ovh, subsidiary: FR, project: 1a1a1a1a1a1a4a1a1a1a1a1a1a1a1a1a, regions: [GRA11, SBG5]}
stacks:
  # What ran before.
  prod:
    preflight: false # for now
";
const ADOPT: &str = "adopt --state old.json";

pub fn uuid(number: u32) -> String {
    format!("{number:08x}-0000-4000-8000-000000000000")
}

/// `address` is `TYPE.NAME`, and the provider is the type's.
pub fn resource(address: &str, attributes: Value) -> Value {
    let (resource_type, name) = address.split_once('.').unwrap();
    let provider = format!(
        "provider[\"registry.terraform.io/some/{}\"]",
        resource_type.split('_').next().unwrap()
    );
    json!({"mode": "managed", "type": resource_type, "name": name, "provider": provider, "instances": [{"attributes": attributes}]})
}

fn with(mut value: Value, pointer: &str, key: &str, new: Value) -> Value {
    value.pointer_mut(pointer).unwrap()[key] = new;
    value
}

fn instance(number: u32, name: &str, region: &str, flavor: &str) -> Value {
    let attributes = json!({
        "id": uuid(number), "name": name, "region": region, "flavor_name": flavor, "image_id": uuid(900),
        "image_name": "Debian 12", "security_groups": ["default"], "power_state": "active", "availability_zone": "nova",
        "network": [{"name": "Ext-Net", "uuid": uuid(901), "port": ""}],
    });
    resource(
        &format!("openstack_compute_instance_v2.i{number}"),
        attributes,
    )
}

fn web() -> Value {
    instance(1, "web", "GRA11", "d2-2")
}

fn project_in(inventory: &str, resources: &[Value]) -> Project {
    let project = Project::new(inventory);
    project.write(
        "old.json",
        json!({"version": 4, "resources": resources}).to_string(),
    );
    project
}

pub fn project(resources: &[Value]) -> Project {
    project_in(INVENTORY, resources)
}

pub fn stack(project: &Project) -> Value {
    serde_yaml::from_str::<Value>(&project.read("inventory.yaml")).unwrap()["stacks"]["prod"].take()
}

#[test]
fn folds_regions_and_copies_and_keeps_comments() {
    let project = project(&[
        instance(1, "web-GRA11-1", "GRA11", "d2-2"),
        instance(2, "web-GRA11-2", "GRA11", "b3-8"),
        instance(3, "web-GRA11-3", "GRA11", "d2-2"),
        instance(4, "web-SBG5-1", "SBG5", "d2-2"),
    ]);
    project
        .run(ADOPT)
        .ok()
        .says("Adopted 4 resources as 1 entry");
    assert!(project.read("inventory.yaml").starts_with(INVENTORY));
    let expected = json!({
        "in": "all", "copies": 3, "name": "web-{region}-{copy}", "flavor": "d2-2", "image": "Debian 12", "networks": ["public"],
        "per_region": {"SBG5": {"copies": 1}}, "per_copy": {"2": {"flavor": "b3-8"}},
    });
    assert_eq!(stack(&project)["instances"], json!({"web": expected}));
    assert_has(
        &project.read("terraform/prod/moved.tf"),
        "from = openstack_compute_instance_v2.i2 to = module.eu_gra11.openstack_compute_instance_v2.web_2",
    );
    project.run("generate --check").ok();
    project.run(ADOPT).ok().says("up to date");
}

#[test]
fn any_names_come_back_as_they_were() {
    let mut random = fastrand::Rng::with_seed(6);
    let pieces = [
        "web", "db", "-", "-", "_", " ", ".", "1", "2", "01", "GRA11", "sbg5", "eu", "é", "{copy}",
        "${x}", "\"",
    ];
    for _ in 0..4 {
        let mut name = || {
            (0..random.usize(1..5))
                .map(|_| pieces[random.usize(..pieces.len())])
                .collect::<String>()
        };
        let names: Vec<String> = (0..12).map(|_| name()).collect();
        let region = |number: u32| ["GRA11", "SBG5"][number as usize % 2];
        let estate: Vec<Value> = (0..)
            .zip(&names)
            .map(|(number, name)| instance(number, name, region(number), "d2-2"))
            .collect();
        let project = project(&estate);
        project.run(ADOPT).ok();
        let moves =
            scaffold::internals::parse_hcl(&project.read("terraform/prod/moved.tf")).unwrap();
        assert_eq!(moves.len(), names.len());
        for moved in moves {
            let number: usize = moved
                .get("from")
                .unwrap()
                .rsplit(".i")
                .next()
                .unwrap()
                .parse()
                .unwrap();
            let to: Vec<&str> = moved.get("to").unwrap().split('.').collect();
            let blocks = scaffold::internals::parse_hcl(
                &project.read(&format!("terraform/prod/modules/{}/main.tf", to[1])),
            )
            .unwrap();
            let block = blocks.iter().find(|block| block.name() == to[3]).unwrap();
            assert_eq!(
                block.literal("name").as_ref(),
                Some(&names[number]),
                "{names:?}"
            );
            assert_eq!(
                block.literal("region").as_deref(),
                Some(region(number as u32))
            );
        }
    }
}

#[test]
fn imports_by_site_and_copy_and_only_what_is_named() {
    let mut estate = [
        (1, "web-1", "GRA11"),
        (2, "web-2", "GRA11"),
        (3, "web-1", "SBG5"),
    ]
    .map(|(number, name, region)| {
        with(
            instance(number, name, region, "d2-2"),
            "",
            "module",
            json!("module.web[\"a b\"]"),
        )
    })
    .to_vec();
    estate.push(instance(4, "db", "GRA11", "d2-2"));
    let project = project(&estate);
    project.refuses(
        &format!("{ADOPT} --import --only module.wbe"),
        "unknown-reference",
    );
    project
        .run(&format!("{ADOPT} --import --only module.web"))
        .ok()
        .says("3 to import");
    let instances = &stack(&project)["instances"];
    assert_eq!(
        instances["web"]["import"],
        json!({"GRA11": {"1": uuid(1), "2": uuid(2)}, "SBG5": {"1": uuid(3)}})
    );
    project
        .run(&format!("{ADOPT} --import --only module.web"))
        .ok()
        .says("up to date");
    assert!(instances.get("db").is_none() && !project.has("terraform/prod/moved.tf"));
}

#[test]
fn what_was_ordered_is_adopted_without_order_arguments() {
    let order =
        json!([{"duration": "P1M", "plan_code": "ordered-plan", "pricing_mode": "default"}]);
    let project = project(&[
        resource(
            "ovh_vrack.v",
            json!({"id": "4711", "service_name": "pn-000001", "name": "core", "ovh_subsidiary": "FR", "plan": order}),
        ),
        resource(
            "ovh_cloud_project.p",
            json!({"id": "4712", "project_id": EU, "description": "Shop", "ovh_subsidiary": "FR", "plan": order}),
        ),
        resource(
            "ovh_vrack_cloudproject.link",
            json!({"id": "link", "service_name": "pn-000001", "project_id": EU}),
        ),
        resource(
            "ovh_cloud_project_kube.k",
            json!({"id": uuid(1), "service_name": EU, "name": "apps", "region": "GRA11",
            "version": "1.30", "kubeconfig": "users:\n  client-key-data: FAKE-SECRET"}),
        ),
        resource(
            "ovh_cloud_project_kube_nodepool.n",
            json!({"id": uuid(2), "service_name": EU, "kube_id": uuid(1), "name": "general",
            "flavor_name": "b3-8", "autoscale": true, "min_nodes": 1, "max_nodes": 5, "desired_nodes": 3}),
        ),
    ]);
    project.run(ADOPT).ok().says("Forecast: 5 to move.");
    let stack = stack(&project);
    assert_eq!(
        stack["vracks"],
        json!({"core": {"attach": true, "import": "pn-000001"}})
    );
    assert_eq!(stack["projects"], json!({"Shop": {"import": EU}}));
    let pools = json!({"general": {"flavor": "b3-8", "nodes": {"min": 1, "max": 5}}});
    assert_eq!(
        stack["kube_clusters"],
        json!({"apps": {"in": "GRA11", "version": "1.30", "pools": pools}})
    );
    let code = project.read("terraform/prod/modules/eu/main.tf");
    assert!(
        !code.contains("plan {") && !code.contains("ovh_subsidiary ="),
        "{code}"
    );
    assert_eq!(
        code.matches("ignore_changes = [ovh_subsidiary, plan, plan_option]")
            .count(),
        2,
        "{code}"
    );
}

#[test]
fn what_the_provider_appends_to_a_name_is_not_taken_for_a_part_of_it() {
    let users_of = |engine: &str| {
        let project = project(&[
            resource(
                "ovh_cloud_project_database.d",
                json!({"id": uuid(1), "service_name": EU, "description": "shop", "engine": engine, "version": "8",
                "plan": "essential", "flavor": "db1-4", "nodes": [{"region": "GRA"}]}),
            ),
            resource(
                &format!("ovh_cloud_project_database_{engine}_user.u"),
                json!({"id": uuid(2), "service_name": EU, "cluster_id": uuid(1), "name": "app@admin"}),
            ),
        ]);
        project.run(ADOPT).ok();
        stack(&project)["databases"]["shop"]["users"].to_string()
    };
    assert_eq!(users_of("mongodb"), r#"["app"]"#);
    assert_has(&users_of("postgresql"), "app@admin");
}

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
fn what_a_kind_cannot_say_becomes_a_raw_resource_with_references() {
    let keypair =
        json!({"id": "odd", "name": "odd", "region": "GRA11", "public_key": "x509 material"});
    let network = json!({"id": uuid(2), "name": "bare", "region": "GRA11", "admin_state_up": false, "all_tags": ["computed"]});
    let server = with(
        web(),
        "/instances/0/attributes",
        "network",
        json!([{"name": "bare", "uuid": uuid(2)}]),
    );
    let project = project(&[
        resource("openstack_compute_keypair_v2.k", keypair),
        resource("openstack_networking_network_v2.n", network),
        server,
    ]);
    project.run(ADOPT).ok();
    let stack = stack(&project);
    assert_eq!(
        stack["resources"]["odd"]["args"],
        json!({"public_key": "x509 material"})
    );
    assert_eq!(
        stack["resources"]["bare"]["args"],
        json!({"admin_state_up": false})
    );
    assert_eq!(
        stack["instances"]["web"]["blocks"],
        json!({"network": [{"uuid": {"ref": "resources.bare.id"}}]})
    );
}

#[test]
fn a_map_in_the_state_is_never_taken_for_code_or_for_a_file() {
    for (key, text) in [
        ("hcl", "1+1"),
        ("file", "old.json"),
        ("ref", "main"),
        ("format", "{a}"),
    ] {
        let container =
            json!({"id": "logs", "name": "logs", "region": "GRA11", "metadata": {key: text}});
        let project = project(&[resource(
            "openstack_objectstorage_container_v1.logs",
            container,
        )]);
        project.run(ADOPT).ok();
        assert_has(
            &project.read("terraform/prod/modules/eu_gra11/main.tf"),
            &format!("metadata = {{ {key} = \"{text}\" }}"),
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
