//! The files of a new project, before anything is generated.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::answers::{Answers, Backend, Member};
use super::entries::{self, KEY_FILE};
use super::templates::{self, render};
use crate::names::Engine;
use crate::yaml::write;
use crate::{inventory, schema};

const SCHEMA_FILE: &str = "inventory.schema.json";
/// The files that every project gets beside its inventory.
pub const COMPANIONS: [&str; 3] = ["README.md", ".gitignore", SCHEMA_FILE];

const BLUEPRINT: &str = "base";
const SHARED_STACK: &str = "shared";

impl Answers {
    /// The inventory and the files that it names.
    pub fn inventory_files(&self) -> BTreeMap<String, String> {
        let answers = self.with_stand_ins();
        let inventory = render("inventory.yaml", &answers.context());
        let key = answers.public_key.map(|text| (KEY_FILE.to_owned(), text));
        key.into_iter()
            .chain([(inventory::FILE.to_owned(), inventory)])
            .collect()
    }

    /// An example's files, with the engine named below the project's name unless it is the default.
    pub fn with_engine(&self, mut files: BTreeMap<String, String>) -> BTreeMap<String, String> {
        if self.engine != Engine::default()
            && let Some(text) = files.get_mut(inventory::FILE)
            && let Some(name) = text.lines().find(|line| line.starts_with("name:"))
        {
            *text = text.replacen(
                &format!("\n{name}\n"),
                &format!("\n{name}\nengine: {}\n", self.engine),
                1,
            );
        }
        files
    }

    /// Adds the README and the rest to an inventory's files, and points editors at the schema.
    pub fn with_companions(&self, mut files: BTreeMap<String, String>) -> BTreeMap<String, String> {
        let texts = [
            render(
                "README.md",
                &json!({"name": self.name, "engine": self.engine.program()}),
            ),
            templates::text("gitignore").to_owned(),
            schema::editor(),
        ];

        for (path, text) in COMPANIONS.into_iter().zip(texts) {
            files.entry(path.to_owned()).or_insert(text);
        }
        if let Some(text) = files.get_mut(inventory::FILE) {
            text.insert_str(
                0,
                &format!("# yaml-language-server: $schema={SCHEMA_FILE}\n"),
            );
        }
        files
    }

    /// With a valid value in place of each answer still to come.
    fn with_stand_ins(&self) -> Self {
        let mut answers = self.clone();
        answers.state_bucket.get_or_insert_with(|| "state".into());
        answers.state_region.get_or_insert_with(|| "GRA".into());
        if self.has_server() {
            answers.public_key.get_or_insert_with(|| {
                format!("ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI{}", "A".repeat(43))
            });
            answers.members.iter_mut().for_each(add_server_stand_ins);
        }
        answers
    }

    fn context(&self) -> Value {
        let (blueprints, stacks) = self.owners();
        json!({
            "name": write::scalar(&self.name),
            "engine": self.engine.program(),
            "accounts": self.members.iter().map(account).collect::<Value>(),
            "first_region_with": self.first_regions(),
            "sections": [{"name": "blueprints", "owners": blueprints}, {"name": "stacks", "owners": stacks}],
        })
    }

    /// By provider, the first region that has it, for the example at the end of the inventory.
    fn first_regions(&self) -> BTreeMap<&str, String> {
        let mut regions = BTreeMap::new();
        for Member { account, .. } in &self.members {
            let region = write::key(account.first_region());
            regions
                .entry(account.cloud.site_provider())
                .or_insert(region);
        }
        regions
    }

    /// The blueprints and the stacks. One environment needs no blueprint.
    fn owners(&self) -> (Vec<Value>, Vec<Value>) {
        let (mut own, shared) = (entries::per_environment(self), entries::shared(self));
        let mut settings = self.stack_settings();
        if let [only] = self.environments.as_slice() {
            pairs(&shared).for_each(|(kind, entries)| own[kind] = entries.clone());
            return (Vec::new(), vec![owner(only, &settings, &own)]);
        }
        let mut stacks = Vec::new();
        let is_listed = self.environments.iter().any(|name| name == SHARED_STACK);
        if pairs(&shared).next().is_some() && !is_listed {
            stacks.push(owner(SHARED_STACK, &settings, &shared));
        }
        settings["use"] = json!([BLUEPRINT]);
        let none = json!({});
        for name in &self.environments {
            let entries = if name == SHARED_STACK { &shared } else { &none };
            stacks.push(owner(name, &settings, entries));
        }
        (vec![owner(BLUEPRINT, &none, &own)], stacks)
    }

    fn stack_settings(&self) -> Value {
        let (bucket, region) = (&self.state_bucket, &self.state_region);
        let backend = match self.backend {
            Backend::Local => return json!({}),
            Backend::OvhS3 => json!({"ovh_s3": {"bucket": bucket, "region": region}}),
            Backend::S3 => {
                json!({"s3": {"bucket": bucket, "region": region, "use_lockfile": true}})
            }
        };
        json!({"backend": backend})
    }
}

fn add_server_stand_ins(member: &mut Member) {
    const NAME: &str = "stand-in";
    member.flavor.get_or_insert(NAME.into());
    member.image.get_or_insert(NAME.into());
    if member.account.cloud.needs_external_network() {
        member.account.external_network.get_or_insert(NAME.into());
    }
}

fn account(member: &Member) -> Value {
    let account = &member.account;
    json!({"key": write::key(&account.name), "text": indented(&account.to_json())})
}

fn owner(key: &str, settings: &Value, by_kind: &Value) -> Value {
    let settings: Value = pairs(settings).map(pair_text).collect();
    let kinds: Map<_, _> = pairs(by_kind)
        .map(|pair| (pair.0.clone(), pair_text(pair).into()))
        .collect();
    json!({"key": write::key(key), "settings": settings, "kinds": kinds})
}

fn pair_text((key, value): (&String, &Value)) -> String {
    indented(&json!({key: value}))
}

fn pairs(map: &Value) -> impl Iterator<Item = (&String, &Value)> {
    map.as_object().into_iter().flatten()
}

/// As the value of an account, a blueprint or a stack.
fn indented(value: &Value) -> String {
    write::document(value)
        .lines()
        .map(|line| format!("    {line}"))
        .collect::<Vec<_>>()
        .join("\n")
}
