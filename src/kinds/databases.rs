//! `databases`: what each engine has, and the nodes of a plan.

use serde_json::{Map, Value, json};

use super::definition::Definition;
use super::subject::Subject;
use super::{networks, ovh};
use crate::diagnostic::{Code, error, warning};
use crate::estate::{Estate, Object, Row, is_blank, members, stated, text};
use crate::providers;
use crate::source::Span;
use crate::yaml::Node;

const WITH_DATABASES: [&str; 3] = ["clickhouse", "mysql", "postgresql"];
const WITH_ROLES: [&str; 2] = ["mongodb", "postgresql"];
const WITHOUT_BACKUP_TIME: [&str; 5] = [
    "grafana",
    "kafka",
    "kafkaConnect",
    "kafkaMirrorMaker",
    "opensearch",
];
const WITHOUT_SETTINGS: [&str; 2] = ["clickhouse", "mongodb"];
const SINGLE_NODE_PLANS: [&str; 2] = ["essential", "discovery"];

pub(super) const DEFINITION: Definition = Definition {
    kind: "databases",
    prepare,
    main_type: "ovh_cloud_project_database",
    plain_fields: &[
        ("engine", "engine"),
        ("version", "version"),
        ("plan", "plan"),
        ("flavor", "flavor"),
        ("disk_size", "disk_size"),
        ("settings", "advanced_configuration"),
        ("deletion_protection", "deletion_protection"),
    ],
    recognise,
    ..Definition::EMPTY
};

fn prepare(subject: &mut Subject) {
    let fields = subject.fields;
    if subject.item.is_existing() {
        if !fields.has("engine") {
            let problem = error(
                Code::MissingKey,
                "a database service is looked up by its engine and ID",
            );
            subject.report(problem.at(subject.item.span).help("add `engine`"));
        }
        return subject.need_id_to_look_up();
    }
    subject.need_storage_region();
    fields
        .get("network")
        .and_then(|key| subject.subnet_owner(key));
    subject.allow();
    if !fields.has("allow") && !fields.has("import") {
        let problem = warning(
            Code::MissingKey,
            format!("nothing can connect to `{}`", subject.item.key),
        );
        let help =
            "add `allow` with ranges or a network's key; `allow: []` confirms that nobody may";
        subject.report(problem.at(subject.item.span).help(help));
    }
    if let Some(plan) = fields
        .text_of("plan")
        .filter(|plan| !SINGLE_NODE_PLANS.contains(plan) && !fields.has("nodes"))
    {
        let problem = error(
            Code::MissingKey,
            format!("the number of nodes on plan `{plan}` depends on the engine"),
        );
        subject.report(problem.at(fields.span_of("plan")).help("add `nodes`"));
    }
    let regions: Vec<Node> = fields
        .items_of("backup_regions")
        .iter()
        .map(|it| subject.copy_region(it))
        .collect();
    subject.set("backup_regions", regions);

    let [users, databases] =
        ["users", "databases"].map(|key| ovh::written_members(fields.get(key)));
    if let Some(engine) = fields.text_of("engine") {
        check_engine(subject, engine, &users, &databases);
        let own = format!("ovh_cloud_project_database_{engine}_user");
        subject.set(
            "user_type",
            providers::find(&own.as_str().into())
                .map_or("ovh_cloud_project_database_user", |_| &own),
        );
    }
    subject.set("users", users);
    subject.set("databases", databases);
}

fn check_engine(subject: &mut Subject, engine: &str, users: &[Node], databases: &[Node]) {
    let mut lacking: Vec<(&str, Span)> = Vec::new();
    if !WITH_DATABASES.contains(&engine) {
        lacking.extend(
            databases
                .first()
                .map(|database| ("databases", database.span)),
        );
    }
    if WITHOUT_BACKUP_TIME.contains(&engine) {
        lacking.extend(
            subject
                .fields
                .get("backup_time")
                .map(|time| ("backup time", time.span)),
        );
    }
    if WITHOUT_SETTINGS.contains(&engine) {
        lacking.extend(
            subject
                .fields
                .pair("settings")
                .map(|pair| ("settings that the provider applies", pair.span)),
        );
    }
    for user in users {
        match user.get("roles") {
            _ if engine == "kafkaMirrorMaker" => lacking.push(("users", user.span)),
            _ if engine == "grafana"
                && user.text_of("name").is_some_and(|name| name != "avnadmin") =>
            {
                lacking.push(("user but `avnadmin`", user.span));
            }
            Some(roles) if !WITH_ROLES.contains(&engine) => lacking.push(("roles", roles.span)),
            Some(roles) if engine == "mongodb" => check_mongodb_roles(subject, roles),
            _ => {}
        }
    }
    for (what, span) in lacking {
        subject.report(
            error(Code::NotOffered, format!("{engine} has no {what}"))
                .at(span)
                .help("remove this"),
        );
    }
}

fn check_mongodb_roles(subject: &mut Subject, roles: &Node) {
    for role in roles.items() {
        if let Some(name) = role.text().filter(|name| !name.contains('@')) {
            let problem =
                error(Code::InvalidValue, "a MongoDB role names its database").at(role.span);
            subject
                .report(problem.help(format!("write `{name}@DATABASE`, such as `{name}@admin`")));
        }
    }
}

fn recognise<'a>(estate: &mut Estate<'a>, row: &mut Row<'a>) -> Option<()> {
    let service = row.main();
    let node = service.list("nodes").first()?;
    service.text("description").clone_into(&mut row.name);
    ovh::settle(
        estate,
        row,
        text(&node["region"]),
        text(&node["network_id"]),
    )?;
    row.set(
        "nodes",
        Some(service.list("nodes").len()).filter(|&count| count > 1),
    );
    let subnet = networks::row_of(estate, row.place, text(&node["network_id"]))
        .and_then(|network| estate.rows[network].objects.get(1));
    if subnet.map_or("", |subnet| subnet.id()) != text(&node["subnet_id"]) {
        row.set("blocks", json!({"nodes": service.blocks("nodes")}));
    }
    row.set("allow", ovh::allowed(service.list("ip_restrictions"), "ip"));
    let own_users = format!("ovh_cloud_project_database_{}_user", service.text("engine"));
    let kinds = [
        ("users", &*own_users),
        ("users", "ovh_cloud_project_database_user"),
        ("databases", "ovh_cloud_project_database_database"),
    ];
    for (field, resource_type) in kinds {
        let mut found = estate.free(resource_type, "cluster_id", service.id());
        found.retain(|member| member.arguments().is_some() && !row.fields.contains_key(field));
        let named = members(&found, |member| member.text("name"), roles);
        let is_plain = named.values().all(is_blank);
        row.set(
            field,
            if is_plain {
                named.keys().map(String::as_str).collect()
            } else {
                Value::from(named)
            },
        );
        row.objects.extend(found);
    }
    Some(())
}

/// Some engines choose a user's roles themselves.
fn roles(user: &Object) -> Map<String, Value> {
    let is_argument = user.arguments().is_some_and(|it| it.has("roles"));
    stated([(
        "roles",
        if is_argument {
            user.get("roles")
        } else {
            &Value::Null
        },
    )])
}
