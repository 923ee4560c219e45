//! Stacks that need each other, applied in the order that scaffold prints.

use serde_json::{Value, json};

use crate::estate::{Estate, Forecast, actions};
use crate::inventories::{two_layers, with_stacks};
use crate::project::Project;
use crate::support::{Engine, Root, S3Server, both_engines};

both_engines!(
    three_layers_with_local_state,
    three_layers_with_s3_state,
    a_subnet_is_replaced_under_another_stack,
    a_project_is_read_from_the_stack_that_orders_it,
);

const THREE_LAYERS: &str = "app:
  needs: [net, data]
  SETTINGS
  volumes:
    logs: {in: GRA11, size: 1}
  instances:
    web: {in: all, flavor: d2-2, image: Debian 12, networks: [lan], volumes: [uploads]}
  outputs:
    logs: {value: {ref: volumes.logs.id}}
data:
  needs: [net]
  SETTINGS
  volumes:
    uploads: {in: all, size: 1, description: {ref: networks.lan.subnet.cidr}}
net:
  SETTINGS
  networks:
    lan: {in: all, cidr: 10.1.0.0/24}";

/// An estate of several stacks.
pub struct Layers {
    pub estate: Estate,
    pub server: Option<S3Server>,
}

impl Layers {
    pub fn root(&self, stack: &str) -> Root {
        let credentials = self.server.iter().flat_map(S3Server::environment);
        self.estate.root(stack).envs(credentials)
    }

    fn stacks(&self, flags: &str) -> Vec<String> {
        let printed = self.estate.project.run(&format!("stacks {flags}")).ok();
        let folders = printed.stdout.lines();
        folders
            .map(|folder| folder.replace("terraform/", ""))
            .collect()
    }

    /// Applies as the output of a command says, holding each forecast against the real plan.
    fn apply(&self, generated: &Value) {
        for stack in order_of(generated) {
            let (root, forecast) = (self.root(&stack), Forecast::of(generated, &stack));
            let plan = root.plan();
            let mut planned = actions(&plan);
            // An import does not read back what only the provider knows, such as `enable_online_resize`.
            for words in planned
                .values_mut()
                .filter(|words| words.contains("import"))
            {
                words.remove("update");
            }
            assert_eq!(forecast.actions, planned, "stack {stack}");
            self.estate.review(&stack, &plan).ok();
            root.apply_plan(&plan);
        }
    }
}

/// The stacks that a generating command says to apply.
pub fn order_of(generated: &Value) -> Vec<String> {
    let order = generated["order"].get("stacks");
    serde_json::from_value(order.unwrap_or(&generated["changed_stacks"]).clone()).unwrap()
}

/// Runs each `destroy -target` that a generating command asks for.
pub fn destroy_first(layers: &Layers, generated: &Value) {
    let by_stack = generated["order"]["destroy_first"].as_object();
    for (stack, addresses) in by_stack.into_iter().flatten() {
        let addresses = addresses.as_array().unwrap().iter();
        let targets: Vec<String> = addresses
            .map(|address| format!("-target={}", address.as_str().unwrap()))
            .collect();
        let mut flags = vec!["-destroy"];
        flags.extend(targets.iter().map(String::as_str));
        let root = layers.root(stack);
        root.apply_plan(&root.plan_with(&flags));
    }
}

fn three_layers_with_local_state(engine: Engine) {
    three_layers(engine, None);
}

fn three_layers_with_s3_state(engine: Engine) {
    three_layers(engine, Some(S3Server::start()));
}

