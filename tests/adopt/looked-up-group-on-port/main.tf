terraform {
  required_providers {
    openstack = { source = "terraform-provider-openstack/openstack" }
  }
}

data "openstack_networking_network_v2" "n" { name = "Ext-Net" }

# Made outside this state: openstack security group create outside
data "openstack_networking_secgroup_v2" "g" { name = "outside" }

resource "openstack_networking_port_v2" "p" {
  name               = "gate-nic"
  network_id         = data.openstack_networking_network_v2.n.id
  security_group_ids = [data.openstack_networking_secgroup_v2.g.id]
}

resource "openstack_compute_instance_v2" "i" {
  name        = "gate"
  flavor_name = "d2-2"
  image_name  = "Debian 12"
  network { port = openstack_networking_port_v2.p.id }
}
