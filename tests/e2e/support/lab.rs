use std::collections::BTreeMap;
use std::process::Command;
use std::sync::OnceLock;

use serde_json::{Value, json};

use super::process::{self, HINT, Output, setting};
use super::tests_dir;

/// The running OpenStack lab, which all tests share. Its clouds are `eu` and `us`.
pub struct Lab {
    dir: String,
    spec: Value,
}

impl Lab {
    pub fn get() -> &'static Self {
        static LAB: OnceLock<Lab> = OnceLock::new();
        LAB.get_or_init(|| {
            let dir = setting("SCAFFOLD_LAB");
            let mut lab = Self {
                dir,
                spec: Value::Null,
            };
            let status = lab.verb("status", &[]);
            assert!(status.ok, "the lab is not running; {HINT}\n{}", status.text);
            let spec = std::fs::read(format!("{}/lab.json", lab.dir)).expect("lab.json");
            lab.spec = serde_json::from_slice(&spec).expect("JSON in lab.json");
            lab
        })
    }

    /// A new, empty project with a member of its own.
    pub fn tenant(&self, cloud: &str) -> Tenant {
        let login = self.verb("add-tenant", &[cloud]).json();
        let mut services = self.spec["services"].as_array().into_iter().flatten();
        let nova = services.find(|service| service["kind"] == "nova" && service["cloud"] == cloud);
        Tenant {
            project: text(&login["project_id"]),
            username: text(&login["username"]),
            password: text(&login["password"]),
            auth_url: text(&login["auth_url"]),
            user_id: text(&login["user_id"]),
            first_region: text(&nova.expect("a region")["site"]),
        }
    }

    /// Returns the image's ID. Every project sees it, so give it a name that no other test uses.
    pub fn publish_image(&self, region: &str, name: &str) -> String {
        let output = self.verb("publish-image", &[region, name]).expect_ok();
        output.stdout.trim().to_owned()
    }

    pub fn rename_image(&self, region: &str, id: &str, new_name: &str) {
        self.verb("rename-image", &[region, id, new_name])
            .expect_ok();
    }

    /// Only an administrator may read it. It is in base64.
    pub fn user_data(&self, region: &str, server: &str) -> Value {
        let path = format!("/servers/{server}");
        let call = [
            region,
            "nova",
            "GET",
            &path,
            "--microversion",
            "2.67",
            "--user",
            "admin",
        ];
        self.verb("api", &call).expect_ok().json()["server"]["OS-EXT-SRV-ATTR:user_data"].clone()
    }

    pub fn delete_image(&self, region: &str, id: &str) {
        self.verb("delete-image", &[region, id]).expect_ok();
    }

    fn verb(&self, verb: &str, args: &[&str]) -> Output {
        let mut command = Command::new(tests_dir().join("lab/openstack-lab"));
        process::run(command.args([verb, &self.dir]).args(args))
    }
}

#[derive(Clone, Debug)]
pub struct Tenant {
    /// The project's ID. Its name is the username.
    pub project: String,
    pub username: String,
    pub password: String,
    pub auth_url: String,
    user_id: String,
    first_region: String,
}

#[derive(Clone, Debug)]
pub struct ApplicationCredential {
    pub id: String,
    pub secret: String,
}

impl Tenant {
    /// Calls `nova`, `neutron`, `cinder`, `glance`, `octavia` or `keystone` at a path under its catalog
    /// endpoint, and panics on an error status. An empty answer is null.
    #[track_caller]
    pub fn api(
        &self,
        region: &str,
        service: &str,
        method: &str,
        path: &str,
        body: Option<Value>,
    ) -> Value {
        let body = body.map(|body| body.to_string());
        let mut args = vec![region, service, method, path];
        args.extend(body.as_deref());
        args.extend(["--user", &self.username]);
        if service == "nova" {
            // Recent enough for tags, multiattach and server group policies.
            args.extend(["--microversion", "2.67"]);
        }
        let output = Lab::get().verb("api", &args).expect_ok();
        if output.stdout.trim().is_empty() {
            Value::Null
        } else {
            output.json()
        }
    }

    /// The ID by name of what the project owns, according to the cloud.
    ///
    /// Floating IPs go by address, and unnamed things by ID. Neutron's own `default` security
    /// group is left out. Panics if a name repeats, so that a duplicate cannot hide.
    #[track_caller]
    pub fn names(&self, region: &str, kind: &str) -> BTreeMap<String, String> {
        let (service, path) = match kind {
            "servers" => ("nova", "/servers".to_owned()),
            "keypairs" => ("nova", "/os-keypairs".to_owned()),
            "server_groups" => ("nova", "/os-server-groups".to_owned()),
            "volumes" => ("cinder", "/volumes".to_owned()),
            "images" => ("glance", format!("/v2/images?owner={}", self.project)),
            "loadbalancers" => ("octavia", "/v2/lbaas/loadbalancers".to_owned()),
            "networks" | "subnets" | "security_groups" | "routers" | "floatingips" | "ports" => {
                let collection = kind.replace('_', "-");
                (
                    "neutron",
                    format!("/v2.0/{collection}?project_id={}", self.project),
                )
            }
            _ => panic!("unknown kind {kind}"),
        };
        let answer = self.api(region, service, "GET", &path, None);
        let mut names = BTreeMap::new();
        for item in answer[kind].as_array().expect("a list") {
            let item = item.get("keypair").unwrap_or(item);
            let first_of = |keys: &[&str]| {
                let mut values = keys.iter().filter_map(|key| item[key].as_str());
                values
                    .find(|value| !value.is_empty())
                    .expect("a name or an ID")
                    .to_owned()
            };
            let name = first_of(&["name", "floating_ip_address", "id"]);
            if (kind, name.as_str()) != ("security_groups", "default") {
                let earlier = names.insert(name, first_of(&["id", "name"]));
                assert!(earlier.is_none(), "{kind} in {region} share a name: {item}");
            }
        }
        names
    }

    pub fn application_credential(&self) -> ApplicationCredential {
        let path = format!("/users/{}/application_credentials", self.user_id);
        let existing = self.api(&self.first_region, "keystone", "GET", &path, None);
        let count = existing["application_credentials"]
            .as_array()
            .map_or(0, Vec::len);
        let body = json!({"application_credential": {"name": format!("test-{count}")}});
        let answer = self.api(&self.first_region, "keystone", "POST", &path, Some(body));
        let credential = &answer["application_credential"];
        ApplicationCredential {
            id: text(&credential["id"]),
            secret: text(&credential["secret"]),
        }
    }

    /// A whole clouds.yaml with this login as its one entry, and no region.
    pub fn clouds_yaml(&self, name: &str) -> String {
        format!("clouds:\n{}", self.clouds_yaml_entry(name))
    }

    /// One more entry, to append to `clouds_yaml`.
    pub fn clouds_yaml_entry(&self, name: &str) -> String {
        let mut entry = format!("  {name}:\n    identity_api_version: 3\n    auth:\n");
        for (key, value) in [
            ("auth_url", self.auth_url.as_str()),
            ("project_id", &self.project),
            ("username", &self.username),
            ("password", &self.password),
            ("user_domain_name", "Default"),
        ] {
            entry += &format!("      {key}: {}\n", json!(value));
        }
        entry
    }
}

fn text(value: &Value) -> String {
    value.as_str().expect("a string").to_owned()
}
