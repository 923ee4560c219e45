//! `resources`: whatever no other kind says.

use super::definition::Definition;
use super::subject::Subject;
use crate::diagnostic::{Code, error};
use crate::names::ResourceType;
use crate::providers::{self, RegionSource};

pub(super) const DEFINITION: Definition = Definition {
    kind: "resources",
    prepare,
    has_copies: true,
    ..Definition::EMPTY
};

fn prepare(subject: &mut Subject) {
    let fields = subject.fields;
    if subject.item.is_existing() && !fields.has("type") {
        let problem = error(
            Code::MissingKey,
            "a lookup needs the `type` of its data source",
        );
        subject.report(problem.at(subject.item.span).help("add `type`"));
    }
    let Some(resource_type) = fields.text_of("type").map(ResourceType::from) else {
        return;
    };
    let conventions = providers::conventions(resource_type.provider());
    subject.set("takes_region", conventions.region == RegionSource::Argument);
    subject.set("takes_project", providers::takes_project(&resource_type));
    // Not every type has a name, so the key is not made one.
    subject.set(
        "takes_name",
        fields.has("name")
            || fields
                .get("existing")
                .is_some_and(|name| name.boolean().is_none()),
    );
    let is_ordered = fields.flag("order") == Some(true);
    if providers::rule(&resource_type).ordered
        && !is_ordered
        && !fields.has("import")
        && !subject.item.is_existing()
    {
        let problem = error(
            Code::MissingKey,
            format!("creating an {resource_type} places an order, and nothing is ordered unasked"),
        );
        subject.report(
            problem
                .at(subject.item.span)
                .help("add `import` to adopt one, or `order: true`"),
        );
    }
}
