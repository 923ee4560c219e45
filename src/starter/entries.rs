//! The entries that a new project starts with, as `kind -> key -> fields`.

use heck::AsKebabCase;
use serde_json::{Value, json};

use super::files::KEY_FILE;
use super::{Answers, Member, Resource};
use crate::model::Cloud;

/// What each environment has of its own.
pub fn per_environment(answers: &Answers) -> Value {
    let mut all = Entries {
        answers,
        by_kind: json!({}),
    };
    let (ibm, openstack): (Vec<&Member>, _) = answers
        .members
        .iter()
        .partition(|member| member.account.cloud == Cloud::Ibm);
    if !openstack.is_empty() {
        all.on_openstack(&openstack);
    }
    if !ibm.is_empty() {
        all.on_ibm(&ibm);
    }
    all.by_kind
}

/// What exists once, however many environments there are.
pub fn shared(answers: &Answers) -> Value {
    let mut by_kind = json!({});
    for member in &answers.members {
        let account = &member.account;
        if let Some(id) = &member.vrack {
            by_kind["vracks"][key("core", member, answers)] =
                json!({"in": account.name, "import": id});
        }
        if let Some(name) = &member.project_name {
            by_kind["resources"][key("project", member, answers)] = json!({
                "type": "ovh_cloud_project",
                "in": account.name,
                "import": account.project,
                "args": {"description": name},
            });
        }
        // IBM Cloud takes a key only once a region, under whatever name.
        if account.cloud == Cloud::Ibm && answers.public_key.is_some() {
            by_kind["ssh_keys"]["ops"] = json!({"in": "all", "name": ibm_name(answers, "ops"), "public_key": {"file": KEY_FILE}});
        }
    }
    by_kind
}

struct Entries<'a> {
    answers: &'a Answers,
    by_kind: Value,
}

impl Entries<'_> {
    fn on_openstack(&mut self, members: &[&Member]) {
        let answers = self.answers;
        if answers.public_key.is_some() {
            // A keypair belongs to a user, not to a project, so its name must be the more distinct.
            let name = format!("{}-{{stack}}", answers.name);
            self.by_kind["keypairs"]["ops"] =
                json!({"in": "all", "name": name, "public_key": {"file": KEY_FILE}});
        }
        if self.has_network() {
            self.add("networks", "app", "all", json!({"cidr": "10.1.0.0/24"}));
        }
        if !answers.has_server() {
            return;
        }
        self.add(
            "security_groups",
            "ssh",
            "all",
            json!({"rules": [{"ports": 22, "from": "0.0.0.0/0"}]}),
        );
        for member in members {
            let site = first_site(member);
            let mut fields = json!({"flavor": member.flavor, "image": member.image, "keypair": "ops", "security_groups": ["ssh"]});
            if member.account.cloud == Cloud::Ovh {
                fields["networks"] = json!(["public", "app"]);
            } else {
                // Few other clouds let a server join the external network itself.
                fields["networks"] = json!(["app"]);
                fields["floating_ip"] = json!(true);
                self.by_kind["networks"]["app"]["per_region"][&site] = json!({"router": true});
            }
            self.add("instances", &key("web", member, answers), &site, fields);
        }
    }

    fn on_ibm(&mut self, members: &[&Member]) {
        let answers = self.answers;
        if self.has_network() {
            self.add(
                "vpcs",
                "app",
                "all",
                json!({"subnets": {"one": {"zone": 1, "cidr": "10.2.0.0/24"}}}),
            );
        }
        if !answers.has_server() {
            return;
        }
        if answers.environments.len() > 1 {
            self.by_kind["ssh_keys"]["ops"] =
                json!({"in": "all", "existing": ibm_name(answers, "ops")});
        }
        for member in members {
            let fields = json!({"vpc": "app", "subnet": "one", "profile": member.flavor, "image": member.image, "keys": ["ops"]});
            self.add(
                "vpc_instances",
                &key("web", member, answers),
                &first_site(member),
                fields,
            );
        }
    }

    fn has_network(&self) -> bool {
        self.answers.has_server() || self.answers.resources.contains(&Resource::Network)
    }

    /// Environments share a project, so each name says whose it is.
    fn add(&mut self, kind: &str, key: &str, place: &str, fields: Value) {
        let entry = &mut self.by_kind[kind][key];
        entry["in"] = json!(place);
        if self.answers.environments.len() > 1 {
            entry["name"] = json!(format!("{{stack}}-{key}"));
        }
        for (name, value) in fields.as_object().into_iter().flatten() {
            entry[name] = value.clone();
        }
    }
}

/// In kebab case, since it is also a name in the cloud and IBM takes no other.
fn key(word: &str, member: &Member, answers: &Answers) -> String {
    if answers.members.len() == 1 {
        word.to_owned()
    } else {
        format!("{word}-{}", AsKebabCase(&member.account.name))
    }
}

fn first_site(member: &Member) -> String {
    format!("{}/{}", member.account.name, member.account.first_region())
}

fn ibm_name(answers: &Answers, key: &str) -> String {
    format!("{}-{key}", AsKebabCase(&answers.name))
}
