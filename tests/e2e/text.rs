//! Any text reaches the engine as that text.

use serde_json::json;

use crate::project::Project;
use crate::support::{Engine, Root, both_engines};
use crate::texts::{awkward_texts, yaml};

both_engines!(any_text_survives_as_text);

fn any_text_survives_as_text(engine: Engine) {
    let texts = awkward_texts(1, 400);
    let project = Project::new(
        "version: 1\nname: text\naccounts: {dc: {cloud: openstack, auth: {clouds_yaml: unused}, regions: [One]}}\n\
         stacks:\n  main:\n    preflight: false\n    variables: {word: {default: WORD}}\n    resources:\n",
    );
    // As a value, as a key, beside code in a format, and as a heredoc.
    project.write(
        "templates/kinds/resources.tf.tera",
        "resource \"terraform_data\" \"{{ label }}\" {\n  triggers_replace = {{ args.input.text | heredoc }}\n}\n",
    );
    let entry = |(number, text): (usize, &String)| {
        let text = yaml(text);
        format!(
            "      t{number}: {{type: terraform_data, args: {{input: {{text: {text}, keyed: {{{text}: 1, other: 2}}, \
             joined: {{format: '{{a}}{{b}}{{a}}', with: {{a: {text}, b: {{hcl: var.word}}}}}}}}}}}}\n"
        )
    };
    project.write(
        "inventory.yaml",
        project.read("inventory.yaml") + &texts.iter().enumerate().map(entry).collect::<String>(),
    );
    project.run("generate").ok();
    let root = Root::new(engine, project.path("terraform/main"));
    root.lint();
    let plan = root.plan();
    let changes = plan.json["resource_changes"].as_array().unwrap();
    assert_eq!(changes.len(), texts.len());
    for change in changes {
        let text = &texts[change["name"].as_str().unwrap()[1..]
            .parse::<usize>()
            .unwrap()];
        let after = &change["change"]["after"];
        assert_eq!(
            after["input"],
            json!({"text": text, "keyed": {text: 1, "other": 2}, "joined": format!("{text}WORD{text}")})
        );
        assert_eq!(after["triggers_replace"], json!(text));
    }
}

#[test]
#[ignore = "needs tests/e2e/run"]
fn an_interpolation_of_several_lines_passes_fmt() {
    let code = "\"a ${jsonencode({\n      long = 1\n b = {\n\n c = [1,\n2]\n d = {for k in [3] :\n k => k}\n},\n})} z\"";
    let lines = format!("outputs: {{o: {{value: {{hcl: {code:?}}}}}}}");
    let project = Project::generated(&format!(
        "{}    preflight: false\n",
        crate::inventories::with_stack(&lines)
    ));
    let root = Root::new(Engine::Tofu, project.path("terraform/prod"))
        .envs(["username", "password"].map(|key| (format!("TF_VAR_eu_{key}"), "fake")));
    root.run(&["fmt", "-check", "-diff"]).expect_ok();
    root.apply();
    assert_eq!(
        root.outputs()["o"],
        r#"a {"b":{"c":[1,2],"d":{"3":3}},"long":1} z"#
    );
}
