//! `scaffold add` and `scaffold remove`.

use std::collections::BTreeSet;

use crate::docs;
use crate::inventories::{HEAD, estate, every_project, with_stack};
use crate::person::Person;
use crate::project::{Project, assert_has};

/// The fields of one entry of each kind, in an order in which each finds what it needs.
const EVERY_KIND: &[(&str, &[&str])] = &[
    ("vracks", &["order=true"]),
    ("keypairs", &["public_key.file=keys/ops.pub"]),
    ("networks", &["cidr=10.4.0.0/24", "router=true"]),
    (
        "security_groups",
        &["rules.0.ports=22", "rules.0.from=192.0.2.0/24"],
    ),
    ("volumes", &["size=10", "description=Logs: old # and new"]),
    ("server_groups", &["policy=affinity"]),
    (
        "instances",
        &[
            "flavor=b3-8",
            "image=Debian 12",
            "networks=[public, networks-1]",
        ],
    ),
    ("images", &["file=disk.raw"]),
    ("routers", &[]),
    ("floating_ips", &[]),
    ("ports", &["network=networks-1"]),
    (
        "load_balancers",
        &[
            "network=networks-1",
            "listeners.web={port: 80, members: instances-1}",
        ],
    ),
    ("private_networks", &["cidr.GRA11=10.5.0.0/24"]),
    (
        "kube_clusters",
        &["version=1.30", "pools.a={flavor: b3-8, nodes: 1}"],
    ),
    (
        "databases",
        &[
            "engine=mysql",
            "version=8",
            "plan=essential",
            "flavor=db1-4",
        ],
    ),
    ("buckets", &["name=\"{stack}-assets\""]),
    ("projects", &["order=true"]),
    ("project_users", &["roles=[compute_operator]"]),
    ("registries", &[]),
    (
        "dns_records",
        &["zone=example.com", "type=A", "target=192.0.2.1"],
    ),
    (
        "vpcs",
        &["subnets.one.zone=1", "subnets.one.cidr=10.6.0.0/24"],
    ),
    ("ssh_keys", &["public_key={file: keys/ops.pub}"]),
    (
        "vpc_instances",
        &[
            "vpc=vpcs-1",
            "profile=bx2-2x8",
            "image=ibm-debian-12",
            "keys=[ssh-keys-1]",
        ],
    ),
    ("secrets_managers", &[]),
    (
        "vpc_clusters",
        &["vpc=vpcs-1", "subnets=[one]", "flavor=bx2.4x16"],
    ),
    (
        "resources",
        &["type=terraform_data", "in=eu", "args.input=1"],
    ),
    ("modules", &["source=./own", "in=GRA11"]),
];

fn two_clouds() -> Project {
    let ibm = "  ibm: {cloud: ibm, regions: [eu-de]}\n";
    let project = Project::generated(&format!("{HEAD}{ibm}stacks:\n  prod: # all of it\n"));
    project.write("own/main.tf", "");
    project
}

fn add(project: &Project, name: &str, fields: &[&str]) -> crate::project::Run {
    let mut arguments = vec!["add", name];
    arguments.extend(fields.iter().flat_map(|field| ["--set", field]));
    project.run_with(&arguments, "")
}

#[test]
fn every_kind_is_added_by_flags_and_removed_to_the_same_bytes() {
    let schemas = docs::files("schemas/kinds", ".json");
    let kinds: BTreeSet<_> = schemas
        .iter()
        .map(|it| it.file_stem().unwrap().to_str().unwrap())
        .collect();
    assert_eq!(
        kinds,
        EVERY_KIND.iter().map(|it| it.0).collect(),
        "give each kind a row"
    );

    let project = two_clouds();
    let mut added = Vec::new();
    for (kind, fields) in EVERY_KIND {
        let name = format!("{kind}.{}-1", kind.replace('_', "-"));
        added.push((name.clone(), project.tree_without_counts()));
        add(&project, &name, fields).ok().says("to create");
    }
    let written = project.read("inventory.yaml");
    assert_has(&written, "\"Logs: old # and new\"");
    assert_has(&written, "version: \"1.30\"");
    for (name, before) in added.into_iter().rev() {
        project.run(&format!("remove {name} --unapplied all")).ok();
        assert_eq!(project.tree_without_counts(), before, "{name}");
    }
}

