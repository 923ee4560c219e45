terraform {
  required_providers {
    openstack = { source = "terraform-provider-openstack/openstack" }
  }
}

resource "openstack_networking_network_v2" "n" { name = "pods" }

resource "openstack_networking_subnet_v2" "s" {
  name       = "pods"
  network_id = openstack_networking_network_v2.n.id
  cidr       = "10.45.0.0/24"
}

# A controller adds address pairs to this port at run time.
resource "openstack_networking_port_v2" "p" {
  name       = "relay-pods"
  network_id = openstack_networking_network_v2.n.id
  fixed_ip { subnet_id = openstack_networking_subnet_v2.s.id }
  lifecycle { ignore_changes = [allowed_address_pairs] }
}

resource "openstack_compute_instance_v2" "i" {
  name        = "relay"
  flavor_name = "d2-2"
  image_name  = "Debian 12"
  network { port = openstack_networking_port_v2.p.id }
}
