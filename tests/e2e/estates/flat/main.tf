# One region, one file, and the default provider.
terraform {
  required_providers {
    openstack = { source = "terraform-provider-openstack/openstack" }
  }
}

provider "openstack" {
  cloud  = "eu"
  region = "GRA11"
}

variable "join_code" {
  default   = "FAKE-SECRET-join"
  sensitive = true
}

data "openstack_networking_network_v2" "external" {
  name = "Ext-Net"
}

resource "openstack_compute_keypair_v2" "deploy" {
  name       = "deploy"
  public_key = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIC0rzHxwCKOclo2cGM93O1OZb2aHPpjUUS718yAfqYk2 ops@example.org\n"
}

resource "openstack_networking_network_v2" "private" {
  name           = "shop"
  admin_state_up = true
}

resource "openstack_networking_subnet_v2" "private" {
  name            = "shop-v4"
  network_id      = openstack_networking_network_v2.private.id
  cidr            = "192.168.10.0/24"
  dns_nameservers = ["192.0.2.53"]
}

resource "openstack_networking_subnet_route_v2" "office" {
  subnet_id        = openstack_networking_subnet_v2.private.id
  destination_cidr = "172.16.0.0/16"
  next_hop         = "192.168.10.254"
}

resource "openstack_networking_router_v2" "gateway" {
  name                = "shop"
  external_network_id = data.openstack_networking_network_v2.external.id
}

resource "openstack_networking_router_interface_v2" "gateway" {
  router_id = openstack_networking_router_v2.gateway.id
  subnet_id = openstack_networking_subnet_v2.private.id
}

resource "openstack_networking_secgroup_v2" "web" {
  name        = "web"
  description = "HTTPS and ping"
}

resource "openstack_networking_secgroup_rule_v2" "https" {
  security_group_id = openstack_networking_secgroup_v2.web.id
  direction         = "ingress"
  ethertype         = "IPv4"
  protocol          = "tcp"
  port_range_min    = 443
  port_range_max    = 443
  remote_ip_prefix  = "0.0.0.0/0"
}

resource "openstack_networking_secgroup_rule_v2" "ping" {
  security_group_id = openstack_networking_secgroup_v2.web.id
  direction         = "ingress"
  ethertype         = "IPv4"
  protocol          = "icmp"
}

resource "openstack_compute_instance_v2" "server" {
  name            = "shop"
  flavor_name     = "d2-2"
  image_name      = "Debian 12"
  key_pair        = openstack_compute_keypair_v2.deploy.name
  security_groups = ["default", openstack_networking_secgroup_v2.web.name]
  user_data       = "#!/bin/sh\necho FAKE-SECRET-user-data\n"
  metadata        = { role = "web", join = var.join_code }

  network {
    uuid = openstack_networking_subnet_v2.private.network_id
  }
}

resource "openstack_blockstorage_volume_v3" "uploads" {
  name = "shop-uploads"
  size = 5
}

resource "openstack_compute_volume_attach_v2" "uploads" {
  instance_id = openstack_compute_instance_v2.server.id
  volume_id   = openstack_blockstorage_volume_v3.uploads.id
}

data "openstack_networking_port_v2" "server" {
  device_id = openstack_compute_instance_v2.server.id
}

resource "openstack_networking_floatingip_v2" "server" {
  pool = "Ext-Net"
}

resource "openstack_networking_floatingip_associate_v2" "server" {
  floating_ip = openstack_networking_floatingip_v2.server.address
  port_id     = data.openstack_networking_port_v2.server.id
  depends_on  = [openstack_networking_router_interface_v2.gateway]
}

resource "time_static" "launched" {}
