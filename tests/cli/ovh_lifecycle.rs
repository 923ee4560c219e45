//! The `lifecycle` of an OVHcloud bucket.

use crate::inventories::{with_stack, with_stacks};
use crate::ovh::{block, heeded};
use crate::project::{Project, assert_has};
use crate::validate::{mended, passes};

const TYPE: &str = "ovh_cloud_project_storage_object_bucket_lifecycle_configuration";

fn bucket(fields: &str) -> String {
    with_stack(&format!("buckets: {{logs: {{name: acme-logs, {fields}}}}}"))
}

fn rule(fields: &str) -> String {
    bucket(&format!("lifecycle: {{old: {{{fields}}}}}"))
}

#[test]
fn a_whole_bucket_expires_only_if_that_is_said() {
    for filter in [
        "prefix: logs/",
        "prefix: ''",
        "tags: {a: b}",
        "larger_than: 9",
    ] {
        mended(
            &rule(&format!("^expire: 30, <tags: {{}}|{filter}>")),
            "missing-key",
            "`prefix: \"\"` if all objects are meant",
        );
    }
    mended(
        &rule("expire: 30, <^prefx|prefix>: logs/"),
        "unknown-key",
        "did you mean `prefix`?",
    );
    let project = Project::generated(&rule("prefix: '', expire: 30"));
    assert_has(
        &block(&project, "eu_gra11", &format!("{TYPE}.logs_lifecycle")),
        "{ id = \"old\" status = \"enabled\" expiration = { days = 30 } }",
    );
}

#[test]
fn a_rule_that_cannot_work_is_refused() {
    mended(
        &bucket("lifecycle: {^old: {prefix: a<|, abort_uploads: 7>}}"),
        "missing-key",
        "add `expire`",
    );
    for other in ["expire: 1", "tags: {a: b}, abort_uploads: 1"] {
        mended(
            &rule(&format!(
                "prefix: a, {other}<|}}, own: {{prefix: a>, expire_markers: ^true"
            )),
            "conflicting-keys",
            "a rule of its own",
        );
    }
    mended(
        &rule("expire: 1, larger_than: ^9, smaller_than: <9|99>"),
        "invalid-value",
        "raise `smaller_than`",
    );
    for wrong in ["30d", "2030-02-30", "2030-04-31"] {
        mended(
            &rule(&format!("prefix: a, expire: <^{wrong}|2030-01-31>")),
            "invalid-value",
            "a number of days, or a date such as `2030-01-31`",
        );
    }
    mended(
        &rule("transitions: {<^GLACIER|GLACIER_IR>: 30}"),
        "invalid-name",
        "`GLACIER_IR`",
    );
}

#[test]
fn names_do_not_clash() {
    mended(
        &bucket("lifecycle: {a: {abort_uploads: 1}, b: {abort_uploads: 2, name: <^a|c>}}"),
        "name-clash",
        "another `name`",
    );
    mended(
        &bucket("lifecycle: {a: {abort_uploads: 1}}, users: {<^lifecycle|cleaner>: read-only}"),
        "name-clash",
        "give the user another key",
    );
    passes(&bucket("users: {lifecycle: read-only}"));
}

#[test]
fn what_the_api_is_said_to_refuse_is_only_doubted() {
    heeded(
        &rule("transitions: {STANDARD_IA: <^29|30>}"),
        "may-fail",
        "`STANDARD_IA: 30` or more",
    );
    heeded(
        &rule("transitions: {DEEP_ARCHIVE: <^40|90>, STANDARD_IA: 60}"),
        "may-fail",
        "`DEEP_ARCHIVE: 90` or more",
    );
    heeded(
        &rule("noncurrent: {transitions: {STANDARD_IA: ^14}, expire: <7|15>}"),
        "may-fail",
        "raise `expire`",
    );
    heeded(
        &bucket("versioning: <^suspended|true>, lifecycle: {a: {noncurrent: {expire: 1}}}"),
        "may-fail",
        "write `versioning: true`",
    );
}

#[test]
fn no_state_expires() {
    let stacks = |fields: &str| {
        with_stacks(&format!(
            "base: {{buckets: {{state: {{name: acme-state, lifecycle: {{old: {{{fields}}}}}}}}}}}
app: {{backend: {{s3: {{bucket: acme-state, key: states/app, region: eu-west-3, use_lockfile: true}}}}}}"
        ))
    };
    for fields in [
        "expire: 30, prefix: <^''|logs/>",
        "prefix: ^states/, <expire: 30|noncurrent: {expire: 30}>",
        "prefix: ^states/, expire: 30<|, enabled: false>",
        "prefix: ^states/, expire: 30<|, tags: {a: b}>",
    ] {
        mended(&stacks(fields), "used-by-stack", "the state of stack `app`");
    }
}

#[test]
fn rules_come_change_and_go_without_the_bucket() {
    let project = Project::generated(&bucket("lifecycle: {}"));
    let forecast = |action: &str| [format!("{action} module.eu_gra11.{TYPE}.logs_lifecycle")];
    project.write("inventory.yaml", rule("prefix: a, expire: 30"));
    assert_eq!(project.forecast("generate"), forecast("create"));
    assert_has(
        &project.read("terraform/prod/README.md"),
        "/region/GRA/storage/*/lifecycle",
    );
    project
        .edit("expire: 30", "expire: 3")
        .run("generate")
        .ok()
        .says("what expires is deleted");
    project.write("inventory.yaml", bucket("lifecycle: {}"));
    assert_eq!(project.forecast("generate"), forecast("destroy"));
}

#[test]
fn rules_are_imported_with_their_bucket_unless_they_are_new() {
    for (import, action) in [
        ("acme-logs", "import"),
        ("{bucket: acme-logs, lifecycle: new}", "create"),
    ] {
        let fields = format!("import: {import}, lifecycle: {{a: {{abort_uploads: 1}}}}");
        let forecast = Project::new(&bucket(&fields)).forecast("generate");
        let expected = format!("{action} module.eu_gra11.{TYPE}.logs_lifecycle");
        assert!(forecast.contains(&expected), "{forecast:?}");
    }
}

/// Destroying the one and creating the other side by side could leave the bucket with no rules.
#[test]
fn a_raw_entry_hands_the_bucket_over() {
    let raw = format!(
        "    resources: {{it: {{type: {TYPE}, in: GRA11, args: {{container_name: acme-logs, rules: []}}}}}}\n"
    );
    let project = Project::generated(&(bucket("lifecycle: {}") + &raw));
    project.write("inventory.yaml", rule("abort_uploads: 7"));
    project
        .run("generate")
        .ok()
        .says("was resources.it")
        .never_says("destroy");
}
