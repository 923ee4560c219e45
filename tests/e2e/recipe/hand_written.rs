//! Random estates, in the ways that people write them by hand.

use fastrand::Rng;

pub const USER_DATA: &str = "#cloud-config\npackages: [jq]\n";

pub struct Written {
    pub code: String,
    /// The roles whose servers have user data.
    pub with_user_data: Vec<&'static str>,
}

struct Writer<'a> {
    random: &'a mut Rng,
    code: String,
}

/// Two networks, a group and some servers for each of two roles, and perhaps a load balancer.
pub fn estate(random: &mut Rng) -> Written {
    let mut writer = Writer {
        random,
        code: String::new(),
    };
    writer.code += "data \"openstack_networking_network_v2\" \"out\" { name = \"Ext-Net\" }\n";
    writer.code += "data \"openstack_images_image_v2\" \"os\" { name = \"Debian 12\" }\n";
    let shares_router = writer.random.bool();
    let mut with_user_data = Vec::new();
    for (number, role) in [(1, "web"), (2, "db")] {
        writer.network(role, number, if shares_router { "web" } else { role });
        writer.group(role);
        let has_user_data = writer.random.bool();
        with_user_data.extend(has_user_data.then_some(role));
        writer.servers(role, number, has_user_data);
    }
    if writer.random.bool() {
        writer.load_balancer();
    }
    Written {
        code: writer.code,
        with_user_data,
    }
}

