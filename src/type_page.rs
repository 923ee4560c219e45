//! What `scaffold explain TYPE` prints: a type's arguments, what an edit of each does, and our rules.

mod arguments;
mod rules;

use serde_json::{Value, json};

use crate::diagnostic::{Code, Diagnostic, error};
use crate::names::ResourceType;
use crate::providers::{self, Mode, ShapeSource, Shapes};
use crate::table;
use arguments::FieldLine;

pub struct TypePage {
    pub text: String,
    /// The same, for programs.
    pub json: Value,
}

/// The page of `TYPE`, `data.TYPE` or `PROVIDER`. `None` when the query names no provider that we know.
pub fn find(query: &str, shapes: &Shapes) -> Option<Result<TypePage, Box<Diagnostic>>> {
    let (asked, name) = match query.strip_prefix("data.") {
        Some(name) => (Mode::DataSource, name),
        None => (Mode::Resource, query),
    };
    let resource_type = ResourceType::from(name);
    let source = shapes.origin(resource_type.provider());
    if source.is_some() && name == resource_type.provider() {
        return Some(Ok(types_of(name, shapes)));
    }
    for mode in [asked, asked.other()] {
        if shapes.get(mode, &resource_type).is_some() {
            return Some(Ok(page(mode, &resource_type, shapes)));
        }
    }
    if asked == Mode::Resource && !rules::sentences(providers::rule(&resource_type)).is_empty() {
        return Some(Ok(page(asked, &resource_type, shapes)));
    }
    Some(Err(unknown(asked, &resource_type, source?, shapes).into()))
}

fn types_of(provider: &str, shapes: &Shapes) -> TypePage {
    let mut names = Vec::new();
    for mode in [Mode::Resource, Mode::DataSource] {
        for name in shapes.types(mode, provider) {
            names.push(mode.qualified(&name.into()));
        }
    }
    TypePage {
        text: names.join("\n") + "\n",
        json: json!({"types": names}),
    }
}

fn page(mode: Mode, resource_type: &ResourceType, shapes: &Shapes) -> TypePage {
    let name = mode.qualified(resource_type);
    let shape = shapes.get(mode, resource_type);
    let rule = (mode == Mode::Resource).then(|| providers::rule(resource_type));
    let managed = rule.map(|_| resource_type);
    let lines = shape.map_or(Vec::new(), |shape| arguments::lines(shape, managed));
    let (arguments, attributes): (Vec<_>, Vec<_>) =
        lines.into_iter().partition(|line| line.is_settable);
    let rules = rule.map_or(Vec::new(), rules::sentences);

    let mut text = format!("{name}\n\n{}\n", introduction(mode, resource_type, shapes));
    text += &section("Arguments", &arguments);
    text += &section("Read-only attributes, for a `{ref}`", &attributes);
    if !rules.is_empty() {
        text += &format!("\nRules\n  {}\n", rules.join("\n  "));
    }
    let json =
        json!({"name": name, "arguments": arguments, "attributes": attributes, "rules": rules});
    TypePage {
        text,
        json: json!({"type": json}),
    }
}

fn introduction(mode: Mode, resource_type: &ResourceType, shapes: &Shapes) -> String {
    let (noun, provider) = (mode.noun(), resource_type.provider());
    let shape = shapes.get(mode, resource_type);
    let mut text = match (shape, shapes.origin(provider)) {
        (Some(_), Some(ShapeSource::Table { version, .. })) => {
            format!("A {noun} of {provider} {version}.")
        }
        (Some(_), Some(ShapeSource::Dump { file })) if shapes.lists(mode, resource_type) => {
            format!("A {noun} of {provider}, as {file} has it.")
        }
        (Some(_), _) => format!("A {noun} of {provider} that this project's dump lacks."),
        (None, _) => format!("A {noun} of {provider}. Its arguments need `provider_schemas`."),
    };
    if shape.is_some_and(|shape| shape.deprecated) {
        text += " It is deprecated.";
    }
    if shape.is_some_and(|shape| shape.partial) {
        text += " It has more fields than these.";
    }
    if mode == Mode::DataSource {
        text += " A `resources` entry with `existing` looks it up.";
    }
    if shapes.lists(mode.other(), resource_type) {
        let other = mode.other().qualified(resource_type);
        text += &format!("\nSee also `scaffold explain {other}`.");
    }
    text
}

fn section(title: &str, lines: &[FieldLine]) -> String {
    if lines.is_empty() {
        return String::new();
    }
    let rows: Vec<_> = lines.iter().map(FieldLine::cells).collect();
    format!("\n{title}\n{}", table::render("  ", &rows))
}

fn unknown(mode: Mode, name: &ResourceType, source: ShapeSource, shapes: &Shapes) -> Diagnostic {
    let provider = name.provider();
    let message = match source {
        ShapeSource::Table {
            is_partial: true, ..
        } => format!("scaffold has only some of the types of {provider}, and not `{name}`"),
        _ => format!("the {provider} provider has no {} `{name}`", mode.noun()),
    };
    let help = if let Some(successor) = providers::successor(name) {
        format!("it was removed in favour of {successor}")
    } else if let Some(near) = shapes.nearest_type(mode, name) {
        format!("did you mean `{}`?", mode.qualified(&near.into()))
    } else {
        format!("`scaffold explain {provider}` lists its types")
    };
    error(Code::UnknownTopic, message)
        .help(help)
        .note("a project's `provider_schemas` adds the types of any provider or release")
}
