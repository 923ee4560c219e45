//! The entries that `adopt` writes, and the states that its tests start from.

use serde_json::{Value, json};

use crate::project::{Project, assert_has};

pub const EU: &str = "1a1a1a1a1a1a4a1a1a1a1a1a1a1a1a1a";
pub const INVENTORY: &str = "version: 1
name: acme
accounts:
  eu: {cloud: ovh, subsidiary: FR, project: 1a1a1a1a1a1a4a1a1a1a1a1a1a1a1a1a, regions: [GRA11, SBG5]}
stacks:
  # What ran before.
  prod:
    preflight: false # for now
";
pub const ADOPT: &str = "adopt --state old.json";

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

pub fn with(mut value: Value, pointer: &str, key: &str, new: Value) -> Value {
    value.pointer_mut(pointer).unwrap()[key] = new;
    value
}

pub fn instance(number: u32, name: &str, region: &str, flavor: &str) -> Value {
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

pub fn web() -> Value {
    instance(1, "web", "GRA11", "d2-2")
}

pub fn project_in(inventory: &str, resources: &[Value]) -> Project {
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
