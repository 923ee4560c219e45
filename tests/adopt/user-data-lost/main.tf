terraform {
  required_providers {
    openstack = { source = "terraform-provider-openstack/openstack" }
  }
}

resource "openstack_compute_instance_v2" "w" {
  count       = 2
  name        = "crew-${count.index + 1}"
  flavor_name = "d2-2"
  image_name  = "Debian 12"
  user_data   = "#cloud-config\npackages: [jq]\n"
  network { name = "Ext-Net" }
}
