//! Files as people really save them, and files past the limits.

use crate::inventories::{HEAD, estate, with_stack};
use crate::project::Project;

fn output(inventory: &[u8]) -> Vec<(String, String)> {
    let project = Project::new("");
    project.write("inventory.yaml", inventory);
    project.run("generate").ok();
    project
        .tree()
        .into_iter()
        .filter(|(path, _)| path != "inventory.yaml")
        .collect()
}

#[test]
fn the_way_a_file_is_saved_changes_nothing() {
    let clean = estate().replace("keypair: ops", "keypair: ops, metadata: {city: Genève}");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{clean}")
            .encode_utf16()
            .flat_map(bytes)
            .collect()
    };
    let merged = "x-a: &a {flavor: none, image: Debian 12}\nx-b: &b {<<: *a, flavor: b3-8}\nx-c: &c {<<: [*b, *a]}\n";
    let variants: [Vec<u8>; 11] = [
        format!("\u{feff}---\n{clean}").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        clean.replace('\n', "\r\n").into(),
        clean.replace('\n', " \n\n").trim_end().into(),
        format!("%YAML 1.2\n---\n{clean}...\n---\n# nothing more\n").into(),
        format!("{clean}    vracks:\n    defaults:\n    backend:\nblueprints:\ninclude:\n").into(),
        format!(
            "{merged}{}",
            clean.replace("flavor: b3-8, image: Debian 12", "<<: *c")
        )
        .into(),
        clean
            .replace("ovh", "OVH")
            .replace("FR", "fr")
            .replace("GRA11", "gra11")
            .replace("affinity", "Affinity")
            .into(),
        clean.replace("size: 10", "size: '10', protect: yes").into(),
        clean.replace("version: 1", "version: \"1\"").into(),
    ];
    let expected = output(clean.as_bytes());
    for (number, variant) in variants.iter().enumerate() {
        assert!(output(variant) == expected, "variant {number}");
    }
}

#[test]
fn what_is_not_yaml_is_named_for_what_it_is() {
    Project::new(&HEAD.replace("    cloud", "\tcloud")).refuses("check", "tab-indentation");
    Project::new(&format!("{HEAD}---\n{HEAD}"))
        .refuses("check", "yaml-syntax")
        .says("second document");
    Project::new(&with_stack("volumes:\n  a:\n    name: {stack}-a"))
        .refuses("check", "yaml-syntax")
        .says("inventory.yaml:13:");
    Project::new(&format!("{HEAD}\0stacks:\n"))
        .refuses("check", "yaml-syntax")
        .says("NUL");
    Project::new(&HEAD.replace("version: 1", "version:\u{a0}1"))
        .refuses("check", "yaml-syntax")
        .says("no-break space");
    Project::new("")
        .refuses("check", "missing-key")
        .says("add `version`");
    let latin1 = Project::empty();
    latin1.write("inventory.yaml", b"version: 1\nname: caf\xe9\n");
    latin1
        .refuses("check", "unreadable-file")
        .says("save it as UTF-8");
}

/// Found by fuzzing: each level doubled the time that the mistake took to report.
#[test]
fn a_mistake_deep_in_operators_is_reported() {
    let output = |value: String| {
        Project::new(&with_stack(&format!(
            "outputs: {{o: {{value: {{{value}}}}}}}"
        )))
    };
    let deep = "a[2]/b[c*".repeat(40);
    output(format!("ref: 'volumes.v.{deep}'"))
        .refuses("check", "invalid-value")
        .says("a reference is");
    output(format!("hcl: '{deep}'"))
        .refuses("check", "invalid-hcl")
        .says("more than 10 levels");
    output(format!(
        "hcl: '{}1{}'",
        "1 + \"${".repeat(11),
        "}\"".repeat(11)
    ))
    .refuses("check", "invalid-hcl");
    output(format!("hcl: '{}1{}'", "1 + (".repeat(10), ")".repeat(10)))
        .run("check")
        .ok();
    output(format!("hcl: '{}1{}'", "[-1, ".repeat(20), "]".repeat(20)))
        .run("check")
        .ok();
    let template = Project::new(&with_stack("volumes: {a: {size: 1}}"));
    template.write("templates/kinds/volumes.tf.tera", format!("a = {deep}"));
    template
        .refuses("check", "template")
        .says("more than 10 levels");
}

#[test]
fn input_past_a_limit_is_refused() {
    let many = |item: &str, count: usize| vec![item; count].join(", ");
    let nested: String = (1..30)
        .map(|level| {
            format!(
                "x-{level}: &a{level} [{}]\n",
                many(&format!("*a{}", level - 1), 9)
            )
        })
        .collect();
    let regions: Vec<String> = (0..300)
        .map(|number| format!("{{name: R{number}}}"))
        .collect();
    let deep: String = (1..9)
        .map(|level| {
            format!(
                "x-{level}: &a{level} {}*a{}{}\n",
                "[".repeat(20),
                level - 1,
                "]".repeat(20)
            )
        })
        .collect();
    for inventory in [
        format!("x-0: &a0 a\n{nested}"),
        format!("x-0: &a0 a\n{deep}"),
        format!(
            "x-a: &a [{}]\nx-b: [{}]\n",
            many("1", 4000),
            many("*a", 4000)
        ),
        format!(
            "x-a: &a {}\nx-b: [{}]\n",
            "a".repeat(100_000),
            many("*a", 4000)
        ),
        "{a: ".repeat(40_000),
        "- ".repeat(40_000),
        format!("x-a: [{}]\n", many("{a: []}", 90_000)),
        with_stack("volumes: {a: {size: 1, copies: 1000000000}}"),
        with_stack(&format!(
            "security_groups: {{a: {{copies: 1000, rules: [{}]}}}}",
            many("{from: '::/0'}", 300)
        )),
        with_stack("volumes: {a: {in: all, size: 1, copies: 1000}}")
            .replace("GRA11", &regions.join(", ")),
    ] {
        Project::new(&inventory).refuses("generate", "over-limit");
    }
    let large = Project::new(&with_stack(
        "volumes: {a: {size: 1, copies: 1000, description: {file: text}}}",
    ));
    large.write("text", "a".repeat(1 << 20));
    large.refuses("generate", "over-limit");
    let endless = Project::new(&with_stack("volumes: {a: {size: 1}}"));
    let line = "#".repeat(1000);
    endless.write(
        "templates/kinds/volumes.tf.tera",
        format!("{{% for a in range(end=99999) %}}{line}{{% endfor %}}"),
    );
    endless
        .refuses("generate", "template")
        .says("more than 8 MiB");
    Project::new(&format!("{HEAD}#{}", " ".repeat(9 << 20)))
        .run("check")
        .exits(1)
        .says("larger than the limit of 8 MiB");
}
