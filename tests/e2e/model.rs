//! Random sequences of edits, approvals, applies, skipped applies and prunes, against the lab.
//!
//! SCAFFOLD_MODEL_SEEDS (such as `1-5`) and SCAFFOLD_MODEL_EDITS choose a longer run.

pub mod world;

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use serde_json::Value;
use world::{REGIONS, World};

use crate::estate::{Estate, Forecast, actions};
use crate::project::Project;
use crate::support::{Engine, Plan, both_engines};

both_engines!(random_edits_lose_nothing);

fn random_edits_lose_nothing(engine: Engine) {
    each_seed(engine, 8, |random, edits| {
        let mut run = Run::start(engine, random);
        while run.counts.get("edits").is_none_or(|&done| done < edits) {
            run.step();
        }
        run.finish();
        run.counts
    });
}

/// Runs a sequence of so many edits for each seed, side by side, and prints what each has counted.
pub fn each_seed(
    engine: Engine,
    usual_edits: usize,
    sequence: impl Fn(Rng, usize) -> BTreeMap<&'static str, usize> + Sync,
) {
    let seeds = std::env::var("SCAFFOLD_MODEL_SEEDS").unwrap_or("1".to_owned());
    let seeds: Vec<u64> = seeds.split('-').map(|seed| seed.parse().unwrap()).collect();
    let edits =
        std::env::var("SCAFFOLD_MODEL_EDITS").map_or(usual_edits, |edits| edits.parse().unwrap());
    let sequence = &sequence;
    std::thread::scope(|scope| {
        for seed in seeds[0]..=seeds[seeds.len() - 1] {
            // Each engine takes a path of its own.
            let random = Rng::with_seed(seed * 2 + u64::from(engine == Engine::Tofu));
            let name = format!("{}-{seed}", engine.program());
            let thread = std::thread::Builder::new().name(name.clone());
            thread
                .spawn_scoped(scope, move || {
                    println!("{name} counts {:?}", sequence(random, edits))
                })
                .unwrap();
        }
    });
}

struct Run {
    estate: Estate,
    random: Rng,
    world: World,
    earlier: Vec<World>,
    is_applied: bool,
    /// The `-replace` flags that the next apply needs. A skipped apply drops them.
    flags: Vec<String>,
    /// Since the last apply: the flags given, each with its entry's ID and its region, or none for all.
    approved: Vec<(String, Option<usize>, Option<String>)>,
    /// Since the last apply: the entries that were unprotected at some time.
    unprotected: BTreeSet<usize>,
    /// The entries and regions of what was forgotten, and the IDs of those objects.
    forgotten: BTreeSet<(usize, &'static str)>,
    unmanaged: BTreeSet<String>,
    counts: BTreeMap<&'static str, usize>,
}

impl Run {
    fn start(engine: Engine, mut random: Rng) -> Self {
        let world = World::new(&mut random);
        let estate = Estate::on_lab(engine, Project::new(""));
        let mut run = Self {
            estate,
            random,
            world: world.clone(),
            earlier: Vec::new(),
            is_applied: false,
            flags: Vec::new(),
            approved: Vec::new(),
            unprotected: BTreeSet::new(),
            forgotten: BTreeSet::new(),
            unmanaged: BTreeSet::new(),
            counts: BTreeMap::new(),
        };
        run.write(&world);
        run.estate.change("main", "generate");
        run.applied();
        run
    }

    fn count(&mut self, what: &'static str) {
        *self.counts.entry(what).or_default() += 1;
    }

    fn log(&self, what: &str) {
        println!(
            "{}: {what}",
            std::thread::current().name().unwrap_or_default()
        );
    }

    fn write(&self, world: &World) {
        let (project, tenant) = (&self.estate.project, &self.estate.eu);
        project.write(
            "inventory.yaml",
            world.inventory(
                &tenant.project,
                &tenant.auth_url,
                project.read("keys/ops.pub").trim(),
            ),
        );
    }

