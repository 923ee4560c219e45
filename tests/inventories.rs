//! Inventories that several tests start from. Both suites use this.

// Each suite uses its own part of it.
#![allow(dead_code)]

use crate::project::Project;

pub const HEAD: &str = "version: 1
name: acme
accounts:
  eu:
    cloud: ovh
    subsidiary: FR
    project: 1a1a1a1a1a1a4a1a1a1a1a1a1a1a1a1a
    regions: [GRA11]
";

/// One account, one region, and a stack `prod` with these lines.
pub fn with_stack(lines: &str) -> String {
    let indented: String = lines.lines().map(|line| format!("    {line}\n")).collect();
    format!("{HEAD}stacks:\n  prod:\n{indented}")
}

/// Two regions, with protected and unprotected entries that refer to each other.
pub fn estate() -> String {
    with_stack(
        "keypairs:
  ops: {in: all, public_key: {file: keys/ops.pub}}
networks:
  app: {in: all, cidr: 10.1.0.0/24}
server_groups:
  spare: {in: all, policy: affinity}
volumes:
  data: {in: GRA11, size: 10}
instances:
  web: {in: GRA11, flavor: b3-8, image: Debian 12, keypair: ops, networks: [app], volumes: [data]}",
    )
    .replace("[GRA11]", "[GRA11, SBG5]")
}

pub const UUID: &str = "11111111-2222-3333-4444-555555555555";
pub const OTHER_UUID: &str = "66666666-7777-8888-9999-000000000000";

/// The code of the first site.
pub const SITE: &str = "terraform/prod/modules/eu_gra11/main.tf";

const BLUEPRINT: &str = "blueprints:
  groups:
    modules:
      group: {in: all, source: ../modules/group, providers: [openstack], inputs: {name: {format: \"own-{region}\"}}}
";

const MODULE: &str = r#"terraform {
  required_version = ">= 1.11"
  required_providers {
    openstack = { source = "terraform-provider-openstack/openstack", version = ">= 3" }
  }
}

variable "name" {
  type = string
}

resource "openstack_networking_secgroup_v2" "this" {
  name = var.name
}

output "id" {
  value = openstack_networking_secgroup_v2.this.id
}
"#;

/// Every escape hatch, with the blueprint and the module that it uses.
pub fn raw_project() -> Project {
    let project = Project::new(include_str!("inventories/raw.yaml"));
    project.write("blueprints/groups.yaml", BLUEPRINT);
    project.write("modules/group/main.tf", MODULE);
    project
}

/// One account with one region, and these stacks.
pub fn with_stacks(lines: &str) -> String {
    let indented: String = lines.lines().map(|line| format!("  {line}\n")).collect();
    format!("{HEAD}stacks:\n{indented}")
}

/// Stack `app`, whose instance stands on entries of stack `net`. It is declared first on purpose.
pub fn two_layers() -> String {
    with_stacks(
        "app:
  needs: [net]
  instances:
    web: {in: all, flavor: b3-8, image: Debian 12, keypair: ops, networks: [lan]}
net:
  keypairs:
    ops: {in: all, public_key: {file: keys/ops.pub}}
  networks:
    lan: {in: all, cidr: 10.1.0.0/24}
    spare: {in: all, cidr: 10.2.0.0/24}",
    )
}
/// Every example and test inventory, by name, not generated yet.
pub fn every_project() -> Vec<(String, Project)> {
    let mut projects = Vec::new();
    for name in Project::example_names() {
        projects.push((name.clone(), Project::example(&name)));
    }
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/inventories");
    for file in std::fs::read_dir(folder).unwrap() {
        let path = file.unwrap().path();
        if path.is_dir() {
            continue;
        }
        let name = path.file_name().unwrap().to_string_lossy().into_owned();
        let project = match name.as_str() {
            "raw.yaml" => raw_project(),
            _ => Project::new(&std::fs::read_to_string(path).unwrap()),
        };
        projects.push((name, project));
    }
    projects
}

/// Three volumes under the guard, far enough apart for git to merge edits of each.
pub fn guarded_volumes() -> String {
    let volumes = ["a", "b", "c"]
        .map(|key| format!("  # before {key}\n  #\n  {key}: {{in: all, size: 1}}\n  #\n"));
    with_stack(&format!(
        "preflight: false\nvolumes:\n{}  # the end",
        volumes.concat()
    )) + "guard: true\n"
}

/// The line of one of those volumes.
pub fn volume(key: &str) -> String {
    format!("      {key}: {{in: all, size: 1}}\n")
}
