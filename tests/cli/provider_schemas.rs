//! No check blocks a valid estate: a project's own schemas win, and what it generated before passes.

use std::fs;

use serde_json::{Value, json};

use crate::inventories::with_stack;
use crate::project::Project;

const NEWER: &str = "resources:
  net:
    type: openstack_networking_network_v2
    args: {colour: red, mtu: 1400}
    ignore_changes: [shade]
  new: {type: openstack_novel_v1}
  found: {type: openstack_images_image_v2, existing: true, args: {colour: red}}
outputs:
  shade: {value: {ref: resources.net.shade}}";

fn dump(provider: &str, resources: Value, data_sources: Value) -> String {
    let schemas = json!({"resource_schemas": resources, "data_source_schemas": data_sources});
    let source = format!("registry.example/some/{provider}");
    json!({"format_version": "1.0", "provider_schemas": {source: schemas}}).to_string()
}

/// A type with these optional arguments.
fn with_texts(names: &[&str]) -> Value {
    let text = json!({"type": "string", "optional": true});
    let attributes: Value = names.iter().map(|name| (*name, text.clone())).collect();
    json!({"block": {"attributes": attributes}})
}

fn newer_openstack() -> String {
    let network = with_texts(&["id", "region", "mtu", "colour", "shade"]);
    dump(
        "openstack",
        json!({"openstack_networking_network_v2": network, "openstack_novel_v1": with_texts(&["region"])}),
        json!({"openstack_images_image_v2": with_texts(&["region", "colour"])}),
    )
}

fn with_dump(stack: &str, dump: impl AsRef<[u8]>) -> Project {
    let project = Project::new(&format!(
        "provider_schemas: [dump.json]\n{}",
        with_stack(stack)
    ));
    project.write("dump.json", dump);
    project
}

/// A project that was generated when nothing objected to it.
fn generated_unchecked() -> Project {
    let project = with_dump(NEWER, newer_openstack());
    project.edit("[GRA11]", "[GRA11, SBG5]");
    project.edit(
        "  prod:\n",
        "  prod:\n    defaults: {resources: {in: GRA11}}\n",
    );
    project.run("generate").ok();
    project.edit("provider_schemas: [dump.json]\n", "");
    project
}

#[test]
fn a_newer_release_is_refused_with_the_way_through_and_passes_by_it() {
    let without = Project::new(&with_stack(NEWER));
    let run = without.refuses("check", "unknown-type");
    assert_eq!(run.stderr.matches("under `provider_schemas`").count(), 5);
    let pinned = format!(
        "provider_versions: {{openstack: 3.4.0}}\n{}",
        with_stack(NEWER)
    );
    Project::new(&pinned)
        .refuses("check", "unknown-argument")
        .never_says("provider_schemas");

    let project = with_dump(NEWER, newer_openstack());
    assert_eq!(project.run("generate").ok().stderr, "");
    project
        .run("explain openstack_novel_v1")
        .ok()
        .says("as dump.json has it");
    project
        .edit("mtu: 1400", "shared: true")
        .refuses("check", "unknown-argument")
        .says("this is what dump.json says");
}

#[test]
fn another_provider_is_checked_once_it_has_a_dump() {
    let stack = "providers: {random: {source: hashicorp/random, version: ~> 3.6}}
variables: {pin: {ephemeral: true}}
resources:\n  pet: {type: random_pet, args: {prefx: a, seed: {hcl: var.pin}}}";
    let mut pet = with_texts(&["prefix", "seed"]);
    pet["block"]["attributes"]["seed"]["write_only"] = true.into();
    let text = dump("random", json!({"random_pet": pet}), json!({}));
    // As PowerShell redirects it.
    let marked = format!("\u{feff}{text}\r\n");
    let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.into_bytes(), marked.into_bytes(), utf16] {
        let project = with_dump(stack, bytes);
        project
            .refuses("check", "unknown-argument")
            .says("did you mean `prefix`?");
        project.edit("prefx", "prefix").run("check").ok();
        project
            .edit("random_pet", "random_pat")
            .refuses("check", "unknown-type");
    }
}

#[test]
fn what_a_dump_does_not_say_is_only_a_warning() {
    let stack = "resources:
  pool: {type: openstack_lb_pool_v2, args: {protocol: QUIC, listener_id: l}}
  net: {type: openstack_networking_network_v2}";
    let pool = with_texts(&["region", "protocol", "listener_id"]);
    with_dump(
        stack,
        dump(
            "openstack",
            json!({"openstack_lb_pool_v2": pool}),
            json!({}),
        ),
    )
    .run("check")
    .ok()
    .says("warning[invalid-value]")
    .says("warning[unknown-type]: dump.json has no resource type");
}

#[test]
fn a_malformed_or_huge_dump_is_refused_at_its_line() {
    let untyped = json!({"a_b": {"block": {"attributes": {"c": {"type": ["lst"]}}}}});
    for (text, cause) in [
        (String::new(), "EOF"),
        (newer_openstack()[..90].to_owned(), "EOF"),
        (
            "\"hunter2\"".to_owned(),
            "expected a map with `provider_schemas`",
        ),
        (
            "{\"version\": 4}".to_owned(),
            "missing field `provider_schemas`",
        ),
        (
            "{\"provider_schemas\": {}}".to_owned(),
            "it has no resource type",
        ),
        (newer_openstack().replace("1.0", "2.0"), "`format_version`"),
        (
            dump("a", untyped, json!({})),
            "in a_b, `c` has no valid `type`",
        ),
        (
            newer_openstack().replace("\"string\"", &"[".repeat(100_000)),
            "recursion limit",
        ),
    ] {
        let run = with_dump(NEWER, text)
            .refuses("generate", "schema-file")
            .says("inventory.yaml:1:20")
            .says(cause)
            .never_says("hunter2");
        assert_eq!(run.stderr.matches("error[").count(), 1);
    }
    let project = with_dump(NEWER, "");
    let file = fs::File::create(project.path("dump.json")).unwrap();
    file.set_len(8 << 30).unwrap();
    project
        .run("check")
        .exits(1)
        .says("larger than the limit of 64 MiB");
    fs::remove_file(project.path("dump.json")).unwrap();
    project.refuses("check", "unreadable-file");
}

#[test]
fn what_was_generated_before_gets_a_warning() {
    let project = generated_unchecked();
    for command in ["check", "generate --check"] {
        let run = project.run(command).ok();
        assert_eq!(run.stderr.matches("it was generated before").count(), 5);
    }
    let changes = project.edit("1400", "1300").forecast("generate");
    assert_eq!(changes.len(), 1);
    project.run("rename resources.new newer").ok();
    // Some projects keep only the lock.
    fs::remove_dir_all(project.path("terraform")).unwrap();
    assert_eq!(project.forecast("generate"), [""; 0]);
}

#[test]
fn what_is_new_or_changed_in_such_a_project_is_an_error() {
    let project = generated_unchecked();
    for (from, to, code) in [
        ("colour: red, mtu", "colour: blue, mtu", "unknown-argument"),
        ("{colour: red}", "{colour: blue}", "unknown-argument"),
        ("mtu: 1400", "mut: 1400", "unknown-argument"),
        ("[shade]", "[shade, shad]", "unknown-attribute"),
        ("net.shade", "net.shad", "unknown-attribute"),
        ("novel_v1}", "novel_v1, in: all}", "unknown-type"),
    ] {
        let edited = project.copy();
        edited.edit(from, to).refuses("check", code);
        let run = edited.refuses("generate", code);
        assert_eq!(run.stderr.matches("error[").count(), 1, "{}", run.stderr);
    }
}
