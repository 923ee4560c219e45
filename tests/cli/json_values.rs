//! The value `{json}`.

use serde_json::json;

use crate::inventories::{SITE, UUID, with_stack, with_stacks};
use crate::layer_guards::in_state;
use crate::limits::on_ibm;
use crate::mistakes::refused_beside_valid;
use crate::project::{Project, assert_has};

const OUTPUTS: &str = "terraform/prod/outputs.tf";
const STAYS_A_MAP: &str = "`{json}` stays a map here";

fn instance(fields: &str) -> String {
    with_stack(&format!(
        "volumes:\n  data: {{in: all, size: 10}}\ninstances:\n  web: {{in: all, flavor: b3-8, image: Debian 12, {fields}}}"
    ))
}

/// The first site's code, which must come with no warning.
#[track_caller]
fn code_of(inventory: &str) -> String {
    let project = Project::new(inventory);
    project.run("generate").ok().never_says("warning");
    project.read(SITE)
}

fn output(value: &str) -> String {
    with_stack(&format!(
        "variables:\n  pin: {{sensitive: true}}\n  once: {{ephemeral: true}}\noutputs:\n  it: {{value: {value}}}"
    ))
}

#[test]
fn it_keeps_types_and_text_and_holds_every_other_value() {
    let project = Project::new(&instance(
        r#"user_data: {json: {n: -1.5, yes: True, none: null, list: [1, "2", 007, ~], empty: {}, "a b": "${x} %{y} \"", for: x,
             id: {ref: volumes.data.id}, motd: {file: motd}, at: {format: "in {region}"}, sum: {hcl: 1 + 2}, json: {json: 1}}}"#,
    ));
    project.write("motd", "hello\n");
    project.run("generate").ok().never_says("warning");
    assert_has(
        &project.read(SITE),
        r#"user_data = jsonencode({ "a b" = "$${x} %%{y} \"" at = "in GRA11" empty = {} "for" = "x"
           id = openstack_blockstorage_volume_v3.data.id json = { json = 1 } list = [1, "2", "007", null]
           motd = "hello\n" n = -1.5 none = null sum = 1 + 2 yes = true })"#,
    );
}

