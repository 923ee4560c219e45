# A module of your own. scaffold calls it once for each site, with that site's provider.

terraform {
  required_version = ">= 1.11"

  required_providers {
    openstack = {
      source  = "terraform-provider-openstack/openstack"
      version = "~> 3.4"
    }
  }
}

variable "name" {
  description = "The volume's name."
  type        = string
}

variable "instance_id" {
  description = "The instance that writes the backups."
  type        = string
}

variable "size" {
  description = "The volume's size in GB."
  type        = number
}

resource "openstack_blockstorage_volume_v3" "this" {
  name                 = var.name
  size                 = var.size
  enable_online_resize = true
}

resource "openstack_compute_volume_attach_v2" "this" {
  instance_id = var.instance_id
  volume_id   = openstack_blockstorage_volume_v3.this.id
}

output "volume_id" {
  description = "The volume's ID."
  value       = openstack_blockstorage_volume_v3.this.id
}