#[test]
fn adding_and_removing_keeps_every_layout() {
    let mut projects = every_project();
    for stacks in [
        "stacks: {prod: {}}\n",
        "stacks: {prod: {protect: false}}",
        "stacks:\n  prod: {}\n",
        "stacks:\n  prod:\n    # Nothing yet.\n",
        "stacks:\n  prod:\n    resources: {}\n",
        "stacks:\n  prod:\n    protect: false\n\n    # resources:\n    #   a: {}\n",
        "stacks:\n  prod:\n    resources:\n      a: {type: terraform_data} # one\n\n      b:\n        type: terraform_data\n        # args: {}\n      # c: {}",
    ] {
        for line_end in ["\n", "\r\n"] {
            let text = format!("{HEAD}{stacks}").replace('\n', line_end);
            projects.push((text.clone(), Project::new(&text)));
        }
    }
    for (name, project) in projects {
        let generated = project.run("generate --format json").ok().json();
        let stack = generated["stacks"][0]["name"].as_str().unwrap();
        let before = project.tree_without_counts();
        let entry = format!("{stack}:resources.note");
        add(&project, &entry, &["type=terraform_data", "in=all"]).ok();
        project.run(&format!("remove {entry} --unapplied all")).ok();
        assert_eq!(project.tree_without_counts(), before, "{name}");
    }
}

#[test]
fn without_a_terminal_what_is_missing_or_wrong_is_named() {
    let project = Project::generated(&estate());
    let before = project.tree_without_counts();
    project
        .run("add databases.main --set version=8")
        .exits(2)
        .says("`--set in=PLACE`: one of `all`, `GRA11`, `SBG5`")
        .says("`--set engine=VALUE`")
        .says("`--set flavor=VALUE`")
        .never_says("version=");
    project
        .run("add volume.logs")
        .exits(2)
        .says("did you mean `volumes`?");
    project
        .run("add volumes.logs --set size")
        .exits(2)
        .says("FIELD=VALUE");
    project
        .run("add volumes.logs --set name={stack}-logs")
        .exits(2)
        .says("quotes");
    project
        .refuses("add volumes.logs --set szie=1", "unknown-key")
        .says("`size`");
    project.refuses("add volumes.data --set size=1", "name-clash");
    project.refuses("add volumes.logs --stack test", "unknown-target");
    project.refuses(
        "add security_groups.web --set rules.0.ports=1 --set rules.2.ports=2",
        "wrong-answer",
    );
    project
        .refuses(
            "add instances.db --set in=all --set flavor=b3-8",
            "missing-key",
        )
        .says("`image`");
    let secret = "add volumes.logs --set in=all --set size=1 --set args.password=hunter2";
    project
        .refuses(secret, "secret-in-inventory")
        .never_says("hunter2");
    let dry = "add volumes.logs --set size=1 --set in=all --dry-run --diff";
    project
        .run(dry)
        .ok()
        .says("+      logs: {in: all, size: 1}");
    assert_eq!(project.tree_without_counts(), before);
    project
        .run("add volumes.old --set in=all --set existing=true")
        .ok();
}

#[test]
fn it_goes_to_the_stack_or_blueprint_that_is_named_in_whichever_file() {
    let project = Project::new(&format!(
        "{HEAD}include: more.yaml\nstacks:\n  test: {{use: app}}\n  prod:\n    use: app\n    defaults: {{volumes: {{size: 5}}}}\n"
    ));
    project.write("more.yaml", "blueprints:\n  app:\n  spare: {}\n");
    project.run("generate").ok();
    let before = project.tree_without_counts();
    project
        .run("add volumes.logs")
        .exits(2)
        .says("`--stack NAME`: one of `test`, `prod`");
    assert_eq!(project.forecast("add volumes.logs --stack prod").len(), 1);
    assert_eq!(
        project
            .forecast("add volumes.data --blueprint app --set size=1")
            .len(),
        2
    );
    project
        .run("add volumes.idle --blueprint spare --set size=1")
        .ok();
    assert_has(&project.read("more.yaml"), "app: volumes: data: {size: 1}");
    project.refuses("add volumes.data --stack prod", "name-clash");

    let one_stack = project.copy();
    assert_eq!(
        one_stack
            .forecast("remove test:volumes.data --destroy all")
            .len(),
        1
    );
    assert_has(&one_stack.read("inventory.yaml"), "{data: null}");
    one_stack.run("remove volumes.data --destroy all").ok();
    assert!(!one_stack.read("inventory.yaml").contains("data"));

    project
        .run("remove volumes.logs volumes.data volumes.idle --unapplied all")
        .ok();
    assert_eq!(project.tree_without_counts(), before);
}

#[test]
fn remove_names_what_still_refers_to_the_entry_and_needs_approval() {
    let more = "    resources:
      size: {in: GRA11, type: terraform_data, args: {input: {hcl: openstack_blockstorage_volume_v3.data.size}}}
    outputs:
      disk: {value: {ref: volumes.data.id}}
";
    let project = Project::generated(&(estate() + more));
    project
        .refuses("remove volumes.data", "still-used")
        .says("by `instances.web`, `resources.size`, `outputs.disk`");
    project
        .refuses("remove volumes.dat", "unknown-target")
        .says("did you mean");
    project.refuses("remove networks.app.subnet", "unknown-target");
    project.refuses("remove eu", "unknown-target");
    project.edit(
        "    outputs:\n      disk: {value: {ref: volumes.data.id}}\n",
        "",
    );
    let all = "remove volumes.data instances.web resources.size";
    project
        .refuses(all, "removal-unapproved")
        .says(&format!("scaffold {all} --forget"));
    project.run(&format!("{all} --forget all")).ok();
    assert!(!project.read("inventory.yaml").contains("volumes"));
}

