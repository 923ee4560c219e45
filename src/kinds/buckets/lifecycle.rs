//! A bucket's `lifecycle`: the rules by which its objects expire or change their storage class.

use serde_json::{Map, Value};

use crate::diagnostic::{Code, error, warning};
use crate::estate::{Estate, as_key, text};
use crate::kinds::ovh;
use crate::kinds::subject::Subject;
use crate::yaml::Node;

const TYPE: &str = "ovh_cloud_project_storage_object_bucket_lifecycle_configuration";

/// From the dearest to the cheapest, which is the only way that objects move.
const CLASSES: [&str; 4] = ["STANDARD", "STANDARD_IA", "GLACIER_IR", "DEEP_ARCHIVE"];
const DAYS_IN_A_CLASS: i64 = 30;

/// The fields that choose a rule's objects, each with the provider's name for it.
const FILTERS: [(&str, &str); 4] = [
    ("prefix", "prefix"),
    ("tags", "tags"),
    ("larger_than", "object_size_greater_than"),
    ("smaller_than", "object_size_less_than"),
];

pub(super) fn prepare(subject: &mut Subject) {
    let rules = ovh::written_members(subject.fields.get("lifecycle"));
    check_bucket(subject, &rules);
    // A rule that lacks a misspelt key would draw a second error.
    let is_sound = !subject.fields.holds_invalid();
    for (index, rule) in rules.iter().enumerate().filter(|_| is_sound) {
        check_name(subject, rule, &rules[..index]);
        check_actions(subject, rule);
        check_filter(subject, rule);
        check_transitions(subject, rule, DAYS_IN_A_CLASS);
        if let Some(noncurrent) = rule.get("noncurrent") {
            check_transitions(subject, noncurrent, 1);
        }
    }
    subject.set(
        "expiring_prefixes",
        Vec::from_iter(rules.iter().filter_map(expiring_prefix)),
    );
    subject.set(
        "lifecycle_rules",
        Vec::from_iter(rules.iter().map(for_provider)),
    );
}

/// The prefix under which the rule deletes whatever is old enough. No state may lie there.
fn expiring_prefix(rule: &Node) -> Option<&Node> {
    let is_narrower = filter(rule).pairs().any(|pair| &*pair.key != "prefix");
    let expires = rule.has("expire") && rule.flag("enabled") != Some(false);
    rule.get("prefix").filter(|_| expires && !is_narrower)
}

fn check_bucket(subject: &mut Subject, rules: &[Node]) {
    let fields = subject.fields;
    let Some(lifecycle) = fields.pair("lifecycle").filter(|_| !rules.is_empty()) else {
        return;
    };
    if fields.text_of("versioning") == Some("suspended") {
        let problem = warning(
            Code::MayFail,
            "OVHcloud takes no lifecycle rules while versioning is suspended",
        );
        subject.report(
            problem
                .at(fields.span_of("versioning"))
                .label(lifecycle.span, "the rules")
                .help("write `versioning: true`, and let `noncurrent` expire the old versions"),
        );
    }
    let users = ovh::written_members(fields.get("users"));
    let mut users = users.iter();
    if let Some(user) = users.find(|user| user.text_of("part") == Some("lifecycle")) {
        let problem = error(Code::NameClash, "this bucket has two parts `lifecycle`");
        subject.report(
            problem
                .at(user.span)
                .label(lifecycle.span, "the other one")
                .help("give the user another key"),
        );
    }
}

fn check_name(subject: &mut Subject, rule: &Node, earlier: &[Node]) {
    let name = rule.text_of("name").unwrap_or_default();
    if let Some(other) = earlier.iter().find(|it| it.text_of("name") == Some(name)) {
        let problem = error(Code::NameClash, format!("two rules are called `{name}`"));
        subject.report(
            problem
                .at(rule.span_of("name"))
                .label(other.span_of("name"), "the other one")
                .help("give one of them another `name`"),
        );
    }
}

