//! A cluster's node pools.

use serde_json::{Map, Value, json};

use crate::diagnostic::{Code, Held, error, list, warning};
use crate::estate::{Object, is_blank, stated};
use crate::kinds::ovh;
use crate::kinds::subject::Subject;
use crate::model::Region;
use crate::yaml::Node;

const TEMPLATE_FIELDS: [&str; 3] = ["labels", "annotations", "taints"];

/// The rest of the template. Few pools have these, so an imported one need not state them.
const RARE_TEMPLATE_FIELDS: [&str; 2] = ["finalizers", "unschedulable"];

/// The fields of `scale_down`, each with its argument and OVHcloud's default.
const SCALE_DOWN: [(&str, &str, f64); 3] = [
    (
        "threshold",
        "autoscaling_scale_down_utilization_threshold",
        0.5,
    ),
    (
        "unneeded_seconds",
        "autoscaling_scale_down_unneeded_time_seconds",
        600.0,
    ),
    (
        "unready_seconds",
        "autoscaling_scale_down_unready_time_seconds",
        1200.0,
    ),
];

/// The pools, as the template takes them.
pub(super) fn prepare(subject: &mut Subject, region: &Region, plan: &str) -> Vec<Node> {
    let members = ovh::written_members(subject.fields.get("pools"));
    // An empty template is not written, and an imported pool would then stay `unschedulable`.
    let stated = members
        .iter()
        .filter(|pool| has_rare_field(pool))
        .filter_map(|pool| Some((pool.text_of("part")?, vec!["template"].into())));
    subject.set("stated_arguments", Node::map(stated));
    let pools = members.iter();
    pools.map(|it| pool(subject, region, plan, it)).collect()
}

fn has_rare_field(pool: &Node) -> bool {
    RARE_TEMPLATE_FIELDS.iter().any(|field| pool.has(field))
}

/// The provider sends a pool's labels, annotations and taints as one, so to state one of them would
/// clear the others on a pool that exists.
fn check_imported_template(subject: &mut Subject, pool: &Node) {
    let import = subject.fields.get("import");
    let part = pool.text_of("part").unwrap_or_default();
    let is_imported = import.is_some_and(|ids| ids.has(part));
    let (stated, unstated): (Vec<_>, Vec<_>) = TEMPLATE_FIELDS
        .into_iter()
        .partition(|field| pool.has(field));
    if is_imported && (!stated.is_empty() || has_rare_field(pool)) && !unstated.is_empty() {
        let problem = error(
            Code::MissingKey,
            format!(
                "the first apply would clear the {} of this imported pool",
                list(unstated)
            ),
        );
        let held = Held::item(subject.index).part(part).arguments(["template"]);
        subject.report(
            problem
                .at(pool.span)
                .help("state those too, as `[]` or `{}` if it has none")
                .unless_held(held),
        );
    }
}

/// The provider reads a taint back with an empty value, so one with none would differ on every plan.
fn with_values(taints: &Node) -> Node {
    taints.map_children(|_, taint| {
        if taint.is_map() && !taint.has("value") {
            taint.overridden_by(&Node::map([("value", "".into())]))
        } else {
            taint.clone()
        }
    })
}

fn pool(subject: &mut Subject, region: &Region, plan: &str, pool: &Node) -> Node {
    subject.check_zone(pool.get("zone"));
    subject.check_flavor(pool.get("flavor"));
    check_imported_template(subject, pool);
    if let Some(zone) = region.zones.first().filter(|_| !pool.has("zone")) {
        let problem = error(
            Code::MissingKey,
            format!("a pool in {} names one zone", region.name),
        )
        .at(pool.span);
        subject.report(problem.help(format!(
            "add `zone: {zone}`, and a pool for each further zone"
        )));
    }
    check_nodes(subject, pool);
    check_floating_ips(subject, plan, pool);
    // The name becomes part of the nodes' host names.
    let name = pool
        .text_of("name")
        .map(|name| name.to_ascii_lowercase().replace('_', "-"));
    pool.overridden_by(&Node::map([
        ("name", name.into()),
        ("taints", pool.get("taints").map(with_values).into()),
    ]))
}

