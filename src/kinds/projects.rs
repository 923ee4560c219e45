//! `projects`.

use super::definition::Definition;
use super::resources;
use super::subject::Subject;
use crate::diagnostic::{Code, warning};
use crate::estate::{Estate, Row};
use crate::providers;

const TYPE: &str = "ovh_cloud_project";

pub(super) const DEFINITION: Definition = Definition {
    kind: "projects",
    prepare,
    main_type: TYPE,
    plain_fields: &[("deletion_protection", "deletion_protection")],
    recognise,
    ..Definition::EMPTY
};

fn prepare(subject: &mut Subject) {
    let is_ordered = subject.check_order("project", "PROJECT_ID");
    if subject.item.is_existing() {
        return subject.set("by_id", providers::is_project_id(&subject.item.name));
    }
    if is_ordered {
        resources::set_plan(subject, &TYPE.into());
    } else if let Some(vrack) = subject.fields.pair("vrack") {
        let problem = warning(
            Code::NeverApplied,
            "`vrack` counts only in the order of a project",
        );
        subject.report(
            problem
                .at(vrack.span)
                .help("remove it; a project that is there joins a vRack by that vRack's `attach`"),
        );
    }
}

fn recognise<'a>(_: &mut Estate<'a>, row: &mut Row<'a>) -> Option<()> {
    row.main().text("description").clone_into(&mut row.name);
    Some(())
}
