//! Random edits of an estate in two layers, applied on the lab in the order that scaffold prints.
//!
//! SCAFFOLD_MODEL_SEEDS (such as `1-5`) and SCAFFOLD_MODEL_EDITS choose a longer run.

#[path = "../split_world.rs"]
mod split_world;

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::Value;
use split_world::{LAYERS, split};

use crate::estate::{Estate, Forecast, actions};
use crate::layers::{Layers, destroy_first, order_of};
use crate::model::world::{DISKS, World};
use crate::model::{MAIN_TYPES, in_cloud};
use crate::project::Project;
use crate::support::{Engine, both_engines};

both_engines!(random_edits_of_two_layers_lose_nothing);

fn random_edits_of_two_layers_lose_nothing(engine: Engine) {
    let setting = |name: &str, default: &str| std::env::var(name).unwrap_or(default.to_owned());
    let seeds = setting("SCAFFOLD_MODEL_SEEDS", "1");
    let (first, last) = seeds.split_once('-').unwrap_or((&seeds, &seeds));
    let edits: usize = setting("SCAFFOLD_MODEL_EDITS", "5").parse().unwrap();
    for seed in first.parse::<u64>().unwrap()..=last.parse().unwrap() {
        // Each engine takes a path of its own.
        let mut random = Rng::with_seed(seed * 2 + u64::from(engine == Engine::Tofu));
        let mut run = Run::start(engine, World::new(&mut random));
        while run.earlier.len() < edits {
            run.step(&mut random);
        }
        run.finish();
        println!("{} seed {seed}: {edits} edits", engine.program());
    }
}

struct Run {
    layers: Layers,
    world: World,
    earlier: Vec<World>,
    /// By stack: the ID of each object in its state, by address.
    managed: BTreeMap<String, BTreeMap<String, String>>,
}

impl Run {
    fn start(engine: Engine, world: World) -> Self {
        let estate = Estate::on_lab(engine, Project::new(""));
        DISKS
            .iter()
            .for_each(|disk| estate.project.write(disk, "disk"));
        let mut run = Self {
            layers: Layers {
                estate,
                server: None,
            },
            world,
            earlier: Vec::new(),
            managed: BTreeMap::new(),
        };
        run.write(&run.world);
        let generated = run.generate().unwrap();
        run.apply(&generated);
        run
    }

    fn write(&self, world: &World) {
        let Estate { project, eu, .. } = &self.layers.estate;
        let key = project.read("keys/ops.pub");
        let inventory = world.inventory(&eu.project, &eu.auth_url, key.trim());
        project.write("inventory.yaml", split(&inventory));
    }

    fn step(&mut self, random: &mut Rng) {
        let mut world = self.world.clone();
        let Some(edit) = world.edit(&self.earlier, random) else {
            return;
        };
        self.write(&world);
        let Some(generated) = self.generate() else {
            return self.write(&self.world);
        };
        println!("{edit}: {}", generated["order"]);
        self.apply(&generated);
        self.earlier.push(std::mem::replace(&mut self.world, world));
    }

    /// Gives each approval that is asked for. `None` if a refusal offers none.
    fn generate(&self) -> Option<Value> {
        let mut command = "generate --format json".to_owned();
        loop {
            let output = self.layers.estate.project.run(&command).json();
            if output["ok"] == true {
                return Some(output);
            }
            let found = output["diagnostics"].as_array().unwrap().iter();
            for refusal in found.filter(|found| found["severity"] == "error") {
                let mut ways = refusal["approvals"].as_array().unwrap().iter();
                let way = ways.find(|way| way[0] == "--destroy" || way[0] == "--replace")?;
                let approval = format!(" {} {} ", way[0], way[1]).replace('"', "");
                assert!(!command.contains(&approval), "{refusal}");
                command += &approval;
            }
        }
    }

    /// Each plan must be what was forecast, and an object may go only if the forecast says so.
    fn apply(&mut self, generated: &Value) {
        destroy_first(&self.layers, generated);
        for stack in order_of(generated) {
            let (root, mut forecast) = (self.layers.root(&stack), Forecast::of(generated, &stack));
            let flags: Vec<&str> = forecast.flags.iter().map(String::as_str).collect();
            let plan = root.plan_with(&flags);
            let is_half_done = generated["order"]["destroy_first"].get(&stack).is_some();
            if !is_half_done {
                assert_eq!(forecast.actions, actions(&plan), "stack {stack}");
            }
            self.layers.estate.review(&stack, &plan).ok();
            root.apply_plan(&plan);

            let state = root.state();
            let now = objects(&state);
            forecast
                .actions
                .retain(|_, words| words.contains("destroy") || words.contains("replace"));
            let before = self.managed.insert(stack.clone(), now.clone());
            let lost = before
                .iter()
                .flatten()
                .filter(|(_, id)| now.values().all(|it| it != *id));
            assert!(
                lost.count() <= forecast.actions.len(),
                "{stack} lost what was not forecast"
            );
            if state["outputs"].get("scaffold_history").is_some() {
                let project = &self.layers.estate.project;
                project
                    .run_with(&["prune", "--state", "-"], &state.to_string())
                    .ok();
            }
        }
    }

    /// Nothing is left to do, and the cloud holds what the states hold.
    fn finish(&self) {
        for stack in LAYERS {
            let plan = self.layers.root(stack).plan();
            assert!(plan.is_empty(), "{stack}: {plan:?}");
        }
        let managed = self.managed.values().flatten();
        let is_listed = |address: &str| MAIN_TYPES.iter().any(|it| address.contains(it.0));
        let managed = managed.filter(|(address, _)| is_listed(address));
        assert_eq!(
            in_cloud(&self.layers.estate.eu),
            managed.map(|(_, id)| id.clone()).collect()
        );
    }
}

/// The region and the ID of each managed object, by its address.
fn objects(state: &Value) -> BTreeMap<String, String> {
    let resources = state["resources"].as_array().unwrap().iter();
    let mut objects = BTreeMap::new();
    for resource in resources.filter(|resource| resource["mode"] == "managed") {
        let object = &resource["instances"][0]["attributes"];
        let address = format!(
            "{}.{}.{}",
            resource["module"], resource["type"], resource["name"]
        );
        let id = format!("{} {}", object["region"], object["id"]);
        objects.insert(address.replace('"', ""), id.replace('"', ""));
    }
    objects
}
