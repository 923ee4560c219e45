//! One project with every escape hatch, applied on the lab.

use serde_json::json;

use crate::estate::Estate;
use crate::inventories::raw_project;
use crate::support::{Engine, both_engines};

both_engines!(every_escape_hatch_lints_and_applies);

fn every_escape_hatch_lints_and_applies(engine: Engine) {
    let project = raw_project();
    project.run("templates networks").ok();
    project.edit_file(
        "templates/kinds/networks.tf.tera",
        "name   = {{ name }}",
        "name={{ \"own-\" ~ name }}",
    );
    let estate = Estate::generated(engine, project);
    let root = estate.root("prod").env("TF_VAR_pin", "1234");
    root.lint();
    estate.review("prod", &root.apply()).ok();
    let second = root.plan();
    assert!(second.is_empty(), "{second:?}");

    for region in ["GRA11", "SBG5"] {
        assert!(
            estate
                .eu
                .names(region, "security_groups")
                .contains_key(&format!("own-{region}"))
        );
        assert!(estate.eu.names(region, "networks").contains_key("own-app"));
    }
    let outputs = root.outputs();
    assert_eq!(outputs["peers"], json!(["10.2.0.253/32", "10.1.0.0/24"]));
    assert_eq!(outputs["pin"], "1234");
    let notes = json!({
        "image": "Debian 12", "disk": 1, "sum": -9, "choice": "a", "listed": ["a=2", "b c=3"],
        "grouped": {"a": ["A"], "b": ["B"]}, "spread": 2, "splat": [1], "bare": 2, "directive": "yes2",
        "quirks": "-113-1", "lines": {"a": 1, "long_name": [2, 3]}, "heredoc": "size 1\n",
    });
    assert_eq!(outputs["notes"], notes);
}
