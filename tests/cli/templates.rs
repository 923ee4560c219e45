//! `scaffold templates`, and templates of the project's own.

use crate::inventories::{SITE, estate};
use crate::project::{Project, assert_has};

const VOLUMES: &str = "templates/kinds/volumes.tf.tera";

#[test]
fn every_template_is_listed_can_be_named_and_is_in_the_docs() {
    let listed = Project::empty()
        .run("templates")
        .ok()
        .says("kinds/instances.tf.tera\n")
        .stdout;
    let project = Project::new(&estate());
    for name in listed.lines() {
        project
            .run(&format!("templates {name}"))
            .ok()
            .says(&format!("Wrote templates/{name}."));
        let docs = include_str!("../../docs/templates.md");
        assert!(
            name.starts_with("kinds/") || docs.contains(&format!("`{name}`")),
            "{name}"
        );
    }
    project
        .run("templates instanses")
        .exits(2)
        .says("did you mean `instances`?");
    Project::empty()
        .run("templates --all")
        .exits(2)
        .says("no inventory.yaml");
}

#[test]
fn unedited_copies_change_nothing() {
    for name in Project::example_names() {
        let project = Project::example(&name);
        project.run("generate").ok();
        project.run("templates --all").ok();
        project.run("generate --check").ok().never_says("warning");
    }
}

#[test]
fn a_copy_never_overwrites() {
    let project = Project::new(&estate());
    project.write(VOLUMES, "mine");
    let run = project
        .run("templates volumes keypairs --format json")
        .ok()
        .json();
    assert_eq!(
        (&run["kept"][0], &run["written"][0]),
        (&VOLUMES.into(), &"templates/kinds/keypairs.tf.tera".into())
    );
    assert_eq!(project.read(VOLUMES), "mine");
}

#[test]
fn an_override_gets_the_lifecycle_rules_and_the_lock_sees_through_it() {
    let project = Project::generated(&estate());
    let own = "resource \"openstack_blockstorage_volume_v3\" \"{{ label }}\" {\r\nregion={{ region }}\r\nname={{ name }}\r\nsize={{ size }}\r\ndescription={{ stack ~ \" ${x}\" }}\r\n}\r\n";
    project.write(VOLUMES, format!("\u{feff}{own}"));
    assert_eq!(
        project.forecast("generate"),
        ["update module.eu_gra11.openstack_blockstorage_volume_v3.data"]
    );
    assert_has(
        &project.read(SITE),
        "description = \"prod $${x}\" lifecycle { # Protected",
    );
    project
        .edit(", volumes: [data]", "")
        .edit_file(VOLUMES, "{{ label }}", "{{ label }}_disk");
    project.refuses("generate", "removal-unapproved");
}

#[test]
fn a_wrong_template_is_named_with_its_cause() {
    let project = Project::new(&estate());
    for (text, cause) in [
        ("{% if %}", "volumes.tf.tera"),
        ("{{ nothing }}", "nothing"),
        ("resource \"a_b\" \"c\" {\n  x = \n}\n", "x ="),
        ("provider \"openstack\" {\n}\n", "may only render"),
        (
            "resource \"terraform_data\" \"c\" {\n  count = 2\n}\n",
            "`copies`",
        ),
    ] {
        project.write(VOLUMES, text);
        project.refuses("generate", "template").says(cause);
    }
    let project = Project::new(&estate());
    project.write("templates/kinds/volume.tf.tera", "");
    project
        .run("generate")
        .ok()
        .says("did you mean `kinds/volumes.tf.tera`?");
}
