//! An inventory as plain data, and random edits of it.

use fastrand::Rng;
use serde_json::{Value, json};

pub const REGIONS: [&str; 3] = ["GRA11", "SBG5", "DE1"];
/// Each kind, with the kinds that it uses. Those come before it.
const KINDS: [(&str, &[&str]); 11] = [
    ("keypairs", &[]),
    ("images", &[]),
    ("routers", &[]),
    ("networks", &["routers"]),
    ("security_groups", &[]),
    ("volumes", &[]),
    ("server_groups", &[]),
    ("floating_ips", &[]),
    ("ports", &["networks"]),
    (
        "instances",
        &[
            "keypairs",
            "images",
            "networks",
            "security_groups",
            "server_groups",
        ],
    ),
    ("load_balancers", &["networks"]),
];
const PROTECTED: [&str; 5] = ["keypairs", "images", "volumes", "floating_ips", "instances"];
/// The files that images come from.
pub const DISKS: [&str; 2] = ["a.raw", "b.raw"];

#[derive(Clone, Debug)]
pub struct World {
    account: &'static str,
    former_account: Option<&'static str>,
    pub regions: Vec<&'static str>,
    pub entries: Vec<Entry>,
    next_id: usize,
}

#[derive(Clone, Debug)]
pub struct Entry {
    /// It is in the cloud name, so an object can be traced to its entry through any rename.
    pub id: usize,
    pub kind: &'static str,
    pub key: String,
    former_key: Option<String>,
    /// `None` is every region.
    region: Option<&'static str>,
    copies: Option<usize>,
    protect: Option<bool>,
    /// Three knobs, which each kind reads in its own way.
    knobs: [usize; 3],
    /// The IDs of the entries that it uses.
    uses: Vec<usize>,
}

impl Entry {
    pub fn is_protected(&self) -> bool {
        self.protect.unwrap_or(PROTECTED.contains(&self.kind))
    }
}

impl World {
    /// Two regions, and one entry of each kind.
    pub fn new(random: &mut Rng) -> Self {
        let mut world = Self {
            account: "eu",
            former_account: None,
            regions: REGIONS[..2].to_vec(),
            entries: Vec::new(),
            next_id: 0,
        };
        KINDS.iter().for_each(|&kind| world.add(kind, random));
        world
    }

    /// How many objects an entry has in a region.
    pub fn count(&self, id: usize, region: &str) -> usize {
        let entry = self
            .entries
            .iter()
            .find(|entry| entry.id == id && entry.region.is_none_or(|own| own == region));
        entry
            .filter(|_| self.regions.contains(&region))
            .map_or(0, |entry| entry.copies.unwrap_or(1))
    }

