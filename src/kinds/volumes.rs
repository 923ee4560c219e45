//! `volumes`, and the volumes that instances have of their own.

pub(super) mod devices;

use heck::ToKebabCase;

use super::definition::Definition;
use super::images;
use super::openstack::{ATTACHMENT, INSTANCE, VOLUME};
use super::subject::Subject;
use crate::diagnostic::{Code, error, nearest, warning};
use crate::estate::{Estate, Object, Row, as_key};
use crate::yaml::Node;
use devices::Device;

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
        images::check_fits(subject, subject.fields);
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
    (own_key(estate, volume).is_none() && !is_own_root(estate, volume)).then_some(())
}

/// The one server that has a volume, at boot or attached.
fn only_user<'a>(estate: &Estate<'a>, volume: &Object) -> Option<&'a Object> {
    let attachments = estate.all(ATTACHMENT, "volume_id", volume.id()).into_iter();
    let mut users: Vec<_> = attachments
        .map(|it| estate.all(INSTANCE, "id", it.text("instance_id")).pop())
        .collect();
    let at_boot = estate.with_block(INSTANCE, "block_device", "uuid", volume.id());
    users.extend(at_boot.into_iter().map(Some));
    match users[..] {
        [Some(user)] if user.is_managed && zone(volume) == zone(user) => Some(user),
        _ => None,
    }
}

/// Whether one `count` or `for_each` key made both, so that the next server will want one too.
fn are_made_together(volume: &Object, instance: &Object) -> bool {
    !volume.key.is_null() && volume.key == instance.key
}

fn is_own_root(estate: &Estate, volume: &Object) -> bool {
    let user = only_user(estate, volume).filter(|user| are_made_together(volume, user));
    let root = user
        .and_then(|user| devices::of(estate, user))
        .map(|(root, _)| root);
    matches!(root, Some(Device::Volume(root)) if root.id() == volume.id())
        && !volume.text("image_id").is_empty()
}

/// The key under which a volume is one instance's own. It serves no other, and it is called
/// `INSTANCE-KEY`, was made together with the instance, or is there at boot.
pub(super) fn own_key(estate: &Estate, volume: &Object) -> Option<String> {
    let instance = only_user(estate, volume)?;
    let is_attached = !estate.all(ATTACHMENT, "volume_id", volume.id()).is_empty();
    let is_at_boot = devices::of(estate, instance)
        .is_some_and(|(_, others)| others.iter().any(|it| it.id() == volume.id()));
    let is_plain = ["image_id", "description"]
        .iter()
        .all(|name| volume.text(name).is_empty());
    if !is_plain || !(is_attached || is_at_boot) {
        return None;
    }
    let ending = volume
        .text("name")
        .strip_prefix(&format!("{}-", instance.text("name")));
    let is_key = |key: &&str| {
        key.starts_with(|c: char| c.is_ascii_lowercase())
            && key.chars().all(|c| c.is_ascii_alphanumeric())
    };
    match ending.filter(is_key) {
        Some(key) => Some(key.to_owned()),
        None if is_at_boot || are_made_together(volume, instance) => {
            Some(as_key(&volume.label.to_kebab_case(), "volumes", &["root"]))
        }
        None => None,
    }
}

/// `nova` is what a cloud without zones calls its only one.
pub(super) fn zone(object: &Object) -> &str {
    Some(object.text("availability_zone"))
        .filter(|zone| *zone != "nova")
        .unwrap_or_default()
}
