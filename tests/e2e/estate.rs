//! A project whose accounts are fresh tenants of the lab.

use std::collections::{BTreeMap, BTreeSet};

use crate::project::{Project, Run};
use crate::support::{Engine, Lab, Plan, Root, Tenant};

pub const EU: &str = "1a1a1a1a1a1a4a1a1a1a1a1a1a1a1a1a";
const US: &str = "2b2b2b2b2b2b4b2b2b2b2b2b2b2b2b2b";
const PRIVATE: &str = "3c3c3c3c3c3c4c3c3c3c3c3c3c3c3c3c";

pub struct Estate {
    pub project: Project,
    pub engine: Engine,
    pub eu: Tenant,
    pub us: Option<Tenant>,
}

impl Estate {
    /// Points the examples' invented projects at the lab, and changes nothing else.
    pub fn on_lab(engine: Engine, project: Project) -> Self {
        let (lab, mut text) = (Lab::get(), project.read("inventory.yaml"));
        let (eu, us) = (
            lab.tenant("eu"),
            text.contains(US).then(|| lab.tenant("us")),
        );
        for (id, tenant) in [(EU, Some(&eu)), (US, us.as_ref())] {
            if let Some(tenant) = tenant {
                text = text.replace(
                    id,
                    &format!("{}\n    auth_url: {}", tenant.project, tenant.auth_url),
                );
            }
        }
        let text = text
            .replace(PRIVATE, &eu.project)
            .replace("https://keystone.example.org:5000/v3", &eu.auth_url);
        project.write(
            "inventory.yaml",
            text.replace("RegionOne", "GRA11")
                .replace("shared-ssd", "classic-multiattach"),
        );
        Self {
            project,
            engine,
            eu,
            us,
        }
    }

    pub fn generated(engine: Engine, project: Project) -> Self {
        let estate = Self::on_lab(engine, project);
        estate.project.run("generate").ok();
        estate
    }

    /// With the credentials of every account that the tests have.
    pub fn root(&self, stack: &str) -> Root {
        self.root_of(&self.project, stack)
    }

    pub fn root_of(&self, project: &Project, stack: &str) -> Root {
        let accounts = ["eu", "europe", "dc"]
            .map(|key| (key, &self.eu))
            .into_iter()
            .chain(self.us.iter().map(|us| ("us", us)));
        let variables = accounts.flat_map(|(key, tenant)| {
            [
                (format!("TF_VAR_{key}_username"), &tenant.username),
                (format!("TF_VAR_{key}_password"), &tenant.password),
            ]
        });
        Root::new(self.engine, project.path(&format!("terraform/{stack}"))).envs(variables)
    }

    /// Generates, holds the forecast against the real plan and `review`, and applies.
    #[track_caller]
    pub fn change(&self, stack: &str, command: &str) -> Plan {
        let generated = self
            .project
            .run(&format!("{command} --format json"))
            .ok()
            .json();
        let (root, forecast) = (self.root(stack), Forecast::of(&generated, stack));
        let plan = root.plan_with(
            &forecast
                .flags
                .iter()
                .map(String::as_str)
                .collect::<Vec<_>>(),
        );
        assert_eq!(
            forecast.actions,
            actions(&plan),
            "the forecast is on the left"
        );
        self.review(stack, &plan).ok();
        root.apply_plan(&plan);
        plan
    }

    pub fn review(&self, stack: &str, plan: &Plan) -> Run {
        self.project
            .run_with(&["review", "-", "--stack", stack], &plan.json.to_string())
    }

    pub fn prune(&self, stack: &str) -> Run {
        self.project.run_with(
            &["prune", "--state", "-"],
            &self.root(stack).state().to_string(),
        )
    }
}

pub type Actions = BTreeMap<String, BTreeSet<String>>;

pub fn actions(plan: &Plan) -> Actions {
    plan.actions()
        .into_iter()
        .map(|(address, words)| (address, words.into_iter().map(str::to_owned).collect()))
        .collect()
}

pub struct Forecast {
    pub actions: Actions,
    /// The `-replace` flags that it asks for.
    pub flags: Vec<String>,
}

impl Forecast {
    pub fn of(generated: &serde_json::Value, stack: &str) -> Self {
        let mut forecast = Self {
            actions: Actions::new(),
            flags: Vec::new(),
        };
        let changes = generated["forecast"].as_array().unwrap().iter();
        for change in changes.filter(|change| {
            change["stack"] == stack
                && change["action"] != "ignored"
                && change["action"] != "unprotect"
        }) {
            let [address, action] =
                ["address", "action"].map(|key| change[key].as_str().unwrap().to_owned());
            forecast.flags.extend(
                (change["needs_replace_flag"] == true).then(|| format!("-replace={address}")),
            );
            forecast.actions.entry(address).or_default().insert(action);
        }
        forecast
    }
}
