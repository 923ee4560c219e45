//! What is refused and forecast when a stack changes under another one.

use serde_json::{Value, json};

use crate::inventories::{two_layers, with_stacks};
use crate::needs::cluster_and_apps;
use crate::project::Project;

const WEB: &str = "module.eu_gra11.openstack_compute_instance_v2.web";
const SPARE: &str = "      spare: {in: all, cidr: 10.2.0.0/24}\n";
const LAN: &str = "      lan: {in: all, cidr: 10.1.0.0/24}\n";

/// Prunes as if the stack had been applied.
pub fn prune(project: &Project, stack: &str) {
    let outputs = project.read(&format!("terraform/{stack}/outputs.tf"));
    let marker = outputs.split('"').find(|text| text.starts_with("acme/"));
    let lock = project.read("scaffold.lock");
    let section = lock.split(&format!("\nstack {stack} ")).nth(1).unwrap();
    let lines = section.lines().take_while(|line| !line.starts_with("end "));
    let resources: Vec<Value> = lines
        .filter_map(|line| line.strip_prefix("resource ")?.split(' ').next())
        .map(|address| in_state(address, json!({})))
        .collect();
    let outputs = json!({"scaffold_history": {"value": marker.expect("history")}});
    let state = json!({"version": 4, "outputs": outputs, "resources": resources});
    project
        .run_with(&["prune", "--state", "-"], &state.to_string())
        .ok();
}

pub fn in_state(address: &str, attributes: Value) -> Value {
    let names: Vec<&str> = address.split('.').collect();
    json!({
        "module": format!("module.{}", names[1]), "mode": "managed", "type": names[2], "name": names[3],
        "provider": "provider[\"openstack\"]", "instances": [{"attributes": attributes}],
    })
}

/// The same two stacks, joined by a name in the cloud.
fn looked_up() -> String {
    let lookup = "    networks:\n      lan: {in: all, existing: lan}\n";
    two_layers()
        .replace("    needs: [net]\n", lookup)
        .replace("keypair: ops, ", "")
}

#[test]
fn a_subnet_is_not_replaced_under_an_instance_of_another_stack() {
    for inventory in [two_layers(), looked_up()] {
        let project = Project::generated(&inventory);
        project.edit("10.2.0.0", "10.4.0.0").run("generate").ok();
        project
            .edit("10.1.0.0", "10.3.0.0")
            .refuses("generate", "replace-unapproved")
            .says("`net:networks.lan.subnet` must be replaced, and cannot be while `instances.web` uses it")
            .says("--replace app:instances.web");
        project
            .run("generate --replace app:instances.web")
            .ok()
            .says(&format!(
                "-chdir=terraform/app destroy \\\n    -target={WEB}"
            ))
            .says("Apply in this order: net, app.")
            .never_says("-replace=");
    }
}

#[test]
fn a_replacement_reaches_a_protected_user_in_another_stack() {
    let project = Project::generated(&two_layers());
    project
        .edit("ops: {in: all,", "ops: {in: all, name: other,")
        .refuses("generate --replace net:", "replace-unapproved")
        .says("`instances.web` is protected, and would be replaced");
    let forecast = project.forecast("generate --replace all");
    assert!(forecast.contains(&format!("replace {WEB}")), "{forecast:?}");
}

#[test]
fn a_network_keeps_its_name_under_an_instance_of_another_stack() {
    Project::generated(&two_layers())
        .edit("lan: {in: all,", "lan: {in: all, name: core,")
        .refuses("generate", "replace-unapproved")
        .says("a new name for `net:networks.lan` would replace `instances.web`");
}

#[test]
fn an_output_stays_until_its_reader_has_let_go() {
    let project = Project::generated(&two_layers());
    let forecast = project.forecast("rename networks.lan core");
    assert!(
        forecast.iter().all(|line| line.starts_with("move ")),
        "{forecast:?}"
    );
    assert!(project.read("inventory.yaml").contains("networks: [core]"));
    let offers = |name: &str| project.read("terraform/net/outputs.tf").contains(name);
    assert!(offers("network_lan_subnet") && offers("network_core_subnet"));
    assert!(
        !project
            .read("terraform/net/modules/eu_gra11/outputs.tf")
            .contains(".lan")
    );
    prune(&project, "net");
    assert!(offers("network_lan_subnet"));
    prune(&project, "app");
    assert!(!offers("network_lan_subnet") && offers("network_core_subnet"));
    project.run("generate --check").ok();
}

#[test]
fn what_lets_go_is_applied_before_what_is_destroyed() {
    let project = Project::generated(&two_layers());
    project
        .edit("[lan]", "[public]")
        .edit(LAN, "")
        .run("generate --replace app:instances.web")
        .ok()
        .says("Apply in this order: app, net.");
}

#[test]
fn letting_go_in_an_earlier_run_still_orders_the_destruction() {
    let project = Project::generated(&two_layers());
    project
        .edit("[lan]", "[public]")
        .run("generate --replace app:")
        .ok();
    let pruned = project.copy();
    project
        .edit(LAN, "")
        .run("generate")
        .ok()
        .says("Apply in this order: app, net.");
    prune(&pruned, "app");
    pruned
        .edit(LAN, "")
        .run("generate")
        .ok()
        .never_says("Apply in this order");
}

#[test]
fn two_stacks_that_would_each_have_to_go_first_take_two_steps() {
    let project = Project::generated(&two_layers());
    project.edit("[lan]", "[spare]");
    let at_once = project.copy();
    at_once
        .edit(LAN, "")
        .refuses("generate --replace app:", "used-by-stack")
        .says("keep `networks.lan` as it was");
    at_once.run("generate --unapplied app:").ok();
    project.run("generate --replace app:").ok();
    project.edit(LAN, "").run("generate").ok();
}

