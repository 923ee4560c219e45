//! The resource types that several OpenStack kinds look for in a state.

pub(super) const NETWORK: &str = "openstack_networking_network_v2";
pub(super) const SUBNET: &str = "openstack_networking_subnet_v2";
pub(super) const ROUTER: &str = "openstack_networking_router_v2";
pub(super) const ROUTER_INTERFACE: &str = "openstack_networking_router_interface_v2";
pub(super) const SECURITY_GROUP: &str = "openstack_networking_secgroup_v2";
pub(super) const RULE: &str = "openstack_networking_secgroup_rule_v2";
pub(super) const PORT: &str = "openstack_networking_port_v2";
pub(super) const FLOATING_IP: &str = "openstack_networking_floatingip_v2";
pub(super) const BINDING: &str = "openstack_networking_floatingip_associate_v2";
pub(super) const INSTANCE: &str = "openstack_compute_instance_v2";
pub(super) const VOLUME: &str = "openstack_blockstorage_volume_v3";
pub(super) const ATTACHMENT: &str = "openstack_compute_volume_attach_v2";
