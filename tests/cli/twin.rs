//! `region add --like`, and `region remove --successor`.

use std::collections::BTreeMap;

use crate::inventories::{HEAD, UUID, every_project, with_stack};
use crate::project::{Project, assert_has};

fn code_of(project: &Project) -> BTreeMap<String, String> {
    let mut files = project.tree();
    files.retain(|path, _| path.starts_with("terraform/"));
    files
}

fn site(project: &Project, stack: &str, module: &str) -> String {
    project.read(&format!("terraform/{stack}/modules/{module}/main.tf"))
}

/// Each site of a project, as account and region.
fn sites(project: &Project) -> Vec<(String, String)> {
    let inventory: serde_yaml::Value =
        serde_yaml::from_str(&project.read("inventory.yaml")).unwrap();
    let mut sites = Vec::new();
    for (key, account) in inventory["accounts"].as_mapping().unwrap() {
        for region in account["regions"].as_sequence().unwrap() {
            let [key, region] = [key, region].map(|it| it.as_str().unwrap().to_owned());
            sites.push((key, region));
        }
    }
    sites
}

/// A region that the same account can have, and that no example uses.
fn neighbour_of(region: &str) -> &'static str {
    match region {
        "RegionOne" => "RegionTwo",
        "us-south" => "us-east",
        _ if region.starts_with("US-") => "US-NEW-1 --country US",
        _ => "GRA9",
    }
}

#[test]
fn every_site_of_every_project_is_cloned_and_the_clone_leaves_no_trace() {
    for (name, original) in every_project() {
        original.run("generate").ok();
        for (account, old) in sites(&original) {
            let project = original.copy();
            let declared = neighbour_of(&old);
            let new = declared.split(' ').next().unwrap();
            let command = format!("region add {account} {declared} --like {old} --format json");
            let added = project.run(&command);
            assert_eq!(added.code, 0, "{name}: {command}\n{}", added.stdout);
            // Nothing at another site changes. An entry that spans sites gains the region.
            for change in added.json()["forecast"].as_array().unwrap() {
                let is_new =
                    change["site"] == format!("{account}/{new}") && change["action"] == "create";
                let is_widened = change["site"] == account && change["action"] == "update";
                assert!(is_new || is_widened, "{name}: {command}\n{change}");
            }
            project
                .run(&format!(
                    "region remove {account} {new} --unapplied {account}"
                ))
                .ok();
            assert_eq!(code_of(&project), code_of(&original), "{name}: {command}");
        }
    }
}

#[test]
fn a_twin_has_the_same_code_in_other_ranges() {
    let project = Project::example("openstack");
    project.run("generate").ok();
    project
        .run("region add dc RegionTwo --like regionone")
        .ok()
        .says("10.4.1.0/24")
        .says("start empty");
    let expected = site(&project, "main", "dc_region_one")
        .replace("10.4.0.", "10.4.1.")
        .replace("RegionOne", "RegionTwo");
    assert_eq!(site(&project, "main", "dc_region_two"), expected);
}

#[test]
fn a_path_that_is_copied_to_another_file_names_the_same_file() {
    let project = Project::new(&format!(
        "{HEAD}include: parts/*.yaml
stacks:
  prod: {{use: app}}
  test: {{use: app, images: {{base: {{per_region: {{GRA11: {{file: test.qcow2}}}}}}}}}}
"
    ));
    project.write(
        "parts/app.yaml",
        "blueprints:
  app:
    images:
      base: {in: GRA11, name: '{stack}', file: any.qcow2, per_region: {GRA11: {file: own.qcow2}}}
",
    );
    project.run("region add eu SBG5 --like GRA11").ok();
    let code = project.read("terraform/prod/modules/eu_sbg5/main.tf");
    assert_has(&code, "/parts/own.qcow2");
}

#[test]
fn overrides_are_copied_where_they_are_written() {
    let project = Project::new(&format!(
        "{HEAD}include: parts/*.yaml
stacks:
  test: {{use: app}}
  prod:
    use: app
    instances:
      web:
        per_region:
          GRA11: {{flavor: b3-16}}
"
    ));
    let blueprint = "blueprints:
  app:
    networks:
      app: {cidr: '10.4.0.0/24'} # routed
    instances:
      web:
        in:
          - GRA11 # first
        copies: 2
        flavor: b3-8
        image: Debian 12
        per_region:
          GRA11: {user_data: {file: boot.sh}, name: web-gra11}
        per_copy:
          1: {networks: [{network: app, ip: 10.4.0.11}]}
          2: {networks: [{network: app, ip: 10.4.0.12}]}
";
    project.write("parts/app.yaml", blueprint.replace('\n', "\r\n"));
    project.write("parts/boot.sh", "true\n");
    project.run("generate").ok();
    let before = project.tree();
    project
        .run("region add eu SBG5 --like GRA11 --dry-run --diff")
        .ok()
        .says("+++ b/parts/app.yaml");
    assert_eq!(project.tree(), before);

    project.run("region add eu SBG5 --like GRA11").ok();
    for stack in ["test", "prod"] {
        let expected = site(&project, stack, "eu_gra11")
            .replace("10.4.0.", "10.4.1.")
            .replace("GRA11", "SBG5")
            .replace("gra11", "sbg5");
        assert_eq!(site(&project, stack, "eu_sbg5"), expected);
    }
    let written = project.read("parts/app.yaml");
    assert!(
        written.contains("- GRA11 # first\r\n          - SBG5\r\n"),
        "{written}"
    );
    assert_has(&written, "SBG5: {cidr: 10.4.1.0/24}}} # routed");
    assert_eq!(
        written.matches('\n').count(),
        written.matches("\r\n").count()
    );
    assert_has(&project.read("inventory.yaml"), "test: {use: app}");
    assert_has(&project.read("inventory.yaml"), "SBG5: {flavor: b3-16}");
}

