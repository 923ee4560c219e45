//! `vracks`.

use super::definition::Definition;
use super::subject::Subject;
use crate::diagnostic::{Code, error, warning};
use crate::estate::{Estate, Row};
use crate::model::{Item, link_code};
use crate::providers::IdForm;
use crate::yaml::Node;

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

    let Some(attach) = attachment(subject.item) else {
        return;
    };
    if let Some((_, other)) = subject.claim(vrack_of_project(subject), attach.span) {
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

/// A vRack's `attach`, unless that is `false`.
pub(super) fn attachment(vrack: &Item) -> Option<&Node> {
    let attach = vrack.fields.get("attach");
    attach.filter(|attach| attach.boolean() != Some(false))
}

/// What an attachment claims.
fn vrack_of_project(subject: &Subject) -> String {
    format!("vrack of {:?}", subject.account().project_name())
}

/// Code for the part that attaches an item's project to its vRack, if its own stack and account have that.
pub(super) fn project_link(subject: &Subject) -> Option<Node> {
    let (_, vrack) = subject.claimed(&vrack_of_project(subject))?;
    let stack = subject.stack;
    let is_here = vrack.stack == stack.key && stack.items[vrack.item].place == subject.item.place;
    is_here.then(|| Node::code(&link_code(vrack.item, "project")))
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
