//! `instances`: what one boots from, its interfaces and its volumes.

mod adoption;
mod attachments;
mod interfaces;

use super::definition::Definition;
use super::subject::Subject;
use super::volumes;
use crate::diagnostic::{Code, error};

pub(super) const DEFINITION: Definition = Definition {
    kind: "instances",
    prepare,
    main_type: volumes::INSTANCE,
    plain_fields: &[("flavor", "flavor_name")],
    recognise: adoption::recognise,
    has_copies: true,
    ..Definition::EMPTY
};

fn prepare(subject: &mut Subject) {
    let fields = subject.fields;
    subject.check_zone(fields.get("zone"));
    subject.check_flavor(fields.get("flavor"));
    subject.set("flavor_is_id", subject.is_id("flavor"));
    boot(subject);
    interfaces::prepare(subject);
    attachments::prepare(subject);
}

fn boot(subject: &mut Subject) {
    let fields = subject.fields;
    subject.set("image_is_id", subject.is_id("image"));
    let is_said_elsewhere = fields.has("import")
        || fields
            .get("blocks")
            .is_some_and(|blocks| blocks.has("block_device"));
    match (fields.pair("image"), fields.pair("boot_volume")) {
        (Some(image), Some(volume)) => {
            let problem = error(
                Code::ConflictingKeys,
                "an instance boots from `image` or from `boot_volume`, not both",
            );
            subject.report(
                problem
                    .at(image.span)
                    .label(volume.span, "and this")
                    .help("put the image on the volume; `image: null` drops an inherited one"),
            );
        }
        (None, None) if !is_said_elsewhere => {
            subject.report(
                error(Code::MissingKey, "the instance has nothing to boot from")
                    .at(subject.item.span)
                    .help("add `image` or `boot_volume`"),
            );
        }
        _ => {}
    }
    let Some((key, volume)) = fields
        .get("boot_volume")
        .and_then(|key| Some((key, subject.linked(key)?)))
    else {
        return;
    };
    if !volume.is_existing()
        && !volume.is_broken
        && ["image", "import", "args"]
            .iter()
            .all(|source| !volume.fields.has(source))
    {
        let problem = error(
            Code::MissingKey,
            format!(
                "volume `{}` is empty, so nothing can boot from it",
                volume.key
            ),
        );
        subject.report(
            problem
                .at(key.span)
                .label(volume.span, "this volume")
                .help("give the volume an `image`"),
        );
    }
    let is_multiattach = attachments::shared_volume(subject, key)
        .is_some_and(|attachment| attachment.flag("multiattach") == Some(true));
    subject.set("boot_multiattach", is_multiattach);
}
