//! The volumes that an instance has of its own, and those that it shares.

use heck::ToSnakeCase;

use crate::diagnostic::{Code, error};
use crate::kinds::subject::{Claim, Subject};
use crate::kinds::volumes;
use crate::model::{Item, link_code};
use crate::yaml::Node;

pub(super) fn prepare(subject: &mut Subject) {
    let mut attachments = Vec::new();
    for item in subject.fields.one_or_many_of("volumes") {
        attachments.extend(shared_volume(subject, item));
        for pair in item.pairs() {
            volumes::check_type(subject, &pair.value);
            let usual_name = || format!("{}-{}", subject.item.name, pair.key).into();
            attachments.push(Node::map([
                ("part", pair.key.to_snake_case().into()),
                (
                    "name",
                    pair.value.get("name").cloned().unwrap_or_else(usual_name),
                ),
                ("at_boot", pair.value.get("at_boot").into()),
                ("own", pair.value.clone()),
                (
                    "multiattach",
                    volumes::is_multiattach(subject, &pair.value).into(),
                ),
            ]));
        }
    }
    subject.set("attachments", attachments);
}

pub(super) fn has_one_at_boot(instance: &Node) -> bool {
    let mut own = instance
        .one_or_many_of("volumes")
        .iter()
        .flat_map(Node::pairs);
    own.any(|volume| volume.value.flag("at_boot") == Some(true))
}

/// The attachment of a volume that is an entry of its own.
pub(super) fn shared_volume(subject: &mut Subject, key: &Node) -> Option<Node> {
    let volume = subject.linked(key)?;
    let is_multiattach = volumes::is_multiattach(subject, &volume.fields);
    let earlier = subject.claim(
        format!("volume {:?}", subject.stack.origin(key.link()?)),
        key.span,
    );
    if let Some((count, other)) = &earlier
        && let Some((fault, help)) = sharing_fault(subject, is_multiattach, *count, other)
        && !volume.is_broken
    {
        let problem = error(
            Code::VolumeShared,
            format!("volume `{}` is attached {fault}", volume.key),
        );
        subject.report(
            problem
                .at(key.span)
                .label(other.span, "also attached here")
                .label(volume.span, "the volume")
                .help(help),
        );
    }
    if !is_multiattach {
        check_same_zone(subject, key, volume);
    }
    let part = key.text()?.split('.').next()?.to_snake_case();
    // Attachments of one volume that run at once fail, so each waits for the one before.
    let earlier = earlier.filter(|(_, other)| other.stack == subject.stack.key);
    let after = earlier.map(|(_, other)| attachment_of(subject, other.item, key, &part));
    Some(Node::map([
        ("part", part.into()),
        ("volume", key.clone()),
        ("multiattach", is_multiattach.into()),
        ("after", after.into()),
    ]))
}

/// What is wrong with one more attachment after `count` others, and the help for it.
fn sharing_fault(
    subject: &Subject,
    is_multiattach: bool,
    count: usize,
    last: &Claim,
) -> Option<(String, &'static str)> {
    let known = subject.account().cloud.volumes.as_ref();
    let most = known.map_or(usize::MAX, |known| known.multiattach_instances);

    if last.item == subject.index && last.stack == subject.stack.key {
        Some(("twice to one instance".to_owned(), "name it once"))
    } else if !is_multiattach {
        Some((
            "to two instances, but its type is not multiattach".to_owned(),
            "use a type from the account's `multiattach_types`, or `volumes: [{KEY: {size: N}}]` for one volume a copy",
        ))
    } else if count >= most {
        Some((
            format!("to more than {most} instances"),
            "use several volumes",
        ))
    } else {
        None
    }
}

fn check_same_zone(subject: &mut Subject, key: &Node, volume: &Item) {
    if let Some(here) = subject.fields.text_of("zone")
        && let Some(there) = volume.fields.text_of("zone")
        && here != there
    {
        let problem = error(
            Code::ReferenceElsewhere,
            format!(
                "volume `{}` is in {there}, but the instance is in {here}",
                volume.key
            ),
        );
        subject.report(problem.at(key.span).help("put both in one zone"));
    }
}

/// What attaches a volume to another instance: the instance itself, if it boots from the volume.
fn attachment_of(subject: &Subject, instance: usize, volume: &Node, part: &str) -> Node {
    let boot_volume = subject.stack.items[instance].fields.get("boot_volume");
    if boot_volume.and_then(Node::link) == volume.link() {
        Node::code(&link_code(instance, ""))
    } else {
        Node::code(&link_code(instance, &format!("{part}_attachment")))
    }
}
