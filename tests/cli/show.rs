//! `scaffold show`.

use crate::project::{Project, assert_has};
use crate::region::two_regions;

fn project() -> Project {
    Project::new(&format!(
        "{}blueprints:
  base:
    instances:
      web: {{in: all, copies: 2, flavor: b3-8, image: '24.04', metadata: {{role: web}}}}
stacks:
  prod:
    use: base
    defaults:
      instances: {{networks: [public]}}
    volumes:
      data: {{in: GRA11, size: 1}}
    instances:
      web:
        metadata: {{disk: {{ref: volumes.data@GRA11.id}}}}
        user_data: {{file: keys/ops.pub}}
        per_region:
          SBG5: {{flavor: b3-16}}
  idle:
",
        two_regions()
    ))
}

#[test]
fn lists_entries_by_site() {
    let expected = "\
Stack prod, in terraform/prod
  SITE      ENTRY          NAME          NOTES
  eu/GRA11  volumes.data   data          protected
  eu/GRA11  instances.web  web-1, web-2  protected
  eu/SBG5   instances.web  web-1, web-2  protected

Stack idle, in terraform/idle
  SITE      ENTRY  NAME  NOTES
  eu/GRA11  -
  eu/SBG5   -
";
    let project = project();
    assert_eq!(project.run("show").ok().stdout, expected);
    project.run("show prod").ok().never_says("idle");
    project
        .run("show prod:sbg5")
        .ok()
        .says("eu/SBG5")
        .never_says("GRA11");
    assert!(!project.has("terraform"));
}

#[test]
fn says_where_each_value_came_from() {
    let project = project();
    let shown = project
        .run("show instances.web.2@SBG5")
        .ok()
        .never_says("web_1")
        .stdout;
    for piece in [
        "prod:instances.web.2@eu/SBG5 named web-2",
        "flavor b3-16 inventory.yaml:25 per_region SBG5",
        "image \"24.04\" inventory.yaml:12 blueprint base",
        "metadata.role web inventory.yaml:12 blueprint base",
        "metadata.disk {ref: volumes.data@GRA11.id} inventory.yaml:22",
        "networks [public] inventory.yaml:17 defaults",
        "user_data {file: keys/ops.pub} inventory.yaml:23",
        "module.eu_sbg5.openstack_compute_instance_v2.web_2",
    ] {
        assert_has(&shown, piece);
    }
    let items = project.run("show instances.web --format json").ok().json()["items"].take();
    assert_eq!(items.as_array().unwrap().len(), 4);
    assert_eq!(items[0]["values"][0]["from"][0], "blueprint base");
}

#[test]
fn names_what_is_not_there() {
    let project = project();
    project
        .refuses("show instances.wbe", "unknown-target")
        .says("did you mean `instances.web`?");
    project
        .refuses("show volumes.data@SBG5", "unknown-target")
        .says("eu/GRA11");
    project.refuses("show nowhere", "unknown-target");
}
