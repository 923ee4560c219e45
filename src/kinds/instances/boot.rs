//! What an instance boots from: an image, a root volume that is filled from one, or a volume.

use super::attachments;
use crate::diagnostic::{Code, error};
use crate::kinds::subject::Subject;
use crate::kinds::{images, volumes};
use crate::yaml::Node;

pub(super) fn prepare(subject: &mut Subject) {
    let fields = subject.fields;
    images::prepare_use(subject);
    check_source(subject);
    if let Some(key) = fields.get("boot_volume") {
        boot_volume(subject, key);
    } else if let Some(root) = fields.get("root_volume") {
        volumes::check_type(subject, root);
        images::check_fits(subject, root);
        subject.set("boot_multiattach", volumes::is_multiattach(subject, root));
        let is_kept = root.flag("keep") == Some(true);
        let image = images::id(subject);
        subject.set(
            if is_kept {
                "source_image"
            } else {
                "boot_image"
            },
            image,
        );
    } else if attachments::has_one_at_boot(fields) {
        // Once there are block devices, the root disk must be one of them.
        let image = images::id(subject);
        subject.set("boot_image", image);
    }
}

fn check_source(subject: &mut Subject) {
    let fields = subject.fields;
    let is_said_elsewhere = fields.has("import")
        || fields
            .get("blocks")
            .is_some_and(|blocks| blocks.has("block_device"));
    let [image, volume, root] = ["image", "boot_volume", "root_volume"].map(|key| fields.pair(key));
    let problem = match (image, volume, root) {
        (_, Some(volume), Some(root)) => {
            let message = "an instance boots from `root_volume` or from `boot_volume`, not both";
            error(Code::ConflictingKeys, message)
                .at(root.span)
                .label(volume.span, "and this")
                .help("keep one; `root_volume: null` drops an inherited one")
        }
        (Some(image), Some(volume), _) => {
            let message = "an instance boots from `image` or from `boot_volume`, not both";
            error(Code::ConflictingKeys, message)
                .at(image.span)
                .label(volume.span, "and this")
                .help("put the image on the volume; `image: null` drops an inherited one")
        }
        (None, None, Some(root)) => error(Code::MissingKey, "the root volume would be empty")
            .at(root.span)
            .help("add the `image` to fill it from"),
        (None, None, None) if !is_said_elsewhere => {
            error(Code::MissingKey, "the instance has nothing to boot from")
                .at(subject.item.span)
                .help("add `image` or `boot_volume`")
        }
        _ => return,
    };
    subject.report(problem);
}

fn boot_volume(subject: &mut Subject, key: &Node) {
    let Some(volume) = subject.linked(key) else {
        return;
    };
    if !volume.is_existing()
        && !volume.is_broken
        && ["image", "import", "args"]
            .iter()
            .all(|source| !volume.fields.has(source))
    {
        let message = format!(
            "volume `{}` is empty, so nothing can boot from it",
            volume.key
        );
        subject.report(
            error(Code::MissingKey, message)
                .at(key.span)
                .label(volume.span, "this volume")
                .help("give the volume an `image`"),
        );
    }
    let is_multiattach = attachments::shared_volume(subject, key)
        .is_some_and(|attachment| attachment.flag("multiattach") == Some(true));
    subject.set("boot_multiattach", is_multiattach);
}
