//! One line for each field of a type, those inside blocks and maps too.

use serde::Serialize;

use crate::names::ResourceType;
use crate::providers::{self, Field, Fields, Replaces, Shape, ValueType, covers};

#[derive(Serialize)]
pub(super) struct FieldLine {
    path: String,
    #[serde(rename = "type")]
    value_type: String,
    required: bool,
    /// What an edit does. Empty for a data source, and for what cannot be set.
    edit: &'static str,
    notes: Vec<String>,
    #[serde(skip)]
    pub is_settable: bool,
}

impl FieldLine {
    pub fn cells(&self) -> [String; 5] {
        [
            self.path.clone(),
            self.value_type.clone(),
            if self.required { "required" } else { "" }.to_owned(),
            self.edit.to_owned(),
            self.notes.join("; "),
        ]
    }
}

/// `managed` is the type, unless it is a data source.
pub(super) fn lines(shape: &Shape, managed: Option<&ResourceType>) -> Vec<FieldLine> {
    let mut lines = Vec::new();
    add_lines(&shape.fields, "", true, managed, &mut lines);
    lines
}

fn add_lines(
    fields: &Fields,
    prefix: &str,
    is_outer_settable: bool,
    managed: Option<&ResourceType>,
    lines: &mut Vec<FieldLine>,
) {
    for (name, field) in fields {
        let path = format!("{prefix}{name}");
        let is_settable = is_outer_settable && field.is_settable();
        let editable = managed.filter(|_| is_settable);
        lines.push(FieldLine {
            value_type: type_text(field),
            required: is_settable && field.required,
            edit: editable.map_or("", |managed| effect(managed, field, &path)),
            notes: notes(field, name),
            is_settable,
            path: path.clone(),
        });
        add_lines(
            &field.fields,
            &format!("{path}."),
            is_settable,
            managed,
            lines,
        );
    }
}

fn type_text(field: &Field) -> String {
    match field.max_items {
        _ if !field.is_block() => field.value_type.to_string(),
        _ if field.value_type == ValueType::Object => "block".to_owned(),
        Some(1) => "block".to_owned(),
        Some(most) => format!("blocks, at most {most}"),
        None => "blocks".to_owned(),
    }
}

/// Our rules go before what the provider declares, as they do in the forecast.
fn effect(resource_type: &ResourceType, field: &Field, path: &str) -> &'static str {
    let rule = providers::rule(resource_type);
    let path = if field.is_block() {
        &format!("{path}.#")
    } else {
        path
    };
    if covers(&rule.never_applied, path) {
        return "never applied";
    }
    if covers(&rule.rebuilds, path) {
        return "rebuilds";
    }
    match providers::replaces(resource_type, path) {
        Replaces::Yes => "replaces",
        Replaces::Conditional => "may replace",
        Replaces::No => "updates",
        Replaces::Unknown => "not known",
    }
}

fn notes(field: &Field, name: &str) -> Vec<String> {
    let mut notes = Vec::new();
    for (is_so, word) in [
        (field.sensitive, "sensitive"),
        (field.write_only, "write-only"),
        (field.deprecated, "deprecated"),
    ] {
        if is_so {
            notes.push(word.to_owned());
        }
    }
    notes.extend(
        field
            .default
            .iter()
            .map(|value| format!("default {value:?}")),
    );
    if !field.choices.is_empty() {
        notes.push(format!("one of {}", field.choices.join(", ")));
    }
    for (relation, names) in [
        ("not with", &field.conflicts),
        ("either this or", &field.exactly_one_of),
        ("this and/or", &field.at_least_one_of),
        ("needs", &field.required_with),
    ] {
        let mut others: Vec<&str> = names.iter().map(String::as_str).collect();
        others.retain(|other| *other != name);
        if !others.is_empty() {
            notes.push(format!("{relation} {}", others.join(", ")));
        }
    }
    notes
}
