terraform {
  required_providers {
    openstack = { source = "terraform-provider-openstack/openstack" }
  }
}

data "openstack_networking_network_v2" "out" { name = "Ext-Net" }

resource "openstack_networking_router_v2" "r" {
  name                = "hub"
  external_network_id = data.openstack_networking_network_v2.out.id
}

resource "openstack_networking_network_v2" "n" {
  for_each = { front = 1, rear = 2 }
  name     = each.key
}

resource "openstack_networking_subnet_v2" "s" {
  for_each   = { front = 1, rear = 2 }
  name       = each.key
  network_id = openstack_networking_network_v2.n[each.key].id
  cidr       = "10.40.${each.value}.0/24"
}

resource "openstack_networking_router_interface_v2" "i" {
  for_each  = openstack_networking_subnet_v2.s
  router_id = openstack_networking_router_v2.r.id
  subnet_id = each.value.id
}

resource "openstack_networking_port_v2" "p" {
  name       = "till-rear"
  network_id = openstack_networking_network_v2.n["rear"].id
  fixed_ip { subnet_id = openstack_networking_subnet_v2.s["rear"].id }
}

resource "openstack_compute_instance_v2" "i" {
  name        = "till"
  flavor_name = "d2-2"
  image_name  = "Debian 12"
  network { port = openstack_networking_port_v2.p.id }
}

resource "openstack_networking_floatingip_v2" "f" {
  pool       = "Ext-Net"
  port_id    = openstack_networking_port_v2.p.id
  depends_on = [openstack_networking_router_interface_v2.i]
}
