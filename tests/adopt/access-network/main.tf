terraform {
  required_providers {
    openstack = { source = "terraform-provider-openstack/openstack" }
  }
}

resource "openstack_networking_network_v2" "n" { name = "admin" }

resource "openstack_networking_subnet_v2" "s" {
  name       = "admin"
  network_id = openstack_networking_network_v2.n.id
  cidr       = "10.41.0.0/24"
}

resource "openstack_compute_instance_v2" "i" {
  name        = "twoway"
  flavor_name = "d2-2"
  image_name  = "Debian 12"
  network { name = "Ext-Net" }
  network {
    uuid           = openstack_networking_subnet_v2.s.network_id
    access_network = true
  }
}
