//! A stack with a local state is renamed, and keeps what it has in the cloud.

use crate::estate::Estate;
use crate::inventories::with_stack;
use crate::project::Project;
use crate::support::{Engine, both_engines};

both_engines!(a_renamed_stack_takes_its_state_along);

fn a_renamed_stack_takes_its_state_along(engine: Engine) {
    let inventory = with_stack("preflight: false\nvolumes: {data: {size: 1}}");
    let estate = Estate::generated(engine, Project::new(&inventory));
    estate.root("prod").apply();
    let volumes = estate.eu.names("GRA11", "volumes");

    let rename = "rename prod live --migrated prod:";
    let refused = estate.project.refuses(rename, "state-moved");
    let advice = refused.stderr.lines().find(|line| line.contains(" mv "));
    let mut shell = estate.root("prod");
    shell.dir = estate.project.path("");
    shell.run_tool("sh", &["-c", advice.unwrap()]).expect_ok();
    estate.project.run(rename).ok();

    assert!(estate.root("live").apply().is_empty());
    assert_eq!(volumes.len(), 1);
    assert_eq!(estate.eu.names("GRA11", "volumes"), volumes);
}
