# The providers that the built-in kinds use.

- name: openstack
  source: terraform-provider-openstack/openstack
  version: ~> 3.4
  oldest: [3, 1]
  why: older releases replace a volume whose type changes, and before 1.52 cannot boot from a multiattach volume
  identity: [auth_url, cloud, region, tenant_name]
- name: ovh
  source: ovh/ovh
  version: ~> 2.19
  oldest: [2, 13]
  why: older releases change TXT records on every plan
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
