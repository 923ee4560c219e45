//! `scaffold new` with flags and no terminal.

use crate::project::{Project, assert_has};

const OVH: &str =
    "--cloud ovh --subsidiary FR --project 1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a --region GRA11";
const KEY: &str = include_str!("../../examples/us-keypairs/keys/ops.pub");

#[test]
fn ends_with_the_exact_variables_and_commands() {
    let home = Project::empty();
    let output = home
        .command()
        .arg("new")
        .arg("my shop")
        .args(OVH.split(' '))
        .output()
        .unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    let commands: Vec<&str> = text
        .lines()
        .filter_map(|line| line.strip_prefix("     "))
        .collect();
    let expected = [
        "export TF_VAR_eu_username=...",
        "export TF_VAR_eu_password=...",
        "cd 'my shop/terraform/main'",
        "tofu init",
        "tofu plan",
        "tofu apply",
    ];
    assert_eq!(commands, expected);
    assert!(text.lines().all(|line| line.len() <= 80), "{text}");
    assert_has(&home.read("my shop/inventory.yaml"), "name: my-shop");

    let run = home.run(&format!(
        "new b {OVH} --import-vrack pn-000001 --backend ovh_s3 --state-bucket acme --state-region gra"
    ));
    run.ok()
        .says("export TF_VAR_eu_consumer_key=")
        .says("export AWS_SECRET_ACCESS_KEY=");
}

#[test]
fn names_every_missing_flag_at_once() {
    let home = Project::empty();
    home.run("new a")
        .exits(2)
        .says("error[missing-answer]")
        .says("`--cloud NAME`")
        .says("`--from FILE`");
    home.run("new a --cloud ovh")
        .exits(2)
        .says("`--subsidiary CODE`")
        .says("`--project ID`")
        .says("`--region NAME`");
    home.run("new a --cloud openstack")
        .exits(2)
        .says("`--auth-url URL`");
    let run = home
        .run(&format!("new a {OVH} --backend s3 --starter server"))
        .exits(2);
    run.says("`--state-bucket NAME`")
        .says("`--state-region NAME`")
        .says("`--public-key FILE`");
    assert!(!home.has("a"));
}

#[test]
fn a_wrong_flag_is_refused_by_the_checks_of_the_inventory() {
    let home = Project::empty();
    home.write(
        "private",
        "-----BEGIN OPENSSH PRIVATE KEY-----\nFAKE-SECRET\n",
    );
    home.write("cut.pub", &KEY[..40]);
    for (flags, code, flag) in [
        (
            "--region US-EAST-VA-1",
            "region-wrong-subsidiary",
            "--region",
        ),
        ("--region GRA", "storage-region", "--region"),
        ("--region GRA111", "unknown-region", "--region"),
        (
            "--auth-url https://auth.cloud.ovh.us/v3",
            "auth-url",
            "--auth-url",
        ),
        ("--resource-group apps", "unknown-key", "--resource-group"),
        ("--import-vrack 12", "invalid-import", "--import-vrack"),
        ("--environment a,a", "duplicate-key", "--environment"),
        (
            "--public-key private",
            "secret-in-inventory",
            "--public-key",
        ),
        ("--public-key cut.pub", "invalid-public-key", "--public-key"),
        ("--starter database", "wrong-answer", "--starter"),
        ("--state-bucket acme", "wrong-answer", "--state-bucket"),
        ("--flavor b3-8", "wrong-answer", "--flavor"),
        ("--and --cloud ibm --ci github", "wrong-answer", "--ci"),
    ] {
        home.refuses(&format!("new a {OVH} {flags}"), code)
            .says(flag)
            .never_says("FAKE-SECRET");
        assert!(!home.has("a"), "{flags}");
    }
}