    fn step(&mut self) {
        let mut world = self.world.clone();
        let Some(edit) = world.edit(&self.earlier, &mut self.random) else {
            return;
        };
        // Bringing a forgotten object back takes its ID, which this model does not keep.
        if self
            .forgotten
            .iter()
            .any(|&(id, region)| world.count(id, region) > self.world.count(id, region))
        {
            return;
        }
        self.count("edits");
        self.write(&world);
        let Some(generated) = self.generate(edit, &world) else {
            self.write(&self.world);
            return self.count("refused");
        };
        self.earlier.push(std::mem::replace(&mut self.world, world));
        self.unprotected.extend(
            self.world
                .entries
                .iter()
                .filter(|entry| !entry.is_protected())
                .map(|entry| entry.id),
        );
        let forecast = Forecast::of(&generated, "main");
        self.flags = forecast.flags;
        let plan = self.plan();
        if self.is_applied {
            assert_eq!(forecast.actions, actions(&plan), "after: {edit}");
            self.count("forecasts compared");
        }
        // Whatever is forgotten, or replaced by a flag, would stand in the way of later edits.
        let must_apply = !self.flags.is_empty()
            || plan
                .actions()
                .iter()
                .any(|(address, words)| address.contains("instance") && words.contains("forget"));
        if must_apply || self.random.usize(..10) < 6 {
            self.apply(&plan);
        } else {
            self.is_applied = false;
            self.count("skipped applies");
        }
        if self.random.usize(..10) < 3 {
            self.prune();
        }
    }

    /// Gives the approvals that are asked for, or now and then declines. `None` if the edit stays refused.
    fn generate(&mut self, edit: &str, world: &World) -> Option<Value> {
        let (before, mut command) = (
            self.estate.project.tree(),
            "generate --format json".to_owned(),
        );
        let (removal, mut approved) = (
            ["--forget", "--destroy"][self.random.usize(..2)],
            Vec::new(),
        );
        loop {
            let output = self.estate.project.run(&command).json();
            if output["ok"] == true {
                self.log(&format!("{edit}: {command}"));
                self.approved.append(&mut approved);
                return Some(output);
            }
            assert!(
                before == self.estate.project.tree(),
                "a refused run changed files"
            );
            for refusal in output["diagnostics"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|found| found["severity"] == "error")
            {
                let mut ways = refusal["approvals"].as_array().unwrap().iter();
                let way = ways
                    .find(|way| way[0] == removal || way[0] == "--replace")
                    .filter(|_| self.random.usize(..12) > 0);
                let Some([flag, target]) =
                    way.map(|way| [0, 1].map(|at| way[at].as_str().unwrap()))
                else {
                    assert!(
                        refusal["code"] == "address-reused" || !refusal["approvals"][0].is_null(),
                        "{edit}: {refusal}"
                    );
                    self.log(&format!("{edit}: refused, {}", refusal["code"]));
                    return None;
                };
                assert!(
                    !command.contains(&format!("{flag} {target} ")),
                    "`{flag} {target}` did not approve {refusal}"
                );
                command = command.replace("--format", &format!("{flag} {target} --format"));
                let names = |entry: &&world::Entry| {
                    target.contains(&format!(":{}.{}", entry.kind, entry.key))
                };
                let entries = self
                    .world
                    .entries
                    .iter()
                    .chain(&world.entries)
                    .filter(names)
                    .map(|entry| Some(entry.id));
                let region = target.rsplit_once('/').map(|(_, region)| region.to_owned());
                approved.extend(
                    entries
                        .chain((!target.contains('.')).then_some(None))
                        .map(|id| (flag.to_owned(), id, region.clone())),
                );
                self.count("approvals");
            }
        }
    }

