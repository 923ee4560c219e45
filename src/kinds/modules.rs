//! `modules`: calls of the user's own modules.

use super::definition::Definition;
use super::subject::Subject;
use crate::diagnostic::{Code, error};
use crate::hcl;

pub(super) const DEFINITION: Definition = Definition {
    kind: "modules",
    prepare,
    ..Definition::EMPTY
};

fn prepare(subject: &mut Subject) {
    let fields = subject.fields;
    if let Some(path) = fields
        .text_of("source")
        .and_then(|source| source.strip_prefix("./"))
    {
        // From <stack's folder>/modules/<site>/ up to the project.
        let levels = subject.stack.folder.split('/').count() + 2;
        subject.set("source", format!("{}{path}", "../".repeat(levels)));
        if let Some(version) = fields.pair("version") {
            subject.report(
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
        subject.report(
            error(
                Code::ReservedName,
                format!("no module has a variable `{}`", reserved.key),
            )
            .at(reserved.span),
        );
    }
}
