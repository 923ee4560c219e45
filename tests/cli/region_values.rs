//! What `region add` chooses for a new site: ranges, and other values that go by region.

use crate::inventories::with_stack;
use crate::person::Person;
use crate::project::{Project, assert_has};

fn two_sites(lines: &str) -> Project {
    Project::generated(&with_stack(lines).replace("[GRA11]", "[GRA11, SBG5]"))
}

const ROUTED: &str = "networks:
  app:
    in: all
    cidr: 10.4.0.0/24 # Gravelines
    pool: {start: 10.4.0.100, end: 10.4.0.200}
    dns: [10.4.0.53]
    per_region:
      SBG5:
        cidr: 10.5.0.0/24
        pool: {start: 10.5.0.100, end: 10.5.0.200}
security_groups:
  ssh: {in: all, rules: [{ports: 22, from: 10.6.0.0/16}, {ports: 80, from: 10.0.0.0/8}]}
instances:
  db:
    in: all
    flavor: b3-8
    image: Debian 12
    per_region:
      GRA11: {networks: [{network: app, ip: 10.4.0.10}]}
      SBG5: {networks: [{network: app, ip: 10.5.0.10}]}";

const NEW_SITE: &str = "terraform/prod/modules/eu_de1/main.tf";

#[test]
fn a_range_by_region_gets_a_free_one_and_its_addresses_follow() {
    let project = two_sites(ROUTED);
    let before = project.tree();
    // 10.6.0.0/16 is some office's. 10.0.0.0/8 only sums up the project's own.
    let run = project.run("region add eu DE1").ok();
    run.says("`networks.app.cidr` is 10.7.0.0/24 at eu/DE1.");
    let code = project.read(NEW_SITE);
    for value in ["10.7.0.0/24", "10.7.0.100", "10.7.0.200", "10.7.0.10\""] {
        assert_has(&code, value);
    }
    // Every site uses this one name server.
    assert_has(&code, "10.4.0.53");
    for (path, text) in before.iter().filter(|it| it.0.contains("/modules/")) {
        assert_eq!(project.read(path), *text);
    }
    project.run("region remove eu DE1 --unapplied eu/DE1").ok();
    assert_eq!(project.tree_without_counts(), before);
}

#[test]
fn a_range_that_all_sites_share_stays() {
    let project = two_sites("networks:\n  app: {in: all, cidr: 10.4.0.0/24}");
    project.run("region add eu DE1").ok().never_says("cidr");
    assert_has(&project.read(NEW_SITE), "10.4.0.0/24");
}

#[test]
fn a_private_network_keeps_its_short_form_and_avoids_a_clusters_inner_ranges() {
    let ranges = "GRA11: 10.0.0.0/24, SBG5: 10.1.0.0/24";
    let project = two_sites(&format!(
        "private_networks:\n  lan: {{in: all, cidr: {{{ranges}}}}}"
    ));
    project.run("region add eu DE1").ok();
    let expected = format!("cidr: {{{ranges}, DE1: 10.4.0.0/24}}");
    assert_has(&project.read("inventory.yaml"), &expected);
}

#[test]
fn a_range_can_be_given_by_flag_or_written_beforehand() {
    let by_flag = two_sites(ROUTED);
    by_flag.refuses(
        "region add eu DE1 --set networks.app.cidr=10.9.0.1/24",
        "invalid-address",
    );
    by_flag
        .refuses(
            "region add eu DE1 --set networks.ap.cidr=10.9.0.0/24",
            "unknown-target",
        )
        .says("did you mean `networks.app`?");
    by_flag
        .run("region add eu DE1 --set cidr=10.9.0.0/24")
        .exits(2);
    by_flag
        .run("region add eu DE1 --set prod:networks.app.cidr=10.9.0.0/24")
        .ok();
    assert_has(&by_flag.read(NEW_SITE), "10.9.0.10\"");

    let by_hand = two_sites(ROUTED);
    by_hand.edit("  SBG5:\n", "  DE1: {cidr: 10.9.0.0/24}\n          SBG5:\n");
    by_hand.run("region add eu DE1").ok();
    assert_eq!(by_hand.read(NEW_SITE), by_flag.read(NEW_SITE));
}

#[test]
fn with_no_range_left_it_asks_for_one() {
    let project = two_sites(
        "private_networks:\n  lan: {in: all, cidr: {GRA11: 10.0.0.0/9, SBG5: 10.128.0.0/9}}",
    );
    let flag = "--set prod:private_networks.lan.cidr";
    project
        .refuses("region add eu DE1", "address-clash")
        .says(flag);
    project
        .run(&format!("region add eu DE1 {flag}=192.168.0.0/16"))
        .ok();
}

const SIZES: &str = "volumes:
  same: {in: all, per_region: {GRA11: {size: 5}, SBG5: {size: 5}}}
  other: {in: all, per_region: {GRA11: {size: 1, type: classic}, SBG5: {size: 2, type: high-speed}}}";

#[test]
fn another_value_by_region_is_taken_if_the_sites_agree_and_else_named() {
    let project = two_sites(SIZES);
    let before = project.tree();
    let run = project.run("region add eu DE1").exits(2);
    run.says("--set volumes.other.size=VALUE")
        .says("eu/SBG5 has 2")
        .never_says("type");
    assert_eq!(project.tree_without_counts(), before);
    project
        .run("region add eu DE1 --set volumes.other.size=3")
        .ok()
        .says("`volumes.same.size` is 5 at eu/DE1")
        .says("`volumes.other.type` is given by region");
    assert_has(&project.read("inventory.yaml"), "DE1: {size: 3}");
}

#[test]
fn a_terminal_offers_the_ranges_and_asks_for_the_rest() {
    let [asked, scripted] = [(); 2].map(|()| two_sites(&format!("{ROUTED}\n{SIZES}")));
    Person::runs(&asked.path(""), &["region", "add", "eu", "DE1"])
        .sees("? networks.app.cidr at eu/DE1: [10.7.0.0/24]")
        .presses("10.9.0.1/24\n")
        .sees("has bits set past its prefix")
        .types("networks.app.cidr", "10.9.0.0/24")
        .types("volumes.other.size", "")
        .types("volumes.other.type", "classic")
        .leaves_with(0);
    let values = "--set networks.app.cidr=10.9.0.0/24 --set volumes.other.size=2 --set volumes.other.type=classic";
    scripted.run(&format!("region add eu DE1 {values}")).ok();
    assert_eq!(asked.tree(), scripted.tree());
}
