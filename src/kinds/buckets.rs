//! `buckets`.

mod lifecycle;

use std::net::Ipv4Addr;

use serde_json::{Map, Value, json};

use super::definition::Definition;
use super::ovh;
use super::subject::Subject;
use crate::diagnostic::Held;
use crate::diagnostic::{Code, error};
use crate::estate::{Estate, Object, Row, as_key, same, text, texts};

/// What a user may do in a bucket.
pub(super) const READ_ONLY: &[&str] = READ_WRITE.split_at(3).0;
pub(super) const READ_WRITE: &[&str] = &[
    "s3:GetBucketLocation",
    "s3:GetObject",
    "s3:ListBucket",
    "s3:PutObject",
    "s3:DeleteObject",
    "s3:AbortMultipartUpload",
    "s3:ListBucketMultipartUploads",
    "s3:ListMultipartUploadParts",
];

pub(super) const DEFINITION: Definition = Definition {
    kind: "buckets",
    prepare,
    main_type: "ovh_cloud_project_storage",
    plain_fields: &[("tags", "tags")],
    recognise,
    ..Definition::EMPTY
};

fn prepare(subject: &mut Subject) {
    let fields = subject.fields;
    match subject
        .region()
        .filter(|region| region.is_local_zone() && region.storage.is_none())
    {
        Some(region) => subject.set("storage_region", region.name.as_str()),
        None => subject.need_storage_region(),
    }
    // No bucket's name has capitals, and `{region}` does.
    let name = subject.item.name.to_ascii_lowercase();
    if !is_bucket_name(&name) {
        let problem = error(
            Code::InvalidName,
            format!("`{name}` cannot be the name of a bucket"),
        );
        let help = "give it a `name` of 3 to 63 letters, digits, `-` and `.`, with a letter or digit at each end";
        subject.report(
            problem
                .at(fields
                    .get("name")
                    .map_or(subject.item.span, |name| name.span))
                .help(help),
        );
    }
    subject.set("name", name);
    if subject.item.is_existing() {
        return;
    }
    let is_us = subject
        .account()
        .endpoint
        .is_some_and(|endpoint| endpoint.realm == "us");
    subject.claim_name(if is_us { "OVHcloud US" } else { "OVHcloud" });
    versioning(subject);
    check_local_zone(subject);
    if let Some(region) = fields
        .get("replicate_to")
        .and_then(|replica| replica.get("region"))
    {
        let region = subject.copy_region(region);
        subject.set("replica_region", region);
    }
    subject.set("users", ovh::written_members(fields.get("users")));
    lifecycle::prepare(subject);
}

fn check_local_zone(subject: &mut Subject) {
    let Some(region) = subject.region().filter(|region| region.is_local_zone()) else {
        return;
    };
    for field in ["users", "encryption", "tags"] {
        let Some(pair) = subject
            .fields
            .pair(field)
            .filter(|pair| pair.value.boolean() != Some(false))
        else {
            continue;
        };
        let problem = error(
            Code::NotOffered,
            format!(
                "{} is a local zone, whose buckets have no `{field}`",
                region.name
            ),
        );
        let help = format!(
            "take it out there, with `per_region: {{{}: {{{field}: null}}}}`",
            region.name
        );
        subject.report(
            problem
                .at(pair.span)
                .help(help)
                .unless_held(Held::item(subject.index)),
        );
    }
}

pub(super) fn is_bucket_name(name: &str) -> bool {
    (3..=63).contains(&name.len())
        && name.split('.').all(is_label)
        && name.parse::<Ipv4Addr>().is_err()
}

fn is_label(label: &str) -> bool {
    !label.is_empty()
        && label.trim_matches('-') == label
        && label.chars().all(|c| c.is_ascii_alphanumeric() || c == '-')
}

fn versioning(subject: &mut Subject) {
    let written = subject.fields.get("versioning");
    let needing = ["object_lock", "replicate_to"]
        .into_iter()
        .find_map(|key| subject.fields.pair(key));
    let status = match written.map(|written| written.boolean()) {
        Some(Some(true)) => Some("enabled"),
        Some(Some(false)) => Some("disabled"),
        Some(None) => Some("suspended"),
        None => needing.map(|_| "enabled"),
    };
    if let Some((written, needing)) = written.zip(needing).filter(|_| status != Some("enabled")) {
        let problem = error(
            Code::ConflictingKeys,
            format!("`{}` needs versioning", needing.key),
        )
        .at(written.span);
        subject.report(
            problem
                .label(needing.span, "needed for this")
                .help("write `versioning: true`"),
        );
    }
    subject.set("versioning", status);
}

fn recognise<'a>(estate: &mut Estate<'a>, row: &mut Row<'a>) -> Option<()> {
    let bucket = row.main();
    ovh::settle(estate, row, bucket.text("region_name"), "")?;
    match text(&bucket.get("versioning")["status"]) {
        "enabled" => row.set("versioning", true),
        status => row.set("versioning", (status == "suspended").then_some(status)),
    }
    row.set(
        "encryption",
        bucket.get("encryption")["sse_algorithm"] == "AES256",
    );
    recognise_users(estate, row);
    lifecycle::recognise(estate, row);
    Some(())
}

/// A user is the bucket's if its policy gives what the template's would, and it has one credential.
fn recognise_users<'a>(estate: &Estate<'a>, row: &mut Row<'a>) {
    let mut users = Map::new();
    for policy in estate.of_type("ovh_cloud_project_user_s3_policy") {
        let id = policy.text("user_id");
        let (user, credentials) = (
            estate.free("ovh_cloud_project_user", "id", id),
            estate.free("ovh_cloud_project_user_s3_credential", "user_id", id),
        );
        let (Some(access), [user], [credential]) =
            (access(policy, &row.name), &user[..], &credentials[..])
        else {
            continue;
        };
        let name = user
            .text("description")
            .strip_prefix(&format!("{}-", row.name))
            .unwrap_or(&user.label);
        let key = as_key(name, "users", &[]);
        if !users.contains_key(&key) {
            users.insert(key, access.into());
            row.objects.extend([user, credential, policy]);
        }
    }
    row.set("users", users);
}

/// The access that a policy gives to a bucket, if it gives exactly what the template's would.
fn access(policy: &Object, bucket: &str) -> Option<&'static str> {
    let policy: Value = serde_json::from_str(policy.text("policy")).ok()?;
    let [statement] = &policy["Statement"].as_array()?[..] else {
        return None;
    };
    let resources = json!([
        format!("arn:aws:s3:::{bucket}"),
        format!("arn:aws:s3:::{bucket}/*")
    ]);
    let is_plain = statement["Effect"] == "Allow"
        && statement.get("Condition").is_none()
        && same(&statement["Resource"], &resources);
    let levels = [("read-only", READ_ONLY), ("read-write", READ_WRITE)];
    let level = levels
        .into_iter()
        .find(|(_, actions)| same(&json!(actions), &json!(texts(&statement["Action"]))));
    level.filter(|_| is_plain).map(|(level, _)| level)
}
