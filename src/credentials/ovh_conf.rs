//! An ovh.conf: an INI file with one section for each API endpoint.

use std::collections::BTreeMap;

use super::settings::{Named, Settings};
use crate::catalog;

pub fn recognises(text: &str) -> bool {
    text.lines().any(|line| section(line).is_some())
}

pub fn read(text: &str) -> Vec<Named> {
    let mut sections: BTreeMap<String, Settings> = BTreeMap::new();
    let mut current = String::from("default");
    for line in text
        .lines()
        .map(str::trim)
        .filter(|line| !line.starts_with([';', '#']))
    {
        if let Some(name) = section(line) {
            current = name.to_ascii_lowercase();
            sections.entry(current.clone()).or_default();
        } else if let Some((key, value)) = line.split_once(['=', ':']) {
            let key = format!("ovh_{}", key.trim().to_ascii_lowercase());
            let value = uncommented(value).trim_matches(['"', '\'']);
            sections
                .entry(current.clone())
                .or_default()
                .set(&key, value);
        }
    }
    let setting = |section: &str, key: &str| sections.get(section)?.first(&[key]);
    let default = setting("default", "ovh_endpoint").map(|name| name.to_ascii_lowercase());
    let project = setting("ovh-cli", "ovh_default_cloud_project");
    if let Some(name) = &default {
        sections.entry(name.clone()).or_default();
    }
    // The other sections are settings of a tool, or brands that have no Public Cloud.
    sections.retain(|name, _| catalog::endpoint(name).is_some());
    let is_alone = sections.len() == 1;
    let account = |(name, mut settings): (String, Settings)| {
        settings.set("ovh_endpoint", &name);
        if let Some(project) = project
            .as_ref()
            .filter(|_| is_alone || default.as_ref() == Some(&name))
        {
            settings.set("ovh_cloud_project_service", project);
        }
        (
            catalog::endpoint(&name).map(|endpoint| endpoint.name.clone()),
            settings,
        )
    };
    sections.into_iter().map(account).collect()
}

fn section(line: &str) -> Option<&str> {
    let name = uncommented(line)
        .strip_prefix('[')?
        .strip_suffix(']')?
        .trim();
    // `[ -z "$X" ]` is a line of a script.
    (!name.contains([' ', '$', '"'])).then_some(name)
}

fn uncommented(text: &str) -> &str {
    text.split([';', '#']).next().unwrap_or_default().trim()
}
