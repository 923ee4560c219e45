terraform {
  required_providers {
    openstack = { source = "terraform-provider-openstack/openstack" }
  }
}

data "openstack_images_image_v2" "os" { name = "Debian 12" }

resource "openstack_compute_instance_v2" "i" {
  name        = "rooted"
  flavor_name = "d2-2"
  block_device {
    source_type           = "image"
    uuid                  = data.openstack_images_image_v2.os.id
    destination_type      = "volume"
    volume_size           = 3
    delete_on_termination = true
  }
  network { name = "Ext-Net" }
}
