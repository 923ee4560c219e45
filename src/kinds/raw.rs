//! `resources` and `modules`: whatever no other kind says.

use super::Scope;
use crate::diagnostic::{Code, error};
use crate::hcl;
use crate::names::ResourceType;
use crate::providers::{self, RegionSource};

pub(super) fn prepare_resource(scope: &mut Scope) {
    let fields = scope.fields;
    if scope.item.is_existing() && !fields.has("type") {
        let problem = error(
            Code::MissingKey,
            "a lookup needs the `type` of its data source",
        );
        scope.report(problem.at(scope.item.span).help("add `type`"));
    }
    let Some(resource_type) = fields.text_of("type").map(ResourceType::from) else {
        return;
    };
    let conventions = providers::conventions(resource_type.provider());
    scope.set("takes_region", conventions.region == RegionSource::Argument);
    scope.set("takes_project", providers::takes_project(&resource_type));
    // Not every type has a name, so the key is not made one.
    scope.set(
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
        && !scope.item.is_existing()
    {
        let problem = error(
            Code::MissingKey,
            format!("creating an {resource_type} places an order, and nothing is ordered unasked"),
        );
        scope.report(
            problem
                .at(scope.item.span)
                .help("add `import` to adopt one, or `order: true`"),
        );
    }
}

pub(super) fn prepare_module(scope: &mut Scope) {
    let fields = scope.fields;
    if let Some(path) = fields
        .text_of("source")
        .and_then(|source| source.strip_prefix("./"))
    {
        // From <stack's folder>/modules/<site>/ up to the project.
        let levels = scope.stack.folder.split('/').count() + 2;
        scope.set("source", format!("{}{path}", "../".repeat(levels)));
        if let Some(version) = fields.pair("version") {
            scope.report(
                error(Code::ConflictingKeys, "a local module has no version")
                    .at(version.span)
                    .help("remove `version`"),
            );
        }
    }
    // `depends_on` means here what it means in any module call.
    for reserved in fields
        .pairs_of("inputs")
        .filter(|pair| hcl::is_reserved(&pair.key) && &*pair.key != "depends_on")
    {
        scope.report(
            error(
                Code::ReservedName,
                format!("no module has a variable `{}`", reserved.key),
            )
            .at(reserved.span),
        );
    }
}
