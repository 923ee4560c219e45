//! Projects that `scaffold new` makes, under the engines.

use std::path::Path;

use crate::person::Person;
use crate::project::Project;
use crate::support::{Engine, Lab, Output, Root, Tenant, both_engines};

both_engines!(
    the_printed_steps_apply_a_project_made_from_an_openrc,
    the_printed_steps_apply_on_an_ovh_account_and_with_the_environment,
    a_project_with_every_offer_passes_fmt_validate_and_tflint,
);

const KEY: &str = include_str!("../../examples/us-keypairs/keys/ops.pub");

/// A home folder with a key, and the lab's own openrc made out to a tenant that no other test uses.
fn home_of(tenant: &Tenant) -> Project {
    let lab = std::env::var("SCAFFOLD_LAB").unwrap();
    let openrc = std::fs::read_to_string(Path::new(&lab).join("eu.openrc")).unwrap();
    let own = [
        ("OS_USERNAME", &tenant.username),
        ("OS_PASSWORD", &tenant.password),
        ("OS_PROJECT_ID", &tenant.project),
    ];
    let line = |line: &str| match own
        .iter()
        .find(|(name, _)| line.starts_with(&format!("export {name}=")))
    {
        Some((name, value)) => format!("export {name}='{value}'\n"),
        None => format!("{line}\n"),
    };
    let home = Project::empty();
    home.write("openrc", openrc.lines().map(line).collect::<String>());
    home.write(".ssh/id_ed25519.pub", KEY);
    home
}

/// Runs the commands that `new` printed in a shell, with the password for each blank.
fn follow(engine: Engine, home: &Project, screen: &str, password: &str) -> Output {
    let (_, steps) = screen.split_once("\n1. ").unwrap();
    let commands: Vec<&str> = steps
        .lines()
        .filter_map(|line| line.strip_prefix("     "))
        .collect();
    let script = commands.join("\n").replace("=...", &format!("={password}"));
    let script = script.replace("\ntofu ", &format!("\n{} ", engine.program()));
    let shell = Root::new(engine, home.path("")).env("TF_CLI_ARGS_apply", "-auto-approve");
    shell.run_tool("sh", &["-ec", &script]).expect_ok()
}

fn the_printed_steps_apply_a_project_made_from_an_openrc(engine: Engine) {
    let tenant = Lab::get().tenant("eu");
    let home = home_of(&tenant);
    let mut person = Person::runs(&home.path(""), &["new", "acme", "--from", "openrc"]);
    person
        .types("Regions", "")
        .types("Name for this account", "")
        .types("Add another account?", "");
    person
        .types("Environments", "")
        .types("Keep the state in", "")
        .ticks("Start with", &["server"]);
    person
        .types("SSH public key", "")
        .types("Server's flavor", "d2-2")
        .types("Server's image", "Debian 12");
    person
        .types("External network", "Ext-Net")
        .types("Plan and apply with", "")
        .types("Check the generated code in CI", "");
    let screen = person.types("Write the project?", "").leaves_with(0);
    assert!(!screen.contains(&tenant.password));
    assert!(
        home.tree()
            .iter()
            .all(|(path, text)| path == "openrc" || !text.contains(&tenant.password))
    );

    follow(engine, &home, &screen, &tenant.password);
    assert!(tenant.names("GRA11", "servers").contains_key("web"));
    assert!(tenant.names("GRA11", "keypairs").contains_key("acme-main"));
    assert_eq!(tenant.names("GRA11", "floatingips").len(), 1);
    assert!(
        follow(engine, &home, &screen, &tenant.password)
            .text
            .contains("0 added, 0 changed, 0 destroyed")
    );

    let git = Root::new(engine, home.path("acme"));
    let kept = git
        .run_tool("sh", &["-ec", "git init -q && git add . && git ls-files"])
        .expect_ok()
        .stdout;
    assert!(
        kept.contains("scaffold.lock")
            && kept.contains("keys/ops.pub")
            && kept.contains(".terraform.lock.hcl")
    );
    assert!(
        !kept.contains("tfstate") && !kept.contains(".terraform/"),
        "{kept}"
    );
}

fn the_printed_steps_apply_on_an_ovh_account_and_with_the_environment(engine: Engine) {
    let tenant = Lab::get().tenant("eu");
    let home = home_of(&tenant);
    let flags =
        "--cloud ovh --subsidiary FR --auth env --starter server --public-key .ssh/id_ed25519.pub";
    let run = home
        .run(&format!(
            "new acme --from openrc --environment staging,prod {flags}"
        ))
        .ok();
    follow(engine, &home, &run.stdout, "");
    assert_eq!(
        tenant
            .names("GRA11", "servers")
            .into_keys()
            .collect::<Vec<_>>(),
        ["staging-web"]
    );
}

fn a_project_with_every_offer_passes_fmt_validate_and_tflint(engine: Engine) {
    let home = Project::empty();
    home.write("key.pub", KEY);
    home.run(
        "new . --name acme --environment staging,prod --starter server --public-key key.pub \
         --cloud ovh --subsidiary FR --project 1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a --region GRA11,SBG5 \
         --import-vrack pn-000001 --import-project shop \
         --and --cloud ibm --region eu-de --image ibm-ubuntu-24-04-minimal-amd64-1",
    )
    .ok();
    for stack in ["shared", "prod"] {
        Root::new(engine, home.path(&format!("terraform/{stack}"))).lint();
    }
}
