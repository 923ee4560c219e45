//! `vpc_instances`.

use serde_json::Value;

use super::definition::Definition;
use super::ibm;
use super::subject::Subject;
use crate::diagnostic::{Code, error};
use crate::estate::{Estate, Row, is_blank, link, text};
use crate::providers;

const USER_DATA_BYTES: usize = 64 << 10;

pub(super) const DEFINITION: Definition = Definition {
    kind: "vpc_instances",
    prepare,
    main_type: "ibm_is_instance",
    plain_fields: &[("profile", "profile"), ("image", "image"), ("tags", "tags")],
    recognise,
    has_copies: true,
    ..Definition::EMPTY
};

fn prepare(subject: &mut Subject) {
    let fields = subject.fields;
    ibm::claim_name(subject);
    ibm::resource_group(subject);
    let subnet = ibm::subnet(subject, fields.get("subnet"));
    subject.set("subnet", subnet);
    if let Some(name) = fields.text_of("image").filter(|image| !is_id(image)) {
        subject.set("image_lookup", ibm::lookup_label("image", name));
        if !ibm::is_name(name) {
            let problem = error(
                Code::InvalidValue,
                format!("`{name}` is neither the name nor the ID of an image"),
            );
            subject.report(
                problem
                    .at(fields.span_of("image"))
                    .help("`ibmcloud is images` lists them"),
            );
        }
    }
    if fields
        .text_of("user_data")
        .is_some_and(|data| data.len() > USER_DATA_BYTES)
    {
        let problem = error(
            Code::InvalidValue,
            format!("IBM Cloud takes at most {USER_DATA_BYTES} bytes of user data"),
        );
        subject.report(
            problem
                .at(fields.span_of("user_data"))
                .help("have the instance download the rest"),
        );
    }
}

/// A UUID, as a rule after the region's code: `r006-`.
fn is_id(image: &str) -> bool {
    providers::is_uuid(image)
        || image
            .split_once('-')
            .is_some_and(|(_, rest)| providers::is_uuid(rest))
}

/// Only one with a single interface of the newer kind, which is all that the template writes.
fn recognise<'a>(estate: &mut Estate<'a>, row: &mut Row<'a>) -> Option<()> {
    let instance = row.main();
    let interface = &instance.get("primary_network_attachment")[0]["virtual_network_interface"][0];
    let vpc = estate.row("vpcs", row.place, "id", instance.text("vpc"))?;
    row.set("vpc", link(vpc));
    row.set(
        "subnet",
        ibm::subnet_key(&estate.rows[vpc], text(&interface["subnet"]))?,
    );
    let keys = instance
        .list("keys")
        .iter()
        .map(|id| estate.row("ssh_keys", row.place, "id", text(id)).map(link));
    row.set("keys", keys.collect::<Option<Value>>());
    row.set("boot_size", instance.get("boot_volume")[0]["size"].clone());
    row.set("security_groups", interface["security_groups"].clone());
    is_blank(instance.get("network_attachments"))
        .then(|| ibm::recognise_resource_group(estate, row))?
}