fn three_layers(engine: Engine, server: Option<S3Server>) {
    let backend = server.as_ref().map_or("null".to_owned(), S3Server::backend);
    let settings = format!("protect: false\n  preflight: false\n  backend: {backend}");
    let inventory = with_stacks(&THREE_LAYERS.replace("SETTINGS", &settings));
    let layers = Layers {
        estate: Estate::generated(engine, Project::new(&inventory)),
        server,
    };
    let (project, cloud) = (&layers.estate.project, &layers.estate.eu);
    if layers.server.is_none() {
        let too_early = layers.root("data").try_plan().unwrap_err();
        assert!(too_early.contains("Apply stack net first"), "{too_early}");
    }
    assert_eq!(layers.stacks(""), ["net", "data", "app"]);
    for stack in layers.stacks("") {
        layers.root(&stack).apply();
    }

    let generated = project.run("region add eu SBG5 --format json").ok().json();
    let too_early = layers.root("data").try_plan().unwrap_err();
    assert!(
        too_early.contains("has not been applied since it gained"),
        "{too_early}"
    );
    layers.apply(&generated);
    let server = &cloud.names("SBG5", "servers")["web"];
    let server = &cloud.api("SBG5", "nova", "GET", &format!("/servers/{server}"), None)["server"];
    assert!(server["addresses"].get("lan").is_some(), "{server}");
    assert_eq!(
        server["os-extended-volumes:volumes_attached"][0]["id"],
        cloud.names("SBG5", "volumes")["uploads"]
    );

    let volumes = cloud.names("GRA11", "volumes");
    let command = [
        "move",
        "volumes.logs",
        "data",
        "--state",
        "-",
        "--format",
        "json",
    ];
    let moved = project.run_with(&command, &layers.root("app").state().to_string());
    layers.apply(&moved.ok().json());
    assert_eq!(cloud.names("GRA11", "volumes"), volumes);
    assert!(
        layers
            .root("data")
            .state()
            .to_string()
            .contains(&volumes["logs"])
    );
    assert_eq!(layers.root("app").outputs()["logs"], volumes["logs"]);

    for stack in layers.stacks("--reverse") {
        let root = layers.root(&stack);
        root.run(&["destroy", "-auto-approve"]).expect_ok();
    }
    for region in ["GRA11", "SBG5"] {
        for kind in ["servers", "volumes", "networks"] {
            assert!(cloud.names(region, kind).is_empty(), "{kind} in {region}");
        }
    }
}

fn a_subnet_is_replaced_under_another_stack(engine: Engine) {
    let inventory = two_layers().replace("b3-8", "d2-2");
    let layers = Layers {
        estate: Estate::generated(engine, Project::new(&inventory)),
        server: None,
    };
    let (project, cloud) = (&layers.estate.project, &layers.estate.eu);
    for stack in layers.stacks("") {
        layers.root(&stack).apply();
    }
    project.edit("10.1.0.0", "10.3.0.0");
    let command = "generate --replace app:instances.web --format json";
    let generated = project.run(command).ok().json();
    destroy_first(&layers, &generated);
    for stack in order_of(&generated) {
        layers.root(&stack).apply();
    }
    let address = &layers.root("app").outputs()["instances"]["eu/GRA11"]["web"]["ipv4"];
    assert!(
        address.as_str().unwrap().starts_with("10.3.0."),
        "{address}"
    );
    assert_eq!(cloud.names("GRA11", "servers").len(), 1);
}

/// The project's own OpenStack side is left out, since the lab has no project of that ID.
fn a_project_is_read_from_the_stack_that_orders_it(engine: Engine) {
    const ID: &str = "4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d4d";
    let project = Project::generated(include_str!("../inventories/layers/ordered-project.yaml"));
    let root = |stack: &str| {
        let suffixes = ["application_key", "application_secret", "consumer_key"];
        let variables = ["billing", "shop"].iter().flat_map(|account| {
            suffixes.map(|suffix| (format!("TF_VAR_{account}_{suffix}"), "fake"))
        });
        Root::new(engine, project.path(&format!("terraform/{stack}")))
            .on_stand_in(&json!({"ovh_cloud_project": {"project_id": ID}}))
            .envs(variables)
    };
    root("shop").lint();
    project.edit("    volumes:\n      data: {size: 10}\n", "");
    project.run("generate --unapplied shop:").ok();
    root("projects").apply();
    let plan = root("shop").apply();
    assert_eq!(
        plan.json["resource_changes"][0]["change"]["after"]["service_name"],
        ID
    );
}
