//! The versions of the built-in providers.

use crate::catalog::{self, PROVIDERS, Provider};
use crate::diagnostic::{Code, Diagnostics, error};
use crate::source::Span;
use crate::yaml::Node;

/// `{source, version}` by provider, with `provider_versions` applied.
pub(super) fn providers(root: &Node, diagnostics: &mut Diagnostics) -> Node {
    for pair in root.pairs_of("provider_versions") {
        if catalog::provider(&pair.key).is_none() {
            let names = PROVIDERS.iter().map(|provider| provider.name.as_str());
            let message = format!("`{}` is not a built-in provider", pair.key);
            let problem = error(Code::UnknownKey, message)
                .at(pair.span)
                .suggest(&pair.key, names)
                .note("a further provider has its version under a stack's `providers`");
            diagnostics.push(problem);
        }
        check_age(&pair.key, Some(&pair.value), diagnostics);
    }
    let all = PROVIDERS.iter();
    Node::map(all.map(|provider| (provider.name.as_str(), requirement(provider, root))))
}

fn requirement(provider: &Provider, root: &Node) -> Node {
    let versions = root.get("provider_versions");
    let written = versions.and_then(|versions| versions.text_of(&provider.name));
    Node::map([
        ("source", provider.source.as_str().into()),
        ("version", written.unwrap_or(&provider.version).into()),
    ])
}

/// A built-in provider must be new enough for the generated code.
pub(super) fn check_age(name: &str, version: Option<&Node>, diagnostics: &mut Diagnostics) {
    let (Some(provider), Some(version)) = (catalog::provider(name), version) else {
        return;
    };
    // One with no span comes from `requirement`, and was checked where it was written.
    let constraint = version.text().filter(|_| version.span != Span::NONE);
    if constraint.is_some_and(|constraint| newest_allowed(constraint) < provider.oldest) {
        let [major, minor] = provider.oldest;
        let message = format!("the generated code needs {name} {major}.{minor} or later");
        let problem = error(Code::OldProvider, message)
            .at(version.span)
            .note(&provider.why)
            .help(format!("use `{}`", provider.version));
        diagnostics.push(problem);
    }
}

/// Whether the newest release that a constraint lets through is this one, or a patch of it.
pub fn ends_at(constraint: &str, version: &str) -> bool {
    newest_allowed(constraint) == newest_allowed(version)
}

/// The highest major and minor version that a constraint lets through.
fn newest_allowed(constraint: &str) -> [u32; 2] {
    let bounds = constraint.split(',').filter_map(upper_bound);
    bounds.min().unwrap_or([u32::MAX; 2])
}

/// The same for one clause, such as `< 3.2`. `None` if it sets no upper bound.
fn upper_bound(clause: &str) -> Option<[u32; 2]> {
    let (operator, version) = clause.split_at(clause.find(|c: char| c.is_ascii_digit())?);
    let numbers: Vec<u32> = version
        .trim()
        .split(['.', '-'])
        .map_while(|number| number.parse().ok())
        .collect();
    let [major, minor, patch] = [0, 1, 2].map(|at| numbers.get(at).copied().unwrap_or(0));
    match operator.trim() {
        "~>" if numbers.len() < 3 => Some([major, u32::MAX]),
        "<" if patch == 0 && minor == 0 => Some([major.saturating_sub(1), u32::MAX]),
        "<" if patch == 0 => Some([major, minor - 1]),
        "" | "=" | "~>" | "<" | "<=" => Some([major, minor]),
        _ => None,
    }
}
