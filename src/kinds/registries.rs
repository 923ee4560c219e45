//! `registries`.

use super::definition::Definition;
use super::ovh;
use super::subject::Subject;
use crate::estate::{Estate, Row, members, stated, text};
use crate::providers;

pub(super) const DEFINITION: Definition = Definition {
    kind: "registries",
    prepare,
    main_type: "ovh_cloud_project_containerregistry",
    recognise,
    ..Definition::EMPTY
};

fn prepare(subject: &mut Subject) {
    subject.need_storage_region();
    if subject.item.is_existing() {
        return subject.set("by_id", providers::is_uuid(&subject.item.name));
    }
    subject.allow_or_anyone();
    subject.set("users", ovh::written_members(subject.fields.get("users")));
}

fn recognise<'a>(estate: &mut Estate<'a>, row: &mut Row<'a>) -> Option<()> {
    let registry = row.main();
    ovh::settle(estate, row, registry.text("region"), "")?;
    let plan = text(&registry.get("plan")[0]["name"]).to_ascii_lowercase();
    row.set(
        "plan",
        ["small", "medium", "large"]
            .contains(&&*plan)
            .then_some(plan),
    );
    let lists = estate.free(
        "ovh_cloud_project_containerregistry_ip_restrictions_registry",
        "registry_id",
        registry.id(),
    );
    if let Some((list, ranges)) = lists.first().and_then(|list| {
        Some((
            list,
            ovh::allowed(list.list("ip_restrictions"), "ip_block")?,
        ))
    }) {
        row.objects.push(list);
        row.set("allow", ranges);
    }
    let users = estate.free(
        "ovh_cloud_project_containerregistry_user",
        "registry_id",
        registry.id(),
    );
    row.set(
        "users",
        members(
            &users,
            |user| user.text("login"),
            |user| stated([("email", user.get("email"))]),
        ),
    );
    row.objects.extend(users);
    Some(())
}