    /// Makes one edit and names it, or finds that the one drawn does not apply.
    pub fn edit(&mut self, earlier: &[World], random: &mut Rng) -> Option<&'static str> {
        let at = random.usize(..self.entries.len());
        let (region, id) = (REGIONS[random.usize(..3)], self.entries[at].id);
        let is_used = self.entries.iter().any(|entry| entry.uses.contains(&id));
        let name = match random.usize(..20) {
            0 | 1 if !self.regions.contains(&region) => {
                self.regions.push(region);
                "add a region"
            }
            0..=2
                if self.regions.contains(&region)
                    && self
                        .entries
                        .iter()
                        .any(|entry| entry.region != Some(region))
                    && self.regions.len() > 1 =>
            {
                self.regions.retain(|other| *other != region);
                self.entries.retain(|entry| entry.region != Some(region));
                "remove a region"
            }
            3 | 4 if self.entries.len() < KINDS.len() + 3 => {
                self.add(KINDS[random.usize(..KINDS.len())], random);
                "add an entry"
            }
            5 | 6 if self.entries.len() > 3 => {
                self.entries.remove(at);
                "remove an entry"
            }
            // Few keys, so that names are reused and moves undone.
            7..=9 => {
                let key = self.free_key(self.entries[at].kind, random)?;
                let entry = &mut self.entries[at];
                entry.former_key = Some(std::mem::replace(&mut entry.key, key));
                "rename an entry"
            }
            10 => {
                self.former_account = Some(self.account);
                self.account = if self.account == "eu" { "europe" } else { "eu" };
                "rename the account"
            }
            11 | 12 if !is_used => {
                let copies = [None, Some(1), Some(2)][random.usize(..3)];
                (std::mem::replace(&mut self.entries[at].copies, copies) != copies)
                    .then_some("change copies")?
            }
            13 => {
                self.entries[at].protect = Some(!self.entries[at].is_protected());
                "change protection"
            }
            14..=17 => {
                self.entries[at].knobs[random.usize(..3)] += 1;
                "change an argument"
            }
            18 | 19 => {
                *self = World {
                    next_id: self.next_id,
                    ..earlier.last()?.clone()
                };
                "revert the last edit"
            }
            _ => return None,
        };
        let ids: Vec<usize> = self.entries.iter().map(|entry| entry.id).collect();
        self.entries
            .iter_mut()
            .for_each(|entry| entry.uses.retain(|used| ids.contains(used)));
        Some(name)
    }

    fn free_key(&self, kind: &str, random: &mut Rng) -> Option<String> {
        let free = ["a", "b", "c"].into_iter().filter(|key| {
            self.entries
                .iter()
                .all(|entry| entry.kind != kind || entry.key != *key)
        });
        random.choice(free.collect::<Vec<_>>()).map(str::to_owned)
    }

    fn add(&mut self, (kind, used): (&'static str, &[&str]), random: &mut Rng) {
        let Some(key) = self.free_key(kind, random) else {
            return;
        };
        let first_of = |kind: &&str| {
            self.entries.iter().find(|entry| {
                entry.kind == *kind && entry.copies.is_none() && entry.region.is_none()
            })
        };
        let uses = used
            .iter()
            .filter_map(first_of)
            .map(|entry| entry.id)
            .collect();
        // These are slow to make, so each is in one region.
        let region = match kind {
            "instances" => Some(self.regions[random.usize(..self.regions.len())]),
            "load_balancers" => self
                .entries
                .iter()
                .find_map(|entry| entry.region)
                .or(Some(self.regions[0])),
            _ => None,
        };
        self.entries.push(Entry {
            id: self.next_id,
            kind,
            key,
            former_key: None,
            region,
            copies: None,
            protect: None,
            knobs: [0; 3],
            uses,
        });
        self.next_id += 1;
    }

    /// JSON is YAML too.
    pub fn inventory(&self, project: &str, auth_url: &str, public_key: &str) -> String {
        let mut stack = json!({"preflight": false});
        for entry in &self.entries {
            let mut fields = self.fields(entry, public_key);
            fields["in"] = json!(entry.region.unwrap_or("all"));
            (fields["copies"], fields["protect"], fields["renamed_from"]) = (
                json!(entry.copies),
                json!(entry.protect),
                json!(entry.former_key),
            );
            stack[entry.kind][&entry.key] = fields;
        }
        let account = json!({
            "cloud": "ovh", "subsidiary": "FR", "project": project, "auth_url": auth_url,
            "regions": self.regions, "renamed_from": self.former_account,
        });
        format!(
            "{:#}",
            json!({"version": 1, "name": "model", "accounts": {self.account: account}, "stacks": {"main": stack}})
        )
    }

    fn used(&self, entry: &Entry, kind: &str) -> Option<&Entry> {
        let mut all = self.entries.iter();
        all.find(|other| other.kind == kind && entry.uses.contains(&other.id))
    }

    /// The first floating IP goes from one of those that can have it to the next, by its knob.
    fn floating_ip_of(&self, entry: &Entry) -> Option<&str> {
        let single = self.entries.iter().filter(|it| it.copies.is_none());
        let address = single.clone().find(|it| it.kind == "floating_ips")?;
        let is_routed = |it: &&Entry| {
            self.used(it, "networks")
                .is_some_and(|it| self.used(it, "routers").is_some())
        };
        let holders: Vec<&Entry> = single.filter(is_routed).collect();
        let holder = holders.get((address.knobs[0] + address.knobs[1]) % holders.len().max(1))?;
        (holder.id == entry.id).then_some(&address.key)
    }

    /// One through each of its networks.
    fn routes_of(&self, router: &Entry) -> Vec<Value> {
        let networks = self
            .entries
            .iter()
            .filter(|it| it.uses.contains(&router.id));
        let route = |it: &Entry| json!({"to": format!("172.16.{}.0/24", router.knobs[0]), "via": format!("10.{}.{}.9", it.id, it.knobs[0])});
        networks
            .filter(|it| it.copies.is_none())
            .map(route)
            .collect()
    }

    fn fields(&self, entry: &Entry, public_key: &str) -> Value {
        let [a, b, c] = entry.knobs;
        let (name, renamed) = (format!("e{}x", entry.id), format!("e{}x{c}", entry.id));
        let used = |kind: &str| self.used(entry, kind).map(|other| other.key.as_str());
        let (network, floating_ip) = (
            used("networks").unwrap_or("public"),
            self.floating_ip_of(entry),
        );
        match entry.kind {
            "keypairs" => json!({"name": renamed, "public_key": format!("{public_key}{}", a + b)}),
            "images" => json!({"name": renamed, "file": either(a, DISKS), "min_ram": b}),
            "routers" => {
                json!({"name": renamed, "description": format!("router {b}"), "routes": self.routes_of(entry)})
            }
            // Copies have one range, and a router takes it only once.
            "networks" => json!({
                "name": name, "cidr": format!("10.{}.{a}.0/24", entry.id), "dns": [format!("192.0.2.{}", b + c + 1)],
                "router": used("routers").filter(|_| entry.copies.is_none()),
            }),
            "floating_ips" => {
                json!({"description": {"format": renamed + if entry.copies.is_some() { "-{copy}" } else { "" }}})
            }
            "ports" => json!({
                "name": renamed, "network": network, "floating_ip": floating_ip,
                "address_pairs": (network != "public").then(|| [format!("192.0.2.{}", a + b + 1)]),
            }),
            "load_balancers" => {
                let near = self
                    .entries
                    .iter()
                    .filter(|it| it.kind == "instances" && it.region == entry.region);
                let members: Vec<&str> = near.map(|it| it.key.as_str()).collect();
                json!({
                    "name": renamed, "network": network, "floating_ip": floating_ip,
                    "listeners": {"web": {"port": 80 + a, "members": members, "health_check": {"interval": 10 + b}}},
                })
            }
            "security_groups" => json!({
                "name": name, "description": format!("group {c}"),
                "rules": [{"ports": 22 + a, "from": "0.0.0.0/0"}, {"ports": 8000 + b, "from": entry.key}],
            }),
            "volumes" => {
                json!({"name": renamed, "size": 1 + a, "description": format!("volume {b}")})
            }
            "server_groups" => {
                json!({"name": renamed, "policy": either(a + b, ["soft-affinity", "soft-anti-affinity"])})
            }
            _ => json!({
                "name": renamed, "flavor": "d2-2", "image": either(a, [used("images").unwrap_or("Debian 12"), "Ubuntu 24.04"]), "metadata": {"release": b},
                "keypair": used("keypairs"), "networks": [network], "floating_ip": floating_ip,
                "security_groups": used("security_groups").map(|key| [key]), "server_group": used("server_groups"),
            }),
        }
    }
}

fn either(knob: usize, choices: [&str; 2]) -> &str {
    choices[knob % 2]
}
