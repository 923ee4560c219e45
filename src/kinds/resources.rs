//! `resources`: whatever no other kind says.

use super::definition::Definition;
use super::subject::Subject;
use crate::diagnostic::{Code, Held, error};
use crate::names::ResourceType;
use crate::providers::{self, Field, Mode, RegionSource};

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
    set_place(subject, &resource_type);
    // Not every type has a name, so the key is not made one.
    subject.set(
        "takes_name",
        fields.has("name")
            || fields
                .get("existing")
                .is_some_and(|name| name.boolean().is_none()),
    );
    let is_ordered = fields.flag("order") == Some(true);
    if is_ordered && !fields.has("import") {
        set_plan(subject, &resource_type);
    }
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
                .help("add `import` to adopt one, or `order: true`")
                .unless_held(Held::item(subject.index).arguments::<&str>([])),
        );
    }
}

/// An order names what it buys, where there is only one thing to buy.
pub(super) fn set_plan(subject: &mut Subject, resource_type: &ResourceType) {
    let realm = subject.account().endpoint.map(|endpoint| &endpoint.realm);
    let code = realm.and_then(|realm| providers::rule(resource_type).order_plan.get(realm));
    subject.set("plan_code", code.map(String::as_str));
}

/// Has the template write the region and the project, where the type has an argument for them.
fn set_place(subject: &mut Subject, resource_type: &ResourceType) {
    let mode = if subject.item.is_existing() {
        Mode::DataSource
    } else {
        Mode::Resource
    };
    let shape = subject.stack.shapes.get(mode, resource_type);
    // Without a shape, a type is taken to be like the others of its provider.
    let takes = |name| shape.is_none_or(|shape| shape.field(name).is_some_and(Field::is_settable));
    let requires = |name| {
        shape
            .and_then(|shape| shape.field(name))
            .is_some_and(|field| field.required)
    };

    let is_in_project = providers::is_in_project(resource_type);
    subject.set("takes_project", is_in_project && takes("service_name"));
    if providers::conventions(resource_type.provider()).region == RegionSource::Argument {
        subject.set("takes_region", takes("region"));
    } else if is_in_project && let Some(region) = region_name(subject, resource_type) {
        // Here an optional region is a filter or a choice, and leaving it out means something.
        subject.set("region", region);
        subject.set("takes_region", requires("region"));
        subject.set("takes_region_name", requires("region_name"));
    }
}

/// What the type calls the item's region.
fn region_name<'a>(subject: &Subject<'a>, resource_type: &ResourceType) -> Option<&'a str> {
    let region = subject.region()?;
    if providers::rule(resource_type).in_storage_region && !region.is_local_zone() {
        return region.storage.as_deref();
    }
    Some(&region.name)
}
