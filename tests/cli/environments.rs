//! Stacks that share blueprints, defaults and files.

use crate::inventories::{HEAD, with_stack};
use crate::mistakes::refused;
use crate::project::{Project, assert_has};

const STACKS: &str = "blueprints:
  base:
    variables:
      owner: {default: ops}
    outputs:
      address: {value: {ref: instances.web.access_ip_v4}}
    volumes:
      scratch: {size: 5}
    instances:
      web: {flavor: d2-2, image: Debian 12, tags: [a, b], metadata: {from: base, tier: web}}
  large:
    instances:
      web: {flavor: b3-8, tags: [c], metadata: {from: large}}
stacks:
  staging:
    use: base
  prod:
    use: [base, large]
";

fn inventory(of_prod: &str) -> String {
    let indented: String = of_prod
        .lines()
        .map(|line| format!("    {line}\n"))
        .collect();
    format!("{HEAD}{STACKS}{indented}")
}

fn site(project: &Project, stack: &str) -> String {
    project.read(&format!("terraform/{stack}/modules/eu_gra11/main.tf"))
}

#[test]
fn blueprints_merge_in_order_with_maps_merged_and_lists_replaced() {
    let project = Project::generated(&inventory(""));
    assert_has(&site(&project, "staging"), "flavor_name = \"d2-2\"");
    for piece in [
        "flavor_name = \"b3-8\"",
        "tags = [\"c\"]",
        "from = \"large\" tier = \"web\"",
    ] {
        assert_has(&site(&project, "prod"), piece);
    }
    assert_has(
        &project.read("terraform/prod/variables.tf"),
        "variable \"owner\"",
    );
    assert_has(
        &project.read("terraform/staging/outputs.tf"),
        "output \"address\"",
    );
}

#[test]
fn defaults_lie_over_a_blueprint_and_under_the_entry() {
    let own = "defaults:\n  instances: {flavor: b3-16, image: Ubuntu 24.04}\ninstances:\n  db: {flavor: r3-16}";
    let project = Project::generated(&inventory(own));
    assert_has(
        &site(&project, "prod"),
        "name = \"web\" flavor_name = \"b3-16\"",
    );
    assert_has(
        &site(&project, "prod"),
        "name = \"db\" flavor_name = \"r3-16\" image_name = \"Ubuntu 24.04\"",
    );
    project
        .edit("  db:", "  web: {flavor: c3-4}\n      db:")
        .run("generate")
        .ok();
    assert_has(
        &site(&project, "prod"),
        "name = \"web\" flavor_name = \"c3-4\"",
    );
}

#[test]
fn null_drops_whatever_is_inherited() {
    let own = "volumes: {scratch: null}\ninstances: {web: {tags: null}}\noutputs: {address: null}\nvariables: {owner: null}";
    let project = Project::generated(&inventory(own));
    let (prod, staging) = (site(&project, "prod"), site(&project, "staging"));
    assert!(!prod.contains("scratch") && !prod.contains("tags") && staging.contains("scratch"));
    assert!(
        !project
            .read("terraform/prod/outputs.tf")
            .contains("\"address\"")
    );
    assert!(
        !project
            .read("terraform/prod/variables.tf")
            .contains("owner")
    );
}

#[test]
fn an_edit_of_a_blueprint_reaches_only_the_stacks_that_use_it() {
    let project = Project::generated(&inventory(""));
    let staging = site(&project, "staging");
    let forecast = project.edit("b3-8", "b3-32").forecast("generate");
    assert_eq!(
        forecast,
        ["update module.eu_gra11.openstack_compute_instance_v2.web"]
    );
    assert_eq!(site(&project, "staging"), staging);
    project.edit("    volumes:\n      scratch: {size: 5}\n", "");
    project
        .refuses("generate", "removal-unapproved")
        .says("prod:volumes.scratch")
        .says("staging:volumes.scratch");
}

#[test]
fn an_inherited_mistake_shows_its_line_and_the_stacks_it_reached() {
    refused(
        &inventory("").replace("tags: [c]", "keypair: ^ops"),
        "unknown-reference",
        "it reaches stack `prod`",
    );
    let everywhere = inventory("").replace("tags: [a, b]", "keypair: ^ops");
    for stack in ["staging", "prod"] {
        refused(
            &everywhere,
            "unknown-reference",
            &format!("it reaches stack `{stack}`"),
        );
    }
    let incomplete = inventory("").replace("web: {flavor: d2-2, ", "^web: {");
    refused(&incomplete, "missing-key", "it reaches stack `staging`");
    Project::new(&incomplete.replace('^', ""))
        .run("check")
        .never_says("stack `prod`");
    let output = inventory("").replace("instances.web.access", "^instances.wbe.access");
    refused(&output, "unknown-reference", "it reaches stack `prod`");
    refused(
        &inventory("").replace("use: base", "use: ^bsae"),
        "unknown-reference",
        "did you mean `base`?",
    );
}

