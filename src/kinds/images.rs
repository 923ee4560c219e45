//! `images`, and the `image` of whatever is filled from one.

use serde_json::Value;

use super::definition::Definition;
use super::subject::{Subject, key_code};
use crate::diagnostic::{Code, error, warning};
use crate::estate::{Estate, Row, link};
use crate::hcl;
use crate::yaml::Node;

const IMAGE: &str = "openstack_images_image_v2";

/// The endings that tell a format. `.img` does not: it is raw for some makers and qcow2 for others.
const FORMATS: [&str; 7] = ["qcow2", "raw", "iso", "vmdk", "vhd", "vhdx", "vdi"];

/// The endings of what the provider can unpack as it downloads.
const COMPRESSIONS: [&str; 4] = [".gz", ".bz2", ".xz", ".zst"];

pub(super) const DEFINITION: Definition = Definition {
    kind: "images",
    prepare,
    main_type: IMAGE,
    plain_fields: &[
        ("url", "image_source_url"),
        ("file", "local_file_path"),
        ("disk_format", "disk_format"),
        ("web_download", "web_download"),
        ("min_disk", "min_disk_gb"),
        ("min_ram", "min_ram_mb"),
        ("tags", "tags"),
    ],
    recognise,
    ..Definition::EMPTY
};

fn prepare(subject: &mut Subject) {
    let fields = subject.fields;
    if subject.item.is_existing() || fields.holds_invalid() {
        return;
    }
    check_source(subject);
    let source = fields.get("url").or(fields.get("file"));
    let name = source.and_then(Node::text).unwrap_or_default();
    let name = name
        .split(['?', '#'])
        .next()
        .unwrap_or(name)
        .to_ascii_lowercase();
    let unpacked = COMPRESSIONS
        .iter()
        .find_map(|ending| name.strip_suffix(ending));
    if let Some(source) = source.filter(|_| unpacked.is_some()) {
        subject.set("is_compressed", true);
        check_unpacking(subject, source);
    }
    let ending = unpacked.unwrap_or(&name).rsplit('.').next();
    let implied = FORMATS.into_iter().find(|format| Some(*format) == ending);
    match fields.text_of("disk_format").or(implied) {
        Some(format) => subject.set("disk_format", format),
        None if source.is_none() && !fields.has("import") => {}
        None => {
            let problem = error(
                Code::MissingKey,
                "the image's name does not tell its format",
            )
            .at(source.map_or(subject.item.span, |source| source.span))
            .help("add `disk_format`, such as `qcow2`; `qemu-img info` shows it");
            subject.report(problem);
        }
    }
    // The provider reads it from the stack's folder, where the engine runs.
    if let Some(path) = fields.text_of("file").filter(|path| !path.starts_with('/')) {
        let levels = subject.stack.folder.split('/').count();
        subject.set("file", format!("{}{path}", "../".repeat(levels)));
    }
}

fn check_source(subject: &mut Subject) {
    let fields = subject.fields;
    let problem = match (fields.pair("url"), fields.pair("file")) {
        (Some(url), Some(file)) => error(
            Code::ConflictingKeys,
            "an image comes from `url` or from `file`, not both",
        )
        .at(url.span)
        .label(file.span, "and this")
        .help("remove one of the two"),
        (None, Some(_)) if fields.flag("web_download") == Some(true) => {
            error(Code::ConflictingKeys, "the cloud cannot download a `file`")
                .at(fields.span_of("web_download"))
                .help("remove `web_download`")
        }
        (None, None) if !fields.has("import") => {
            error(Code::MissingKey, "the image has nothing to come from")
                .at(subject.item.span)
                .help("add `url` or `file`")
        }
        _ => return,
    };
    subject.report(problem);
}

/// Uploaded as it is, a compressed image would be accepted, and nothing would boot from it.
fn check_unpacking(subject: &mut Subject, source: &Node) {
    let help = if subject.fields.has("file") {
        "unpack the file first"
    } else if subject.fields.flag("web_download") == Some(true) {
        "remove `web_download`"
    } else {
        return;
    };
    let message = "a compressed image is unpacked only when the provider downloads it";
    subject.report(
        error(Code::InvalidValue, message)
            .at(source.span)
            .help(help),
    );
}

/// Gives the template an `image` that is a key as the ID of that entry.
pub(super) fn prepare_use(subject: &mut Subject) {
    let entry = subject
        .fields
        .get("image")
        .and_then(|key| key_code(key, "id"));
    subject.set("image_is_id", entry.is_some() || subject.is_id("image"));
    if let Some(id) = entry {
        subject.set("image", id);
    }
}

/// Only a warning, since a volume that exists already keeps what it was filled from.
pub(super) fn check_fits(subject: &mut Subject, volume: &Node) -> Option<()> {
    let image = subject.linked(subject.fields.get("image")?)?;
    let (least, size) = (image.fields.get("min_disk")?, volume.get("size")?);
    if size.integer()? < least.integer()? {
        let message = format!(
            "image `{}` does not fit into a new volume of this size",
            image.key
        );
        let problem = warning(Code::InvalidValue, message).at(size.span);
        subject.report(
            problem
                .label(least.span, "it needs this much")
                .help("raise `size`"),
        );
    }
    Some(())
}

/// Code for the ID of an item's `image`. One that has only a name is looked up.
pub(super) fn id(subject: &mut Subject) -> Option<Node> {
    let image = subject.fields.get("image")?;
    if image.link().is_some() || subject.is_id("image") {
        return key_code(image, "id").or(Some(image.clone()));
    }
    subject.set("image_to_look_up", true);
    let name = image
        .text()
        .map(hcl::quote)
        .or(image.as_code().map(str::to_owned))?;
    let found = format!(
        "data.openstack_images_image_ids_v2.{}_image.ids[0]",
        subject.item.label
    );
    Some(Node::code(&format!("try({found}, {name})")))
}

/// One that was imported does not tell where it came from, so it can only be imported again.
fn recognise<'a>(_: &mut Estate<'a>, row: &mut Row<'a>) -> Option<()> {
    if !row.fields.contains_key("url") && !row.fields.contains_key("file") {
        row.set("import", row.main().id());
    }
    let visibility = row.main().text("visibility");
    row.set(
        "visibility",
        (visibility != "private").then_some(visibility),
    );
    Some(())
}

/// An image as a field names it: by its row, by a name that the state tells, or else by its ID.
pub(super) fn named(estate: &Estate, place: usize, id: &str, name: &str) -> Value {
    if let Some(row) = estate.row("images", place, "id", id) {
        return link(row);
    }
    let found = estate.all(IMAGE, "id", id);
    let mut names = [name]
        .into_iter()
        .chain(found.iter().map(|it| it.text("name")));
    names.find(|name| !name.is_empty()).unwrap_or(id).into()
}