#[test]
fn never_overwrites() {
    for path in [
        "inventory.yaml",
        "README.md",
        ".gitignore",
        ".gitlab-ci.yml",
        "terraform/main/main.tf",
    ] {
        let home = Project::empty();
        home.write(path, "mine");
        let run = home.run(&format!("new . {OVH} --ci gitlab")).says(path);
        assert_ne!(run.code, 0);
        assert_eq!(home.tree(), [(path.to_owned(), "mine".to_owned())].into());
    }
    let home = Project::empty();
    home.write("notes.txt", "mine");
    home.run(&format!("new notes.txt {OVH}"))
        .exits(2)
        .says("not a folder");
    home.run(&format!("new . {OVH}"))
        .ok()
        .says("cd terraform/main");
    assert_eq!(home.read("notes.txt"), "mine");
}

#[test]
fn what_users_type_stays_text() {
    let home = Project::empty();
    let text = "a: \"b\" #c ${d} {{ e }}";
    let mut arguments: Vec<&str> = ["new", "2024"].into_iter().chain(OVH.split(' ')).collect();
    arguments.extend([
        "--account",
        "no",
        "--environment",
        "true",
        "--import-project",
        text,
    ]);
    home.run_with(&arguments, "").ok();
    let code = home.read("2024/terraform/true/modules/no/main.tf");
    assert_has(&code, r#"description = "a: \"b\" #c $${d} {{ e }}""#);
}

#[test]
fn the_example_in_the_comments_is_valid() {
    for flags in [
        OVH,
        &format!("{OVH} --starter none"),
        "--cloud ibm --region eu-de --environment a,b",
    ] {
        let home = Project::empty();
        home.run(&format!("new . {flags}"))
            .ok()
            .never_says("warning");
        let inventory = home.read("inventory.yaml");
        let (before, example) = inventory.split_once("    #\n").unwrap();
        home.write(
            "inventory.yaml",
            format!("{before}{}", example.replace("# ", "")),
        );
        assert!(!home.forecast("generate").is_empty());
    }
}

#[test]
fn a_ci_job_checks_the_output() {
    for (kind, path) in [
        ("github", ".github/workflows/scaffold.yml"),
        ("gitlab", ".gitlab-ci.yml"),
    ] {
        let home = Project::empty();
        home.run(&format!("new . {OVH} --ci {kind}"))
            .ok()
            .says("SCAFFOLD_GIT_URL");
        let job: serde_json::Value = serde_yaml::from_str(&home.read(path)).unwrap();
        let last = job["jobs"]["check"]["steps"][3]["run"]
            .as_str()
            .or(job["scaffold"]["script"][2].as_str());
        home.run(last.unwrap().strip_prefix("scaffold ").unwrap())
            .ok()
            .says("up to date");
    }
}

#[test]
fn the_inventory_points_editors_at_the_schema() {
    for flags in [OVH, "--example us-keypairs"] {
        let home = Project::empty();
        home.run(&format!("new . {flags}")).ok();
        let inventory = home.read("inventory.yaml");
        let path = inventory
            .lines()
            .next()
            .unwrap()
            .strip_prefix("# yaml-language-server: $schema=")
            .unwrap();
        assert_eq!(home.read(path), home.run("schema").ok().stdout);
    }
}

#[test]
fn an_example_says_which_of_several_accounts_each_credential_is_for() {
    for (example, accounts) in [
        ("ovh-eu-us", ["eu", "us"]),
        ("us-keypairs", ["eu", "us"]),
        ("layered", ["test", "live"]),
    ] {
        let run = Project::empty().run(&format!("new . --example {example}"));
        let text = run.ok().stdout;
        for account in accounts {
            let (_, steps) = text
                .split_once(&format!("For account `{account}`:"))
                .unwrap();
            assert_has(
                steps.split("   For ").next().unwrap(),
                &format!("TF_VAR_{account}_"),
            );
        }
    }
    let alone = Project::empty().run("new . --example retired-image");
    alone.ok().says("TF_VAR_eu_").never_says("For account");
}
