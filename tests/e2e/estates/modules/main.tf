# One module, called with for_each through an alias for each realm.
terraform {
  required_providers {
    openstack = { source = "terraform-provider-openstack/openstack" }
  }
}

provider "openstack" {
  alias = "europe"
  cloud = "eu"
}

provider "openstack" {
  alias = "america"
  cloud = "us"
}

module "europe" {
  source    = "./site"
  for_each  = { GRA11 = "10.1.0.0/24", SBG5 = "10.2.0.0/24" }
  providers = { openstack = openstack.europe }
  region    = each.key
  cidr      = each.value
}

module "america" {
  source    = "./site"
  for_each  = { US-EAST-VA-1 = "10.3.0.0/24" }
  providers = { openstack = openstack.america }
  region    = each.key
  cidr      = each.value
}
