terraform {
  required_providers {
    openstack = { source = "terraform-provider-openstack/openstack" }
  }
}

data "openstack_images_image_v2" "os" { name = "Debian 12" }

resource "openstack_blockstorage_volume_v3" "ledger" {
  name = "ledger"
  size = 1
}

resource "openstack_compute_instance_v2" "clerk" {
  name        = "clerk"
  flavor_name = "d2-2"
  image_id    = data.openstack_images_image_v2.os.id
  network { name = "Ext-Net" }

  block_device {
    source_type           = "image"
    destination_type      = "local"
    uuid                  = data.openstack_images_image_v2.os.id
    delete_on_termination = true
  }

  block_device {
    source_type           = "volume"
    destination_type      = "volume"
    uuid                  = openstack_blockstorage_volume_v3.ledger.id
    boot_index            = -1
    delete_on_termination = true
  }
}
