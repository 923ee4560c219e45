//! `{json}` and `*`, as the engines work them out.

use serde_json::{Value, json};

use crate::estate::Estate;
use crate::inventories::with_stacks;
use crate::project::Project;
use crate::support::{Engine, Root, both_engines};
use crate::texts::{awkward_texts, yaml};

both_engines!(
    any_value_survives_as_json,
    lists_follow_the_copies_as_forecast
);

const VALUES: &str = r#"version: 1
name: values
accounts: {dc: {cloud: openstack, auth: {clouds_yaml: unused}, regions: [One]}}
stacks:
  main:
    preflight: false
    variables:
      pin: {sensitive: true}
      written: {default: {json: {a: [1, null, "${x}"]}}}
    resources:
      each: {type: terraform_data, copies: [b, a], args: {input: {format: "{copy}"}}}
    outputs:
      secret: {value: {format: {json: {a: "f(x)", pin: {hcl: var.pin}}}}}
      written: {value: {hcl: var.written}}
      heredoc: {value: {format: {json: {a: {hcl: "<<EOT\n  x\nEOT"}, b: 1}}}}
      types:
        value:
          format: "A={a}"
          with:
            a:
              json:
                scalars: [1, -2.5, true, null, "1", 007, {hcl: 12345678901234567}]
                empty: [{}, [], ""]
                null: {for: {json: 1}, a-b: {hcl: "true ? 1 : 2"}}
                copies: {ref: resources.each.*.output}
                inner: {format: {json: {lines: "  x\n"}}}
"#;

const LAYERS: &str = "base:
  protect: false
  server_groups:
    spread: {in: all, copies: 2, policy: soft-anti-affinity}
  outputs:
    ids: {value: {ref: server_groups.spread@SBG5.*.id}}
app:
  needs: base
  protect: false
  networks:
    lan: {in: GRA11, cidr: 10.1.0.0/24}
    far: {in: SBG5, cidr: 10.2.0.0/24, dns: {ref: instances.node@GRA11.*.access_ip_v4}}
  instances:
    node: {in: GRA11, copies: [b, a], flavor: d2-2, image: Debian 12, networks: [lan]}
    web:
      in: GRA11
      flavor: d2-2
      image: Debian 12
      networks: [lan]
      metadata:
        peers: {json: {ref: instances.node.*.access_ip_v4}}
        groups: {json: {ref: 'base:server_groups.spread@SBG5.*.id'}}
      args:
        depends_on: [{ref: instances.node.*}, {ref: server_groups.spread.*}, {ref: networks.far@SBG5.*}]
  outputs:
    addresses: {value: {ref: instances.node.*.access_ip_v4}}
    servers: {value: {ref: networks.far.subnet.dns_nameservers}}
    metadata: {value: {ref: instances.web.metadata}}";

fn parsed(text: &Value) -> Value {
    let text = text.as_str().expect("text");
    serde_json::from_str(text.trim_start_matches("A=")).expect("JSON")
}

fn any_value_survives_as_json(engine: Engine) {
    let texts = awkward_texts(2, 200);
    let mut inventory = VALUES.to_owned();
    for (number, text) in texts.iter().enumerate() {
        let value = format!("{{json: {{{0}: [{0}], other: null}}}}", yaml(text));
        inventory += &format!(
            "      t{number}: {{value: [{{format: {value}}}, {{format: 'A={{a}}', with: {{a: {value}}}}}]}}\n"
        );
    }
    let project = Project::generated(&inventory);
    let root = Root::new(engine, project.path("terraform/main")).env("TF_VAR_pin", "1234");
    root.lint();
    root.apply();
    let outputs = root.outputs();
    for (number, text) in texts.iter().enumerate() {
        for encoded in outputs[format!("t{number}")].as_array().unwrap() {
            assert_eq!(parsed(encoded), json!({text: [text], "other": null}));
        }
    }
    assert_eq!(
        parsed(&outputs["types"]),
        json!({
            "scalars": [1, -2.5, true, null, "1", "007", 12_345_678_901_234_567_u64],
            "empty": [{}, [], ""],
            "null": {"for": {"json": 1}, "a-b": 1},
            "copies": ["b", "a"],
            "inner": r#"{"lines":"  x\n"}"#,
        })
    );
    assert_eq!(parsed(&outputs["heredoc"]), json!({"a": "  x\n", "b": 1}));
    assert_eq!(parsed(&outputs["secret"])["pin"], "1234");
    assert_eq!(parsed(&outputs["written"]), json!({"a": [1, null, "${x}"]}));
}

fn lists_follow_the_copies_as_forecast(engine: Engine) {
    let inventory = with_stacks(LAYERS).replace("[GRA11]", "[GRA11, SBG5]");
    let estate = Estate::generated(engine, Project::new(&inventory));
    let [base, app] = ["base", "app"].map(|stack| estate.root(stack));
    for root in [&base, &app] {
        root.lint();
        root.apply();
    }
    let check = |labels: &[&str]| {
        let outputs = app.outputs();
        let instances = &outputs["instances"]["eu/GRA11"];
        let addresses: Value = labels
            .iter()
            .map(|it| instances[it]["ipv4"].clone())
            .collect();
        assert_eq!(outputs["addresses"], addresses);
        assert_eq!(outputs["servers"], addresses);
        assert_eq!(parsed(&outputs["metadata"]["peers"]), addresses);
        assert_eq!(
            parsed(&outputs["metadata"]["groups"]),
            base.outputs()["ids"]
        );
    };
    check(&["node_b", "node_a"]);
    estate.project.edit("[b, a]", "[b, c, a]");
    estate.change("app", "generate");
    check(&["node_b", "node_c", "node_a"]);
    let last = app.plan();
    assert!(last.is_empty(), "{last:?}");
}
