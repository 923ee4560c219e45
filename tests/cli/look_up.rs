//! `schema`, `explain`, `completions` and `--help`, none of which needs a project.

use serde_json::Value;

use crate::project::Project;

fn schema() -> Value {
    Project::empty().run("schema").ok().json()
}

fn visit(value: &Value, check: &mut impl FnMut(&str, &Value)) {
    for (key, child) in value.as_object().into_iter().flatten() {
        check(key, child);
        visit(child, check);
    }
    value
        .as_array()
        .into_iter()
        .flatten()
        .for_each(|item| visit(item, check));
}

#[test]
fn the_schema_is_self_contained_and_describes_every_key() {
    let schema = schema();
    visit(&schema, &mut |keyword, value| match keyword {
        "$ref" => assert!(
            schema.pointer(&value.as_str().unwrap()[1..]).is_some(),
            "{value}"
        ),
        // An image has an argument of this name.
        "properties" if value["description"].is_string() => {}
        "properties" => {
            for (key, property) in value.as_object().unwrap() {
                assert!(
                    property["description"]
                        .as_str()
                        .is_some_and(|text| !text.is_empty()),
                    "`{key}`: {property}"
                );
            }
        }
        _ => {}
    });
}

#[test]
fn the_schema_accepts_every_example_and_marks_mistakes() {
    let validator = jsonschema::validator_for(&schema()).unwrap();
    let errors = |text: &str| -> Vec<String> {
        let mut inventory: serde_yaml::Value = serde_yaml::from_str(text).unwrap();
        inventory.apply_merge().unwrap();
        let inventory = serde_json::to_value(inventory).unwrap();
        validator
            .iter_errors(&inventory)
            .map(|error| error.instance_path().to_string())
            .collect()
    };
    for name in Project::example_names() {
        assert_eq!(
            errors(&Project::example(&name).read("inventory.yaml")),
            [""; 0],
            "{name}"
        );
    }
    let example = Project::example("ovh-eu-us").read("inventory.yaml");
    for (from, to, marked) in [
        ("cloud: ovh", "cloud: OVH", None),
        ("Ubuntu 24.04", "24.04", None),
        ("flavor: b3-8", "flavor: null", None),
        (
            "[US-EAST-VA-1]",
            "[us-east-va-1, {name: NEW1, country: US}]",
            None,
        ),
        ("[US-EAST-VA-1]", "[GRA11]", Some("/accounts/us/regions/0")),
        (
            "subsidiary: US",
            "subsidiary: USA",
            Some("/accounts/us/subsidiary"),
        ),
        ("flavor:", "flavour:", Some("/stacks/prod/instances/web")),
        (
            "SBG5: {cidr",
            "SBG5: {cdir",
            Some("/stacks/prod/networks/app/per_region/SBG5"),
        ),
    ] {
        assert!(example.contains(from), "{from}");
        assert_eq!(
            errors(&example.replace(from, to)),
            marked.as_slice(),
            "{to}"
        );
    }
}

#[test]
fn explains_each_code_that_it_lists() {
    let project = Project::empty();
    let codes = project
        .run("explain")
        .ok()
        .says("region-wrong-subsidiary\n")
        .stdout;
    for code in codes.lines() {
        let sections = project
            .run(&format!("explain {code} --format json"))
            .ok()
            .json()["sections"]
            .take();
        assert_eq!(sections[0]["title"], code);
        assert_ne!(sections[0]["body"], "");
    }
    project
        .run("explain error[unknown-key]: unknown key")
        .ok()
        .says("unknown-key\n\n");
    project
        .refuses("explain unknwon-key", "unknown-topic")
        .says("did you mean `unknown-key`?");
    project.refuses("explain all is well", "unknown-topic");
}

#[test]
fn explains_a_providers_error_however_it_is_pasted() {
    for (pasted, cure) in [
        ("No suitable endpoint", "`subsidiary: US`"),
        (
            "│ Error: Error creating OpenStack compute client: No suitable\n│ endpoint could be found",
            "`subsidiary: US`",
        ),
        ("Key pair 'prod-ops' already exists.", "scaffold import"),
        ("multiattach volumes", "`multiattach_types`"),
        (
            "Request failed with status code: 400, {\"code\":\"ECICGCA\"}",
            "has not been confirmed",
        ),
    ] {
        Project::empty()
            .run_with(&["explain", pasted], "")
            .ok()
            .says(cure);
    }
}

#[test]
fn completes_commands_and_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        Project::empty()
            .run(&format!("completions {shell}"))
            .ok()
            .says("generate")
            .says("dry-run");
    }
}

#[test]
fn every_commands_help_has_an_example() {
    let project = Project::empty();
    let mut commands = vec![String::new()];
    while let Some(command) = commands.pop() {
        let help = project
            .run(&format!("{command} --help"))
            .ok()
            .says("Example")
            .says(&format!("scaffold{command} "))
            .stdout;
        let listed = help
            .lines()
            .skip_while(|line| *line != "Commands:")
            .take_while(|line| !line.is_empty());
        let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
        commands.extend(
            names
                .filter(|name| !["", "help"].contains(name))
                .map(|name| format!("{command} {name}")),
        );
    }
}
