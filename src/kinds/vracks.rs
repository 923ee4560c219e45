//! `vracks`.

use super::definition::Definition;
use super::subject::Subject;
use crate::diagnostic::{Code, error, warning};
use crate::estate::{Estate, Row};
use crate::providers::IdForm;

pub(super) const DEFINITION: Definition = Definition {
    kind: "vracks",
    prepare,
    main_type: "ovh_vrack",
    plain_fields: &[("description", "description")],
    recognise,
    ..Definition::EMPTY
};

fn prepare(subject: &mut Subject) {
    let fields = subject.fields;
    let is_ordered = subject.check_order("vRack", "pn-NNNNNN");
    if let Some(form) = IdForm::Vrack
        .mismatch(&subject.item.name)
        .filter(|_| subject.item.is_existing())
    {
        subject.report(
            error(
                Code::InvalidValue,
                format!("a vRack is looked up by {form}"),
            )
            .at(fields.span_of("existing")),
        );
    }

    let Some(attach) = fields
        .get("attach")
        .filter(|attach| attach.boolean() != Some(false))
    else {
        return;
    };
    if let Some((_, other)) = subject.claim(
        format!("vrack of {:?}", subject.account().project_name()),
        attach.span,
    ) {
        let problem = error(
            Code::ConflictingKeys,
            format!(
                "the project of `{}` is attached to two vRacks",
                subject.account().key
            ),
        );
        subject.report(
            problem
                .at(attach.span)
                .label(other.span, "also attached here")
                .help("a project has one vRack: keep one `attach`"),
        );
    }
    if attach.text() == Some("new") {
        subject.set("created_parts", vec!["project"]);
    } else if is_ordered {
        let problem = warning(
            Code::MayFail,
            "new projects come with a vRack attached, and cannot join a second",
        )
        .at(attach.span);
        subject.report(
            problem
                .help("import that vRack instead, or write `attach: new` if the project has none"),
        );
    }
}

fn recognise<'a>(estate: &mut Estate<'a>, row: &mut Row<'a>) -> Option<()> {
    let project = estate.place(row).account.project();
    let links = estate.free("ovh_vrack_cloudproject", "service_name", row.main().id());
    let link = links
        .into_iter()
        .find(|link| Some(link.text("project_id")) == project);
    row.objects.extend(link);
    row.set("attach", link.is_some());
    Some(())
}
