//! Whether the provider has the `type` that an entry names.

use super::checked::Checked;
use crate::diagnostic::{Code, Diagnostic, error, warning};
use crate::providers::{self, Mode, ShapeSource};

pub(super) fn check(checked: &Checked) -> Option<Diagnostic> {
    let Checked {
        resource_type,
        mode,
        ..
    } = checked;
    let written = checked.item.fields.get("type")?;
    let shapes = &checked.stack.shapes;
    if written.text() != Some(resource_type.as_str()) || shapes.lists(*mode, resource_type) {
        return None;
    }
    let (provider, noun) = (resource_type.provider(), mode.noun());
    let message = match checked.origin()? {
        ShapeSource::Table {
            is_partial: true, ..
        } => return None,
        // The file may be an extract, so our table has a say.
        ShapeSource::Dump { file } if checked.shape().is_some() => {
            let message = format!("{file} has no {noun} `{resource_type}`");
            let problem = warning(Code::UnknownType, message).at(written.span);
            return Some(problem.note("it is checked as in the release that scaffold knows"));
        }

        _ => format!("the {provider} provider has no {noun} `{resource_type}`"),
    };
    let problem = with_fix(error(Code::UnknownType, message), checked).at(written.span);
    let held = checked.part.held().arguments([""; 0]);
    Some(checked.with_origin(problem).unless_held(held))
}

fn with_fix(problem: Diagnostic, checked: &Checked) -> Diagnostic {
    let (shapes, name) = (&checked.stack.shapes, &checked.resource_type);
    if let Some(successor) = providers::successor(name) {
        return problem.help(format!("it was removed in favour of {successor}"));
    }
    if shapes.lists(checked.mode.other(), name) {
        return problem.help(match checked.mode {
            Mode::Resource => "it is a data source: add `existing: true`",
            Mode::DataSource => "it is only a resource: remove `existing`, or `import` the object",
        });
    }
    match shapes.nearest_type(checked.mode, name) {
        Some(near) => problem.help(format!("did you mean `{near}`?")),
        None => problem.help(format!(
            "`scaffold explain {}` lists its types",
            name.provider()
        )),
    }
}
