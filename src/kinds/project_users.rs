//! `project_users`, with their S3 keys and policies.

use serde_json::Value;

use super::buckets::{ARN_START, READ_ONLY, READ_WRITE, is_bucket_name};
use super::definition::Definition;
use super::ovh;
use super::subject::Subject;
use crate::diagnostic::{Code, error, warning};
use crate::estate::{Estate, Object, Row};
use crate::providers::IdForm;
use crate::yaml::Node;

/// The fields that list buckets, each with what it allows there.
const GRANTS: [(&str, &[&str]); 2] = [("read_only", READ_ONLY), ("read_write", READ_WRITE)];
const S3_ROLES: [&str; 2] = ["objectstore_operator", "administrator"];

pub(super) const DEFINITION: Definition = Definition {
    kind: "project_users",
    prepare,
    main_type: ovh::USER,
    // Of a user that has both, the list wins and the other becomes a raw argument.
    plain_fields: &[("roles", "role_name"), ("roles", "role_names")],
    recognise,
    ..Definition::EMPTY
};

fn prepare(subject: &mut Subject) {
    if subject.item.is_existing() {
        return subject.set("by_id", IdForm::Number.fits(&subject.item.name));
    }
    check_roles(subject);
    check_s3_role(subject);
    check_policy(subject);
    let account = subject.account();
    let of_endpoint = account.endpoint.map(|endpoint| endpoint.auth_url.as_str());
    subject.set("auth_url", account.auth_url().or(of_endpoint));
    subject.set(
        "s3_keys",
        ovh::written_members(subject.fields.get("s3_keys")),
    );
    grant(subject);
    // A bucket's imported user keeps its rights, but here they are what the entry is about.
    let stated = [("", vec!["role_names"]), ("policy", vec!["policy"])];
    subject.set(
        "stated_arguments",
        Node::map(stated.map(|(part, names)| (part, names.into()))),
    );
}

/// Only a warning, since OVHcloud adds roles.
fn check_roles(subject: &mut Subject) {
    let known = &subject.account().cloud.roles;
    for role in subject.fields.one_or_many_of("roles") {
        if let Some(name) = role.text()
            && known.iter().all(|known| known != name)
        {
            let problem = warning(
                Code::MayFail,
                format!("a project is not known to have a role `{name}`"),
            );
            subject.report(
                problem
                    .at(role.span)
                    .suggest(name, known.iter().map(String::as_str)),
            );
        }
    }
}

fn check_s3_role(subject: &mut Subject) {
    let fields = subject.fields;
    let roles = fields.one_or_many_of("roles");
    let may_serve = |role: &Node| role.text().is_none_or(|name| S3_ROLES.contains(&name));
    let has_other_roles = fields.has("args") || (roles.is_empty() && fields.has("import"));
    if !fields.items_of("s3_keys").is_empty() && !has_other_roles && !roles.iter().any(may_serve) {
        let problem = warning(
            Code::MayFail,
            "this user has S3 keys, and no role for object storage",
        );
        subject.report(
            problem
                .at(fields.span_of("s3_keys"))
                .help("add `objectstore_operator` to its `roles`"),
        );
    }
}

fn check_policy(subject: &mut Subject) {
    let Some(policy) = subject.fields.get("policy") else {
        return;
    };
    let document = match policy.text().map(serde_json::from_str::<Value>) {
        Some(Ok(document)) => document,
        Some(Err(cause)) => {
            let problem = error(
                Code::InvalidValue,
                format!("this policy is not JSON: {cause}"),
            );
            return subject.report(
                problem
                    .at(policy.span)
                    .help("write it as a map, or keep its JSON in a `{file: PATH}`"),
            );
        }
        None if policy.is_map() && !policy.holds_invalid() => policy.to_json(),
        None => return,
    };
    if document.get("Statement").is_none() {
        let problem = error(Code::MissingKey, "this policy has no `Statement`");
        subject.report(
            problem
                .at(policy.span)
                .help("write `{Statement: [{Effect: Allow, Action: [...], Resource: [...]}]}`"),
        );
    }
}

/// Makes a `policy` of the lists of buckets.
fn grant(subject: &mut Subject) {
    let fields = subject.fields;
    let mut statements = Vec::new();
    for (field, actions) in GRANTS {
        let buckets = fields.items_of(field);
        if buckets.is_empty() {
            continue;
        }
        if let Some(policy) = fields.pair("policy") {
            let problem = error(Code::ConflictingKeys, "a user has only one policy")
                .at(fields.span_of(field))
                .label(policy.span, "this is all of it");
            return subject.report(problem.help(format!(
                "say this in a statement of `policy`, and remove `{field}`"
            )));
        }
        let mut resources = Vec::new();
        for bucket in buckets {
            check_bucket(subject, bucket);
            resources.extend([arn(bucket, ""), arn(bucket, "/*")]);
        }
        statements.push(Node::map([
            ("Effect", "Allow".into()),
            ("Action", actions.to_vec().into()),
            ("Resource", resources.into()),
        ]));
    }
    if !statements.is_empty() {
        subject.set("policy", Node::map([("Statement", statements.into())]));
    }
}

fn arn(bucket: &Node, ending: &str) -> Node {
    match bucket.as_code() {
        Some(code) => Node::code(&format!("\"{ARN_START}${{{code}}}{ending}\"")),
        None => {
            let name = bucket.text().unwrap_or_default().to_ascii_lowercase();
            format!("{ARN_START}{name}{ending}").into()
        }
    }
}

/// Most fields name an entry by its key. Here a key would pass for the name of another bucket.
fn check_bucket(subject: &mut Subject, bucket: &Node) {
    let Some(text) = bucket.text() else {
        return;
    };
    let stack = subject.stack;
    if let Some(entry) = stack.entry("buckets", text)
        && !subject.has_named("buckets", text)
        && let Some(meant) = stack.items_of(entry).next()
    {
        let problem = warning(
            Code::UnknownReference,
            format!("`{text}` is taken as a bucket's name, and not as its key"),
        );
        subject.report(
            problem
                .at(bucket.span)
                .label(meant.span, format!("its name is `{}`", meant.name))
                .help(format!("write `{{ref: buckets.{text}.name}}`")),
        );
    } else if !is_bucket_name(&text.replace('*', "any")) {
        let problem = error(
            Code::InvalidName,
            format!("`{text}` cannot be the name of a bucket"),
        );
        subject.report(
            problem
                .at(bucket.span)
                .help("give only the bucket's name; for a part of a bucket, write a `policy`"),
        );
    }
}

fn recognise<'a>(estate: &mut Estate<'a>, row: &mut Row<'a>) -> Option<()> {
    let user = row.main();
    user.text("description").clone_into(&mut row.name);
    let keys = estate.free(ovh::S3_CREDENTIAL, "user_id", user.id());
    let names: Vec<String> = match keys.len() {
        1 => vec!["main".to_owned()],
        count => (1..=count).map(|number| format!("key-{number}")).collect(),
    };
    row.set("s3_keys", names);
    row.objects.extend(keys);
    if let [policy] = estate.free(ovh::S3_POLICY, "user_id", user.id())[..]
        && let Some(document) = document(policy)
    {
        row.set("policy", document);
        row.objects.push(policy);
    }
    Some(())
}

/// The provider compares policies as JSON, so a map says the same as the text.
fn document(policy: &Object) -> Option<Value> {
    let document: Value = serde_json::from_str(policy.text("policy")).ok()?;
    document.get("Statement").is_some().then_some(document)
}