    /// The tree can be planned, and the plan harms nothing that was not given up.
    fn plan(&mut self) -> Plan {
        let plan = self
            .estate
            .root("main")
            .plan_with(&self.flags.iter().map(String::as_str).collect::<Vec<_>>());
        self.count("plans");
        let drift = plan.json["resource_drift"].as_array().into_iter().flatten();
        assert!(
            drift
                .into_iter()
                .all(|drift| drift["change"]["actions"][0] != "delete"),
            "something is stranded: {plan:?}"
        );
        for change in plan.json["resource_changes"]
            .as_array()
            .into_iter()
            .flatten()
        {
            let (actions, before) = (
                change["change"]["actions"].to_string(),
                &change["change"]["before"],
            );
            // Subnets and rules have no entry's name, or none of their own.
            let Some((id, region)) =
                origin(before).filter(|_| change["type"] != "openstack_networking_subnet_v2")
            else {
                continue;
            };
            let said = |flags: &[&str]| {
                let covers = |(flag, entry, place): &(String, Option<usize>, Option<String>)| {
                    flags.contains(&flag.as_str())
                        && entry.is_none_or(|entry| entry == id)
                        && place.as_ref().is_none_or(|place| place == region)
                };
                self.approved.iter().any(covers)
            };
            if actions.contains("delete") {
                assert!(
                    self.unprotected.contains(&id) || said(&["--destroy", "--replace"]),
                    "{} is lost unapproved: {plan:?}",
                    change["address"]
                );
            } else if actions.contains("forget") {
                assert!(
                    said(&["--forget"]),
                    "{} is forgotten unapproved: {plan:?}",
                    change["address"]
                );
                self.forgotten.insert((id, region));
            }
        }
        self.estate.review("main", &plan).ok();
        plan
    }

    fn apply(&mut self, plan: &Plan) {
        self.log(&format!("apply {plan:?}"));
        self.estate.root("main").apply_plan(plan);
        self.count("applies");
        let changes = plan.json["resource_changes"]
            .as_array()
            .into_iter()
            .flatten();
        for change in changes.filter(|change| change["change"]["actions"][0] == "forget") {
            let before = &change["change"]["before"];
            let (Some((_, region)), Some(id)) = (origin(before), before["id"].as_str()) else {
                continue;
            };
            if change["type"] == "openstack_compute_instance_v2" {
                // This fails if it is gone. Left alone, it would hold its network.
                self.estate
                    .eu
                    .api(region, "nova", "DELETE", &format!("/servers/{id}"), None);
            } else if change["type"] != "openstack_networking_subnet_v2" {
                self.unmanaged.insert(format!("{region} {id}"));
            }
        }
        self.applied();
    }

    fn applied(&mut self) {
        self.is_applied = true;
        self.flags.clear();
        self.approved.clear();
        self.unprotected = self
            .world
            .entries
            .iter()
            .filter(|entry| !entry.is_protected())
            .map(|entry| entry.id)
            .collect();
    }

    /// Pruning is tried whether or not the history was applied: it must tell by itself.
    fn prune(&mut self) {
        let pruned = self.estate.prune("main");
        self.log(&format!("prune exits {}", pruned.code));
        if pruned.code != 0 {
            assert!(
                !self.is_applied || pruned.stderr.contains("no stack has history"),
                "{}",
                pruned.stderr
            );
            return self.count("prunes refused");
        }
        self.count("prunes");
        let plan = self.plan();
        assert!(!self.is_applied || plan.is_empty(), "{plan:?}");
    }

    /// The cloud holds what the state holds and what was forgotten, and nothing else.
    fn finish(&mut self) {
        let plan = self.plan();
        self.apply(&plan);
        let state = self.estate.root("main").state();
        let resources = state["resources"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|resource| {
                resource["mode"] == "managed"
                    && resource["type"] != "openstack_networking_subnet_v2"
            });
        let managed = resources
            .map(|resource| &resource["instances"][0]["attributes"])
            .filter_map(|object| Some(format!("{} {}", origin(object)?.1, object["id"].as_str()?)));
        let mut in_cloud = BTreeSet::new();
        for region in REGIONS {
            for kind in [
                "servers",
                "keypairs",
                "server_groups",
                "volumes",
                "networks",
                "security_groups",
            ] {
                in_cloud.extend(
                    self.estate
                        .eu
                        .names(region, kind)
                        .into_values()
                        .map(|id| format!("{region} {id}")),
                );
            }
        }
        assert_eq!(in_cloud, managed.chain(self.unmanaged.clone()).collect());
    }
}

/// The entry and the region of an object.
fn origin(object: &Value) -> Option<(usize, &'static str)> {
    let id = object["name"]
        .as_str()?
        .strip_prefix('e')?
        .split('x')
        .next()?
        .parse()
        .ok()?;
    Some((
        id,
        REGIONS
            .into_iter()
            .find(|region| object["region"] == *region)?,
    ))
}