fn check_nodes(subject: &mut Subject, pool: &Node) {
    let Some(nodes) = pool.get("nodes").filter(|nodes| !nodes.holds_invalid()) else {
        return;
    };
    let number = |key: &str| nodes.get(key)?.integer();
    for (low, high) in [("min", "max"), ("min", "desired"), ("desired", "max")] {
        if let Some((more, less)) = number(low).zip(number(high))
            && more > less
        {
            let problem = error(
                Code::InvalidValue,
                format!("`{low}` is {more}, which is more than `{high}`, {less}"),
            );
            return subject.report(
                problem
                    .at(nodes.span)
                    .help(format!("lower `{low}`, or raise `{high}`")),
            );
        }
    }
    if nodes.flag("autoscale") == Some(false) && !nodes.has("desired") {
        let problem = error(
            Code::MissingKey,
            "a pool that does not scale needs its number of nodes",
        );
        subject.report(problem.at(nodes.span).help("add `desired`"));
    }
}

fn check_floating_ips(subject: &mut Subject, plan: &str, pool: &Node) {
    // An imported cluster need not state the plan that it is on.
    let may_be_standard = subject.fields.has("import") && !subject.fields.has("plan");
    if pool.flag("floating_ips") == Some(true) && plan == "free" && !may_be_standard {
        let problem = warning(
            Code::MayFail,
            "nodes get floating IPs only on the `standard` plan",
        );
        subject.report(
            problem
                .at(pool.span_of("floating_ips"))
                .help("remove `floating_ips`, or make a cluster with `plan: standard`"),
        );
    }
}

/// A pool of a state, as the inventory writes it.
pub(super) fn fields(pool: &Object) -> Map<String, Value> {
    let template = &pool.get("template")[0];
    let mut fields = stated([("flavor", pool.get("flavor_name"))]);
    fields.insert("nodes".to_owned(), nodes(pool));
    fields.extend(stated([
        ("scale_down", &scale_down(pool)),
        (
            "floating_ips",
            &pool.get("attach_floating_ips")[0]["enabled"],
        ),
        ("monthly_billed", pool.get("monthly_billed")),
        ("anti_affinity", pool.get("anti_affinity")),
        ("labels", &template["metadata"][0]["labels"]),
        ("annotations", &template["metadata"][0]["annotations"]),
        ("taints", &template["spec"][0]["taints"]),
        ("finalizers", &template["metadata"][0]["finalizers"]),
        ("unschedulable", &template["spec"][0]["unschedulable"]),
    ]));
    if TEMPLATE_FIELDS
        .iter()
        .chain(&RARE_TEMPLATE_FIELDS)
        .any(|field| fields.contains_key(*field))
    {
        for (field, empty) in TEMPLATE_FIELDS
            .into_iter()
            .zip([json!({}), json!({}), json!([])])
        {
            fields.entry(field).or_insert(empty);
        }
    }
    let timeouts = ["create", "update", "delete"].map(|step| (step, &pool.get("timeouts")[step]));
    fields.extend(stated([
        ("zone", &pool.get("availability_zones")[0]),
        ("timeouts", &stated(timeouts).into()),
    ]));
    fields
}

fn nodes(pool: &Object) -> Value {
    let [min, max, desired] = ["min_nodes", "max_nodes", "desired_nodes"].map(|it| pool.get(it));
    if pool.is("autoscale") {
        json!({"min": min, "max": max})
    } else if is_blank(max) || (min == desired && max == desired) {
        desired.clone()
    } else {
        json!({"min": min, "max": max, "desired": desired, "autoscale": false})
    }
}

/// A state has these for every pool, so only those that were chosen are written.
fn scale_down(pool: &Object) -> Value {
    let mut chosen = Map::new();
    for (field, argument, default) in SCALE_DOWN {
        let value = pool.get(argument);
        if pool.is("autoscale") && !is_blank(value) && value.as_f64() != Some(default) {
            chosen.insert(field.to_owned(), value.clone());
        }
    }
    chosen.into()
}
