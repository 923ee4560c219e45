terraform {
  required_providers {
    openstack = { source = "terraform-provider-openstack/openstack" }
  }
}

resource "openstack_networking_network_v2" "n" { name = "pins" }

resource "openstack_networking_subnet_v2" "s" {
  name       = "pins"
  network_id = openstack_networking_network_v2.n.id
  cidr       = "10.42.0.0/24"
}

resource "openstack_compute_instance_v2" "i" {
  name        = "resolver"
  flavor_name = "d2-2"
  image_name  = "Debian 12"
  network {
    uuid        = openstack_networking_subnet_v2.s.network_id
    fixed_ip_v4 = "10.42.0.53"
  }
}
