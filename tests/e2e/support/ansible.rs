use std::collections::BTreeMap;

use serde_json::Value;
use tempfile::TempDir;

use super::Root;

/// What the real Ansible makes of a root's `ansible_inventory`. It connects to nothing.
#[derive(Debug)]
pub struct AnsibleInventory {
    /// The `ansible_host` of each host.
    pub addresses: BTreeMap<String, String>,
    /// The hosts of each group that has any.
    pub groups: BTreeMap<String, Vec<String>>,
}

impl AnsibleInventory {
    /// By the command in the docs. Fails on any warning.
    #[track_caller]
    pub fn of(root: &Root) -> Self {
        let folder = TempDir::new().expect("a temporary directory");
        let file = folder.path().join("hosts.json");
        let output = root.run(&["output", "-json", "ansible_inventory"]);
        std::fs::write(&file, output.expect_ok().stdout).expect("hosts.json");
        let path = file.to_str().expect("a temporary path in UTF-8");
        let listed = root.run_tool("ansible-inventory", &["-i", path, "--list"]);
        // A file that it cannot parse is only a warning too.
        assert_eq!(listed.text, listed.stdout, "Ansible warns");
        let listed = listed.json();
        let addresses = pairs(&listed["_meta"]["hostvars"])
            .map(|(host, variables)| (host.clone(), text(&variables["ansible_host"])));
        let groups = pairs(&listed).filter_map(|(group, members)| {
            let hosts = members["hosts"].as_array()?.iter().map(text);
            Some((group.clone(), hosts.collect()))
        });
        Self {
            addresses: addresses.collect(),
            groups: groups.collect(),
        }
    }
}

fn pairs(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().expect("an object").iter()
}

fn text(value: &Value) -> String {
    value.as_str().expect("a string").to_owned()
}
