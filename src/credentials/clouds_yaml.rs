//! A clouds.yaml, or its JSON form.

use super::refusal::refusal;
use super::settings::{Named, Settings};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::yaml::{self, Node};

pub fn recognises(text: &str) -> bool {
    let is_json = text.trim_start().starts_with('{') && text.contains("\"clouds\"");
    is_json || text.lines().any(has_key_clouds)
}

fn has_key_clouds(line: &str) -> bool {
    let line = line.trim_start_matches([' ', '\t', '{', '"', '\'']);
    line.strip_prefix("clouds")
        .is_some_and(|rest| rest.trim_start_matches([' ', '"', '\'']).starts_with(':'))
}

pub fn read(text: &str) -> Result<Vec<Named>, Box<Diagnostic>> {
    let mut diagnostics = Diagnostics::default();
    let document = match yaml::parse(text, 0, &mut diagnostics) {
        Some(document) if !diagnostics.has_errors() => document,
        _ => return Err(invalid_yaml(text, diagnostics)),
    };
    let mut accounts = Vec::new();
    for cloud in document.pairs_of("clouds") {
        let printable_name = cloud.key.replace(char::is_control, " ");
        accounts.push((Some(printable_name), settings(&cloud.value)));
    }
    Ok(accounts)
}

/// Names only the line, since the parser's own words could quote a password.
fn invalid_yaml(text: &str, diagnostics: Diagnostics) -> Box<Diagnostic> {
    let problems = diagnostics.into_sorted();
    let start = problems.first().map_or(0, |problem| problem.span().start);
    let before = text.bytes().take(start as usize);
    let line = before.filter(|&byte| byte == b'\n').count() + 1;
    let help = "use plain spaces and no tabs, give each key once, and put a password in quotes";
    refusal(format!("line {line} is not valid YAML"), help)
}

fn settings(cloud: &Node) -> Settings {
    let mut settings = Settings::default();
    for pair in cloud.pairs().chain(cloud.pairs_of("auth")) {
        if let Some(text) = pair.value.text() {
            settings.set(&pair.key.replace('-', "_"), text);
        }
    }
    for region in cloud.get("regions").into_iter().flat_map(Node::one_or_many) {
        if let Some(name) = region.text().or(region.text_of("name")) {
            settings.add_region(name, region.has("values"));
        }
    }
    settings
}
