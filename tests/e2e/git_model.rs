//! Random edits on branches, with reverts, merges, cherry-picks and lies, against one state on the lab.
//!
//! SCAFFOLD_MODEL_SEEDS (such as `1-5`) and SCAFFOLD_MODEL_EDITS choose a longer run.

use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use serde_json::Value;

use crate::estate::Estate;
use crate::inventories::with_stack;
use crate::model::each_seed;
use crate::project::Project;
use crate::support::{Engine, Plan, both_engines};

both_engines!(nothing_protected_is_lost_under_git);

/// Each holds at most one volume, on a line of its own, so that git can merge most inventories.
const SLOTS: usize = 6;
const REGIONS: [&str; 2] = ["GRA11", "SBG5"];
const BRANCHES: [&str; 2] = ["main", "side"];

fn nothing_protected_is_lost_under_git(engine: Engine) {
    each_seed(engine, 12, |random, edits| {
        let mut team = Team::start(engine, random);
        while team.counts.get("edits").is_none_or(|&done| done < edits) {
            team.step();
        }
        team.deploy();
        team.counts
    });
}

/// A volume is known by a number, which is in its name and starts each key that it ever has.
struct Team {
    estate: Estate,
    random: Rng,
    branch: usize,
    numbers: usize,
    /// The volumes that someone has said may be destroyed, in the history of a commit, by that commit.
    given_up: BTreeMap<String, BTreeSet<(usize, &'static str)>>,
    /// Those since the last commit.
    giving_up: BTreeSet<(usize, &'static str)>,
    counts: BTreeMap<&'static str, usize>,
}

impl Team {
    fn start(engine: Engine, random: Rng) -> Self {
        let slots: String = (0..SLOTS)
            .map(|slot| format!("  # slot {slot}\n  #\n  #\n"))
            .collect();
        let entries = format!(
            "preflight: false\nvolumes:\n  v0k0: {{in: all, name: v0, size: 1}}\n  #\n{slots}"
        );
        let estate = Estate::on_lab(
            engine,
            Project::new(&(with_stack(&entries) + "guard: true\n")),
        );
        estate.change("prod", "generate");
        estate
            .project
            .under_git()
            .git("branch side")
            .git("tag applied");
        Self {
            estate,
            random,
            branch: 0,
            numbers: 0,
            given_up: BTreeMap::new(),
            giving_up: BTreeSet::new(),
            counts: BTreeMap::new(),
        }
    }

    fn count(&mut self, what: &'static str) {
        println!(
            "{}: {what}",
            std::thread::current().name().unwrap_or_default()
        );
        *self.counts.entry(what).or_default() += 1;
    }

    fn project(&self) -> &Project {
        &self.estate.project
    }

    fn step(&mut self) {
        let other = BRANCHES[1 - self.branch];
        let is_done = match self.random.usize(..12) {
            0 | 1 => {
                self.project().git(&format!("checkout {other}"));
                self.branch = 1 - self.branch;
                self.count("switches");
                true
            }
            2 | 3 => self.with_git("merges", &format!("merge --no-commit --no-ff {other}")),
            4 => self.with_git("reverts", "revert --no-commit HEAD"),
            5 => self.with_git("cherry-picks", &format!("cherry-pick --no-commit {other}")),
            _ => self.edit(),
        };
        if !is_done {
            self.giving_up.clear();
            self.project().git("reset --hard").git("clean -d --force");
            return;
        }
        self.count("edits");
        self.commit();
        if self.random.usize(..10) < 4 {
            self.deploy();
        }
    }

    fn commit(&mut self) {
        let project = &self.estate.project;
        if project.has(".git/MERGE_HEAD")
            || !project.try_git("status --porcelain").unwrap().is_empty()
        {
            project.commit();
        }
        project.run("generate --check").ok();
        let commit = project.try_git("rev-parse HEAD").unwrap();
        self.given_up
            .entry(commit)
            .or_default()
            .append(&mut self.giving_up);
    }

    /// False if there is nothing to do, or the inventory itself is in conflict.
    fn with_git(&mut self, what: &'static str, command: &str) -> bool {
        let is_first = self.project().try_git("rev-parse HEAD^").is_err();
        let is_root_picked = what == "cherry-picks"
            && self
                .project()
                .try_git(&format!("rev-parse {}^", BRANCHES[1 - self.branch]))
                .is_err();
        if (what == "reverts" && is_first) || is_root_picked {
            return false;
        }
        let _ = self.project().try_git(command);
        let is_changed = !self
            .project()
            .try_git("status --porcelain")
            .unwrap()
            .is_empty();
        if !is_changed
            || self.project().read("inventory.yaml").contains("<<<<<<<")
            || !self.generate("generate", false)
        {
            return false;
        }
        if what == "merges" {
            self.project()
                .run("diff HEAD")
                .never_says("history-missing");
        }
        self.count(what);
        true
    }

    fn edit(&mut self) -> bool {
        let inventory = self.project().read("inventory.yaml");
        let slot = format!("      # slot {}\n", self.random.usize(..SLOTS));
        let line = inventory
            .split(&slot)
            .nth(1)
            .unwrap()
            .split_inclusive('\n')
            .next()
            .unwrap();
        self.numbers += 1;
        let fresh = self.numbers;
        if self.random.usize(..10) == 0 {
            let (from, to) = if inventory.contains("SBG5") {
                ("GRA11, SBG5", "GRA11")
            } else {
                ("[GRA11]", "[GRA11, SBG5]")
            };
            self.project().edit(from, to);
            return self.generate("generate", true);
        }
        let Some((key, fields)) = line.trim().split_once(": ") else {
            let entry = format!("      v{fresh}k0: {{in: all, name: v{fresh}, size: 1}}\n");
            self.project().edit(&slot, &(slot.clone() + &entry));
            return self.generate("generate", false);
        };
        let number = number_in(key).unwrap();
        match self.random.usize(..6) {
            0 | 1 => self.generate(&format!("rename volumes.{key} v{number}k{fresh}"), false),
            2 if !fields.contains("protect") => {
                self.give_up(Some(number), None);
                self.project()
                    .edit(line, &line.replace("size: 1", "size: 1, protect: false"));
                self.generate("generate", false)
            }
            3 if !fields.contains("args") => {
                self.project().edit(
                    line,
                    &line.replace("size: 1", "size: 1, args: {availability_zone: nova}"),
                );
                self.generate("generate", true)
            }
            _ => {
                self.project().edit(line, "");
                self.generate("generate", true)
            }
        }
    }

    fn give_up(&mut self, number: Option<usize>, region: Option<&str>) {
        for each in (0..=self.numbers).filter(|each| number.is_none_or(|it| it == *each)) {
            let regions = REGIONS
                .into_iter()
                .filter(|each| region.is_none_or(|it| it == *each));
            self.giving_up.extend(regions.map(|region| (each, region)));
        }
    }

    /// Takes one of the ways out of each refusal. False if one has none that is true, and no lie is allowed.
    fn generate(&mut self, command: &str, may_lie: bool) -> bool {
        let mut command = format!("{command} --format json");
        loop {
            let output = self.project().run(&command).json();
            let mut diagnostics = output["diagnostics"].as_array().unwrap().iter();
            let Some(refusal) = diagnostics.find(|found| found["severity"] == "error") else {
                return true;
            };
            let ways: Vec<[&str; 2]> = refusal["approvals"]
                .as_array()
                .unwrap()
                .iter()
                .map(|way| [0, 1].map(|at| way[at].as_str().unwrap_or_default()))
                .filter(|[flag, _]| may_lie || *flag != "--unapplied")
                .collect();
            let Some([flag, target]) = self.random.choice(ways) else {
                println!("{command}: {refusal}");
                let code = refusal["code"].as_str().unwrap();
                assert!(
                    ["address-reused", "forgotten-returns"].contains(&code),
                    "{refusal}"
                );
                self.count("refused");
                return false;
            };
            assert!(
                !command.contains(&format!(" {flag} {target} ")),
                "`{flag} {target}` did not approve {refusal}"
            );
            command += &format!(" {flag} {target} ");
            match flag {
                "--destroy" | "--replace" => {
                    let entry = target
                        .split_once("volumes.")
                        .map(|(_, key)| number_in(key).unwrap());
                    self.give_up(entry, target.rsplit_once('/').map(|(_, region)| region));
                }
                "--unapplied" => self.count("lies"),
                _ => {}
            }
        }
    }

    /// Applies this branch, as a pipeline would: with no `diff` and no `review` before it.
    fn deploy(&mut self) {
        let root = self.estate.root("prod");
        let plan = root.try_plan().or_else(|error| {
            let is_known = [
                "Instance cannot be destroyed",
                "Provider configuration not present",
            ]
            .iter()
            .any(|it| error.contains(it));
            assert!(is_known, "{error}");
            self.project()
                .run_with(&["explain", &error], "")
                .ok()
                .says("generate --since");
            self.count("plans stopped");
            self.follow_advice();
            root.try_plan()
        });
        let plan = plan.unwrap_or_else(|error| panic!("the advice does not lead on: {error}"));
        self.apply(&plan);
        self.project().git("tag --force applied");
        if self.random.usize(..10) < 3 && self.estate.prune("prod").code == 0 {
            self.count("prunes");
            self.commit();
            self.project().git("tag --force applied");
        }
    }

    /// What was forgotten and comes back is made anew here, since this model keeps no IDs.
    fn follow_advice(&mut self) {
        let mut command = "generate --since applied".to_owned();
        let output = self.project().run("diff applied --format json").json();
        for found in output["diagnostics"].as_array().unwrap() {
            if found["code"] == "forgotten-returns" {
                command += &format!(
                    " --unapplied {}",
                    found["approvals"][0][1].as_str().unwrap()
                );
            }
        }
        assert!(self.generate(&command, false), "{output}");
        self.commit();
    }

    fn apply(&mut self, plan: &Plan) {
        let before = self.in_cloud();
        self.estate.root("prod").apply_plan(plan);
        self.count("applies");
        let after = self.in_cloud();
        // What the applied revision had given up counts too, since it may be unprotected there.
        let commits = self.project().try_git("rev-list HEAD applied").unwrap();
        let mut given_up: BTreeSet<_> = commits
            .lines()
            .filter_map(|commit| self.given_up.get(commit))
            .flatten()
            .copied()
            .collect();
        given_up.extend(self.picked());
        for (id, volume) in before.iter().filter(|(id, _)| !after.contains_key(*id)) {
            assert!(
                given_up.contains(volume),
                "{volume:?}, {id}, is lost unapproved: {plan:?}"
            );
            self.count("approved losses");
        }
    }

    /// A cherry-pick brings approvals along without their commit, so then those of any commit count.
    fn picked(&self) -> Vec<(usize, &'static str)> {
        let all = self.given_up.values().flatten().copied();
        all.filter(|_| self.counts.contains_key("cherry-picks"))
            .collect()
    }

    /// Each volume's number and region, by its ID.
    fn in_cloud(&self) -> BTreeMap<String, (usize, &'static str)> {
        let mut volumes = BTreeMap::new();
        for region in REGIONS {
            let answer: Value = self
                .estate
                .eu
                .api(region, "cinder", "GET", "/volumes", None);
            for volume in answer["volumes"].as_array().unwrap() {
                let [id, name] = ["id", "name"].map(|key| volume[key].as_str().unwrap());
                volumes.insert(id.to_owned(), (number_in(name).unwrap(), region));
            }
        }
        volumes
    }
}

/// The number in `v12`, `v12k3` or `v12k3@eu/SBG5`.
fn number_in(text: &str) -> Option<usize> {
    text.strip_prefix('v')?.split('k').next()?.parse().ok()
}