#[test]
fn a_shared_name_that_must_be_unique_suggests_the_stack() {
    let shared = inventory("").replace(
        "    volumes:",
        "    keypairs:\n      ops: {public_key: {file: keys/ops.pub}}\n    volumes:",
    );
    let project = Project::new(&shared);
    project
        .refuses("generate", "name-clash")
        .says("`name: \"{stack}-ops\"`");
    project
        .edit(
            "ops: {public_key",
            "ops: {name: \"{stack}-ops\", public_key",
        )
        .run("generate")
        .ok();
    assert_has(&site(&project, "staging"), "name = \"staging-ops\"");
}

#[test]
fn included_files_give_the_same_code_and_resolve_paths_from_where_they_are() {
    let entry = "keypairs:\n  ops: {public_key: {file: keys/ops.pub}}";
    let whole = Project::generated(&with_stack(entry));
    let project = Project::new(&format!("{HEAD}include: [stacks/*.yaml]\n"));
    project.write(
        "stacks/prod.yaml",
        with_stack(entry)
            .replace(HEAD, "")
            .replace("keys/", "../keys/"),
    );
    project.run("generate").ok();
    assert_eq!(site(&project, "prod"), site(&whole, "prod"));

    let refuses = |text: &str, code: &str| {
        project.write("stacks/second.yaml", text);
        project
            .refuses("generate", code)
            .says("stacks/second.yaml:")
    };
    refuses("stacks:\n  prod: {}\n", "duplicate-key").says("stacks/prod.yaml:2:3");
    refuses("output: elsewhere\n", "unknown-key").says("belongs in inventory.yaml");
    refuses(
        "stacks: {a: {volumes: {b: {size: big}}}}\n",
        "invalid-value",
    );
}

#[test]
fn an_include_must_be_found_inside_the_project() {
    refused(
        &format!("{HEAD}include: ^missing.yaml\n"),
        "unreadable-file",
        "missing.yaml",
    );
    refused(
        &format!("{HEAD}include: ^../*.yaml\n"),
        "unreadable-file",
        "leaves the project",
    );
    Project::new(&format!("{HEAD}include: more/*.yaml\n"))
        .run("check")
        .ok()
        .says("matches no file");
}

#[test]
fn residency_covers_sites_and_the_state() {
    for allowed in ["EU", "fr", "[DE, FR]"] {
        Project::generated(&with_stack(&format!("residency: {allowed}")));
    }
    let in_eu = with_stack("residency: EU");
    refused(
        &in_eu.replace("[GRA11]", "[GRA11, ^UK1]"),
        "residency",
        "eu/UK1 is in GB",
    );
    refused(
        &in_eu.replace("[GRA11]", "[{name: ^NEW1}]"),
        "residency",
        "country: CODE",
    );
    let state = with_stack("residency: FR\nbackend: {ovh_s3: {bucket: state, region: DE}}");
    Project::new(&state)
        .refuses("generate", "residency")
        .says("the state bucket is in DE");
}

#[test]
fn provider_versions_reach_every_module_and_cannot_be_too_old() {
    let pinned = |versions: &str| format!("{}provider_versions: {{{versions}}}\n", inventory(""));
    let project = Project::generated(&pinned("openstack: 3.10"));
    for folder in ["prod", "staging/modules/eu_gra11"] {
        assert_has(
            &project.read(&format!("terraform/{folder}/versions.tf")),
            "version = \"3.10\"",
        );
    }
    refused(
        &pinned("openstack: ^~> 1.54"),
        "old-provider",
        "3.2 or later",
    );
    refused(
        &pinned("^opnstack: 3.4.0"),
        "unknown-key",
        "did you mean `openstack`?",
    );
    refused(&pinned("openstack: ^latest"), "invalid-value", "`~> 3.4`");
    let by_stack = inventory("providers: {openstack: {version: ^1.54.0}}");
    refused(&by_stack, "old-provider", "3.2 or later");
}