impl Writer<'_> {
    /// `;` ends a line, and `@` is the start of a reference to another resource.
    fn add(&mut self, resource_type: &str, label: &str, body: &str) {
        let body = body.replace(';', "\n").replace('@', "openstack_");
        self.code +=
            &format!("resource \"openstack_{resource_type}\" \"{label}\" {{\n{body}\n}}\n");
    }

    fn maybe(&mut self, lines: &str) -> String {
        if self.random.bool() {
            format!("{lines};")
        } else {
            String::new()
        }
    }

    fn network(&mut self, role: &str, number: u8, router: &str) {
        self.add(
            "networking_network_v2",
            role,
            &format!("name = \"{role}-net\""),
        );
        let dns = self.maybe("dns_nameservers = [\"192.0.2.53\"]");
        let subnet = format!(
            r#"name = "{role}-subnet";network_id = @networking_network_v2.{role}.id;cidr = "10.{number}.0.0/24";{dns}allocation_pool {{;start = "10.{number}.0.100";end = "10.{number}.0.200";}}"#
        );
        self.add("networking_subnet_v2", role, &subnet);
        if router == role {
            self.add(
                "networking_router_v2",
                role,
                &format!(
                    "name = \"{role}-gw\";external_network_id = data.@networking_network_v2.out.id"
                ),
            );
        }
        let interface = format!(
            "router_id = @networking_router_v2.{router}.id;subnet_id = @networking_subnet_v2.{role}.id"
        );
        self.add("networking_router_interface_v2", role, &interface);
        if self.random.bool() {
            let route = format!(
                r#"router_id = @networking_router_interface_v2.{role}.router_id;destination_cidr = "172.16.{number}.0/24";next_hop = "10.{number}.0.9""#
            );
            self.add("networking_router_route_v2", role, &route);
        }
    }

    fn group(&mut self, role: &str) {
        self.add(
            "networking_secgroup_v2",
            role,
            &format!("name = \"{role}-sg\""),
        );
        let peers = [
            "",
            "remote_ip_prefix = \"0.0.0.0/0\"",
            "remote_ip_prefix = \"192.0.2.0/24\"",
            "remote_group_id = @networking_secgroup_v2.web.id",
        ];
        for port in [22, 443] {
            let peer = self.random.choice(peers).unwrap();
            let rule = format!(
                r#"security_group_id = @networking_secgroup_v2.{role}.id;direction = "ingress";ethertype = "IPv4";protocol = "tcp";port_range_min = {port};port_range_max = {port};{peer}"#
            );
            self.add(
                "networking_secgroup_rule_v2",
                &format!("{role}_{port}"),
                &rule,
            );
        }
    }

    fn servers(&mut self, role: &str, number: u8, has_user_data: bool) {
        let own = self
            .random
            .choice([
                "-${count.index + 1}",
                "${count.index + 1}",
                "-${count.index}",
            ])
            .unwrap();
        let mut server = format!(r#"count = 2;name = "{role}{own}";flavor_name = "d2-2";"#);
        server += &self.maybe(&format!(
            r#"metadata = {{ role = "{role}", host = "{role}{own}" }}"#
        ));
        if has_user_data {
            server += &format!("user_data = {USER_DATA:?};");
        }
        server += &self.disks(role, own);
        server += &if self.random.bool() {
            self.port(role, number, own)
        } else {
            format!(
                "security_groups = [@networking_secgroup_v2.{role}.name];network {{;uuid = @networking_subnet_v2.{role}.network_id;}}"
            )
        };
        self.add("compute_instance_v2", role, &server);
    }

    /// Returns the server's own lines.
    fn disks(&mut self, role: &str, own: &str) -> String {
        let image = "data.@images_image_v2.os.id";
        let volume =
            |label: &str| format!("@blockstorage_volume_v3.{role}_{label}[count.index].id");
        let device = |source: &str, id: &str, more: &str| {
            format!(
                "block_device {{;source_type = \"{source}\";destination_type = \"volume\";uuid = {id};{more};}};"
            )
        };
        let (mut lines, has_devices) = match self.random.usize(..4) {
            0 => ("image_name = \"Debian 12\";".to_owned(), false),
            1 => (format!("image_id = {image};"), false),
            2 => (
                device(
                    "image",
                    image,
                    "volume_size = 2;delete_on_termination = true",
                ),
                true,
            ),
            _ => {
                let root =
                    format!(r#"count = 2;name = "boot-{role}{own}";size = 2;image_id = {image}"#);
                self.add("blockstorage_volume_v3", &format!("{role}_boot"), &root);
                (device("volume", &volume("boot"), "boot_index = 0"), true)
            }
        };
        if self.random.bool() {
            self.add(
                "blockstorage_volume_v3",
                &format!("{role}_data"),
                &format!(r#"count = 2;name = "data-{role}{own}";size = 1"#),
            );
            if has_devices && self.random.bool() {
                lines += &device("volume", &volume("data"), "boot_index = -1");
            } else {
                let attachment = format!(
                    "count = 2;instance_id = @compute_instance_v2.{role}[count.index].id;volume_id = {}",
                    volume("data")
                );
                self.add("compute_volume_attach_v2", role, &attachment);
            }
        }
        lines
    }

    /// Returns the server's own lines.
    fn port(&mut self, role: &str, number: u8, own: &str) -> String {
        let address = self.maybe(&format!(
            "ip_address = \"10.{number}.0.${{count.index + 11}}\""
        ));
        let pair = self.maybe(&format!(
            "allowed_address_pairs {{;ip_address = \"10.{number}.0.9\";}}"
        ));
        let port = format!(
            r#"count = 2;name = "nic-{role}{own}";network_id = @networking_network_v2.{role}.id;security_group_ids = [@networking_secgroup_v2.{role}.id];{pair}fixed_ip {{;subnet_id = @networking_subnet_v2.{role}.id;{address}}}"#
        );
        self.add("networking_port_v2", role, &port);
        let id = format!("@networking_port_v2.{role}[count.index].id");
        let binding =
            format!("port_id = {id};depends_on = [@networking_router_interface_v2.{role}]");
        match self.random.usize(..3) {
            0 => self.add(
                "networking_floatingip_v2",
                role,
                &format!("count = 2;pool = \"Ext-Net\";{binding}"),
            ),
            1 => {
                self.add(
                    "networking_floatingip_v2",
                    role,
                    "count = 2;pool = \"Ext-Net\"",
                );
                let association = format!(
                    "count = 2;floating_ip = @networking_floatingip_v2.{role}[count.index].address;{binding}"
                );
                self.add("networking_floatingip_associate_v2", role, &association);
            }
            _ => {}
        }
        format!("network {{;port = {id};}}")
    }

    fn load_balancer(&mut self) {
        let subnet = "@networking_subnet_v2.web.id";
        self.add(
            "lb_loadbalancer_v2",
            "front",
            &format!("name = \"front\";vip_subnet_id = {subnet}"),
        );
        let allowed = self.maybe("allowed_cidrs = [\"192.0.2.0/24\", \"198.51.100.0/24\"]");
        let listener = format!(
            r#"name = "tls";{allowed}loadbalancer_id = @lb_loadbalancer_v2.front.id;protocol = "TCP";protocol_port = 443"#
        );
        self.add("lb_listener_v2", "tls", &listener);
        self.add("lb_pool_v2", "tls", r#"listener_id = @lb_listener_v2.tls.id;protocol = "TCP";lb_method = "LEAST_CONNECTIONS""#);
        if self.random.bool() {
            self.add("lb_monitor_v2", "tls", r#"pool_id = @lb_pool_v2.tls.id;type = "TCP";delay = 20;timeout = 4;max_retries = 2"#);
        }
        let on_subnet = self.maybe(&format!("subnet_id = {subnet}"));
        let member = format!(
            "count = 2;{on_subnet}pool_id = @lb_pool_v2.tls.id;address = @compute_instance_v2.web[count.index].access_ip_v4;protocol_port = 8443"
        );
        self.add("lb_member_v2", "tls", &member);
    }
}
