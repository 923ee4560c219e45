terraform {
  required_providers {
    openstack = { source = "terraform-provider-openstack/openstack" }
  }
}

variable "region" {}
variable "cidr" {}

data "openstack_images_image_v2" "this" {
  region = var.region
  name   = "Ubuntu 24.04"
}

resource "openstack_compute_keypair_v2" "this" {
  region     = var.region
  name       = "ops"
  public_key = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIC0rzHxwCKOclo2cGM93O1OZb2aHPpjUUS718yAfqYk2 ops@example.org"
}

resource "openstack_networking_network_v2" "this" {
  region = var.region
  name   = "app-${var.region}"
}

resource "openstack_networking_subnet_v2" "this" {
  region     = var.region
  name       = "app-${var.region}"
  network_id = openstack_networking_network_v2.this.id
  cidr       = var.cidr
  no_gateway = true
}

resource "openstack_networking_secgroup_v2" "this" {
  region = var.region
  name   = "edge"
}

resource "openstack_networking_secgroup_rule_v2" "this" {
  for_each          = { "remote shell" = 22, "web.tls" = 443 }
  region            = var.region
  security_group_id = openstack_networking_secgroup_v2.this.id
  direction         = "ingress"
  ethertype         = "IPv4"
  protocol          = "tcp"
  port_range_min    = each.value
  port_range_max    = each.value
  remote_ip_prefix  = "192.0.2.0/24"
}

resource "openstack_compute_instance_v2" "this" {
  region          = var.region
  name            = "edge-${var.region}"
  flavor_name     = var.region == "SBG5" ? "b3-8" : "d2-2"
  image_id        = data.openstack_images_image_v2.this.id
  key_pair        = openstack_compute_keypair_v2.this.name
  security_groups = [openstack_networking_secgroup_v2.this.name]

  network {
    name = "Ext-Net"
  }

  network {
    uuid = openstack_networking_subnet_v2.this.network_id
  }
}
