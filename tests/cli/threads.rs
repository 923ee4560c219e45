//! Stacks are worked on side by side, and nothing shows it.

use std::collections::BTreeMap;

use crate::inventories::{HEAD, UUID};
use crate::project::Project;

/// Twenty stacks, of which two are layers. Each gets a warning from its blueprint, and some have `extra`.
fn fleet(extra: &str) -> String {
    let mut text = format!(
        "{HEAD}blueprints:
  base:
    instances: {{web: {{flavor: d2-2, image: Debian 12, metadata: {{host: '{{stack}}'}}}}}}
stacks:
  top: {{use: base, needs: [s3]}}
"
    );
    for number in 1..20 {
        let own = if number % 6 == 5 { extra } else { "" };
        text += &format!("  s{number}: {{use: base, {own}}}\n");
    }
    text
}

fn outcome(inventory: &str, threads: &str) -> (Option<i32>, String, BTreeMap<String, String>) {
    let project = Project::new(inventory);
    let mut command = project.command();
    let output = command
        .arg("generate")
        .env("RAYON_NUM_THREADS", threads)
        .output()
        .unwrap();
    let text = String::from_utf8([output.stderr, output.stdout].concat()).unwrap();
    (output.status.code(), text, project.tree())
}

#[test]
fn files_and_messages_are_the_same_with_any_number_of_threads() {
    let imported = format!("volumes: {{data: {{size: 1, import: {UUID}}}}}");
    for (extra, status, message) in [
        ("", 0, "warning[unknown-placeholder]"),
        (
            "volumes: {data: {size: 1, args: {colour: red}}}",
            1,
            "error[unknown-argument]",
        ),
        (imported.as_str(), 1, "as s11:module.eu_gra11"),
    ] {
        let alone = outcome(&fleet(extra), "1");
        assert!(
            alone.0 == Some(status) && alone.1.contains(message),
            "{}",
            alone.1
        );
        assert!(outcome(&fleet(extra), "5") == alone, "{extra}");
    }
}