fn check_actions(subject: &mut Subject, rule: &Node) {
    let provided = for_provider(rule).without(&["id", "status", "filter"]);
    if provided.pairs().next().is_none() {
        let problem = error(Code::MissingKey, "this rule does nothing").at(rule.span);
        subject.report(problem.help(
            "add `expire`, `transitions`, `noncurrent`, `expire_markers` or `abort_uploads`",
        ));
    }
    if rule.flag("expire_markers") != Some(true) {
        return;
    }
    for field in ["expire", "tags"] {
        if let Some(other) = rule.pair(field) {
            let problem = error(
                Code::ConflictingKeys,
                format!("a rule cannot have both `expire_markers` and `{field}`"),
            );
            subject.report(
                problem
                    .at(rule.span_of("expire_markers"))
                    .label(other.span, "with this")
                    .help("give `expire_markers` a rule of its own"),
            );
        }
    }
}

fn check_filter(subject: &mut Subject, rule: &Node) {
    // One lost line must not be enough to empty a bucket.
    if let Some(expire) = rule.pair("expire")
        && !rule.has("prefix")
        && filter(rule).is_null()
    {
        let problem = error(
            Code::MissingKey,
            "this rule would delete every object of the bucket",
        );
        subject.report(
            problem
                .at(expire.span)
                .help("add a `prefix`, or `prefix: \"\"` if all objects are meant"),
        );
    }
    let size = |field| rule.get(field)?.integer();
    if let Some((least, most)) = size("larger_than").zip(size("smaller_than"))
        && least >= most
    {
        let problem = error(
            Code::InvalidValue,
            format!("no object is larger than {least} bytes and smaller than {most}"),
        );
        subject.report(
            problem
                .at(rule.span_of("larger_than"))
                .help("lower `larger_than`, or raise `smaller_than`"),
        );
    }
}

/// `ages` is a rule, or its `noncurrent`. These limits are from OVHcloud's guide, so they only warn.
fn check_transitions(subject: &mut Subject, ages: &Node, step: i64) {
    let Some(transitions) = ages.get("transitions") else {
        return;
    };
    let expiry = ages.get("expire").and_then(Node::integer);
    let mut earliest = step;
    for class in CLASSES {
        let Some(days) = transitions.get(class).and_then(Node::integer) else {
            continue;
        };
        let span = transitions.span_of(class);
        if days < earliest {
            let message = format!("an object cannot move to {class} before day {earliest}");
            let help = format!("write `{class}: {earliest}` or more");
            subject.report(warning(Code::MayFail, message).at(span).help(help));
        } else if let Some(expiry) = expiry.filter(|expiry| *expiry < days) {
            let message = format!("objects expire on day {expiry}, before they move to {class}");
            let help = "raise `expire`, or remove this transition";
            subject.report(warning(Code::MayFail, message).at(span).help(help));
        }
        earliest = days.max(earliest).saturating_add(step);
    }
}

/// One item of the provider's `rules`.
fn for_provider(rule: &Node) -> Node {
    let is_enabled = rule.flag("enabled") != Some(false);
    let status = if is_enabled { "enabled" } else { "disabled" };
    let markers = rule.flag("expire_markers").filter(|expires| *expires);
    let expiration = rule
        .get("expire")
        .map(|age| (unit(age, "days"), age.into()));
    let noncurrent = Node::from(rule.get("noncurrent"));
    Node::map([
        ("id", rule.get("name").into()),
        ("status", status.into()),
        ("filter", filter(rule)),
        ("transitions", transitions(rule, "days")),
        (
            "expiration",
            unless_empty([expiration.unwrap_or(("expired_object_delete_marker", markers.into()))]),
        ),
        (
            "noncurrent_version_transitions",
            transitions(&noncurrent, "noncurrent_days"),
        ),
        (
            "noncurrent_version_expiration",
            unless_empty([
                ("noncurrent_days", noncurrent.get("expire").into()),
                ("newer_noncurrent_versions", noncurrent.get("keep").into()),
            ]),
        ),
        (
            "abort_incomplete_multipart_upload",
            unless_empty([("days_after_initiation", rule.get("abort_uploads").into())]),
        ),
    ])
}

