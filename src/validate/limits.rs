//! Holds each rendered argument against the limits in its provider's table.
//!
//! It does not matter whether a field, `args` or a template wrote the argument.

use ipnet::IpNet;

use crate::diagnostic::{Code, Diagnostic, Diagnostics, error};
use crate::hcl::{self, FixedText};
use crate::providers::{self, Condition, ValueRule};
use crate::render::{Draft, Part};
use crate::source::Span;
use crate::yaml::{Type, Value};

pub(super) fn check(draft: &Draft, part: &Part, diagnostics: &mut Diagnostics) {
    let conventions = providers::conventions(part.resource_type().provider());
    for rule in part.rule().values.iter().chain(&conventions.values) {
        for path in &rule.args {
            for code in part.block.codes_at(path) {
                if let Some(text) = offending_text(rule, code)
                    && holds(draft, part, &rule.when)
                {
                    let span = span_of(draft, part, path, &text);
                    // A kind may have said the same of its own field.
                    if !diagnostics.has_error_at(span) {
                        diagnostics.push(refusal(draft, part, rule, path).at(span));
                    }
                }
            }
        }
    }
}

/// The text that breaks the rule. It is empty if the argument as a whole does.
fn offending_text(rule: &ValueRule, code: &str) -> Option<String> {
    if rule.excluded {
        return (!matches!(code, "[]" | "null")).then(String::new);
    }
    if rule.by_name && holds_reference_to_id(code) {
        return Some(String::new());
    }
    // No text is longer than its code, and long code is slow to read.
    let is_only_size =
        rule.characters.is_none() && rule.pattern.is_none() && rule.max_items.is_none();
    if is_only_size && rule.max_bytes.is_some_and(|most| code.len() <= most) {
        return None;
    }
    let texts = hcl::fixed_texts(code)?;
    if rule.max_items.is_some_and(|most| texts.len() > most) {
        return Some(String::new());
    }
    texts
        .into_iter()
        .find(|fixed| breaks(rule, fixed))
        .map(|fixed| fixed.text)
}

/// As the value, or as an item of its list.
fn holds_reference_to_id(code: &str) -> bool {
    code.contains(".id")
        && (is_reference_to_id(code)
            || hcl::list_items(code)
                .iter()
                .any(|item| is_reference_to_id(item)))
}

fn is_reference_to_id(code: &str) -> bool {
    matches!(&hcl::traversals(code)[..], [only] if only.text == code && code.ends_with(".id") && !code.starts_with("var."))
}

fn breaks(rule: &ValueRule, fixed: &FixedText) -> bool {
    let text = fixed.text.as_str();
    if rule.max_bytes.is_some_and(|most| text.len() > most)
        || rule
            .characters
            .as_ref()
            .is_some_and(|allowed| !allowed.matches(text))
    {
        return true;
    }
    let is_past = |most| text.parse::<u64>().is_ok_and(|number| number > most);
    let is_misspelt_range = || {
        text.parse::<IpNet>()
            .is_ok_and(|range| range.trunc().to_string() != text)
    };
    fixed.is_whole
        && (rule
            .pattern
            .as_ref()
            .is_some_and(|pattern| !pattern.matches(text))
            || rule.max.is_some_and(is_past)
            || (rule.by_name && providers::is_uuid(text))
            || (rule.is_cidr && is_misspelt_range()))
}

fn holds(draft: &Draft, part: &Part, condition: &Condition) -> bool {
    condition.iter().all(|(path, wanted)| {
        let codes = codes_through(draft, part, path);
        codes.contains(&wanted.as_str()) || (codes.is_empty() && wanted.is_empty())
    })
}

fn codes_through<'a>(draft: &'a Draft, part: &'a Part, path: &str) -> Vec<&'a str> {
    let Some((reference, theirs)) = path.split_once('>') else {
        return part.block.codes_at(path);
    };
    let place = draft.item_of(part).place;
    let mut used = Vec::new();
    for code in part.block.codes_at(reference) {
        for named in draft.parts_in(place, code) {
            // A kind reaches a network through its subnet's `network_id`.
            let repeated = code
                .rsplit('.')
                .next()
                .and_then(|attribute| named.block.get(attribute));
            used.extend(draft.parts_in(draft.item_of(named).place, repeated.unwrap_or_default()));
            used.push(named);
        }
    }
    used.into_iter()
        .flat_map(|used| used.block.codes_at(theirs))
        .collect()
}

fn refusal(draft: &Draft, part: &Part, rule: &ValueRule, path: &str) -> Diagnostic {
    let code = if rule.excluded {
        Code::ConflictingKeys
    } else {
        Code::InvalidValue
    };
    let entry = draft.item_of(part).entry();
    let mut problem = error(code, &rule.says).note(format!(
        "this is `{path}` of the {} in `{entry}`",
        part.resource_type()
    ));
    for written in rule.when.keys().filter_map(|name| part.written(name)) {
        problem = problem.label(written.span, "because of this");
    }
    let conditions = rule.when.keys().map(String::as_str);
    problem
        .help(&rule.help)
        .unless_held(part.held().arguments(conditions.chain([path])))
}

/// Where the user wrote the text, or else the argument, or else the entry.
fn span_of(draft: &Draft, part: &Part, path: &str, text: &str) -> Span {
    let item = draft.item_of(part);
    let start = hcl::quote(&text.chars().take(12).collect::<String>());
    let holder = item.fields.find(&mut |node| match &node.value {
        _ if text.is_empty() => false,
        Value::Scalar(code, Type::Code) => {
            code.len() >= text.len() && code.contains(start.trim_matches('"'))
        }
        _ => node.text() == Some(text),
    });
    let outermost = path.split('.').next().unwrap_or(path);
    let argument = part.written(outermost).or(item.fields.pair(outermost));
    holder
        .map(|node| node.span)
        .or(argument.map(|pair| pair.value.span))
        .unwrap_or(item.span)
}
