//! The wizard on a terminal, and the flags that must give the same bytes.

use crate::person::Person;
use crate::project::{Project, assert_has};

const PROJECT: &str = "1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a1a";
const CTRL_C: &str = "\x03";

/// A home folder with a key pair and an openrc.
fn home() -> Project {
    let home = Project::empty();
    home.write(
        ".ssh/id_ed25519.pub",
        include_str!("../../examples/us-keypairs/keys/ops.pub"),
    );
    home.write(
        ".ssh/id_ed25519",
        "-----BEGIN OPENSSH PRIVATE KEY-----\nFAKE-SECRET\n",
    );
    home.write("us.sh", include_str!("../credentials/ovh-us-openrc.sh"));
    home
}

fn start(home: &Project) -> Person {
    Person::runs(&home.path(""), &["new", "acme"])
}

/// Takes the default of every question after the accounts.
fn finish(person: &mut Person) -> &mut Person {
    person
        .types("Add another account?", "")
        .types("Environments", "")
        .types("Keep the state in", "");
    person
        .types("Start with", "")
        .types("SSH public key", "")
        .types("Plan and apply with", "")
        .types("Check the generated code in CI", "")
}

#[track_caller]
fn assert_flags_give_the_same(made: &Project, flags: &str) {
    let scripted = home();
    scripted.run(&format!("new acme {flags}")).ok();
    assert_eq!(
        made.read("acme/inventory.yaml"),
        scripted.read("acme/inventory.yaml")
    );
    assert!(made.tree() == scripted.tree());
    made.run("-C acme generate --check").ok();
}

#[test]
fn ovh_with_every_offer_taken() {
    let home = home();
    let mut person = start(&home);
    person.chooses("Cloud", "ovh").chooses("Subsidiary", "DE");
    person
        .types("Project ID", "my-project")
        .sees("32 hexadecimal digits")
        .types("Project ID", PROJECT);
    person.ticks("Regions", &[]).sees("needs a region");
    person
        .ticks("Regions", &["GRA11", "SBG5"])
        .types("Name for this account", "");
    person
        .types("Import a vRack", "y")
        .types("vRack to import", "core")
        .sees("error:");
    person
        .types("vRack to import", "pn-000001")
        .types("Project to import", "shop");
    person
        .types("Add another account?", "y")
        .chooses("Cloud", "file");
    person
        .types("File", "nowhere.sh")
        .sees("cannot read `nowhere.sh`")
        .types("File", "~/us.sh");
    person
        .types("Regions", "")
        .types("Name for this account", "eu")
        .sees("already an account `eu`");
    person
        .types("Name for this account", "")
        .types("Import a vRack", "")
        .types("Add another account?", "n");
    person
        .types("Environments", "staging, prod/eu")
        .sees("error:")
        .types("Environments", "staging, prod");
    person
        .chooses("Keep the state in", "ovh_s3")
        .types("State bucket", "State")
        .sees("lower-case");
    person
        .types("State bucket", "acme-state")
        .chooses("The bucket's region", "SBG");
    person
        .ticks("Start with", &["server"])
        .chooses("SSH public key", "other");
    person
        .types("SSH public key's file", "~/.ssh/id_ed25519")
        .sees("a private key");
    person.chooses("SSH public key", "~/.ssh/id_ed25519.pub");
    person
        .types("Server's flavor in eu", "d2-2")
        .types("Server's image in eu", "");
    person
        .types("Server's flavor in us", "")
        .types("Server's image in us", "");
    person
        .types("Plan and apply with", "")
        .chooses("Check the generated code in CI", "github")
        .sees("regions: [US-EAST-VA-1]");
    assert!(!home.has("acme"), "the summary comes before any file");
    let screen = person.types("Write the project?", "").leaves_with(0);

    assert_has(&screen, "GRA11 Gravelines, France");
    assert!(!screen.contains("FAKE-SECRET"));
    let (first_account, _) = screen.split_once("Add another account?").unwrap();
    assert!(
        !first_account.contains("US-EAST"),
        "a German account was offered a US region"
    );
    assert_flags_give_the_same(
        &home,
        &format!(
            "--cloud ovh --subsidiary DE --project {PROJECT} --region GRA11 --region SBG5 --flavor d2-2 \
             --import-vrack pn-000001 --import-project shop --environment staging,prod --backend ovh_s3 \
             --state-bucket acme-state --state-region SBG --starter network,server --ci github \
             --public-key .ssh/id_ed25519.pub --and --from us.sh"
        ),
    );
}

