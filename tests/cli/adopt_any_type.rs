//! Types that no kind writes, and providers that a project brings the schema of.

use serde_json::{Value, json};

use crate::adopt::{resource, uuid};
use crate::inventories::{HEAD, SITE};
use crate::project::{Project, assert_has};

const ADOPT: &str = "adopt --state old.json";
const ACCOUNT: &str = "terraform/prod/modules/eu/main.tf";
const PROVIDERS: &str = "providers: {acme: {source: acme/acme, version: '>= 1'}}";

fn project(stack: &str, resources: &[Value]) -> Project {
    let text = |how: &str| json!({"type": "string", how: true});
    let secret = json!({"type": "string", "optional": true, "sensitive": true});
    let schemas = json!({"provider_schemas": {"example.org/acme/acme": {"resource_schemas": {
        "acme_site": {"block": {
            "attributes": {
                "id": text("computed"), "title": text("required"), "note": text("optional"), "phrase": secret,
                "cached": {"type": "bool", "optional": true},
                "pin": {"type": "number", "optional": true, "sensitive": true},
                "tier": {"type": "string", "optional": true, "computed": true},
                "origin": {"optional": true, "nested_type": {"nesting_mode": "single", "attributes": {
                    "host": text("required"), "status": text("computed")}}},
            },
            "block_types": {"hook": {"nesting_mode": "list", "block": {"attributes": {"url": text("required"), "seal": secret}}}},
        }},
        "acme_lease": {"block": {"attributes": {
            "id": text("computed"), "role": text("required"), "value": {"type": "string", "computed": true, "sensitive": true}}}},
        "acme_vault": {"block": {"attributes": {
            "id": text("computed"), "content": {"type": "string", "required": true, "write_only": true}}}},
    }}}});
    let project = Project::new(&format!(
        "{HEAD}provider_schemas: [acme.json]\nstacks:\n  prod:\n    preflight: false\n    {stack}\n"
    ));
    project.write("acme.json", schemas.to_string());
    project.write(
        "old.json",
        json!({"version": 4, "resources": resources}).to_string(),
    );
    project
}

fn site() -> Value {
    let attributes = json!({
        "id": "site-1", "title": "Shop", "note": "opened with FAKE-SECRET-phrase", "phrase": "FAKE-SECRET-phrase", "pin": 48151623,
        "cached": false, "tier": "gold", "origin": {"host": "shop.example.org", "status": "up"},
        "hook": [{"url": "https://example.org/hook", "seal": "FAKE-SECRET-seal"}],
    });
    resource("acme_site.shop", attributes)
}

#[test]
fn a_type_of_a_table_with_no_row_is_adopted_by_its_shape() {
    let place = |mut attributes: Value| {
        attributes["region"] = "GRA11".into();
        attributes
    };
    let policy =
        place(json!({"id": uuid(1), "name": "slow", "shared": false, "revision_number": 3}));
    let rule = place(
        json!({"id": "rule", "qos_policy_id": uuid(1), "max_kbps": 3000, "direction": "egress"}),
    );
    let resources = [
        resource("openstack_networking_qos_policy_v2.slow", policy),
        resource(
            "openstack_networking_qos_bandwidth_limit_rule_v2.limit",
            rule,
        ),
    ];
    let project = project("", &resources);
    project
        .copy()
        .run(&format!("{ADOPT} --import"))
        .ok()
        .says("2 to import");
    project.run(ADOPT).ok().says("2 to move");
    assert_has(
        &project.read(SITE),
        "qos_policy_id = openstack_networking_qos_policy_v2.slow.id",
    );
}

#[test]
fn a_dumped_type_is_adopted_without_its_secrets() {
    let lease = resource(
        "acme_lease.ci",
        json!({"id": "FAKE-SECRET-lease", "role": "ci", "value": "FAKE-SECRET-lease"}),
    );
    for flags in ["", "--import", "--format json"] {
        let project = project(PROVIDERS, &[site(), lease.clone()]);
        let run = project.run(&format!("{ADOPT} {flags}")).ok();
        run.never_says("FAKE-SECRET")
            .never_says("48151623")
            .says("`phrase`")
            .says("chose `tier`");
        for (path, text) in project.tree() {
            assert!(
                path == "old.json" || !(text.contains("FAKE-SECRET") || text.contains("48151623")),
                "{path}"
            );
        }
        let code = project.read(ACCOUNT);
        for piece in [
            "title = \"Shop\"",
            "cached = false",
            "origin = { host = \"shop.example.org\" }",
        ] {
            assert_has(&code, piece);
        }
        // Its ID is the secret, so only a move can take it.
        assert_eq!(code.contains("acme_lease"), flags != "--import");
        project.refuses("generate --replace resources.shop-site", "still-unknown");
    }
}

#[test]
fn what_is_left_says_what_would_help() {
    let project = project("", &[site()]);
    project
        .refuses(ADOPT, "adopt-left")
        .says("among the stack's `providers`");
    project.edit("preflight: false", PROVIDERS).run(ADOPT).ok();

    let vault = resource("acme_vault.a", json!({"id": "a", "content": null}));
    let project = self::project(
        PROVIDERS,
        &[vault, resource("acme_newer.b", json!({"id": "b"}))],
    );
    project
        .refuses(ADOPT, "adopt-left")
        .says("acme_vault.a")
        .says("`provider_schemas` lacks");
    project
        .run(&format!("{ADOPT} --forget-rest"))
        .ok()
        .says("2 to forget");
}
