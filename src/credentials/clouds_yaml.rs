//! A clouds.yaml, or its JSON form.

use super::settings::Settings;
use super::{Named, refusal};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::yaml::{self, Node, Pair};

pub fn recognises(text: &str) -> bool {
    let starts_clouds = |line: &str| {
        let after = line
            .trim_start_matches([' ', '\t', '{', '"', '\''])
            .strip_prefix("clouds");
        after.is_some_and(|after| after.trim_start_matches([' ', '"', '\'']).starts_with(':'))
    };
    text.lines().any(starts_clouds)
        || (text.trim_start().starts_with('{') && text.contains("\"clouds\""))
}

pub fn read(text: &str) -> Result<Vec<Named>, Box<Diagnostic>> {
    let mut diagnostics = Diagnostics::default();
    let document = yaml::parse(text, 0, &mut diagnostics).filter(|_| !diagnostics.has_errors());
    let Some(document) = document else {
        // The parser's own words could quote a password.
        let start = diagnostics
            .into_sorted()
            .first()
            .map_or(0, |problem| problem.span().start as usize);
        let line = text
            .bytes()
            .take(start)
            .filter(|&byte| byte == b'\n')
            .count()
            + 1;
        let help = "use plain spaces and no tabs, give each key once, and put a password in quotes";
        return Err(refusal(format!("line {line} is not valid YAML"), help));
    };
    let named = |cloud: &Pair| {
        (
            Some(cloud.key.replace(char::is_control, " ")),
            settings(&cloud.value),
        )
    };
    Ok(document.pairs_of("clouds").map(named).collect())
}

fn settings(cloud: &Node) -> Settings {
    let mut settings = Settings::default();
    for pair in cloud.pairs().chain(cloud.pairs_of("auth")) {
        if let Some(text) = pair.value.text() {
            settings.set(&pair.key.replace('-', "_"), text);
        }
    }
    let regions = cloud.get("regions").map_or(&[][..], Node::one_or_many);
    for name in regions
        .iter()
        .filter_map(|region| region.text().or(region.text_of("name")))
    {
        settings.add_region(name);
    }
    settings
}
