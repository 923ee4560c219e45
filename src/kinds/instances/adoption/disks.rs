//! From a server's image, block devices and attachments to `image`, `root_volume` and `volumes`.

use serde_json::{Map, Value, json};

use crate::estate::{Estate, Object, Row, Untold, link, stated, text};
use crate::kinds::openstack::{ATTACHMENT, VOLUME};
use crate::kinds::volumes::devices::{self, Device};
use crate::kinds::{images, volumes};
use crate::providers;

const LEFT_BEHIND: Untold = Untold {
    what: "the root volume that a server leaves behind, since the old code did not manage it",
    advice: "Delete it by hand once the server is replaced. The next one goes with its server.",
};

/// Says what the instance boots from. Returns the volumes that it has at boot, as items of `volumes`.
pub(super) fn boot<'a>(
    estate: &Estate<'a>,
    row: &mut Row<'a>,
    blocks: &mut Map<String, Value>,
) -> Vec<Value> {
    let instance = row.main();
    let said = devices::of(estate, instance).and_then(|(root, others)| {
        let own = |volume| own_volume(estate, instance, volume, true);
        let items = others
            .iter()
            .copied()
            .map(own)
            .collect::<Option<Vec<Value>>>()?;
        root_device(estate, row, root)?;
        row.objects.extend(others);
        Some(items)
    });
    said.unwrap_or_else(|| {
        image(estate, row);
        if !instance.list("block_device").is_empty() {
            blocks.insert(
                "block_device".to_owned(),
                instance.blocks("block_device").into(),
            );
        }
        Vec::new()
    })
}

fn root_device<'a>(estate: &Estate<'a>, row: &mut Row<'a>, root: Device<'a>) -> Option<()> {
    match root {
        Device::Local => image(estate, row),
        Device::FromImage(device) => {
            row.set(
                "image",
                images::named(estate, row.place, text(&device["uuid"]), ""),
            );
            row.set(
                "root_volume",
                stated([
                    ("size", &device["volume_size"]),
                    ("type", &device["volume_type"]),
                ]),
            );
            if device["delete_on_termination"] != true {
                row.untold.push(&LEFT_BEHIND);
            }
        }
        Device::Volume(volume) if estate.is_free(volume) => {
            row.set(
                "image",
                images::named(estate, row.place, volume.text("image_id"), ""),
            );
            let root = [
                ("size", volume.get("size")),
                ("type", volume.get("volume_type")),
                ("keep", &true.into()),
            ];
            row.set("root_volume", stated(root));
            row.objects.push(volume);
        }
        Device::Volume(volume) => {
            let entry = estate.row("volumes", row.place, "id", volume.id())?;
            estate.rows[entry].fields.get("image")?;
            row.set("boot_volume", link(entry));
        }
    }
    Some(())
}

/// The provider puts a sentence in place of an image that is gone, or that there never was.
fn image(estate: &Estate, row: &mut Row) {
    let (id, name) = (row.main().text("image_id"), row.main().text("image_name"));
    if providers::is_uuid(id) {
        let name = if name == "Image not found" { "" } else { name };
        row.set("image", images::named(estate, row.place, id, name));
    }
}

/// `None` for a volume that is not the instance's own.
fn own_volume(estate: &Estate, instance: &Object, volume: &Object, at_boot: bool) -> Option<Value> {
    let key = volumes::own_key(estate, volume).filter(|_| estate.is_free(volume))?;
    let has_usual_name = volume.text("name") == format!("{}-{key}", instance.text("name"));
    let fields = stated([
        ("size", volume.get("size")),
        ("type", volume.get("volume_type")),
        (
            "name",
            if has_usual_name {
                &Value::Null
            } else {
                volume.get("name")
            },
        ),
        ("at_boot", &at_boot.into()),
    ]);
    Some(json!({key: fields}))
}

pub(super) fn attached<'a>(estate: &Estate<'a>, row: &mut Row<'a>, mut items: Vec<Value>) {
    let instance = row.main();
    let mut attachments = estate.free(ATTACHMENT, "instance_id", instance.id());
    attachments.sort_by_key(|attachment| attachment.text("device"));
    for attachment in attachments {
        let id = attachment.text("volume_id");
        let volume = estate.free(VOLUME, "id", id).pop();
        if let Some(shared) = estate.row("volumes", row.place, "id", id) {
            items.push(link(shared));
        } else if let Some(own) = volume.and_then(|it| own_volume(estate, instance, it, false)) {
            items.push(own);
            row.objects.extend(volume);
        } else {
            continue;
        }
        row.objects.push(attachment);
    }
    row.set("volumes", items);
}