#[test]
fn what_a_forgotten_instance_stands_on_does_not_just_lapse() {
    let project = Project::generated(&two_layers());
    project
        .edit(
            "      web: {in: all, flavor: b3-8, image: Debian 12, keypair: ops, networks: [lan]}\n",
            "",
        )
        .edit(SPARE, "")
        .run("generate --forget instances.web")
        .ok();
    project
        .edit(LAN, "")
        .refuses("generate", "removal-unapproved")
        .says("stack `app` forgets");
    project.run("generate --forget net:networks.lan").ok();
}

#[test]
fn a_name_that_another_stack_looks_up_stays() {
    let project = Project::generated(&looked_up());
    project.copy().edit(SPARE, "").run("generate").ok();
    project
        .copy()
        .edit("lan: {in: all, cidr", "lan: {in: all, name: core, cidr")
        .refuses("generate", "used-by-stack")
        .says("stack `app` looks it up");
    project
        .edit(LAN, "")
        .refuses("generate --destroy net:networks.lan", "used-by-stack");
    project.run("generate --forget net:networks.lan").ok();
}

#[test]
fn a_lookup_orders_the_stacks() {
    let project = Project::generated(&looked_up());
    assert_eq!(
        project.run("stacks").ok().stdout,
        "terraform/net\nterraform/app\n"
    );
}

#[test]
fn the_bucket_of_a_state_is_not_destroyed() {
    let project = Project::generated(&with_stacks(
        "app:
  backend: {ovh_s3: {bucket: acme-state, region: GRA}}
base:
  buckets:
    other: {name: acme-other}
    state: {name: acme-state}",
    ));
    assert_eq!(
        project.run("stacks").ok().stdout,
        "terraform/base\nterraform/app\n"
    );
    project
        .copy()
        .edit("      other: {name: acme-other}\n", "")
        .run("generate --destroy all")
        .ok();
    project
        .copy()
        .edit("{name: acme-state}", "{name: acme-states}")
        .refuses("generate --replace all", "used-by-stack");
    project
        .edit("      state: {name: acme-state}\n", "")
        .refuses("generate --destroy all", "used-by-stack")
        .says("holds the state of stack `app`");
    project.copy().run("generate --forget buckets.state").ok();
    project
        .edit("bucket: acme-state", "bucket: acme-other")
        .run("generate --destroy buckets.state --migrated app:")
        .ok();
}

#[test]
fn a_cluster_is_not_replaced_under_the_provider_that_it_configures() {
    let project = cluster_and_apps();
    project.run("generate").ok();
    project.copy().run("rename kube_clusters.main prod").ok();
    project
        .edit("main: {}", "main: {kube_proxy_mode: ipvs}")
        .edit(
            "main: {kube_proxy_mode: ipvs}",
            "main: {args: {kube_proxy_mode: ipvs}}",
        )
        .refuses("generate --replace cluster:", "used-by-stack")
        .says("provider `helm`");
    project
        .run("generate --replace cluster: --replace apps:")
        .ok();
}

#[test]
fn a_retired_provider_still_reads_what_configures_it() {
    let project = cluster_and_apps();
    project.run("generate").ok();
    let inventory = project.read("inventory.yaml");
    project.write("inventory.yaml", inventory.split("  apps:").next().unwrap());
    project.run("generate --destroy apps:").ok();
    assert!(
        project
            .read("terraform/apps/needs.tf")
            .contains("kubeconfig_attributes")
    );
    assert!(
        project
            .read("terraform/cluster/outputs.tf")
            .contains("kubeconfig_attributes")
    );
    assert!(project.run("stacks").ok().stdout.contains("terraform/apps"));
    prune(&project, "apps");
    assert!(
        !project
            .read("terraform/cluster/outputs.tf")
            .contains("kubeconfig_attributes")
    );
}

#[test]
fn one_stack_alone_is_generated_only_if_the_other_still_fits() {
    let project = Project::generated(&two_layers());
    project
        .copy()
        .edit("10.2.0.0", "10.4.0.0")
        .run("generate --stack net")
        .ok();
    project
        .copy()
        .edit("b3-8", "b3-16")
        .run("generate --stack app")
        .ok();
    project
        .copy()
        .edit("10.1.0.0", "10.3.0.0")
        .refuses("generate --stack net", "stack-left-out")
        .says("--stack app");
    project
        .edit("[lan]", "[lan, spare]")
        .refuses("generate --stack app --replace app:", "stack-left-out")
        .says("--stack net");
    project
        .run("generate --stack app --stack net --replace app:")
        .ok();
}

#[test]
fn the_output_stays_for_a_stack_that_is_not_generated_yet() {
    let project = Project::generated(&two_layers());
    project
        .edit("keypair: ops, ", "")
        .run("generate --stack net")
        .ok();
    assert!(
        project
            .read("terraform/net/outputs.tf")
            .contains("keypair_ops")
    );
}

#[test]
fn a_new_backend_of_a_needed_stack_reaches_its_readers() {
    let project = Project::generated(&two_layers());
    project
        .edit(
            "  net:\n",
            "  net:\n    backend: {ovh_s3: {bucket: acme-state, region: GRA}}\n",
        )
        .refuses("generate --migrated net: --stack net", "stack-left-out");
    assert!(project.forecast("generate --migrated net:").is_empty());
    assert!(
        project
            .read("terraform/app/needs.tf")
            .contains("acme-state")
    );
}
