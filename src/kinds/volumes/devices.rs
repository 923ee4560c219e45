//! A server's block devices in a state, as far as an instance's fields can say them.

use serde_json::Value;

use crate::estate::{Estate, Object, is_blank, text};
use crate::kinds::openstack::VOLUME;

/// What a server boots from.
pub(in crate::kinds) enum Device<'a> {
    /// The flavor's disk.
    Local,
    /// A volume that Nova fills from an image, with that block.
    FromImage(&'a Value),
    Volume(&'a Object),
}

/// The root device, and the volumes that follow it. `None` if one needs a raw block.
pub(in crate::kinds) fn of<'a>(
    estate: &Estate<'a>,
    instance: &'a Object,
) -> Option<(Device<'a>, Vec<&'a Object>)> {
    let all = instance.list("block_device");
    let Some((root, others)) = all.split_first() else {
        return Some((Device::Local, Vec::new()));
    };
    let has_settings = |device: &Value| {
        ["device_type", "disk_bus", "guest_format"]
            .iter()
            .any(|name| !is_blank(&device[name]))
    };
    if all.iter().any(has_settings) || !is_blank(&root["boot_index"]) {
        return None;
    }
    let root = match (text(&root["source_type"]), text(&root["destination_type"])) {
        ("image", "local") if !others.is_empty() => Device::Local,
        ("image", "volume") if !is_blank(&root["volume_size"]) => Device::FromImage(root),
        _ => Device::Volume(lasting_volume(estate, root)?),
    };
    let others = others.iter().map(|device| lasting_volume(estate, device));
    Some((root, others.collect::<Option<_>>()?))
}

/// A volume that the state manages, and that the server does not take along.
fn lasting_volume<'a>(estate: &Estate<'a>, device: &Value) -> Option<&'a Object> {
    let volume = estate
        .all(VOLUME, "id", text(&device["uuid"]))
        .into_iter()
        .find(|it| it.is_managed)?;
    (device["source_type"] == "volume" && device["delete_on_termination"] != true).then_some(volume)
}
