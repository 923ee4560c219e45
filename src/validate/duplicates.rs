//! Finds two resources in one place that would have what only one can have, however it is spelt.

use std::collections::HashMap;

use ipnet::IpNet;

use crate::diagnostic::{Code, Diagnostic, Diagnostics, error};
use crate::hcl;
use crate::providers::Unique;
use crate::render::{Draft, Part};

pub(super) fn check(draft: &Draft, diagnostics: &mut Diagnostics) {
    // The kinds find the duplicates among their own fields, and say more about them.
    if diagnostics.has_errors() {
        return;
    }
    let mut first = HashMap::new();
    for part in draft.managed() {
        for unique in &part.rule().unique {
            let Some(values) = values(part, unique) else {
                continue;
            };
            let key = (
                draft.item_of(part).place,
                part.resource_type(),
                &unique.is,
                values,
            );
            if let Some(other) = first.insert(key, part) {
                diagnostics.push(refusal(draft, part, other, unique));
            }
        }
    }
}

/// `None` if the part does not have the thing, or shares it.
fn values(part: &Part, unique: &Unique) -> Option<Vec<String>> {
    let code = |path: &String| part.block.codes_at(path).first().copied();
    let is_shared = unique
        .unless
        .as_ref()
        .and_then(code)
        .is_some_and(|code| code != "false");
    if is_shared || !unique.args.iter().all(|path| code(path).is_some()) {
        return None;
    }
    Some(
        unique
            .paths()
            .map(|path| canonical(part, path, code(path).unwrap_or_default()))
            .collect(),
    )
}

/// One text for all the spellings of a value.
fn canonical(part: &Part, path: &str, code: &str) -> String {
    let text = hcl::unquote(code).unwrap_or_else(|| code.to_owned());
    let text = text
        .parse::<IpNet>()
        .map_or(text, |range| range.trunc().to_string());
    let spellings = part.rule().spellings.get(path);
    let meant = spellings.and_then(|spellings| spellings.get(&text.to_lowercase()));
    meant.cloned().unwrap_or(text)
}

fn refusal(draft: &Draft, part: &Part, other: &Part, unique: &Unique) -> Diagnostic {
    let name = |part: &Part| {
        let entry = draft.item_of(part).entry();
        if part.is_main() {
            entry.to_string()
        } else {
            format!("{entry}.{}", part.name)
        }
    };
    let code = if unique.is == "rule" {
        Code::DuplicateRule
    } else {
        Code::NameClash
    };
    let message = format!(
        "`{}` and `{}` have the same {}",
        name(other),
        name(part),
        unique.is
    );
    error(code, message)
        .at(draft.item_of(part).span)
        .label(draft.item_of(other).span, "the other one")
        .note("the plan would pass, and the cloud would refuse the second")
        .help("remove one, or change it")
        .unless_held(part.held().arguments(unique.paths()))
}
