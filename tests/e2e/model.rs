//! Random sequences of edits, approvals, applies, skipped applies and prunes, against the lab.
//!
//! SCAFFOLD_MODEL_SEEDS (such as `1-5`) and SCAFFOLD_MODEL_EDITS choose a longer run.

pub mod world;

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use serde_json::{Value, json};
use world::{DISKS, REGIONS, World};

use crate::estate::{Estate, Forecast, actions};
use crate::project::Project;
use crate::support::{Engine, Plan, Tenant, both_engines};

/// The types that have an entry's name, each with its collection in the cloud.
pub const MAIN_TYPES: [(&str, &str); 11] = [
    ("openstack_compute_instance_v2", "servers"),
    ("openstack_compute_keypair_v2", "keypairs"),
    ("openstack_compute_servergroup_v2", "server_groups"),
    ("openstack_blockstorage_volume_v3", "volumes"),
    ("openstack_images_image_v2", "images"),
    ("openstack_lb_loadbalancer_v2", "loadbalancers"),
    ("openstack_networking_floatingip_v2", "floatingips"),
    ("openstack_networking_network_v2", "networks"),
    ("openstack_networking_port_v2", "ports"),
    ("openstack_networking_router_v2", "routers"),
    ("openstack_networking_secgroup_v2", "security_groups"),
];

/// What would hold a network or a router once it is forgotten, with the call that removes it by hand.
const HOLDERS: [(&str, [&str; 3]); 6] = [
    (
        "openstack_compute_instance_v2",
        ["nova", "DELETE", "/servers/{id}"],
    ),
    (
        "openstack_lb_loadbalancer_v2",
        [
            "octavia",
            "DELETE",
            "/v2/lbaas/loadbalancers/{id}?cascade=true",
        ],
    ),
    (
        "openstack_networking_port_v2",
        ["neutron", "DELETE", "/v2.0/ports/{id}"],
    ),
    (
        "openstack_networking_floatingip_v2",
        ["neutron", "DELETE", "/v2.0/floatingips/{id}"],
    ),
    (
        "openstack_networking_router_route_v2",
        ["neutron", "PUT", "/v2.0/routers/{router}"],
    ),
    (
        "openstack_networking_router_interface_v2",
        [
            "neutron",
            "PUT",
            "/v2.0/routers/{router}/remove_router_interface",
        ],
    ),
];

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
        DISKS
            .iter()
            .for_each(|disk| estate.project.write(disk, "disk"));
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
            || plan.actions().iter().any(|(address, words)| {
                words.contains("forget") && HOLDERS.iter().any(|it| address.contains(it.0))
            });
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
            let Some((id, region)) = origin(&change["type"], before) else {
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
        let forgotten = changes.filter(|change| change["change"]["actions"][0] == "forget");
        for change in forgotten.clone() {
            let before = &change["change"]["before"];
            if let Some((_, region)) = origin(&change["type"], before)
                && HOLDERS.iter().all(|it| change["type"] != it.0)
            {
                self.unmanaged
                    .insert(format!("{region} {}", before["id"].as_str().unwrap()));
            }
        }
        for (resource_type, call) in HOLDERS {
            for change in forgotten.clone().filter(|it| it["type"] == resource_type) {
                self.remove_by_hand(&change["change"]["before"], call);
            }
        }
        self.applied();
    }

    /// This fails if the object is gone.
    fn remove_by_hand(&self, object: &Value, [service, method, path]: [&str; 3]) {
        let text = |name: &str| object[name].as_str().unwrap_or_default();
        let path = path
            .replace("{id}", text("id"))
            .replace("{router}", text("router_id"));
        let body = match method {
            "DELETE" => None,
            _ if object["next_hop"].is_string() => Some(json!({"router": {"routes": []}})),
            _ => Some(json!({"port_id": text("id")})),
        };
        self.estate
            .eu
            .api(text("region"), service, method, &path, body);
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
        let resources = state["resources"].as_array().unwrap().iter();
        let managed = resources
            .filter(|it| it["mode"] == "managed")
            .filter_map(|resource| {
                let object = &resource["instances"][0]["attributes"];
                Some(format!(
                    "{} {}",
                    origin(&resource["type"], object)?.1,
                    object["id"].as_str()?
                ))
            });
        assert_eq!(
            in_cloud(&self.estate.eu),
            managed.chain(self.unmanaged.clone()).collect()
        );
    }
}

/// The region and the ID of each entry's main object, by the cloud's word.
pub fn in_cloud(tenant: &Tenant) -> BTreeSet<String> {
    let mut in_cloud = BTreeSet::new();
    for region in REGIONS {
        for (_, kind) in MAIN_TYPES {
            let mut found = tenant.names(region, kind);
            // The other ports are those of instances, routers and load balancers.
            found.retain(|name, _| kind != "ports" || entry_of(name).is_some());
            in_cloud.extend(found.into_values().map(|id| format!("{region} {id}")));
        }
    }
    in_cloud
}

/// The entry and the region of an entry's main object. A floating IP has only a description.
fn origin(resource_type: &Value, object: &Value) -> Option<(usize, &'static str)> {
    MAIN_TYPES.iter().find(|main| resource_type == main.0)?;
    let name = object["name"].as_str().or(object["description"].as_str())?;
    let region = REGIONS.into_iter().find(|it| object["region"] == *it)?;
    Some((entry_of(name)?, region))
}

fn entry_of(name: &str) -> Option<usize> {
    name.strip_prefix('e')?.split_once('x')?.0.parse().ok()
}
