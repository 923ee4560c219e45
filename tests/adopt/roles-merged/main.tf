terraform {
  required_providers {
    openstack = { source = "terraform-provider-openstack/openstack" }
  }
}

resource "openstack_compute_instance_v2" "host" {
  for_each    = { db1 = "b3-8", web1 = "d2-2", web2 = "d2-2" }
  name        = "shop-${each.key}"
  flavor_name = each.value
  image_name  = "Debian 12"
  network { name = "Ext-Net" }
}
