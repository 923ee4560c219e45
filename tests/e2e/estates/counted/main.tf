# Copies by count, each with a port and a boot volume.
terraform {
  required_providers {
    openstack = { source = "terraform-provider-openstack/openstack" }
  }
}

provider "openstack" {
  alias  = "main"
  cloud  = "eu"
  region = "SBG5"
}

data "openstack_images_image_v2" "debian" {
  provider = openstack.main
  name     = "Debian 12"
}

resource "openstack_networking_network_v2" "cluster" {
  provider = openstack.main
  name     = "cluster"
}

resource "openstack_networking_subnet_v2" "cluster" {
  provider   = openstack.main
  network_id = openstack_networking_network_v2.cluster.id
  cidr       = "10.9.0.0/24"

  allocation_pool {
    start = "10.9.0.100"
    end   = "10.9.0.200"
  }
}

resource "openstack_networking_secgroup_v2" "nodes" {
  provider             = openstack.main
  name                 = "nodes"
  delete_default_rules = true
}

resource "openstack_networking_secgroup_rule_v2" "peers" {
  provider          = openstack.main
  security_group_id = openstack_networking_secgroup_v2.nodes.id
  direction         = "ingress"
  ethertype         = "IPv4"
  remote_group_id   = openstack_networking_secgroup_v2.nodes.id
}

resource "openstack_compute_servergroup_v2" "nodes" {
  provider = openstack.main
  name     = "spread"
  policies = ["soft-anti-affinity"]
}

resource "openstack_networking_port_v2" "vip" {
  provider   = openstack.main
  name       = "vip"
  network_id = openstack_networking_network_v2.cluster.id

  fixed_ip {
    subnet_id  = openstack_networking_subnet_v2.cluster.id
    ip_address = "10.9.0.5"
  }
}

resource "openstack_networking_port_v2" "node" {
  provider           = openstack.main
  count              = 2
  name               = "node-${count.index}-eth0"
  network_id         = openstack_networking_network_v2.cluster.id
  security_group_ids = [openstack_networking_secgroup_v2.nodes.id]

  fixed_ip {
    subnet_id  = openstack_networking_subnet_v2.cluster.id
    ip_address = "10.9.0.${10 + count.index}"
  }

  allowed_address_pairs {
    ip_address = "10.9.0.5"
  }
}

resource "openstack_blockstorage_volume_v3" "root" {
  provider = openstack.main
  count    = 2
  name     = "node-${count.index}-root"
  size     = 10
  image_id = data.openstack_images_image_v2.debian.id
}

resource "openstack_compute_instance_v2" "node" {
  provider    = openstack.main
  count       = 2
  name        = "node-${count.index}"
  flavor_name = "d2-2"

  block_device {
    uuid             = openstack_blockstorage_volume_v3.root[count.index].id
    source_type      = "volume"
    destination_type = "volume"
  }

  network {
    port = openstack_networking_port_v2.node[count.index].id
  }

  scheduler_hints {
    group = openstack_compute_servergroup_v2.nodes.id
  }
}
