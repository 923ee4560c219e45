//! An adopted inventory must build the same estate again, and take the first edits.
//!
//! SCAFFOLD_MODEL_SEEDS (such as `1-5`) chooses more random estates.

mod hand_written;
mod picture;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde_json::{Value, json};

use hand_written::USER_DATA;

use crate::estate::Estate;
use crate::inventories::HEAD;
use crate::model::each_seed;
use crate::project::Project;
use crate::support::{Engine, Root, Tenant, both_engines};

both_engines!(the_cases_are_recipes, a_random_estate_is_a_recipe);

const REGION: &str = "GRA11";
const TWIN: &str = "SBG5";
const PROVIDER: &str = r#"terraform {
  required_providers {
    openstack = { source = "terraform-provider-openstack/openstack" }
  }
}

provider "openstack" {
  cloud  = "eu"
  region = "GRA11"
}
"#;

/// Each is a module of one estate. `association-forgotten` has the resources of `sensitive-address`.
fn the_cases_are_recipes(engine: Engine) {
    let old = Project::empty();
    let mut code =
        "output \"where\" {\n  value = module.sensitive-address.where\n  sensitive = true\n}\n"
            .to_owned();
    for case in
        std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/adopt")).unwrap()
    {
        let folder = case.unwrap().path();
        let name = folder.file_name().unwrap().to_str().unwrap();
        if let Ok(text) = std::fs::read(folder.join("main.tf"))
            && name != "association-forgotten"
        {
            old.write(&format!("{name}/main.tf"), text);
            code += &format!("module \"{name}\" {{\n  source = \"./{name}\"\n}}\n");
        }
    }
    let trial = Trial::adopt(engine, &old, &code, &["crew"]);
    // The one address that was chosen inside the pool is the one difference, and the report names it.
    assert!(
        trial.report.contains("`instances.resolver`")
            && trial.report.contains("address was chosen")
    );
    trial.assert_builds_the_same();
    trial.take_edits("--replace instances.door --replace instances.clerk --replace volumes.ledger --replace instances.crew.1");
}

fn a_random_estate_is_a_recipe(engine: Engine) {
    each_seed(engine, 0, |mut random, _| {
        let written = hand_written::estate(&mut random);
        println!("{}", written.code);
        let trial = Trial::adopt(
            engine,
            &Project::empty(),
            &written.code,
            &written.with_user_data,
        );
        trial.assert_builds_the_same();
        trial.take_edits("--replace instances.web");
        BTreeMap::from([("resources", written.code.matches("resource \"").count())])
    });
}

struct Trial {
    estate: Estate,
    /// What `adopt` printed.
    report: String,
    /// The addresses that the old code gave its ports.
    chosen: BTreeSet<String>,
}

impl Trial {
    /// Applies hand-written code, adopts its state, and applies the moves.
    fn adopt(engine: Engine, old: &Project, code: &str, with_user_data: &[&str]) -> Self {
        let estate = empty_estate(engine);
        old.write("main.tf", format!("{PROVIDER}{code}"));
        old.write("clouds.yaml", estate.eu.clouds_yaml("eu"));
        let root = Root::new(engine, old.path(""));
        root.apply();
        // A state tells of what happened after its own resources were made only once it is refreshed.
        root.apply();
        let state = root.state();
        let project = &estate.project;
        project.write("init.yaml", USER_DATA);
        project.write("terraform/main/terraform.tfstate", state.to_string());
        let flags: String = with_user_data
            .iter()
            .map(|key| format!(" --user-data {key}=init.yaml"))
            .collect();
        let report = project
            .run(&format!(
                "adopt --state terraform/main/terraform.tfstate{flags}"
            ))
            .ok()
            .stdout;
        println!("{report}{}", project.read("inventory.yaml"));
        let plan = estate.root("main").apply();
        assert!(
            plan.actions()
                .values()
                .flatten()
                .all(|it| ["move", "update"].contains(it)),
            "{plan:?}"
        );
        Self {
            chosen: chosen_addresses(&state),
            estate,
            report,
        }
    }

    fn assert_builds_the_same(&self) {
        let again = empty_estate(self.estate.engine);
        let inventory = self.estate.project.read("inventory.yaml");
        again.project.write(
            "inventory.yaml",
            inventory.replace(&self.estate.eu.project, &again.eu.project),
        );
        again.project.write("init.yaml", USER_DATA);
        again.change("main", "generate");
        let [old, new] =
            [&self.estate.eu, &again.eu].map(|tenant| picture::of(tenant, REGION, &self.chosen));
        let differing: Vec<_> = old.symmetric_difference(&new).collect();
        assert!(old.len() > 5 && differing.is_empty(), "{differing:#?}");
    }

    /// One more copy of each entry, a replacement, and a new region.
    fn take_edits(&self, replacements: &str) {
        let (estate, servers) = (&self.estate, || self.estate.eu.names(REGION, "servers"));
        let settles = |command: &str| {
            estate.change("main", command);
            let plan = estate.root("main").plan();
            assert!(plan.is_empty(), "after `{command}`: {}", plan.text);
        };
        let before = servers();
        add_a_copy_to_each(&estate.project);
        settles("generate");
        let grown = servers();
        assert!(grown.len() > before.len() && before.iter().all(|(name, id)| grown[name] == *id));

        let picture = picture::of(&estate.eu, REGION, &self.chosen);
        settles(&format!("generate {replacements}"));
        assert_ne!(servers(), grown);
        assert_eq!(picture::of(&estate.eu, REGION, &self.chosen), picture);

        settles(&format!("region add eu {TWIN} --like {REGION}"));
        assert!(estate.eu.names(TWIN, "servers").keys().eq(grown.keys()));
    }
}

/// With the group that one case looks up.
fn empty_estate(engine: Engine) -> Estate {
    let estate = Estate::on_lab(
        engine,
        Project::new(&format!("{HEAD}stacks:\n  main: {{}}\n")),
    );
    for region in [REGION, TWIN] {
        add_group(&estate.eu, region);
    }
    estate
}

fn add_group(tenant: &Tenant, region: &str) {
    let group = json!({"security_group": {"name": "outside"}});
    tenant.api(
        region,
        "neutron",
        "POST",
        "/v2.0/security-groups",
        Some(group),
    );
}

fn chosen_addresses(state: &Value) -> BTreeSet<String> {
    let resources = state["resources"].as_array().unwrap().iter();
    let objects = resources.flat_map(|it| it["instances"].as_array().unwrap());
    let addresses = objects.filter_map(|it| it["attributes"]["fixed_ip"][0]["ip_address"].as_str());
    addresses
        .filter(|it| !it.is_empty())
        .map(str::to_owned)
        .collect()
}

fn add_a_copy_to_each(project: &Project) {
    let mut text = String::new();
    for (index, piece) in project.read("inventory.yaml").split("copies: ").enumerate() {
        text += &match piece.split_at(1) {
            _ if index == 0 => piece.to_owned(),
            ("[", rest) => format!("copies: [9, {rest}"),
            (count, rest) => format!("copies: {}{rest}", count.parse::<u8>().unwrap() + 1),
        };
    }
    project.write("inventory.yaml", text);
}
