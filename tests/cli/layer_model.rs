//! Random edits of one estate, kept both as one stack and as two layers. The two must agree.

#[path = "../split_world.rs"]
mod split_world;
#[allow(dead_code)]
#[path = "../e2e/model/world.rs"]
mod world;

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::Value;
use split_world::{LAYERS, split};
use world::World;

use crate::layer_guards::prune;
use crate::project::Project;

/// What an edit came to, with the stacks' names left out.
#[derive(Debug, Default, PartialEq)]
struct Verdict {
    approvals: BTreeSet<String>,
    forecast: BTreeSet<String>,
}

#[test]
fn two_layers_are_guarded_and_forecast_as_one_stack_is() {
    let (mut compared, mut approved) = (0, 0);
    for seed in 0..10 {
        let mut random = Rng::with_seed(seed);
        let mut world = World::new(&mut random);
        let (flat, layered) = (Project::new(""), Project::new(""));
        write(&flat, &layered, &world);
        flat.run("generate").ok();
        layered.run("generate").ok();
        let mut earlier = Vec::new();
        while earlier.len() < 20 {
            let mut next = world.clone();
            let Some(edit) = next.edit(&earlier, &mut random) else {
                continue;
            };
            write(&flat, &layered, &next);
            let Ok(expected) = generate(&flat, "--dry-run") else {
                continue;
            };
            match generate(&layered, "") {
                Ok(verdict) => assert_eq!(verdict, expected, "seed {seed}: {edit}"),
                // Only what would need each stack to be applied first is harder in layers.
                Err(refusal) if refusal["code"] == "used-by-stack" => continue,
                Err(refusal) => panic!("seed {seed}: {edit}: {refusal}"),
            }
            generate(&flat, "").unwrap();
            prune_all(&flat, &["main"]);
            prune_all(&layered, &LAYERS);
            compared += 1;
            approved += expected.approvals.len();
            earlier.push(std::mem::replace(&mut world, next));
        }
    }
    assert!(compared == 200 && approved > 20, "{approved} approvals");
}

fn write(flat: &Project, layered: &Project, world: &World) {
    let key = flat.read("keys/ops.pub");
    let inventory = world
        .inventory(&"1a".repeat(16), "http://127.0.0.1/v3", key.trim())
        .replace("\"name\": \"model\"", "\"name\": \"acme\"");
    layered.write("inventory.yaml", split(&inventory));
    flat.write("inventory.yaml", inventory);
}

/// Gives each approval that is asked for. The error is a refusal that offers none.
fn generate(project: &Project, flags: &str) -> Result<Verdict, Value> {
    let mut command = format!("generate --format json {flags}");
    let mut verdict = Verdict::default();
    loop {
        let output = project.run(&command).json();
        for found in output["diagnostics"].as_array().unwrap() {
            if found["severity"] != "error" {
                continue;
            }
            let mut ways = found["approvals"].as_array().unwrap().iter();
            let way = ways.find(|way| way[0] == "--destroy" || way[0] == "--replace");
            let way = way.ok_or(found.clone())?;
            let [flag, target] = [0, 1].map(|at| way[at].as_str().unwrap());
            assert!(!command.contains(&format!(" {flag} {target} ")), "{found}");
            command += &format!(" {flag} {target} ");
            let in_any_stack = target.split_once(':').unwrap().1;
            verdict.approvals.insert(format!("{flag} {in_any_stack}"));
        }
        if output["ok"] == true {
            let changes = output["forecast"].as_array().unwrap().iter();
            let lines = changes.map(|change| format!("{} {}", change["action"], change["address"]));
            verdict.forecast = lines.collect();
            return Ok(verdict);
        }
    }
}

fn prune_all(project: &Project, stacks: &[&str]) {
    for stack in stacks {
        let outputs = project.read(&format!("terraform/{stack}/outputs.tf"));
        if outputs.contains("scaffold_history") {
            prune(project, stack);
        }
    }
}
