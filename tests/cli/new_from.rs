//! `scaffold new --from`, on each file in tests/credentials. Every secret there holds `FAKE-SECRET`.

use std::collections::BTreeSet;

use crate::project::{Project, Run};

const SAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/credentials");

enum Expected {
    /// The account, with each project ID cut to its first two digits.
    Account(&'static str),
    /// The flags that are still needed.
    Asks(&'static [&'static str]),
    Refused,
}
use Expected::{Account, Asks, Refused};

const EU: Expected = Account("eu: {cloud: ovh, subsidiary: FR, project: 1a, regions: [GRA11]}");
const US: Expected =
    Account("us: {cloud: ovh, subsidiary: US, project: 2b, regions: [US-EAST-VA-1]}");

/// The file and further flags, what comes of them, and something that must be said.
#[rustfmt::skip]
const CASES: &[(&str, Expected, &str)] = &[
    ("ovh-eu-openrc.sh", Asks(&["--subsidiary"]), ""),
    ("ovh-eu-openrc.sh --subsidiary fr", EU, "export TF_VAR_eu_username=user-Example00001"),
    ("ovh-eu-openrc.sh --subsidiary US", Refused, "belongs to ovh-us"),
    ("ovh-eu-openrc.sh --subsidiary QC --region BHS5",
        Account("ca: {cloud: ovh, subsidiary: QC, project: 1a, regions: [BHS5]}"), ""),
    ("ovh-eu-crlf-bom-openrc.sh --subsidiary FR", EU, ""),
    ("ovh-eu-utf16-openrc.sh --subsidiary FR", EU, ""),
    ("ovh-us-openrc.sh", US, ""),
    ("ovh-storage-region-openrc.sh --subsidiary FR", Asks(&["--region"]), "not a compute region"),
    ("ovh-storage-region-openrc.sh --subsidiary FR --region GRA11", EU, ""),
    ("ovh-mismatch-openrc.sh", Refused, "US-WEST-OR-1 is served by https://auth.cloud.ovh.us/v3"),
    ("horizon-openrc.sh", Asks(&["--region"]), ""),
    ("horizon-openrc.sh --region north",
        Account("openstack: {cloud: openstack, auth_url: 'https://keystone.example.org:5000/v3', project: 3c,
            domain: campus, regions: [north]}"), "=ada@example.org"),
    ("horizon-appcred-openrc.sh",
        Account("openstack: {cloud: openstack, auth_url: 'https://keystone.example.org:5000',
            regions: [RegionOne], auth: application_credential}"), "_application_credential_secret=..."),
    ("hand-edited-ovhrc.sh", Asks(&["--subsidiary"]), "`CA`"),
    ("hand-edited-ovhrc.sh --subsidiary FR", Refused, "belongs to ovh-eu"),
    ("hand-edited-ovhrc.sh --subsidiary CA",
        Account("ca: {cloud: ovh, subsidiary: CA, project: 1a, regions: [BHS5]}"), "`consumer_key`"),
    ("oidc-openrc.sh --region north",
        Account("openstack: {cloud: openstack, auth_url: 'https://keystone.example.org:5000/v3', project: 3c,
            regions: [north], auth: env}"), "`v3oidcaccesstoken`"),
    ("keystone-v2-openrc.sh --subsidiary FR",
        Account("eu: {cloud: ovh, subsidiary: FR, project: 1a, regions: [GRA3]}"), "Keystone v2"),
    ("openrc.bat", Asks(&["--region"]), "not a compute region"),
    ("openrc.bat --region US-EAST-VA-1", US, ""),
    ("clouds-horizon.yaml", Asks(&["--subsidiary", "--region"]), "lists BHS5, GRA11, EU-WEST-PAR."),
    ("clouds-horizon.yaml --subsidiary FR --region GRA11", EU, ""),
    ("clouds-multi.yaml", Asks(&["--pick"]), "`us`, `campus`, `campus-test`, `eu`"),
    ("clouds-multi.yaml --pick asia", Refused, "no account `asia`"),
    ("clouds-multi.yaml --pick us",
        Account("us: {cloud: ovh, subsidiary: US, project: 2b, regions: [US-WEST-OR-1]}"), ""),
    ("clouds-multi.yaml --pick eu", Asks(&["--subsidiary", "--project"]), ""),
    ("clouds-multi.yaml --pick campus", Asks(&["--region"]), "`north`, `south`"),
    ("clouds-multi.yaml --pick campus-test --region south",
        Account("campus-test: {cloud: openstack, auth_url: 'https://keystone.example.org:5000/v3',
            regions: [south], auth: application_credential,
            provider_args: {openstack: {cacert_file: /etc/ssl/campus.pem}}}"), "certificate checks"),
    ("secure.yaml", Refused, "clouds.yaml"),
    ("ovh.conf", Asks(&["--subsidiary", "--project", "--region"]), "`consumer_key`"),
    ("ovh.conf --subsidiary CA", Refused, "belongs to ovh-ca"),
    ("ovh.conf --subsidiary FR --project 1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a --region GRA11", EU, ""),
    ("ovh-multi-crlf.conf", Asks(&["--pick"]), "one of `ovh-ca`, `ovh-us`\n"),
    ("ovh-multi-crlf.conf --pick ovh-ca --subsidiary CA --region BHS5",
        Account("ca: {cloud: ovh, subsidiary: CA, project: 1a, regions: [BHS5]}"), ""),
    ("ovh-multi-crlf.conf --pick ovh-us --project 2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b2b --region US-EAST-VA-1",
        Account("us: {cloud: ovh, subsidiary: US, project: 2b, regions: [US-EAST-VA-1], auth: oauth2}"), ""),
    ("ovh-two-methods.conf", Refused, "two ways to sign in"),
];

#[test]
fn each_sample_gives_its_account_and_no_secret() {
    for (arguments, expected, said) in CASES {
        let home = Project::empty();
        let from = format!("--from={SAMPLES}/{}", arguments.split(' ').next().unwrap());
        let words: Vec<&str> = ["new", "acme", &from]
            .into_iter()
            .chain(arguments.split(' ').skip(1))
            .collect();
        let run = home
            .run_with(&words, "")
            .says(said)
            .never_says("FAKE-SECRET");
        assert!(
            home.tree()
                .values()
                .all(|text| !text.contains("FAKE-SECRET")),
            "{arguments}"
        );
        assert_eq!(
            home.has("acme"),
            matches!(expected, Account(_)),
            "{arguments}\n{}",
            run.stderr
        );
        match expected {
            Account(account) => assert_eq!(accounts(&home), yaml(account), "{arguments}"),
            Asks(flags) => assert_eq!(missing_flags(&run.exits(2)), *flags, "{arguments}"),
            Refused => drop(run.exits(1)),
        }
    }
}

#[test]
fn every_sample_has_a_case() {
    let names = std::fs::read_dir(SAMPLES)
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let covered = CASES
        .iter()
        .map(|(arguments, ..)| arguments.split(' ').next().unwrap().to_owned());
    assert_eq!(
        names
            .filter(|name| !name.starts_with('.'))
            .collect::<BTreeSet<_>>(),
        covered.collect()
    );
}

#[test]
fn the_file_is_never_run() {
    let home = Project::empty();
    home.write(
        "rc",
        "touch ran\nexport OS_AUTH_URL=https://keystone.invalid/v3\nOS_PROJECT_ID=$(touch ran)\n",
    );
    home.run("new acme --from rc --region north")
        .exits(2)
        .says("not plain text")
        .says("`--project ID`");
    assert!(!home.has("ran"));
}

#[test]
fn a_damaged_file_is_refused_without_being_quoted() {
    let home = Project::empty();
    for (text, cause) in [
        (
            "clouds:\n  a:\n    auth:\n      password: *FAKE-SECRET\n",
            "line 4 is not valid YAML",
        ),
        ("export OS_PASSWORD='FAKE-SECRET\n", "line 1"),
        ("", "empty"),
    ] {
        home.write("file", text);
        home.refuses("new acme --from file", "credentials-file")
            .says(cause)
            .never_says("FAKE-SECRET");
    }
    home.write(
        "file",
        "OS_AUTH_URL=https://me:FAKE-SECRET@keystone.invalid/v3",
    );
    home.run("new acme --from file")
        .exits(2)
        .says("`--auth-url URL`")
        .never_says("FAKE-SECRET");
}

fn accounts(home: &Project) -> serde_json::Value {
    let whole = |text: String, digits: &str| text.replace(&digits.repeat(16), digits);
    yaml(
        &["1a", "2b", "3c"]
            .into_iter()
            .fold(home.read("acme/inventory.yaml"), whole),
    )["accounts"]
        .take()
}

fn yaml(text: &str) -> serde_json::Value {
    serde_yaml::from_str(text).unwrap()
}

fn missing_flags(run: &Run) -> Vec<&str> {
    run.stderr
        .split("give `")
        .skip(1)
        .filter_map(|rest| rest.split(' ').next())
        .filter(|flag| *flag != "--from")
        .collect()
}

#[test]
fn what_an_account_has_no_place_for_is_named() {
    let home = Project::empty();
    home.write("clouds.yaml", "clouds:
  dc:
    auth_type: v3oidcpassword
    auth: {auth_url: 'https://{region_name}.example.org/v3', user_domain_id: 9f, project_name: 'p-{region_name}'}
    regions: [{name: north, values: {interface: internal}}]
");
    home.run("new project --from clouds.yaml")
        .ok()
        .says("`v3oidcpassword`, which the provider cannot do")
        .says("`user_domain_id` was not taken")
        .says("`project_name` holds `{region_name}`")
        .says("the `values` of `north`");
    assert!(
        home.read("project/inventory.yaml")
            .contains("https://{region}.example.org/v3")
    );
}
