//! `databases`: what each engine has, and the nodes of a plan.

use super::members;
use crate::diagnostic::{Code, error, warning};
use crate::kinds::Scope;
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

pub fn prepare(scope: &mut Scope) {
    let fields = scope.fields;
    if scope.item.is_existing() {
        if !fields.has("engine") {
            let problem = error(
                Code::MissingKey,
                "a database service is looked up by its engine and ID",
            );
            scope.report(problem.at(scope.item.span).help("add `engine`"));
        }
        return scope.need_id_to_look_up();
    }
    scope.need_storage_region();
    fields
        .get("network")
        .and_then(|key| scope.subnet_owner(key));
    scope.allow();
    if !fields.has("allow") && !fields.has("import") {
        let problem = warning(
            Code::MissingKey,
            format!("nothing can connect to `{}`", scope.item.key),
        );
        let help =
            "add `allow` with ranges or a network's key; `allow: []` confirms that nobody may";
        scope.report(problem.at(scope.item.span).help(help));
    }
    if let Some(plan) = fields
        .text_of("plan")
        .filter(|plan| !SINGLE_NODE_PLANS.contains(plan) && !fields.has("nodes"))
    {
        let problem = error(
            Code::MissingKey,
            format!("the number of nodes on plan `{plan}` depends on the engine"),
        );
        scope.report(problem.at(fields.span_of("plan")).help("add `nodes`"));
    }
    let regions: Vec<Node> = fields
        .items_of("backup_regions")
        .iter()
        .map(|it| scope.copy_region(it))
        .collect();
    scope.set("backup_regions", regions);

    let [users, databases] = ["users", "databases"].map(|key| members(fields.get(key)));
    if let Some(engine) = fields.text_of("engine") {
        check_engine(scope, engine, &users, &databases);
        let own = format!("ovh_cloud_project_database_{engine}_user");
        scope.set(
            "user_type",
            providers::find(&own.as_str().into())
                .map_or("ovh_cloud_project_database_user", |_| &own),
        );
    }
    scope.set("users", users);
    scope.set("databases", databases);
}

fn check_engine(scope: &mut Scope, engine: &str, users: &[Node], databases: &[Node]) {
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
            scope
                .fields
                .get("backup_time")
                .map(|time| ("backup time", time.span)),
        );
    }
    if WITHOUT_SETTINGS.contains(&engine) {
        lacking.extend(
            scope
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
            Some(roles) if engine == "mongodb" => check_mongodb_roles(scope, roles),
            _ => {}
        }
    }
    for (what, span) in lacking {
        scope.report(
            error(Code::NotOffered, format!("{engine} has no {what}"))
                .at(span)
                .help("remove this"),
        );
    }
}

fn check_mongodb_roles(scope: &mut Scope, roles: &Node) {
    for role in roles.items() {
        if let Some(name) = role.text().filter(|name| !name.contains('@')) {
            let problem =
                error(Code::InvalidValue, "a MongoDB role names its database").at(role.span);
            scope.report(problem.help(format!("write `{name}@DATABASE`, such as `{name}@admin`")));
        }
    }
}
