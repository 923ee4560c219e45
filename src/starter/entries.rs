//! The entries that a new project starts with, as `kind -> key -> fields`.
//!
//! Each account's come from `templates/new/entries/PROVIDER.yaml`. The template sees only yes and
//! no. The user's own text is filled in after parsing, so that it stays text.

use heck::AsKebabCase;
use serde_json::{Map, Value, json};

use super::answers::{Answers, Member, StarterChoice};
use super::templates;
use crate::catalog::CLOUDS;
use crate::diagnostic::Diagnostics;
use crate::estate::merge;
use crate::yaml;

pub const KEY_FILE: &str = "keys/ops.pub";

/// What each environment has of its own.
pub fn per_environment(answers: &Answers) -> Value {
    // The kinds of one provider stand together, in whatever order the accounts were given.
    let mut members = Vec::from_iter(&answers.members);
    members.sort_by_key(|member| {
        let provider = member.account.cloud.site_provider();
        CLOUDS.iter().position(|cloud| cloud.has_provider(provider))
    });
    section("per_environment", members, answers)
}

/// What exists once, however many environments there are.
pub fn shared(answers: &Answers) -> Value {
    section("shared", Vec::from_iter(&answers.members), answers)
}

fn section(name: &str, members: Vec<&Member>, answers: &Answers) -> Value {
    let mut by_kind = Map::new();
    for member in members {
        let template = format!("entries/{}.yaml", member.account.cloud.site_provider());
        let text = templates::render(&template, &conditions(member, answers));
        let document = yaml::parse(&text, 0, &mut Diagnostics::default());
        let sections = document.expect("the template is YAML").to_json();
        merge(
            &mut by_kind,
            filled(&sections[name], &words(member, answers)),
        );
    }
    by_kind.into()
}

fn conditions(member: &Member, answers: &Answers) -> Value {
    json!({
        "has_key": answers.public_key.is_some(),
        "has_network": answers.has_server() || answers.resources.contains(&StarterChoice::Network),
        "has_server": answers.has_server(),
        // Environments share a project, so each name then says whose it is.
        "has_environments": answers.environments.len() > 1,
        "imports_vrack": member.vrack.is_some(),
        "imports_project": member.project_name.is_some(),
        "joins_external_network": member.account.cloud.instances_join_external_network,
    })
}

/// What each placeholder of a template stands for.
fn words(member: &Member, answers: &Answers) -> Value {
    let account = &member.account;
    let web = key("web", member, answers);
    json!({
        "$account": account.name,
        "$site": format!("{}/{}", account.name, account.first_region()),
        "$core": key("core", member, answers),
        "$vrack": member.vrack,
        "$project": key("project", member, answers),
        "$project_id": account.project,
        "$project_name": member.project_name,
        "$name_by_stack": format!("{}-{{stack}}", answers.name),
        "$key_name": format!("{}-ops", AsKebabCase(&answers.name)),
        "$key_file": KEY_FILE,
        "$web": web,
        "$web_by_stack": format!("{{stack}}-{web}"),
        "$flavor": member.flavor,
        "$image": member.image,
    })
}

/// In kebab case, since it is also a name in the cloud, and some clouds take no other.
fn key(word: &str, member: &Member, answers: &Answers) -> String {
    if answers.members.len() == 1 {
        word.to_owned()
    } else {
        format!("{word}-{}", AsKebabCase(&member.account.name))
    }
}

fn filled(value: &Value, words: &Value) -> Value {
    match value {
        Value::String(text) => words.get(text).unwrap_or(value).clone(),
        Value::Object(fields) => fields
            .iter()
            .map(|(key, value)| (words[key].as_str().unwrap_or(key), filled(value, words)))
            .collect(),
        _ => value.clone(),
    }
}
