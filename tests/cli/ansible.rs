//! `ansible: true`, and the output that it gives.

use crate::inventories::with_stack;
use crate::mistakes::refused;
use crate::project::{Project, assert_has};

const OUTPUTS: &str = "terraform/prod/outputs.tf";
const TEMPLATE: &str = "templates/kinds/instances.tf.tera";

/// A stack that asks for it, with these instances and then these lines.
fn with_instances(lines: &str) -> String {
    with_stack(&format!(
        "ansible: true\ndefaults:\n  instances: {{in: all, flavor: b3-8, image: Debian 12}}\ninstances:\n{lines}"
    ))
}

#[test]
fn hosts_are_grouped_by_entry_and_by_site() {
    let inventory = with_instances(
        "  jump-host: {in: GRA11, networks: [lan], floating_ip: true}\n  node: {copies: 1}\n  spare: {copies: 0}\n\
         networks:\n  lan: {in: GRA11, cidr: 10.1.0.0/24, router: true}",
    );
    let project = Project::new(&inventory.replace("[GRA11]", "[GRA11, SBG5]"));
    project.run("generate").ok().never_says("warning");
    assert_has(
        &project.read(OUTPUTS),
        r#"value = { all = {
          hosts = {
            "jump-host.eu-gra11" = { ansible_host = module.eu_gra11.instances.jump_host.floating_ip }
            "node-1.eu-gra11" = { ansible_host = module.eu_gra11.instances.node_1.ipv4 }
            "node-1.eu-sbg5" = { ansible_host = module.eu_sbg5.instances.node_1.ipv4 }
          }
          children = {
            eu_gra11 = { hosts = { "jump-host.eu-gra11" = {} "node-1.eu-gra11" = {} } }
            eu_sbg5 = { hosts = { "node-1.eu-sbg5" = {} } }
            jump_host = { hosts = { "jump-host.eu-gra11" = {} } }
            node = { hosts = { "node-1.eu-gra11" = {} "node-1.eu-sbg5" = {} } }
            spare = { hosts = {} }
          }
        } }"#,
    );
    assert_has(
        &project.read("terraform/prod/README.md"),
        "tofu output -json ansible_inventory > hosts.json",
    );
}

#[test]
fn asking_for_it_changes_no_resource() {
    let project = Project::generated(&with_instances("  web:").replace("true", "false"));
    assert!(
        !project
            .tree()
            .values()
            .any(|text| text.contains("ansible_"))
    );
    assert_eq!(project.edit("false", "true").forecast("generate"), [""; 0]);
    assert_has(&project.read(OUTPUTS), r#"output "ansible_inventory""#);
}

#[test]
fn a_stack_with_no_instances_gets_an_empty_one_and_a_warning() {
    let project = Project::new(&with_stack("ansible: true"));
    project
        .run("generate")
        .ok()
        .says("its Ansible inventory is empty");
    assert_has(&project.read(OUTPUTS), "all = { hosts = {}");
}

#[test]
fn an_output_of_the_same_name_is_refused_only_beside_it() {
    let marked = with_instances("  web:\noutputs:\n  ^ansible_inventory: {value: mine}");
    refused(&marked, "name-clash", "or take out `ansible: true`");
    let inventory = marked.replace('^', "");
    Project::generated(&inventory.replace("ansible: true", ""));
    Project::generated(&inventory.replace("ansible_inventory", "hosts"));
}

#[test]
fn a_group_has_one_meaning_and_rename_settles_a_clash() {
    for (lines, key, owner) in [
        ("  ^all:", "all", "Ansible itself"),
        ("  ^ungrouped:", "ungrouped", "Ansible itself"),
        ("  ^eu-gra11:", "eu-gra11", "a site"),
        ("  web-a: {copies: 2}\n  ^web_a:", "web_a", "`web-a`"),
    ] {
        let marked = with_instances(lines);
        let advice = format!("rename instances.{key} NEW");
        refused(&marked, "name-clash", &advice);
        let project = Project::generated(&marked.replace('^', "").replace("true", "false"));
        project.edit("false", "true").run("check").says(owner);
        project.run(&advice).ok();
        assert_has(&project.read(OUTPUTS), "new = { hosts");
    }
}

#[test]
fn a_template_of_the_user_must_give_an_address() {
    let project = Project::new(&with_instances("  web:"));
    let resource = "resource \"terraform_data\" \"{{ label }}\" {\n}\n";
    let with_output = |name: &str, body: &str| {
        project.write(
            TEMPLATE,
            format!("{resource}output \"{name}\" {{\n{body}\n}}\n"),
        );
    };
    for (name, body) in [
        ("servers", "value = { ipv4 = 1 }"),
        ("instances", "value = { id = 1, more = { ipv4 = 1 } }"),
    ] {
        with_output(name, body);
        project
            .refuses("generate", "template")
            .says("an object with one of `floating_ip`, `ipv4`");
    }
    with_output("ansible_inventory", "value = 1");
    project
        .refuses("generate", "name-clash")
        .says("the template of `instances` renders it");

    with_output(
        "instances",
        "value = { id = 1, \"ipv4\" : 2 }\nsensitive = true",
    );
    project.run("generate").ok();
    let code = project.read(OUTPUTS);
    assert_has(&code, "module.eu_gra11.instances.web.ipv4");
    assert_eq!(code.matches("sensitive = true").count(), 2);
}
