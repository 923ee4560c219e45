//! The OVHcloud kinds.

use serde_json::{Map, Value, json};

use super::estate::{Estate, Pattern, Row, link, members, stated};
use super::object::{Object, is_blank, text, texts};
use super::pairing::same;
use super::shape;

/// These come before the OpenStack kinds, which may stand on a private network.
pub(super) const NETWORKING: &[Pattern] = &[
    (
        "vracks",
        "ovh_vrack",
        &[("description", "description")],
        vrack,
    ),
    (
        "private_networks",
        "ovh_cloud_project_network_private",
        &[("vlan", "vlan_id")],
        private_network,
    ),
];

pub(super) const SERVICES: &[Pattern] = &[
    (
        "kube_clusters",
        "ovh_cloud_project_kube",
        &[("version", "version")],
        kube_cluster,
    ),
    (
        "databases",
        "ovh_cloud_project_database",
        &[
            ("engine", "engine"),
            ("version", "version"),
            ("plan", "plan"),
            ("flavor", "flavor"),
            ("disk_size", "disk_size"),
            ("settings", "advanced_configuration"),
            ("deletion_protection", "deletion_protection"),
        ],
        database,
    ),
    (
        "buckets",
        "ovh_cloud_project_storage",
        &[("tags", "tags")],
        bucket,
    ),
    (
        "registries",
        "ovh_cloud_project_containerregistry",
        &[],
        registry,
    ),
    (
        "dns_records",
        "ovh_domain_zone_record",
        &[
            ("zone", "zone"),
            ("subdomain", "subdomain"),
            ("type", "fieldtype"),
            ("target", "target"),
            ("ttl", "ttl"),
        ],
        dns_record,
    ),
];

/// The account's sites that OVHcloud knows by this name, for compute or for storage.
fn sites(estate: &Estate, row: &Row, name: &str) -> Vec<usize> {
    let account = &estate.place(row).account;
    let is_named = |at: &usize| {
        let place = &estate.stack.places[*at];
        let names = place
            .region
            .iter()
            .flat_map(|region| region.storage.iter().chain([&region.name]));
        place.account.key == account.key
            && names.into_iter().any(|own| own.eq_ignore_ascii_case(name))
    };
    (0..estate.stack.places.len()).filter(is_named).collect()
}

/// Puts a row at the site of its network, or else at the first that fits its region.
fn settle(estate: &Estate, row: &mut Row, region: &str, network_id: &str) -> Option<()> {
    let sites = sites(estate, row, region);
    let on_network = sites
        .iter()
        .find_map(|&site| Some((site, estate.network(site, network_id)?)));
    row.place = on_network
        .map(|(site, _)| site)
        .or(sites.first().copied())?;
    row.set("network", on_network.map(|(_, network)| link(network)));
    Some(())
}

fn vrack<'a>(estate: &mut Estate<'a>, row: &mut Row<'a>) -> Option<()> {
    let project = estate.place(row).account.project();
    let links = estate.free("ovh_vrack_cloudproject", "service_name", row.main().id());
    let link = links
        .into_iter()
        .find(|link| Some(link.text("project_id")) == project);
    row.objects.extend(link);
    row.set("attach", link.is_some());
    Some(())
}

