//! The walk-through of docs/regions.md, on the lab.

use crate::estate::Estate;
use crate::project::Project;
use crate::support::{Engine, both_engines};

both_engines!(a_site_is_cloned_and_retired_by_commands_alone);

const PAGE: &str = include_str!("../../docs/regions.md");

fn a_site_is_cloned_and_retired_by_commands_alone(engine: Engine) {
    let inventory = PAGE
        .split("```")
        .find_map(|block| block.strip_prefix("yaml\n"));
    let commands = PAGE
        .lines()
        .filter_map(|line| line.strip_prefix("$ scaffold "));
    let [clone, retire] = commands.collect::<Vec<_>>()[..] else {
        panic!("the page has two commands")
    };
    let estate = Estate::on_lab(engine, Project::new(inventory.unwrap()));
    let (cloud, root) = (&estate.eu, estate.root("prod"));
    estate.change("prod", "generate");
    let old_servers = cloud.names("GRA11", "servers");

    estate.change("prod", clone);
    assert_eq!(cloud.names("GRA11", "servers"), old_servers);
    let servers = cloud.names("SBG5", "servers");
    for (id, address) in servers.values().zip(["10.4.1.11", "10.4.1.12"]) {
        let server = &cloud.api("SBG5", "nova", "GET", &format!("/servers/{id}"), None)["server"];
        assert_eq!(server["addresses"]["app"][0]["addr"], address);
        assert!(
            server["os-extended-volumes:volumes_attached"][0].is_object(),
            "{server}"
        );
    }
    assert_eq!(
        (servers.len(), cloud.names("SBG5", "routers").len()),
        (2, 1)
    );

    estate.change("prod", retire);
    estate.prune("prod").ok();
    let plan = root.plan();
    assert!(plan.is_empty(), "{plan:?}");
    assert_eq!(root.outputs()["range"], "10.4.1.0/24");
    assert_eq!(cloud.names("SBG5", "servers"), servers);
    for kind in ["servers", "volumes", "networks", "routers"] {
        assert!(cloud.names("GRA11", kind).is_empty(), "{kind}");
    }
}
