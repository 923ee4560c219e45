//! `vracks`.

use super::Scope;
use crate::diagnostic::{Code, error, warning};
use crate::providers::IdForm;

pub(super) fn prepare(scope: &mut Scope) {
    let fields = scope.fields;
    let is_ordered = fields.flag("order") == Some(true);
    let is_present = fields.has("import") || scope.item.is_existing();
    if is_ordered && is_present {
        let problem = error(
            Code::ConflictingKeys,
            "a vRack is ordered or already there, not both",
        )
        .at(fields.span_of("order"));
        scope.report(
            problem.help("remove `order`: an imported vRack can then never be bought again"),
        );
    } else if !is_ordered && !is_present && !scope.item.is_broken {
        let problem = error(Code::MissingKey, "nothing is ordered unasked").at(scope.item.span);
        scope.report(
            problem.help("add `import: pn-NNNNNN` to adopt a vRack, or `order: true` to order one"),
        );
    }
    if let Some(form) = IdForm::Vrack
        .mismatch(&scope.item.name)
        .filter(|_| scope.item.is_existing())
    {
        scope.report(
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
    if let Some((_, other)) = scope.claim(
        format!("vrack of {:?}", scope.account().project()),
        attach.span,
    ) {
        let problem = error(
            Code::ConflictingKeys,
            format!(
                "the project of `{}` is attached to two vRacks",
                scope.account().key
            ),
        );
        scope.report(
            problem
                .at(attach.span)
                .label(other.span, "also attached here")
                .help("a project has one vRack: keep one `attach`"),
        );
    }
    if attach.text() == Some("new") {
        scope.set("created_parts", vec!["project"]);
    } else if is_ordered {
        let problem = warning(
            Code::MayFail,
            "new projects come with a vRack attached, and cannot join a second",
        )
        .at(attach.span);
        scope.report(
            problem
                .help("import that vRack instead, or write `attach: new` if the project has none"),
        );
    }
}