#[test]
fn it_is_text_in_a_format_and_in_a_map_of_texts() {
    let code = code_of(&instance(
        "user_data: {format: 'PEERS={json}', with: {json: {json: [a, b]}}}, metadata: {roles: {json: {db: 1}}}",
    ));
    assert_has(&code, r#"user_data = "PEERS=${jsonencode(["a", "b"])}""#);
    assert_has(&code, "roles = jsonencode({ db = 1 })");
}

#[test]
fn a_raw_argument_takes_it_where_the_provider_wants_text() {
    let code = code_of(&instance(
        "args: {user_data: {json: {a: null}}, metadata: {b: {json: [1]}}, tags: [{json: 2}]},
             blocks: {personality: [{file: /etc/a, content: {json: true}}]},
             volumes: [data], parts: {data_attachment: {args: {device: {json: x}}}}",
    ));
    for piece in [
        "user_data = jsonencode({ a = null })",
        "b = jsonencode([1])",
        "tags = [jsonencode(2)]",
        "content = jsonencode(true)",
        r#"device = jsonencode("x")"#,
    ] {
        assert_has(&code, piece);
    }
}

#[test]
fn a_map_with_that_key_stays_a_map_where_a_map_is_wanted() {
    for fields in ["metadata: {json: a}", "args: {metadata: {json: a}}"] {
        assert_has(&code_of(&instance(fields)), r#"metadata = { json = "a" }"#);
    }
    let unknown = with_stack(
        "resources:\n  it: {type: terraform_data, in: GRA11, args: {input: {json: true}}, blocks: {own: {json: [1]}}}\n\
         modules:\n  log: {source: acme/log/any, inputs: {json: {level: 1}}}",
    );
    let code = code_of(&unknown);
    for piece in [
        "input = { json = true }",
        "own { json = [1] }",
        "json = { level = 1 }",
    ] {
        assert_has(&code, piece);
    }
}

#[test]
fn where_no_type_is_known_it_stays_a_map_and_the_warning_leads_to_text() {
    for (lines, file) in [
        ("outputs: {it: {value: ?}}", OUTPUTS),
        (
            "modules: {it: {source: acme/it/any, inputs: {config: ?}}}",
            SITE,
        ),
        (
            "resources: {it: {type: terraform_data, in: GRA11, args: {input: [?]}}}",
            SITE,
        ),
        (
            "providers: {helm: {source: hashicorp/helm, version: '3.0', args: {a: ?}}}\nresources: {it: {type: helm_release}}",
            "terraform/prod/providers.tf",
        ),
    ] {
        let project = Project::new(&with_stack(&lines.replace('?', "{json: {a: 1}}")));
        let run = project.run("generate").ok().says(STAYS_A_MAP);
        run.says("write `{format: {json: ...}}`");
        assert_has(&project.read(file), "{ json = { a = 1 } }");
        project.edit("{json: {a: 1}}", "{format: {json: {a: 1}}}");
        project
            .run("generate --replace all")
            .ok()
            .never_says(STAYS_A_MAP);
        assert_has(&project.read(file), "jsonencode({ a = 1 })");
    }
}

#[test]
fn a_default_is_written_out_since_no_function_runs_there() {
    let project = Project::generated(&with_stack(
        "variables:\n  text: {default: {json: {b: [1, null], a: '${x}'}}}\n  map: {type: map(bool), default: {json: true}}",
    ));
    let code = project.read("terraform/prod/variables.tf");
    assert_has(&code, r#"default = "{\"a\":\"$${x}\",\"b\":[1,null]}""#);
    assert_has(&code, "default = { json = true }");
}

#[test]
fn each_mistake_is_reported_at_its_line_and_its_advice_passes() {
    let rows = [
        (
            instance("user_data: {json: {v: ?}}"),
            "^1.30",
            "'1.30'",
            "invalid-value",
            "put it in quotes",
        ),
        (
            instance("user_data: {json: [?]}"),
            "^1.0",
            "1",
            "invalid-value",
            "the shortest way",
        ),
        (
            instance("args: {user_data: {json: [?]}}"),
            "^12345678901234567",
            "{hcl: 12345678901234567}",
            "invalid-value",
            "`{hcl: NUMBER}`",
        ),
        (
            instance("user_data: {json: [{ref: ?}]}"),
            "^volumes.dta.id",
            "volumes.data.id",
            "unknown-reference",
            "`data`",
        ),
        (
            instance("user_data: ?"),
            "^{json: [{ref: volumes.data.sise}]}",
            "{json: [{ref: volumes.data.size}]}",
            "unknown-attribute",
            "`size`",
        ),
        (
            instance("user_data: ?"),
            "^{json: 1, file: a}",
            "{json: 1}",
            "invalid-value",
            "a value is one of",
        ),
        (
            instance("user_data: ?"),
            "^{json: }",
            "{json: {}}",
            "invalid-value",
            "filled in",
        ),
        (
            instance("user_data: {format: '{a}', with: {a: ?}}"),
            "^[1]",
            "{json: [1]}",
            "invalid-value",
            "`{json: ...}` makes text",
        ),
        (
            instance("user_data: {format: ?}"),
            "{json: ['{a}']}, with: {^a: 1}",
            "{json: [1]}",
            "unknown-placeholder",
            "put the value itself",
        ),
        (
            instance("volumes: {own: {size: ?}}"),
            "^{json: 1}",
            "1",
            "invalid-value",
            "write the number itself",
        ),
        (
            instance("args: {config_drive: ?}"),
            "^{json: true}",
            "true",
            "wrong-type",
            "give one value",
        ),
        (
            with_stack("variables: {v: {default: {json: [?]}}}"),
            "^{hcl: 1 + 1}",
            "2",
            "invalid-value",
            "write its value out",
        ),
        (
            output("?"),
            "^{format: {json: [{hcl: var.once}]}}",
            "{format: {json: [{hcl: var.pin}]}}",
            "sensitive-output",
            "ephemeral",
        ),
    ];
    refused_beside_valid(&rows);
}

#[test]
fn the_limit_of_an_argument_holds_for_its_texts() {
    let with_size = |size| {
        instance(&format!(
            "user_data: {{json: {{a: [{}]}}}}",
            "x".repeat(size)
        ))
    };
    Project::new(&with_size(50_000))
        .refuses("generate", "invalid-value")
        .says("at most 49149 bytes");
    Project::generated(&with_size(49_000));
}

#[test]
fn a_placeholder_in_it_is_pointed_out() {
    Project::new(&instance("user_data: {json: {at: '{region}'}}"))
        .run("check")
        .ok()
        .says("`{region}` is not filled in here");
}

#[test]
fn a_secret_is_neither_taken_nor_shown() {
    Project::new(&instance("user_data: {json: {password: hunter2hunter2}}"))
        .refuses("generate", "secret-in-inventory")
        .never_says("hunter2");
    let secret = Project::generated(&output("{format: {json: {a: 'f(x)', b: {hcl: var.pin}}}}"));
    assert_has(&secret.read(OUTPUTS), "sensitive = true");
    let lifted = Project::generated(&output("{format: {json: [{hcl: nonsensitive(var.pin)}]}}"));
    assert!(!lifted.read(OUTPUTS).contains("sensitive = "));
}

#[test]
fn a_new_value_is_a_change_and_a_new_order_or_neighbour_is_none() {
    let project = Project::generated(&on_ibm(
        "vpcs:\n  v: {subnets: {s: {zone: 1, cidr: 10.0.0.0/24}}}\nssh_keys:\n  # more\n  ops: {public_key: {file: keys/ops.pub}}\n\
         vpc_instances:\n  web:\n    vpc: v\n    profile: bx2-2x8\n    image: ubuntu\n    user_data:\n      format: 'A={a}'\n      \
         with: {a: {json: {a: 1, b: null, c: [{ref: ssh_keys.ops.id}, LONG]}}}"
            .replace("LONG", &"x".repeat(68))
            .as_str(),
    ));
    project.edit("a: 1, b: null", "b: null, a: 1");
    let keys: String = (0..10)
        .map(|n| format!("k{n}: {{existing: true}}\n      "))
        .collect();
    project.edit("# more", &keys);
    assert_eq!(project.forecast("generate"), [""; 0]);
    project.edit("b: null, ", "");
    let forecast = project.forecast("generate --replace vpc_instances.web");
    assert_eq!(forecast, ["replace module.ibm_eu_de.ibm_is_instance.web"]);
}

#[test]
fn an_override_replaces_it_in_a_field_and_merges_into_it_in_args() {
    for (fields, expected) in [
        ("user_data: {json: {?}}", "jsonencode({ b = 2 })"),
        (
            "args: {user_data: {json: {?}}}",
            "jsonencode({ a = 1 b = 2 })",
        ),
    ] {
        let [own, over] = ["a: 1", "b: 2"].map(|pair| fields.replace('?', pair));
        let inventory = instance(&format!("{own}, per_region: {{GRA11: {{{over}}}}}"));
        assert_has(&code_of(&inventory), expected);
    }
}

#[test]
fn rename_remove_and_show_see_into_it() {
    let project = Project::generated(&instance(
        "user_data: {json: {disk: {ref: volumes.data.id}, none: null}}",
    ));
    project.refuses("remove volumes.data", "still-used");
    project.run("rename volumes.data disk").ok();
    let shown = project.run("show instances.web --format json").ok().stdout;
    assert_has(
        &shown,
        r#""json": { "disk": { "ref": "volumes.disk.id" }, "none": null }"#,
    );
}

#[test]
fn a_twin_gets_it_with_its_nulls() {
    for fields in ["user_data: {json: {?}}", "args: {user_data: {json: {?}}}"] {
        let [own, over] = ["a: 1", "a: 1, b: null"].map(|pairs| fields.replace('?', pairs));
        let project = Project::generated(&instance(&format!(
            "{own}, per_region: {{GRA11: {{{over}}}}}"
        )));
        project.run("region add eu SBG5 --like GRA11").ok();
        assert_has(
            &project.read("terraform/prod/modules/eu_sbg5/main.tf"),
            "jsonencode({ a = 1 b = null })",
        );
    }
}

#[test]
fn it_moves_to_another_stack_as_it_is() {
    let project = Project::generated(&with_stacks(
        "app:\n  defaults: {volumes: {size: 10}}\n  volumes:\n    data: {type: {json: {name: '{stack}', none: null}}}\nstorage:",
    ));
    let address = "module.eu_gra11.openstack_blockstorage_volume_v3.data";
    let state = json!({"version": 4, "resources": [in_state(address, json!({"id": UUID}))]});
    let command = ["move", "volumes.data", "storage", "--state", "-"];
    project.run_with(&command, &state.to_string()).ok();
    assert_has(
        &project.read("terraform/storage/modules/eu_gra11/main.tf"),
        r#"jsonencode({ name = "{stack}" none = null })"#,
    );
}