/// One row for each of its regions, all with the one network as their main resource.
fn private_network<'a>(estate: &mut Estate<'a>, row: &mut Row<'a>) -> Option<()> {
    let network = row.main();
    let at_site = |region: &Value| {
        let id = text(&network.get("regions_openstack_ids")[text(region)]);
        let subnet = *estate
            .free(
                "ovh_cloud_project_network_private_subnet_v2",
                "network_id",
                id,
            )
            .first()?;
        let mut own = Row {
            fields: row.fields.clone(),
            ..Row::new(
                row.kind,
                network,
                *sites(estate, row, text(region)).first()?,
            )
        };
        own.objects.push(subnet);
        own.set("cidr", subnet.text("cidr"));
        own.switch_off("dhcp", subnet.get("dhcp") == false);
        own.set(
            "dns",
            (subnet.get("use_default_public_dns_resolver") == false)
                .then(|| subnet.list("dns_nameservers")),
        );
        own.switch_off("gateway", subnet.get("enable_gateway_ip") == false);
        if let Some(gateway) = estate
            .free("ovh_cloud_project_gateway", "subnet_id", subnet.id())
            .first()
        {
            own.objects.push(gateway);
            own.set("gateway", true);
            own.set(
                "gateway_model",
                Some(gateway.text("model")).filter(|model| *model != "s"),
            );
        }
        Some(own)
    };
    let mut rows: Vec<Row> = network
        .list("regions")
        .iter()
        .map(at_site)
        .collect::<Option<_>>()?;
    *row = rows.pop()?;
    rows.into_iter().for_each(|other| _ = estate.add(other));
    Some(())
}

fn kube_cluster<'a>(estate: &mut Estate<'a>, row: &mut Row<'a>) -> Option<()> {
    let cluster = row.main();
    settle(
        estate,
        row,
        cluster.text("region"),
        cluster.text("private_network_id"),
    )?;
    row.set(
        "plan",
        Some(cluster.text("plan")).filter(|plan| *plan != "free"),
    );
    row.set(
        "update_policy",
        Some(cluster.text("update_policy")).filter(|policy| *policy != "ALWAYS_UPDATE"),
    );
    if let Some(allowed) = estate
        .free(
            "ovh_cloud_project_kube_iprestrictions",
            "kube_id",
            cluster.id(),
        )
        .first()
    {
        row.objects.push(allowed);
        row.set("allow", allowed.list("ips"));
    }
    let pools = estate.free("ovh_cloud_project_kube_nodepool", "kube_id", cluster.id());
    row.set("pools", members(&pools, |pool| pool.text("name"), pool));
    row.objects.extend(pools);
    Some(())
}

fn pool(pool: &Object) -> Map<String, Value> {
    let range = json!({"min": pool.get("min_nodes"), "max": pool.get("max_nodes")});
    let template = &pool.get("template")[0];
    let mut fields = stated([("flavor", pool.get("flavor_name"))]);
    fields.insert(
        "nodes".to_owned(),
        if pool.is("autoscale") {
            range
        } else {
            pool.get("desired_nodes").clone()
        },
    );
    fields.extend(stated([
        ("monthly_billed", pool.get("monthly_billed")),
        ("anti_affinity", pool.get("anti_affinity")),
        ("labels", &template["metadata"][0]["labels"]),
        ("annotations", &template["metadata"][0]["annotations"]),
        ("taints", &template["spec"][0]["taints"]),
    ]));
    fields.extend(stated([("zone", &pool.get("availability_zones")[0])]));
    fields
}

fn database<'a>(estate: &mut Estate<'a>, row: &mut Row<'a>) -> Option<()> {
    let service = row.main();
    let node = service.list("nodes").first()?;
    service.text("description").clone_into(&mut row.name);
    settle(
        estate,
        row,
        text(&node["region"]),
        text(&node["network_id"]),
    )?;
    row.set(
        "nodes",
        Some(service.list("nodes").len()).filter(|&count| count > 1),
    );
    let subnet = estate
        .network(row.place, text(&node["network_id"]))
        .and_then(|network| estate.rows[network].objects.get(1));
    if subnet.map_or("", |subnet| subnet.id()) != text(&node["subnet_id"]) {
        row.set("blocks", json!({"nodes": shape::blocks(service, "nodes")}));
    }
    row.set("allow", allowed(service.list("ip_restrictions"), "ip"));
    let own_users = format!("ovh_cloud_project_database_{}_user", service.text("engine"));
    let kinds = [
        ("users", &*own_users),
        ("users", "ovh_cloud_project_database_user"),
        ("databases", "ovh_cloud_project_database_database"),
    ];
    for (field, resource_type) in kinds {
        let mut found = estate.free(resource_type, "cluster_id", service.id());
        found.retain(|member| shape::is_known(member) && !row.fields.contains_key(field));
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
    let is_argument = shape::of(user).arguments().any(|name| name == "roles");
    stated([(
        "roles",
        if is_argument {
            user.get("roles")
        } else {
            &Value::Null
        },
    )])
}