#[test]
fn remove_takes_an_entry_out_of_one_site() {
    let volume = "volumes:\n  data: {in: all, size: 1, per_region: {SBG5: {size: 2}}}";
    let project = Project::generated(&with_stack(volume).replace("[GRA11]", "[GRA11, SBG5]"));
    assert_eq!(
        project.forecast("remove volumes.data@SBG5 --destroy volumes.data@SBG5"),
        ["destroy module.eu_sbg5.openstack_blockstorage_volume_v3.data"]
    );
    assert_has(
        &project.read("inventory.yaml"),
        "data: {in: GRA11, size: 1}",
    );
    project.run("remove volumes.data@GRA11 --destroy all").ok();
    assert!(!project.read("inventory.yaml").contains("data"));
}

#[track_caller]
fn assert_flags_give_the_same(asked: &Project, scripted: &Project, name: &str, fields: &[&str]) {
    add(scripted, name, fields).ok();
    assert_eq!(
        asked.read("inventory.yaml"),
        scripted.read("inventory.yaml")
    );
}

#[test]
fn an_openstack_instance_on_a_terminal() {
    let [asked, scripted] = [(); 2].map(|()| Project::generated(&estate()));
    let screen = Person::runs(&asked.path(""), &["add", "instances.db"])
        .ticks("Where", &["SBG5"])
        .types("flavor", "b3-8")
        .ticks("Other fields", &["keypair", "networks", "copies"])
        .chooses("keypair", "ops")
        .ticks("networks", &["app", "public"])
        .types("copies", "many")
        .sees("error:")
        .types("copies", "2")
        .sees("error:")
        .ticks("Fields to set", &["image"])
        .types("image", "Debian 12")
        .leaves_with(0);
    assert_has(&screen, "Gravelines, France");
    let fields = [
        "in=SBG5",
        "flavor=b3-8",
        "keypair=ops",
        "networks=[app, public]",
        "copies=2",
        "image=Debian 12",
    ];
    assert_flags_give_the_same(&asked, &scripted, "instances.db", &fields);
}

#[test]
fn an_ovh_database_on_a_terminal_is_asked_only_what_the_flags_lack() {
    let [asked, scripted] = [(); 2].map(|()| two_clouds());
    Person::runs(
        &asked.path(""),
        &["add", "databases.main", "--set", "plan=essential"],
    )
    .chooses("engine", "postgresql")
    .types("version", "17")
    .types("flavor", "db1-4")
    .leaves_with(0);
    let fields = [
        "plan=essential",
        "engine=postgresql",
        "version=17",
        "flavor=db1-4",
    ];
    assert_flags_give_the_same(&asked, &scripted, "databases.main", &fields);
}

#[test]
fn an_ibm_vpc_on_a_terminal() {
    let [asked, scripted] = [(); 2].map(|()| two_clouds());
    Person::runs(&asked.path(""), &["add", "vpcs.apps"])
        .ticks("Other fields", &["subnets"])
        .types("Keys of subnets", "one")
        .types("subnets.one.zone", "4")
        .sees("error:")
        .types("subnets.one.zone", "1")
        .types("subnets.one.cidr", "10.6.0.1/24")
        .sees("has bits set past its prefix")
        .types("subnets.one.cidr", "10.6.0.0/24")
        .ticks("Other fields of subnets.one", &["gateway"])
        .chooses("subnets.one.gateway", "true")
        .leaves_with(0);
    let fields = ["subnets.one={zone: 1, cidr: 10.6.0.0/24, gateway: true}"];
    assert_flags_give_the_same(&asked, &scripted, "vpcs.apps", &fields);
}

#[test]
fn rules_are_asked_one_by_one_and_ctrl_c_writes_nothing() {
    let project = two_clouds();
    let before = project.tree_without_counts();
    let mut person = Person::runs(&project.path(""), &["add", "security_groups.web"]);
    person
        .sees("? Other fields")
        .presses("\x03")
        .leaves_with(130);
    assert_eq!(project.tree_without_counts(), before);

    Person::runs(&project.path(""), &["add", "security_groups.web"])
        .ticks("Other fields", &["rules"])
        .ticks("Other fields of rules.0", &["ports", "from"])
        .types("rules.0.ports", "443")
        .chooses("rules.0.from", "other")
        .types("Its value", "0.0.0.0/0")
        .types("Add another to rules?", "y")
        .ticks("Other fields of rules.1", &["from"])
        .chooses("rules.1.from", "web")
        .types("Add another to rules?", "")
        .leaves_with(0);
    let rules = "rules: [{ports: 443, from: 0.0.0.0/0}, {from: web}]";
    assert_has(&project.read("inventory.yaml"), rules);
}