#[test]
fn a_private_openstack() {
    let home = home();
    let mut person = start(&home);
    person
        .chooses("Cloud", "openstack")
        .chooses("Known provider", "none");
    person
        .types("Keystone URL", "https://keystone.example.org/v2.0")
        .sees("Keystone v2");
    person
        .types("Keystone URL", "https://keystone.example.org/v3")
        .chooses("Sign in with", "variables");
    person
        .types("User's domain", "campus")
        .types("Project ID", PROJECT)
        .types("Regions", "north, south");
    finish(person.types("Name for this account", "lab")).types("Write the project?", "y");
    assert_has(
        &person.leaves_with(0),
        "export TF_VAR_lab_username=... export TF_VAR_lab_password=...",
    );
    assert_flags_give_the_same(
        &home,
        &format!(
            "--cloud openstack --auth-url https://keystone.example.org/v3 --domain campus --project {PROJECT} \
             --region north,south --account lab"
        ),
    );
}

#[test]
fn a_public_openstack_and_a_region_that_the_catalog_lacks() {
    let home = home();
    let mut person = start(&home);
    person
        .chooses("Cloud", "openstack")
        .chooses("Known provider", "infomaniak");
    person.chooses("Sign in with", "application_credential");
    person
        .ticks("Regions", &["other"])
        .types("Other regions", "dc9-z")
        .sees("the catalog has no region");
    person
        .ticks("Regions", &["dc3-a", "other"])
        .types("Other regions", "dc9-z:CH");
    finish(person.types("Name for this account", ""))
        .types("Write the project?", "")
        .leaves_with(0);
    assert_has(
        &home.read("acme/inventory.yaml"),
        "regions: [dc3-a, {name: dc9-z, country: CH}]",
    );
    let flags = "--cloud openstack --preset infomaniak --auth application_credential --region dc3-a,dc9-z:CH";
    assert_flags_give_the_same(&home, flags);
}

#[test]
fn ibm() {
    let home = home();
    let mut person = start(&home);
    person
        .chooses("Cloud", "ibm")
        .ticks("Regions", &["eu-de"])
        .types("Resource group", "apps");
    person
        .types("Name for this account", "my account")
        .sees("error:")
        .types("Name for this account", "");
    finish(&mut person).types("Write the project?", "");
    assert_has(&person.leaves_with(0), "export TF_VAR_ibm_api_key=...");
    assert_flags_give_the_same(&home, "--cloud ibm --region eu-de --resource-group apps");
}

#[test]
fn ctrl_c_leaves_no_files_and_a_sane_terminal() {
    let moments: [fn(&mut Person) -> &mut Person; 4] = [
        |person| person.sees("IBM Cloud"),
        |person| person.chooses("Cloud", "ibm").sees("in-mum"),
        |person| {
            person
                .chooses("Cloud", "ovh")
                .chooses("Subsidiary", "DE")
                .sees("? Project ID")
                .presses("1a")
        },
        |person| {
            person
                .chooses("Cloud", "file")
                .types("File", "us.sh")
                .types("Regions", "");
            finish(
                person
                    .types("Name for this account", "")
                    .types("Import a vRack", ""),
            )
            .sees("? Write")
        },
    ];
    for reach in moments {
        let home = home();
        reach(&mut start(&home)).presses(CTRL_C).leaves_with(130);
        assert!(!home.has("acme"));
    }
}

#[test]
fn turning_the_summary_down_writes_nothing() {
    let home = home();
    let mut person = Person::runs(&home.path(""), &["new", "acme", "--from", "us.sh"]);
    person
        .types("Regions", "")
        .types("Name for this account", "")
        .types("Import a vRack", "");
    finish(&mut person)
        .types("Write the project?", "n")
        .sees("Nothing was written")
        .leaves_with(1);
    assert!(!home.has("acme"));
}

#[test]
fn without_a_key_the_server_can_be_left_out() {
    let home = home();
    let mut person = Person::runs(&home.path(""), &["new", "acme", "--from", "us.sh"]);
    person
        .types("Regions", "")
        .types("Name for this account", "")
        .types("Import a vRack", "");
    person
        .types("Add another account?", "")
        .types("Environments", "")
        .types("Keep the state in", "");
    person
        .ticks("Start with", &["server"])
        .chooses("SSH public key", "none");
    person
        .types("Plan and apply with", "")
        .types("Check the generated code in CI", "")
        .types("Write the project?", "")
        .leaves_with(0);
    assert_flags_give_the_same(&home, "--from us.sh");
}

#[test]
fn with_a_cloud_given_only_what_has_no_default_is_asked() {
    let home = home();
    let flags = [
        "new",
        "acme",
        "--cloud",
        "ovh",
        "--subsidiary",
        "FR",
        "--region",
        "GRA11",
    ];
    Person::runs(&home.path(""), &[&flags[..], &["--yes"]].concat())
        .sees("`--project ID`")
        .leaves_with(2);
    Person::runs(&home.path(""), &flags)
        .types("Project ID", PROJECT)
        .leaves_with(0);
    assert_flags_give_the_same(
        &home,
        &format!("{} --project {PROJECT}", flags[2..].join(" ")),
    );
}
