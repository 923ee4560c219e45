//! `volumes`, and the volumes that instances have of their own.

use super::definition::Definition;
use super::images;
use super::openstack::{ATTACHMENT, INSTANCE, VOLUME};
use super::subject::Subject;
use crate::diagnostic::{Code, error, nearest, warning};
use crate::estate::{Estate, Object, Row};
use crate::yaml::Node;

pub(super) const DEFINITION: Definition = Definition {
    kind: "volumes",
    prepare,
    main_type: VOLUME,
    plain_fields: &[
        ("size", "size"),
        ("type", "volume_type"),
        ("description", "description"),
    ],
    recognise,
    has_copies: true,
    ..Definition::EMPTY
};

fn prepare(subject: &mut Subject) {
    if !subject.item.is_existing() {
        check_type(subject, subject.fields);
        subject.check_zone(subject.fields.get("zone"));
        images::prepare_use(subject);
        let image = images::id(subject);
        subject.set("source_image", image);
    }
}

/// The provider never looks at a volume's type, so this is all that tells it to ask for multiattach.
pub(super) fn is_multiattach(subject: &Subject, volume: &Node) -> bool {
    let written = volume.text_of("type");
    let account = subject.account();
    match (
        account.node.get("multiattach_types"),
        &account.cloud.volumes,
    ) {
        (Some(types), _) => types.items().iter().any(|name| name.text() == written),
        (None, None) => false,
        (None, Some(known)) if volume.has("type") => written == Some(&known.multiattach_type),
        (None, Some(_)) => has_zones(subject),
    }
}

pub(super) fn check_type(subject: &mut Subject, volume: &Node) {
    let (account, span) = (subject.account(), volume.span_of("type"));
    let is_cataloged = !account.node.has("multiattach_types");
    let Some(known) = &account.cloud.volumes else {
        return;
    };
    let Some((name, region)) = volume
        .text_of("type")
        .zip(subject.region())
        .filter(|_| is_cataloged)
    else {
        return;
    };
    if name == known.multiattach_type && region.facts.is_some() && !has_zones(subject) {
        let problem = error(
            Code::NotOffered,
            format!(
                "{name} volumes exist only in 3-AZ regions, not in {}",
                region.name
            ),
        );
        subject.report(
            problem
                .at(span)
                .help("choose another type there, or list it in the account's `multiattach_types`"),
        );
    } else if name.ends_with("-luks") {
        subject.refuse_in_local_zone("encrypted volumes", span);
    }
    if let Some(near) =
        nearest(name, known.types.iter().map(String::as_str)).filter(|near| *near != name)
    {
        let problem = warning(
            Code::NotOffered,
            format!("the catalog has no volume type `{name}`"),
        )
        .at(span);
        subject.report(problem.help(format!("did you mean `{near}`?")));
    }
}

fn has_zones(subject: &Subject) -> bool {
    subject
        .region()
        .is_some_and(|region| !region.zones.is_empty())
}

fn recognise<'a>(estate: &mut Estate<'a>, row: &mut Row<'a>) -> Option<()> {
    let volume = row.main();
    row.set(
        "image",
        images::named(estate, row.place, volume.text("image_id"), ""),
    );
    row.set("zone", zone(volume));
    own_key(estate, volume).is_none().then_some(())
}

/// The key under which a volume is one instance's own: it serves no other, and is called `INSTANCE-KEY`.
pub(super) fn own_key<'a>(estate: &Estate<'a>, volume: &'a Object) -> Option<&'a str> {
    let [attachment] = estate.all(ATTACHMENT, "volume_id", volume.id())[..] else {
        return None;
    };
    let instance = *estate
        .all(INSTANCE, "id", attachment.text("instance_id"))
        .first()?;
    let key = volume
        .text("name")
        .strip_prefix(instance.text("name"))?
        .strip_prefix('-')?;
    let is_key = key.starts_with(|c: char| c.is_ascii_lowercase())
        && key.chars().all(|c| c.is_ascii_alphanumeric());
    let is_plain = ["image_id", "description"]
        .iter()
        .all(|name| volume.text(name).is_empty());
    (instance.is_managed && is_key && is_plain && zone(volume) == zone(instance)).then_some(key)
}

/// `nova` is what a cloud without zones calls its only one.
pub(super) fn zone(object: &Object) -> &str {
    Some(object.text("availability_zone"))
        .filter(|zone| *zone != "nova")
        .unwrap_or_default()
}
