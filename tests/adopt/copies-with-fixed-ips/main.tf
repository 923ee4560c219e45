terraform {
  required_providers {
    openstack = { source = "terraform-provider-openstack/openstack" }
  }
}

resource "openstack_networking_network_v2" "n" { name = "ring" }

resource "openstack_networking_subnet_v2" "s" {
  name       = "ring"
  network_id = openstack_networking_network_v2.n.id
  cidr       = "10.44.0.0/24"
}

resource "openstack_networking_secgroup_v2" "g" { name = "peers" }

resource "openstack_networking_port_v2" "p" {
  count              = 2
  name               = "nic-peer-${count.index + 1}"
  network_id         = openstack_networking_network_v2.n.id
  security_group_ids = [openstack_networking_secgroup_v2.g.id]
  fixed_ip {
    subnet_id  = openstack_networking_subnet_v2.s.id
    ip_address = "10.44.0.${count.index + 21}"
  }
}

resource "openstack_compute_instance_v2" "i" {
  count       = 2
  name        = "peer-${count.index + 1}"
  flavor_name = "d2-2"
  image_name  = "Debian 12"
  network { port = openstack_networking_port_v2.p[count.index].id }
}
