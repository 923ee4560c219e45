//! The files of a new project, before anything is generated.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};
use tera::{Context, Tera};

use super::{Answers, Backend, Ci, Member, entries};
use crate::model::Cloud;
use crate::yaml::write;
use crate::{inventory, schema};

pub const KEY_FILE: &str = "keys/ops.pub";
const SCHEMA_FILE: &str = "inventory.schema.json";
/// The files that every project gets beside its inventory.
pub const COMPANIONS: [&str; 3] = ["README.md", ".gitignore", SCHEMA_FILE];

const BLUEPRINT: &str = "base";
const SHARED_STACK: &str = "shared";

impl Answers {
    /// The inventory and the files that it names.
    pub fn inventory_files(&self) -> BTreeMap<String, String> {
        let answers = self.with_stand_ins();
        let inventory = render(
            include_str!("../../templates/new/inventory.yaml"),
            &answers.context(),
        );
        let key = answers.public_key.map(|text| (KEY_FILE.to_owned(), text));
        key.into_iter()
            .chain([(inventory::FILE.to_owned(), inventory)])
            .collect()
    }

    /// Adds the README and the rest to an inventory's files, and points editors at the schema.
    pub fn with_companions(&self, mut files: BTreeMap<String, String>) -> BTreeMap<String, String> {
        let texts = [
            render(
                include_str!("../../templates/new/README.md"),
                &json!({"name": self.name}),
            ),
            include_str!("../../templates/new/gitignore").to_owned(),
            format!("{:#}\n", schema::editor()),
        ];
        let job = self.ci.file().map(|(path, text)| (path, text.to_owned()));
        for (path, text) in COMPANIONS.into_iter().zip(texts).chain(job) {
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
            for Member {
                account,
                flavor,
                image,
                ..
            } in &mut answers.members
            {
                let network =
                    (account.cloud == Cloud::Openstack).then_some(&mut account.external_network);
                for name in [flavor, image].into_iter().chain(network) {
                    name.get_or_insert_with(|| "stand-in".into());
                }
            }
        }
        answers
    }

    fn context(&self) -> Value {
        let account = |member: &Member| json!({"key": write::key(&member.account.name), "text": indented(&member.account.to_json())});
        let (blueprints, stacks) = self.owners();
        json!({
            "name": write::scalar(&self.name),
            "accounts": self.members.iter().map(account).collect::<Value>(),
            "first_region": self.members.iter().find(|member| member.account.cloud != Cloud::Ibm).map(|member| write::key(member.account.first_region())),
            "is_ibm": self.members.iter().all(|member| member.account.cloud == Cloud::Ibm),
            "sections": [{"name": "blueprints", "owners": blueprints}, {"name": "stacks", "owners": stacks}],
        })
    }

    /// The blueprints and the stacks. One environment needs no blueprint.
    fn owners(&self) -> (Vec<Value>, Vec<Value>) {
        let (mut own, shared) = (entries::per_environment(self), entries::shared(self));
        let mut settings = json!({});
        let (bucket, region) = (&self.state_bucket, &self.state_region);
        match self.backend {
            Backend::Local => {}
            Backend::OvhS3 => {
                settings["backend"]["ovh_s3"] = json!({"bucket": bucket, "region": region})
            }
            Backend::S3 => {
                settings["backend"]["s3"] =
                    json!({"bucket": bucket, "region": region, "use_lockfile": true})
            }
        }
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
        let stack = |name: &String| {
            owner(
                name,
                &settings,
                if name == SHARED_STACK { &shared } else { &none },
            )
        };
        stacks.extend(self.environments.iter().map(stack));
        (vec![owner(BLUEPRINT, &none, &own)], stacks)
    }
}

impl Ci {
    fn file(self) -> Option<(&'static str, &'static str)> {
        match self {
            Self::None => None,
            Self::Github => Some((
                ".github/workflows/scaffold.yml",
                include_str!("../../templates/new/github.yml"),
            )),
            Self::Gitlab => Some((
                ".gitlab-ci.yml",
                include_str!("../../templates/new/gitlab.yml"),
            )),
        }
    }
}

fn owner(key: &str, settings: &Value, by_kind: &Value) -> Value {
    let text = |(key, value): (&String, &Value)| indented(&json!({key: value}));
    let kinds: Map<_, _> = pairs(by_kind)
        .map(|pair| (pair.0.clone(), text(pair).into()))
        .collect();
    json!({"key": write::key(key), "settings": pairs(settings).map(text).collect::<Value>(), "kinds": kinds})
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

fn render(template: &str, context: &Value) -> String {
    let context = Context::from_serialize(context).expect("the context is a map");
    Tera::one_off(template, &context, false).expect("the built-in template fits its context")
}