/// A list, or a map by description. A mixture of the two is left to raw arguments.
fn allowed(ranges: &[Value], cidr: &str) -> Option<Value> {
    let described = ranges
        .iter()
        .filter(|range| !is_blank(&range["description"]));
    let described: Map<String, Value> = described
        .map(|range| (text(&range["description"]).to_owned(), range[cidr].clone()))
        .collect();
    match described.len() {
        0 => Some(ranges.iter().map(|range| range[cidr].clone()).collect()),
        count => (count == ranges.len()).then(|| described.into()),
    }
}

fn bucket<'a>(estate: &mut Estate<'a>, row: &mut Row<'a>) -> Option<()> {
    let bucket = row.main();
    settle(estate, row, bucket.text("region_name"), "")?;
    match text(&bucket.get("versioning")["status"]) {
        "enabled" => row.set("versioning", true),
        status => row.set("versioning", (status == "suspended").then_some(status)),
    }
    row.set(
        "encryption",
        bucket.get("encryption")["sse_algorithm"] == "AES256",
    );
    let mut users = Map::new();
    for policy in estate
        .objects
        .iter()
        .filter(|object| object.resource_type == "ovh_cloud_project_user_s3_policy")
    {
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
        let key = super::keys::as_key(name, "users");
        if !users.contains_key(&key) {
            users.insert(key, access.into());
            row.objects.extend([user, credential, policy]);
        }
    }
    row.set("users", users);
    Some(())
}

/// The access that a policy gives to a bucket, if it gives exactly what the template's would.
fn access(policy: &Object, bucket: &str) -> Option<&'static str> {
    const ACTIONS: [&str; 8] = [
        "s3:GetBucketLocation",
        "s3:GetObject",
        "s3:ListBucket",
        "s3:PutObject",
        "s3:DeleteObject",
        "s3:AbortMultipartUpload",
        "s3:ListBucketMultipartUploads",
        "s3:ListMultipartUploadParts",
    ];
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
    let levels = [("read-only", &ACTIONS[..3]), ("read-write", &ACTIONS[..])];
    let level = levels
        .into_iter()
        .find(|(_, actions)| same(&json!(actions), &json!(texts(&statement["Action"]))));
    level.filter(|_| is_plain).map(|(level, _)| level)
}

fn registry<'a>(estate: &mut Estate<'a>, row: &mut Row<'a>) -> Option<()> {
    let registry = row.main();
    settle(estate, row, registry.text("region"), "")?;
    let plan = text(&registry.get("plan")[0]["name"]).to_ascii_lowercase();
    row.set(
        "plan",
        ["small", "medium", "large"]
            .contains(&&*plan)
            .then_some(plan),
    );
    let lists = estate.free(
        "ovh_cloud_project_containerregistry_ip_restrictions_registry",
        "registry_id",
        registry.id(),
    );
    if let Some((list, ranges)) = lists
        .first()
        .and_then(|list| Some((list, allowed(list.list("ip_restrictions"), "ip_block")?)))
    {
        row.objects.push(list);
        row.set("allow", ranges);
    }
    let users = estate.free(
        "ovh_cloud_project_containerregistry_user",
        "registry_id",
        registry.id(),
    );
    row.set(
        "users",
        members(
            &users,
            |user| user.text("login"),
            |user| stated([("email", user.get("email"))]),
        ),
    );
    row.objects.extend(users);
    Some(())
}

fn dns_record(_: &mut Estate, row: &mut Row) -> Option<()> {
    let record = row.main();
    let name = Some(record.text("subdomain"))
        .filter(|name| !name.is_empty())
        .unwrap_or("apex");
    row.title = format!("{name}-{}", record.text("fieldtype")).to_ascii_lowercase();
    Some(())
}
