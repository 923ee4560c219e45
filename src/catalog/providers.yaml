# The providers that the built-in kinds use.

- name: openstack
  source: terraform-provider-openstack/openstack
  version: ~> 3.4
  oldest: [3, 2]
  why: older releases cannot look up a server group, and before 3.1 replace a volume whose type changes
  identity: [auth_url, cloud, region, tenant_name, endpoint_overrides]
- name: ovh
  source: ovh/ovh
  version: ~> 2.19
  oldest: [2, 14]
  why: older releases replace a database that gains a node
  identity: [endpoint]
- name: ibm
  source: IBM-Cloud/ibm
  version: ~> 2.5
  oldest: [2, 0]
  why: the generated arguments were checked against release 2
  identity: [region]
- name: time
  source: hashicorp/time
  version: ~> 0.13
  oldest: [0, 5]
  why: older releases have no `time_sleep`
