//! `scaffold region`.

use crate::project::{Project, assert_has};

pub const HEAD: &str = "\
version: 1
name: acme
accounts:
  eu:
    cloud: ovh
    subsidiary: FR
    project: 1a1a1a1a1a1a4a1a1a1a1a1a1a1a1a1a
    regions: [GRA11] # ours
";

pub const CANADA: &str = "  ca: {cloud: ovh, subsidiary: CA, project: 2b2b2b2b2b2b4b2b2b2b2b2b2b2b2b2b, regions: [BHS5]}\n";

pub fn two_regions() -> String {
    HEAD.replace("[GRA11]", "[GRA11, SBG5]")
}

#[test]
fn a_second_place_clones_nothing() {
    let project = Project::generated(&format!(
        "{HEAD}include: more/*.yaml
blueprints:
  base:
    volumes:
      # Our data.
      data:
        size: 10
stacks:
  prod:
    use: base
    keypairs:
      ops: {{in: all, public_key: {{file: keys/ops.pub}}}}
    vracks:
      core: {{import: pn-000001}}
"
    ));
    project.write(
        "more/test.yaml",
        "stacks:\n  test:\n    use: base\n    volumes: {none: {copies: 0, size: 1}}\n",
    );
    project.run("generate").ok();
    let before = project.read("inventory.yaml");

    project
        .run("region add eu sbg5 --dry-run --diff")
        .ok()
        .says("+    regions: [GRA11, SBG5] # ours")
        .says("`volumes.data`");
    assert_eq!(project.read("inventory.yaml"), before);

    assert_eq!(
        project.forecast("region add eu sbg5"),
        ["create module.eu_sbg5.openstack_compute_keypair_v2.ops"]
    );
    let expected = before
        .replace("[GRA11]", "[GRA11, SBG5]")
        .replace("        size: 10", "        in: GRA11\n        size: 10");
    assert_eq!(project.read("inventory.yaml"), expected);
    assert_has(
        &project.read("more/test.yaml"),
        "{in: GRA11, copies: 0, size: 1}",
    );
    project.run("generate --check").ok();
}

#[test]
fn a_blueprint_stays_open_for_stacks_elsewhere() {
    let project = Project::generated(&format!(
        "{HEAD}{CANADA}blueprints:
  base: {{volumes: {{data: {{size: 10}}}}}}
stacks:
  east: {{use: base, accounts: [ca]}}
  west:
    use: base
    accounts: [eu]
"
    ));
    assert_eq!(project.forecast("region add eu SBG5"), [""; 0]);
    assert_has(
        &project.read("inventory.yaml"),
        "accounts: [eu] volumes: data: {in: GRA11}",
    );
}

#[test]
fn names_imports_and_references_keep_their_meaning() {
    let project = Project::generated(&format!(
        "{HEAD}{CANADA}stacks:
  prod:
    volumes:
      far: {{in: BHS5, size: 1}}
      old: {{in: eu, size: 1, import: 0f5e1c52-7b1d-4c57-9a52-3d1f6c0a9e11}}
    outputs:
      far: {{value: {{ref: volumes.far@BHS5.id}}}}
      old: {{value: {{ref: volumes.old.id}}}}
"
    ));
    assert_eq!(
        project.forecast("region add eu BHS5"),
        ["create module.eu_bhs5.openstack_blockstorage_volume_v3.old"]
    );
    for piece in [
        "{in: ca/BHS5,",
        "import: {GRA11: 0f5e",
        "{ref: volumes.old@GRA11.id}",
    ] {
        assert_has(&project.read("inventory.yaml"), piece);
    }
}

#[test]
fn a_wrong_region_changes_nothing() {
    let project = Project::generated(&format!(
        "{HEAD}stacks: {{prod: {{volumes: {{data: {{size: 1}}}}}}}}\n"
    ));
    project.refuses("region add eu US-EAST-VA-1", "region-wrong-subsidiary");
    project
        .refuses("region add eu gra11", "name-clash")
        .says("already has GRA11");
    project
        .refuses("region add ue SBG5", "unknown-target")
        .says("did you mean `eu`?");
    project
        .refuses("region add eu SBG6", "unknown-region")
        .says("did you mean")
        .says("--country CODE");
    project.refuses("region add eu NEW1 --country France", "invalid-value");
    project.refuses("region remove eu SBG5", "unknown-target");
    project.run("region add eu NEW1 --country no").ok();
    assert_has(
        &project.read("inventory.yaml"),
        "[GRA11, {name: NEW1, country: \"NO\"}]",
    );
    project
        .run("region remove eu new1 --unapplied eu/NEW1")
        .ok();
    assert_has(&project.read("inventory.yaml"), "regions: [GRA11] # ours");
}

#[test]
fn keeps_the_encoding_and_line_ends() {
    let saved = |text: &str| -> Vec<u8> {
        format!("\u{feff}{text}")
            .replace('\n', "\r\n")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect()
    };
    let text = format!("{HEAD}stacks:\n  prod:\n    volumes:\n      data:\n        size: 1 # é\n");
    let project = Project::empty();
    project.write("inventory.yaml", saved(&text));
    project.run("region add eu SBG5").ok();
    let expected = text
        .replace("[GRA11]", "[GRA11, SBG5]")
        .replace("size", "in: GRA11\n        size");
    assert_eq!(
        std::fs::read(project.path("inventory.yaml")).unwrap(),
        saved(&expected)
    );
}

