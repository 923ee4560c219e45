//! `volumes`, and the volumes that instances have of their own.

use super::Scope;
use crate::catalog::OVH;
use crate::diagnostic::{Code, error, nearest, warning};
use crate::model::Cloud;
use crate::providers;
use crate::yaml::Node;

pub(super) fn prepare(scope: &mut Scope) {
    if !scope.item.is_existing() {
        check_type(scope, scope.fields);
        scope.check_zone(scope.fields.get("zone"));
        scope.set(
            "image_is_id",
            scope
                .fields
                .text_of("image")
                .is_some_and(providers::is_uuid),
        );
    }
}

/// The provider never looks at a volume's type, so this is all that tells it to ask for multiattach.
pub(super) fn is_multiattach(scope: &Scope, volume: &Node) -> bool {
    let written = volume.text_of("type");
    match scope.account().node.get("multiattach_types") {
        Some(types) => types.items().iter().any(|name| name.text() == written),
        None if scope.account().cloud != Cloud::Ovh => false,
        None if volume.has("type") => written == Some(&OVH.multiattach_type),
        None => has_zones(scope),
    }
}

pub(super) fn check_type(scope: &mut Scope, volume: &Node) {
    let (account, span) = (scope.account(), volume.span_of("type"));
    let is_cataloged = account.cloud == Cloud::Ovh && !account.node.has("multiattach_types");
    let Some((name, region)) = volume
        .text_of("type")
        .zip(scope.region())
        .filter(|_| is_cataloged)
    else {
        return;
    };
    if name == OVH.multiattach_type && region.facts.is_some() && !has_zones(scope) {
        let problem = error(
            Code::NotOffered,
            format!(
                "{name} volumes exist only in 3-AZ regions, not in {}",
                region.name
            ),
        );
        scope.report(
            problem
                .at(span)
                .help("choose another type there, or list it in the account's `multiattach_types`"),
        );
    } else if name.ends_with("-luks") {
        scope.refuse_in_local_zone("encrypted volumes", span);
    }
    if let Some(near) =
        nearest(name, OVH.volume_types.iter().map(String::as_str)).filter(|near| *near != name)
    {
        let problem = warning(
            Code::NotOffered,
            format!("the catalog has no volume type `{name}`"),
        )
        .at(span);
        scope.report(problem.help(format!("did you mean `{near}`?")));
    }
}

fn has_zones(scope: &Scope) -> bool {
    scope
        .region()
        .is_some_and(|region| !region.zones.is_empty())
}