#[test]
fn an_id_stays_behind_with_what_needs_it_until_the_new_one_is_given() {
    let project = Project::generated(&with_stack(&format!(
        "volumes:
  root: {{in: all, size: 10, image: {UUID}}}
  data: {{size: 10, import: {UUID}}}
  shared: {{existing: true}}
instances:
  db: {{flavor: b3-8, boot_volume: root, metadata: {{asset: {UUID}}}}}"
    )));
    let command = "region add eu SBG5 --like GRA11";
    project
        .run(&format!("{command} --dry-run"))
        .ok()
        .says("`volumes.root` does not go to eu/SBG5: its `image` is an ID")
        .says("--set volumes.root.image=VALUE")
        .says("`instances.db` does not go to eu/SBG5: `root` is not at eu/SBG5")
        .says("Imports are not copied, so these are created at eu/SBG5: `volumes.data`")
        .says("must exist at eu/SBG5: `volumes.shared`");
    let forecast = project.forecast(&format!("{command} --set volumes.root.image=Debian"));
    assert_eq!(forecast.len(), 3, "{forecast:?}");
    assert!(
        forecast
            .iter()
            .all(|line| line.starts_with("create module.eu_sbg5"))
    );
}

#[test]
fn it_says_what_the_new_region_lacks_and_which_names_had_to_change() {
    let project = Project::generated(&with_stack(
        "kube_clusters:\n  app: {}\nbuckets:\n  assets: {name: acme-assets}",
    ));
    project
        .run("region add eu SBG7 --like GRA11")
        .ok()
        .says("SBG7 is not known to offer managed Kubernetes")
        .says("`buckets.assets.name` must be unique, and is acme-assets-sbg7");
    project
        .refuses("region add eu DE1 --like GRA1", "unknown-target")
        .says("did you mean `GRA11`?");
}

#[test]
fn zones_and_nested_ranges_keep_their_positions() {
    let volume = with_stack("volumes:\n  data: {size: 1, zone: eu-west-par-b}");
    let project = Project::generated(&volume.replace("GRA11", "EU-WEST-PAR"));
    project
        .run("region add eu EU-SOUTH-MIL --like EU-WEST-PAR")
        .ok();
    assert_has(&site(&project, "prod", "eu_eu_south_mil"), "eu-south-mil-b");
    project
        .run("region add eu DE1 --like EU-WEST-PAR")
        .ok()
        .says("`volumes.data.zone`");
    assert!(!site(&project, "prod", "eu_de1").contains("zone"));

    let project = Project::generated(include_str!("../inventories/ibm.yaml"));
    project
        .run("region add cloud us-east --like us-south")
        .ok()
        .says("`vpcs.apps.prefixes.wide.cidr` is 10.10.128.0/18")
        .says("`vpcs.apps.subnets.spare.cidr` is 10.10.129.0/24");
}

const POINTED_AT: &str = "networks:
  app: {in: GRA11, cidr: 10.4.0.0/24}
security_groups:
  peers: {in: DE1, rules: [{ports: 22, from: 10.4.0.0/24}]}
instances:
  db: {in: GRA11, flavor: b3-8, image: Debian 12, networks: [{network: app, ip: 10.4.0.10}]}
buckets:
  copy: {in: GRA11, name: 'copy-{region}', versioning: true}
  main: {in: DE1, replicate_to: {bucket: {ref: buckets.copy@GRA11.name}, region: GRA}}
dns_records:
  db: {zone: example.com, subdomain: db, type: A, target: 10.4.0.10}
outputs:
  db: {value: {ref: instances.db@GRA11.id}}";

#[test]
fn a_successor_inherits_all_that_pointed_at_the_old_site() {
    let inventory = with_stack(POINTED_AT).replace("[GRA11]", "[GRA11, DE1]");
    let project = Project::generated(&inventory);
    project.run("region add eu SBG5 --like GRA11").ok();
    let remove = "region remove eu GRA11";
    project
        .refuses(remove, "reference-elsewhere")
        .says("--successor");
    project.refuses(&format!("{remove} --successor GRA11"), "wrong-answer");
    project
        .refuses(&format!("{remove} --successor DE1"), "reference-elsewhere")
        .says("is not at eu/DE1");
    project.refuses(&format!("{remove} --successor SBG5"), "removal-unapproved");
    project
        .run(&format!("{remove} --successor SBG5 --destroy all"))
        .ok()
        .says("These now point at eu/SBG5: `buckets.main`, `dns_records.db`, `outputs.db`, `security_groups.peers`");
    let expected = inventory
        .replace("[GRA11, DE1]", "[DE1, SBG5]")
        .replace("in: GRA11", "in: [SBG5]")
        .replace("GRA11", "SBG5")
        .replace("region: GRA", "region: SBG5")
        .replace("10.4.0.", "10.4.1.");
    assert_eq!(project.read("inventory.yaml"), expected);
}

#[test]
fn a_rule_that_the_successor_has_already_is_not_repeated() {
    let project = Project::generated(
        &with_stack(
            "networks:
  app: {in: all, cidr: 10.4.0.0/24, per_region: {SBG5: {cidr: 10.5.0.0/24}}}
security_groups:
  mesh: {in: all, rules: [{from: 10.4.0.0/24}, {from: 10.5.0.0/24}]}",
        )
        .replace("[GRA11]", "[GRA11, SBG5]"),
    );
    project
        .run("region remove eu GRA11 --successor SBG5 --destroy all")
        .ok();
    assert_has(
        &project.read("inventory.yaml"),
        "rules: [{from: 10.5.0.0/24}]",
    );
}
