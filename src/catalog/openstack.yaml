# Any OpenStack cloud, public or private. `cloud.rs` says what each key means.

name: openstack
title: OpenStack
about: Another OpenStack cloud, public or private
providers: [openstack]

keys: [preset, project, auth_url, domain, external_network, multiattach_types]
auth: [variables, env, application_credential, clouds_yaml]

starter:
  project: {hint: "The ID, not the name: OS_PROJECT_ID in an openrc, or under Identity in Horizon."}
  flavor: {hint: "`openstack flavor list` shows them."}
  image: {hint: "`openstack image list` shows them."}

# Public OpenStack clouds, from openstacksdk's vendor profiles, the Sovereign Cloud Stack standards
# and public configurations. No URL was contacted. `{region}` means one Keystone a region.
presets:
  - name: infomaniak
    auth_url: https://api.pub1.infomaniak.cloud/identity/v3
    regions:
      - {name: dc3-a, country: CH}
      - {name: dc4-a, country: CH}
  - name: cleura
    auth_url: https://{region}.citycloud.com:5000/v3
    requires_floating_ip: true
    regions:
      - {name: Fra1, country: DE}
      - {name: Sto2, country: SE}
      - {name: Kna1, country: SE}
      - {name: Buf1, country: US, legacy: true}
      - {name: dx1, country: AE, legacy: true}
      - {name: tky1, country: JP, legacy: true}
  - name: vexxhost
    auth_url: https://auth.vexxhost.net/v3
    regions:
      - {name: ca-ymq-1, country: CA}
      - {name: sjc1, country: US}
  - name: open-telekom-cloud
    auth_url: https://iam.{region}.otc.t-systems.com/v3
    requires_floating_ip: true
    regions:
      - {name: eu-de, country: DE}
      - {name: eu-nl, country: NL}
  - name: open-telekom-cloud-swiss
    auth_url: https://iam-pub.eu-ch2.sc.otc.t-systems.com/v3
    regions:
      - {name: eu-ch2, country: CH}
  - name: catalyst
    auth_url: https://api.{region}.catalystcloud.io:5000/v3
    regions:
      - {name: nz-hlz-1, country: NZ}
      - {name: nz-por-1, country: NZ}
  - name: elastx
    auth_url: https://ops.elastx.cloud:5000/v3
    requires_floating_ip: true
    regions:
      - {name: se-sto, country: SE}
  - name: binero
    auth_url: https://auth.binero.cloud:5000/v3
    regions:
      - {name: europe-se-1, country: SE}
  - name: switch-cloud
    auth_url: https://identity.compute.cloud.switch.ch/v3
    requires_floating_ip: true
    regions:
      - {name: zhw, country: CH}
      - {name: zhc, country: CH}
  - name: switch-engines
    auth_url: https://keystone.cloud.switch.ch:5000/v3
    regions:
      - {name: LS, country: CH}
      - {name: ZH, country: CH}
  - name: limestone
    auth_url: https://auth.cloud.lstn.net:5000/v3
    regions:
      - {name: us-dfw-1, country: US}
      - {name: us-slc, country: US}
  - name: dreamcompute
    auth_url: https://iad2.dream.io:5000
    regions:
      - {name: RegionOne, country: US}
  - name: zetta
    auth_url: https://identity.api.zetta.io/v3
    regions:
      - {name: no-osl1, country: "NO"}
  - name: syseleven
    auth_url: https://keystone.cloud.syseleven.net:5000/v3
    regions:
      - {name: dus2, country: DE}
      - {name: ham1, country: DE}
  - name: pluscloud-open
    auth_url: https://{region}.api.pco.get-cloud.io:5000
    regions:
      - {name: prod1, country: DE}
      - {name: prod2, country: DE}
      - {name: prod3, country: DE}
      - {name: prod4, country: DE}
  - name: regiocloud
    auth_url: https://keystone.services.a.regiocloud.tech/v3
    regions:
      - {name: RegionA, country: DE}
  - name: cloud-and-heat
    auth_url: https://identity.dd8a.cloudandheat.com/v3
    regions:
      - {name: dd8a, country: DE}
  - name: scaleup
    auth_url: https://keystone.occ2.scaleup.cloud
    regions:
      - {name: RegionOne, country: DE}