#[test]
fn removing_takes_out_all_that_names_the_region() {
    let head = two_regions();
    let project = Project::generated(&format!(
        "{head}x-both: &both {{in: [GRA11, SBG5]}}
stacks:
  prod:
    networks:
      app:
        <<: *both
        cidr: 10.1.0.0/24
        per_region:
          sbg5: {{cidr: 10.2.0.0/24}}
    server_groups:
      # Only in Strasbourg.
      apart: {{in: eu/SBG5, policy: affinity}}
    volumes:
      data:
        <<: *both
        size: 1
        import:
          GRA11: 0f5e1c52-7b1d-4c57-9a52-3d1f6c0a9e11
          SBG5: 1f5e1c52-7b1d-4c57-9a52-3d1f6c0a9e11
"
    ));
    project
        .refuses("region remove eu SBG5", "removal-unapproved")
        .says("scaffold region remove eu SBG5 --forget");
    project
        .run("region remove eu SBG5 --forget eu/SBG5")
        .ok()
        .says("`server_groups.apart`");
    let expected = "x-both: &both {in: [GRA11]}
stacks:
  prod:
    networks:
      app:
        <<: *both
        cidr: 10.1.0.0/24
    volumes:
      data:
        <<: *both
        size: 1
        import:
          GRA11: 0f5e1c52-7b1d-4c57-9a52-3d1f6c0a9e11
";
    assert_eq!(project.read("inventory.yaml"), format!("{HEAD}{expected}"));
    assert_has(
        &project.read("terraform/prod/removed.tf"),
        "from = module.eu_sbg5",
    );
}

#[test]
fn removing_leaves_what_other_stacks_need_of_a_blueprint() {
    let (head, canada) = (two_regions(), CANADA.replace("BHS5", "GRA11, SBG5"));
    let blueprint = "blueprints:
  base:
    volumes:
      both: {in: [GRA11, SBG5], size: 1, per_region: {SBG5: {size: 2}}}
      one: {in: SBG5, size: 1}
";
    let project = Project::generated(&format!(
        "{head}{canada}{blueprint}stacks:
  east: {{use: base, accounts: [ca]}}
  west:
    use: base
    accounts: [eu]
"
    ));
    let forecast = project.forecast("region remove eu SBG5 --destroy eu/SBG5");
    assert_eq!(
        forecast,
        ["both", "one"]
            .map(|key| format!("destroy module.eu_sbg5.openstack_blockstorage_volume_v3.{key}"))
    );
    assert_has(&project.read("inventory.yaml"), blueprint);

    project.run("region remove ca SBG5 --destroy ca/SBG5").ok();
    let inventory = project.read("inventory.yaml");
    assert!(
        !inventory.contains("SBG5") && !inventory.contains("one"),
        "{inventory}"
    );
}

#[test]
fn a_private_network_keeps_its_own_regions() {
    let network = "{vlan: 1, cidr: {GRA11: 10.1.0.0/24}}";
    let project = Project::generated(&format!(
        "{HEAD}stacks:\n  prod:\n    private_networks:\n      lan: {network}\n"
    ));
    assert_eq!(project.forecast("region add eu SBG5"), [""; 0]);
    project
        .edit("in: GRA11", "in: all")
        .edit("/24}", "/24, SBG5: 10.2.0.0/24}")
        .run("generate")
        .ok();
    project.run("region remove eu SBG5 --destroy eu/SBG5").ok();
    assert_has(
        &project.read("inventory.yaml"),
        "lan: {in: all, vlan: 1, cidr: {GRA11: 10.1.0.0/24}}",
    );
}

#[test]
fn an_accounts_last_region_can_go() {
    let project = Project::generated(&format!(
        "{HEAD}{CANADA}stacks:
  prod:
    vracks: {{core: {{in: ca, import: pn-000001}}}}
    volumes: {{data: {{in: [eu, ca], size: 1, per_region: {{ca: {{size: 2}}}}}}}}
"
    ));
    project.run("region remove ca BHS5 --forget ca/BHS5").ok();
    assert_has(
        &project.read("inventory.yaml"),
        "{core: {in: ca, import: pn-000001}} volumes: {data: {in: [eu], size: 1}}",
    );
}

#[test]
fn lists_the_catalog_outside_a_project() {
    let project = Project::empty();
    assert_has(
        &project
            .run("region list")
            .ok()
            .says("us-south")
            .says("infomaniak")
            .stdout,
        "GRA11 Gravelines FR storage GRA",
    );
    project
        .run("region list --subsidiary us")
        .ok()
        .says("US-EAST-VA-1")
        .never_says("GRA11")
        .never_says("us-south");
    let listed = project
        .run("region list --cloud ibm --country EU --format json")
        .ok()
        .json();
    let names: Vec<_> = listed["regions"]
        .as_array()
        .unwrap()
        .iter()
        .map(|region| &region["name"])
        .collect();
    assert_eq!(names, ["eu-de", "eu-es"]);
    project.refuses("region list --subsidiary XX", "unknown-subsidiary");
}
