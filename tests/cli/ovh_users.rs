//! OVHcloud's `project_users`: roles, keys and policies.

use crate::inventories::{with_stack, with_stacks};
use crate::ovh::{block, heeded};
use crate::project::{Project, assert_has};
use crate::validate::{mended, passes};

const USER: &str = "ovh_cloud_project_user.ci";
const POLICY: &str = "ovh_cloud_project_user_s3_policy.ci_policy";
const KEY: &str = "module.eu.ovh_cloud_project_user_s3_credential.ci";

fn user(fields: &str) -> String {
    with_stack(&format!(
        "buckets: {{assets: {{name: acme-assets}}}}\nproject_users: {{ci: {{{fields}}}}}"
    ))
}

#[test]
fn a_role_that_is_not_known_is_only_doubted() {
    heeded(
        &user("roles: [image_operator, <^compute-operator|compute_operator>]"),
        "may-fail",
        "did you mean `compute_operator`?",
    );
    heeded(
        &user("roles: <^admin|administrator>"),
        "may-fail",
        "choose from `administrator`",
    );
}

#[test]
fn keys_need_a_role_for_object_storage() {
    heeded(
        &user("s3_keys: ^[main], roles: [compute_operator<|, objectstore_operator>]"),
        "may-fail",
        "add `objectstore_operator`",
    );
    passes(&user("s3_keys: [main], roles: administrator"));
    passes(&user(
        "s3_keys: [main], import: {user: 7, main_credential: new}",
    ));
}

#[test]
fn a_policy_is_a_map_json_text_or_code() {
    let code = |fields: &str| {
        let project = Project::new(&user(fields));
        project.write("policy.json", "{\n  \"Statement\": []\n}\n");
        project.run("generate").ok();
        block(&project, "eu", POLICY)
    };
    assert_has(
        &code("policy: {Statement: [{Resource: {ref: buckets.assets.name}}]}"),
        "jsonencode({ Statement = [ { Resource = var.eu_gra11_bucket_assets_name }",
    );
    assert_has(&code("policy: {file: policy.json}"), "\"Statement\": []");
    assert_has(
        &code("policy: {hcl: 'file(\"p\")'}"),
        "policy = file(\"p\")",
    );
}

#[test]
fn a_policy_that_cannot_be_one_is_refused() {
    mended(
        &user("policy: <^policy.json|'{\"Statement\": []}'>"),
        "invalid-value",
        "`{file: PATH}`",
    );
    mended(
        &user("policy: ^{<Effect: Allow|Statement: [{Effect: Allow}]>}"),
        "missing-key",
        "write `{Statement: [",
    );
    mended(
        &user("policy: {Statement: []}<, read_only: ^[acme-assets]|>"),
        "conflicting-keys",
        "remove `read_only`",
    );
}

#[test]
fn buckets_are_given_by_name_and_a_reader_cannot_write() {
    heeded(
        &user("read_only: [<^assets|{ref: buckets.assets.name}>]"),
        "unknown-reference",
        "write `{ref: buckets.assets.name}`",
    );
    mended(
        &user("read_write: [^acme-assets</logs|>]"),
        "invalid-name",
        "give only the bucket's name",
    );
    passes(&user("read_only: [acme-*, elsewhere]"));
    let code = |field: &str| {
        let project = Project::generated(&user(&format!("{field}: [Acme-Assets]")));
        block(&project, "eu", POLICY)
    };
    assert_has(&code("read_only"), "\"arn:aws:s3:::acme-assets/*\"");
    assert!(!code("read_only").contains("s3:PutObject"));
    assert!(code("read_write").contains("s3:PutObject"));
}

#[test]
fn a_key_is_rotated_without_touching_the_others() {
    let project = Project::generated(&user("roles: administrator, s3_keys: [old]"));
    assert_eq!(
        project.edit("[old]", "[new, old]").forecast("generate"),
        [format!("create {KEY}_new_credential")]
    );
    assert_eq!(
        project.edit("[new, old]", "[new]").forecast("generate"),
        [format!("destroy {KEY}_old_credential")]
    );
    project
        .edit("[new]", "[new], password_reset: 2030-01")
        .run("generate")
        .ok()
        .says("the old password stops working");
    project
        .run("rename project_users.ci robot")
        .ok()
        .says("Forecast: 2 to move.");
}

#[test]
fn the_stated_rights_of_an_imported_one_are_managed() {
    let project = Project::generated(&user(
        "import: 7, roles: [administrator], read_write: [acme-assets]",
    ));
    assert_has(
        &block(&project, "eu", USER),
        "ignore_changes = [description]",
    );
    project
        .edit("administrator", "objectstore_operator")
        .edit("read_write", "read_only")
        .run("generate")
        .ok()
        .says("loses every role that is not named")
        .says("Forecast: 2 to update.");
}

#[test]
fn its_secrets_leave_the_stack_only_as_sensitive_outputs() {
    let project = Project::generated(&user("roles: administrator, s3_keys: [main]"));
    let outputs = project.read("terraform/prod/outputs.tf");
    for output in outputs.split("output \"").skip(1) {
        let is_secret = output.starts_with("project_user_");
        assert_eq!(output.contains("sensitive "), is_secret, "{output}");
    }
    assert_eq!(outputs.matches("output \"project_user_").count(), 2);
}

#[test]
fn one_that_another_stack_looks_up_is_not_destroyed() {
    let project = Project::generated(&with_stacks(
        "a: {project_users: {ci: {}}}\nb: {project_users: {ci: {existing: true}}}",
    ));
    project
        .edit("{ci: {}}", "{}")
        .refuses("generate", "used-by-stack")
        .says("`--forget`");
    project.run("generate --forget a:project_users.ci").ok();
}

#[test]
fn raw_entries_become_one_with_the_same_keys() {
    let project = Project::generated(&with_stack(
        "resources:
  robot: {type: ovh_cloud_project_user, args: {description: ci, role_name: administrator}}
  key: {type: ovh_cloud_project_user_s3_credential, args: {user_id: {ref: resources.robot.id}}}
  rights:
    type: ovh_cloud_project_user_s3_policy
    args: {user_id: {ref: resources.robot.id}, policy: '{\"Statement\": []}'}",
    ));
    project.run("rename resources.key ci_main_credential").ok();
    let kind = "project_users:
  ci: {renamed_from: resources.robot, roles: administrator, s3_keys: [main], policy: '{\"Statement\": []}'}";
    project.write("inventory.yaml", with_stack(kind));
    assert_eq!(
        project.forecast("generate"),
        [USER, POLICY].map(|address| format!("move module.eu.{address}"))
    );
}
