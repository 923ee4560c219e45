terraform {
  required_providers {
    openstack = { source = "terraform-provider-openstack/openstack" }
  }
}

resource "openstack_networking_network_v2" "n" { name = "hush" }

resource "openstack_networking_subnet_v2" "s" {
  name       = "hush"
  network_id = openstack_networking_network_v2.n.id
  cidr       = "10.43.0.0/24"
}

data "openstack_networking_network_v2" "out" { name = "Ext-Net" }

resource "openstack_networking_router_v2" "r" {
  name                = "hush"
  external_network_id = data.openstack_networking_network_v2.out.id
}

resource "openstack_networking_router_interface_v2" "r" {
  router_id = openstack_networking_router_v2.r.id
  subnet_id = openstack_networking_subnet_v2.s.id
}

resource "openstack_networking_port_v2" "p" {
  name       = "door-hush"
  network_id = openstack_networking_network_v2.n.id
  fixed_ip { subnet_id = openstack_networking_subnet_v2.s.id }
}

resource "openstack_compute_instance_v2" "i" {
  name        = "door"
  flavor_name = "d2-2"
  image_name  = "Debian 12"
  network { port = openstack_networking_port_v2.p.id }
}

resource "openstack_networking_floatingip_v2" "f" { pool = "Ext-Net" }

resource "openstack_networking_floatingip_associate_v2" "a" {
  floating_ip = openstack_networking_floatingip_v2.f.address
  port_id     = openstack_networking_port_v2.p.id
  depends_on  = [openstack_networking_router_interface_v2.r]
}

output "where" {
  value     = openstack_networking_floatingip_v2.f.address
  sensitive = true
}
