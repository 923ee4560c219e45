//! The versions of the built-in providers.

use crate::catalog::{self, PROVIDERS};
use crate::diagnostic::{Code, Diagnostics, error};
use crate::source::Span;
use crate::yaml::Node;

/// `{source, version}` by provider, with `provider_versions` applied.
pub(super) fn providers(root: &Node, diagnostics: &mut Diagnostics) -> Node {
    for pair in root.pairs_of("provider_versions") {
        if catalog::provider(&pair.key).is_none() {
            let problem = error(
                Code::UnknownKey,
                format!("`{}` is not a built-in provider", pair.key),
            )
            .at(pair.span);
            let problem = problem.suggest(
                &pair.key,
                PROVIDERS.iter().map(|provider| provider.name.as_str()),
            );
            diagnostics.push(
                problem.note("a further provider has its version under a stack's `providers`"),
            );
        }
        check_age(&pair.key, Some(&pair.value), diagnostics);
    }
    Node::map(PROVIDERS.iter().map(|provider| {
        let version = root
            .get("provider_versions")
            .and_then(|versions| versions.text_of(&provider.name));
        let version = version.unwrap_or(&provider.version);
        (
            provider.name.as_str(),
            Node::map([
                ("source", provider.source.as_str().into()),
                ("version", version.into()),
            ]),
        )
    }))
}

/// A built-in provider must be new enough for the generated code. A version with no span was checked already.
pub(super) fn check_age(name: &str, version: Option<&Node>, diagnostics: &mut Diagnostics) {
    let written = version.filter(|version| version.span != Span::NONE);
    let Some((provider, version)) = catalog::provider(name).zip(written) else {
        return;
    };
    if version
        .text()
        .is_some_and(|constraint| newest_allowed(constraint) < provider.oldest)
    {
        let [major, minor] = provider.oldest;
        let problem = error(
            Code::OldProvider,
            format!("the generated code needs {name} {major}.{minor} or later"),
        );
        diagnostics.push(
            problem
                .at(version.span)
                .note(&provider.why)
                .help(format!("use `{}`", provider.version)),
        );
    }
}

/// The highest major and minor version that a constraint lets through.
fn newest_allowed(constraint: &str) -> [u32; 2] {
    let bound = |clause: &str| {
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
    };
    constraint
        .split(',')
        .filter_map(bound)
        .min()
        .unwrap_or([u32::MAX; 2])
}
