//! `buckets`.

mod lifecycle;

use std::collections::HashMap;
use std::net::Ipv4Addr;

use serde_json::{Map, Value, json};

use super::definition::Definition;
use super::ovh;
use super::subject::Subject;
use crate::diagnostic::{Code, Held, error};
use crate::estate::{Estate, Object, Row, as_key, same, text, texts};

/// What stands before a bucket's name in a policy.
pub(super) const ARN_START: &str = "arn:aws:s3:::";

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
    complete_rows: add_parts,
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
        subject.report(problem.at(subject.name_span()).help(help));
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
    Some(())
}

fn add_parts(estate: &mut Estate) {
    let mut policies: HashMap<String, Vec<(&Object, &str)>> = HashMap::new();
    for policy in estate.of_type(ovh::S3_POLICY) {
        if let Some((bucket, access)) = access(policy) {
            policies.entry(bucket).or_default().push((policy, access));
        }
    }
    for row in estate.rows_of("buckets").to_vec() {
        if let Some(policies) = policies.get(&estate.rows[row].name) {
            add_users(estate, row, policies);
        }
        lifecycle::add(estate, row);
    }
}

/// The user of each of a bucket's policies is the bucket's, if it has one credential.
fn add_users<'a>(estate: &mut Estate<'a>, row: usize, policies: &[(&'a Object, &str)]) {
    let start = format!("{}-", estate.rows[row].name);
    let mut users = Map::new();
    for &(policy, access) in policies {
        let id = policy.text("user_id");
        let (&[user], &[credential]) = (
            &estate.free(ovh::USER, "id", id)[..],
            &estate.free(ovh::S3_CREDENTIAL, "user_id", id)[..],
        ) else {
            continue;
        };
        let name = user.text("description").strip_prefix(&start);
        let key = as_key(name.unwrap_or(&user.label), "users", &[]);
        if !users.contains_key(&key) {
            users.insert(key, access.into());
            for part in [user, credential, policy] {
                estate.add_part(row, part);
            }
        }
    }
    estate.rows[row].set("users", users);
}

/// The bucket that a policy is for and the access to it, if it gives exactly what the template's would.
fn access(policy: &Object) -> Option<(String, &'static str)> {
    let policy: Value = serde_json::from_str(policy.text("policy")).ok()?;
    let [statement] = &policy["Statement"].as_array()?[..] else {
        return None;
    };
    let bucket = text(&statement["Resource"][0]).strip_prefix(ARN_START)?;
    let bucket = bucket.strip_suffix("/*").unwrap_or(bucket);
    let resources = json!([
        format!("{ARN_START}{bucket}"),
        format!("{ARN_START}{bucket}/*")
    ]);
    let is_plain = statement["Effect"] == "Allow"
        && statement.get("Condition").is_none()
        && same(&statement["Resource"], &resources);
    let levels = [("read-only", READ_ONLY), ("read-write", READ_WRITE)];
    let level = levels
        .into_iter()
        .find(|(_, actions)| same(&json!(actions), &json!(texts(&statement["Action"]))));
    let (level, _) = level.filter(|_| is_plain)?;
    Some((bucket.to_owned(), level))
}