/// Null for a rule that takes all objects.
fn filter(rule: &Node) -> Node {
    let narrows = |value: &&Node| {
        value.text() != Some("") && (!value.is_map() || value.pairs().next().is_some())
    };
    unless_empty(FILTERS.map(|(field, name)| (name, rule.get(field).filter(narrows).into())))
}

fn transitions(ages: &Node, days: &str) -> Node {
    let steps = ages.pairs_of("transitions").map(|pair| {
        Node::map([
            (unit(&pair.value, days), pair.value.clone()),
            ("storage_class", (*pair.key).into()),
        ])
    });
    Some(Vec::from_iter(steps))
        .filter(|steps| !steps.is_empty())
        .into()
}

/// The argument that takes this number of days, or this date.
fn unit<'a>(age: &Node, days: &'a str) -> &'a str {
    if age.integer().is_some() {
        days
    } else {
        "date"
    }
}

fn unless_empty<const N: usize>(pairs: [(&str, Node); N]) -> Node {
    let is_empty = pairs.iter().all(|(_, value)| value.is_null());
    (!is_empty).then(|| Node::map(pairs)).into()
}

/// Takes the bucket's rules if the fields can say all of them. `adopt` cannot compare a list of
/// rules with the state, and a filter that was lost would delete more than before.
pub(super) fn add(estate: &mut Estate, row: usize) -> Option<()> {
    let [configuration] = estate.free(TYPE, "container_name", &estate.rows[row].name)[..] else {
        return None;
    };
    let mut rules = Map::new();
    for stored in configuration.list("rules") {
        let mut fields = rule_fields(stored);
        let name = text(&stored["id"]);
        let key = as_key(name, "rules", &[]);
        fields["name"] = name.into();
        if for_provider(&as_node(&fields)).to_json() != as_node(stored).to_json() {
            return None;
        }
        if key == name {
            fields["name"].take();
        }
        rules.insert(key, as_node(&fields).to_json());
    }
    if rules.is_empty() || rules.len() != configuration.list("rules").len() {
        return None;
    }
    estate.rows[row].set("lifecycle", rules);
    estate.add_part(row, configuration);
    Some(())
}

/// What the rule does not state is null.
fn rule_fields(stored: &Value) -> Value {
    let mut fields = Value::Null;
    for (field, name) in FILTERS {
        fields[field] = stored["filter"][name].clone();
    }
    fields["transitions"] = ages_by_class(&stored["transitions"], "days");
    fields["expire"] = age(&stored["expiration"], "days");
    if !fields["expire"].is_null() && stored["filter"].is_null() {
        fields["prefix"] = "".into();
    }
    fields["expire_markers"] = stored["expiration"]["expired_object_delete_marker"].clone();
    let expiration = &stored["noncurrent_version_expiration"];
    let transitions = &stored["noncurrent_version_transitions"];
    if !expiration.is_null() || !transitions.is_null() {
        fields["noncurrent"]["transitions"] = ages_by_class(transitions, "noncurrent_days");
        fields["noncurrent"]["expire"] = expiration["noncurrent_days"].clone();
        fields["noncurrent"]["keep"] = expiration["newer_noncurrent_versions"].clone();
    }
    fields["abort_uploads"] =
        stored["abort_incomplete_multipart_upload"]["days_after_initiation"].clone();
    if stored["status"] == "disabled" {
        fields["enabled"] = false.into();
    }
    fields
}

fn ages_by_class(transitions: &Value, days: &str) -> Value {
    let mut ages = Value::Null;
    for step in transitions.as_array().into_iter().flatten() {
        ages[text(&step["storage_class"])] = age(step, days);
    }
    ages
}

fn age(stored: &Value, days: &str) -> Value {
    match &stored[days] {
        Value::Null => stored["date"].clone(),
        days => days.clone(),
    }
}

fn as_node(value: &Value) -> Node {
    match value {
        Value::Null | Value::Number(_) => value.as_i64().into(),
        Value::Bool(flag) => (*flag).into(),
        Value::String(text) => text.as_str().into(),
        Value::Array(items) => Vec::from_iter(items.iter().map(as_node)).into(),
        Value::Object(pairs) => Node::map(pairs.iter().map(|(key, it)| (&**key, as_node(it)))),
    }
}
