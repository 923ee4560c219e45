//! States kept through the S3 backend, on a real S3 server.

use crate::estate::Estate;
use crate::inventories::with_stack;
use crate::project::Project;
use crate::support::{Engine, Root, S3Server, both_engines};

both_engines!(
    a_state_is_migrated_locked_pulled_and_pruned,
    ovh_s3_locks_and_encrypts_as_told
);

const KEY: &str = "acme/prod/terraform.tfstate";
const GROUP: &str = "preflight: false\nserver_groups:\n  old: {name: kept, policy: affinity}";

fn a_state_is_migrated_locked_pulled_and_pruned(engine: Engine) {
    let server = S3Server::start();
    let estate = Estate::generated(engine, Project::new(&with_stack(GROUP)));
    let project = &estate.project;
    let root = estate.root("prod").envs(server.environment());
    root.apply();
    let groups = estate.eu.names("GRA11", "server_groups");

    let with_backend = format!("  prod:\n    backend: {}\n", server.backend());
    project
        .edit("  prod:\n", &with_backend)
        .refuses("generate", "state-moved")
        .says("init -migrate-state");
    project.run("generate --migrated prod:").ok();
    root.run(&["init", "-migrate-state", "-force-copy"])
        .expect_ok();
    assert!(server.object(KEY).unwrap().contains(&groups["kept"]));

    project.run("rename server_groups.old new").ok();
    assert!(project.has("terraform/prod/moved.tf"));
    let before_apply = root.state().to_string();
    project
        .run_with(&["prune", "--state", "-"], &before_apply)
        .exits(1)
        .says("prune-unproven");
    assert!(apply_keeps_others_out(&root, &server));
    let pulled = root.state().to_string();
    project.run_with(&["prune", "--state", "-"], &pulled).ok();
    assert!(!project.has("terraform/prod/moved.tf"));
    assert!(root.plan().is_empty());
    assert_eq!(estate.eu.names("GRA11", "server_groups"), groups);
}

/// Applies, and says whether a plan was turned away while the apply waited for its `yes`.
fn apply_keeps_others_out(root: &Root, server: &S3Server) -> bool {
    let lock = format!("{KEY}.tflock");
    let (is_locked, plan) = root.apply_after(|| (server.object(&lock).is_some(), root.try_plan()));
    assert_eq!(server.object(&lock), None);
    match plan {
        Ok(_) => assert!(!is_locked),
        Err(text) => assert!(
            is_locked && text.contains("Error acquiring the state lock"),
            "{text}"
        ),
    }
    is_locked
}

/// `init` is sent to the test's server. All else is as `ovh_s3` writes it.
fn ovh_s3_locks_and_encrypts_as_told(engine: Engine) {
    let server = S3Server::start();
    let backend = "backend: {ovh_s3: {bucket: acme-state, region: GRA}}";
    let project = Project::new(&with_stack(&format!("{backend}\n{GROUP}")));
    let estate = Estate::generated(engine, project);
    let root = estate
        .root("prod")
        .envs(server.environment())
        .envs([server.redirection()]);
    root.init();
    assert!(apply_keeps_others_out(&root, &server));
    let groups = estate.eu.names("GRA11", "server_groups");
    let stored = server.object(KEY).unwrap();
    assert!(stored.contains(&groups["kept"]) && !is_encrypted(&stored));

    // Neither setting moves the state, so no approval is needed.
    let settings = "region: GRA, use_lockfile: false, encrypt: true}";
    let project = estate.project.edit("region: GRA}", settings);
    project.run("rename server_groups.old new").ok();
    root.run(&["init", "-reconfigure"]).expect_ok();
    assert!(!apply_keeps_others_out(&root, &server));
    assert!(is_encrypted(&server.object(KEY).unwrap()));
    let pulled = root.state().to_string();
    project.run_with(&["prune", "--state", "-"], &pulled).ok();
}

fn is_encrypted(object: &str) -> bool {
    object
        .to_lowercase()
        .contains("x-amz-server-side-encryption: aes256")
}
