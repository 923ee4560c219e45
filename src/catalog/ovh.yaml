# OVHcloud, from its documentation, API schemas and provider. `cloud.rs` says what each key means.

name: ovh
title: OVHcloud
about: OVHcloud Public Cloud
providers: [openstack, ovh]

keys: [subsidiary, endpoint, project, auth_url, domain, external_network, multiattach_types]
required:
  - {key: subsidiary, help: "such as FR, CA or US"}
  - {key: project, help: the 32-digit ID in the control panel}
auth: [variables, env, application_credential, oauth2, clouds_yaml]
project_digits: 32
one_project_a_user: an OVHcloud OpenStack user belongs to one project

starter:
  project: {hint: "32 hex digits, under the project's name in the Public Cloud control panel."}
  flavor: {default: b3-8}
  image: {default: Ubuntu 24.04}
  imports: true
  credential_sources:
    username: An OpenStack user from the project's Users & Roles, not your OVHcloud login

endpoints:
  - name: ovh-eu
    profile: ovh
    api_url: https://eu.api.ovh.com/1.0
    auth_url: https://auth.cloud.ovh.net/v3
    realm: world
    subsidiaries: [CZ, DE, ES, EU, FI, FR, GB, IE, IT, LT, MA, NL, PL, PT, SN, TN]
  - name: ovh-ca
    api_url: https://ca.api.ovh.com/1.0
    auth_url: https://auth.cloud.ovh.net/v3
    realm: world
    subsidiaries: [ASIA, AU, CA, IN, QC, SG, WE, WS]
  - name: ovh-us
    api_url: https://api.us.ovhcloud.com/1.0
    auth_url: https://auth.cloud.ovh.us/v3
    realm: us
    subsidiaries: [US]

realms:
  world: {region_is: is out of reach of OVHcloud US, needs: a subsidiary outside the US, heading: any subsidiary but US}
  us: {region_is: belongs to OVHcloud US, needs: "`subsidiary: US`", heading: "subsidiary: US"}

subsidiary_mistakes: {UK: GB}
subsidiary_names:
  {ASIA: Asia, AU: Australia, CA: Canada in English, CZ: Czechia, DE: Germany, ES: Spain, EU: Europe,
   FI: Finland, FR: France, GB: United Kingdom, IE: Ireland, IN: India, IT: Italy, LT: Lithuania,
   MA: Morocco, NL: Netherlands, PL: Poland, PT: Portugal, QC: Canada in French, SG: Singapore,
   SN: Senegal, TN: Tunisia, US: United States, WE: World in English, WS: World in Spanish}

# `name` serves compute, networks, volumes and Kubernetes; `storage` serves buckets, databases
# and registries. `kube` is the managed Kubernetes plan, where there is one.
regions:
  - {name: GRA5, realm: world, country: FR, city: Gravelines, storage: GRA, kube: free}
  - {name: GRA7, realm: world, country: FR, city: Gravelines, storage: GRA, kube: free}
  - {name: GRA9, realm: world, country: FR, city: Gravelines, storage: GRA, kube: free}
  - {name: GRA11, realm: world, country: FR, city: Gravelines, storage: GRA, kube: free}
  - {name: SBG5, realm: world, country: FR, city: Strasbourg, storage: SBG, kube: free}
  - {name: SBG7, realm: world, country: FR, city: Strasbourg, storage: SBG}
  - {name: RBX-A, realm: world, country: FR, city: Roubaix, storage: RBX, kube: standard}
  - {name: DE1, realm: world, country: DE, city: Frankfurt, storage: DE, kube: free}
  - {name: UK1, realm: world, country: GB, city: London, storage: UK, kube: free}
  - {name: WAW1, realm: world, country: PL, city: Warsaw, storage: WAW, kube: free}
  - {name: BHS5, realm: world, country: CA, city: Beauharnois, storage: BHS, kube: free}
  - {name: SGP1, realm: world, country: SG, city: Singapore, storage: SGP, kube: free}
  - {name: SYD1, realm: world, country: AU, city: Sydney, storage: AP-SOUTHEAST-SYD, kube: free}
  - {name: AP-SOUTHEAST-SYD-2, realm: world, country: AU, city: Sydney, storage: AP-SOUTHEAST-SYD}
  - {name: AP-SOUTH-MUM-1, realm: world, country: IN, city: Mumbai, storage: AP-SOUTH-MUM, kube: standard}
  - {name: EU-WEST-PAR, realm: world, country: FR, city: Paris, storage: EU-WEST-PAR, kube: standard, zones: [eu-west-par-a, eu-west-par-b, eu-west-par-c]}
  - {name: EU-SOUTH-MIL, realm: world, country: IT, city: Milan, storage: EU-SOUTH-MIL, kube: standard, zones: [eu-south-mil-a, eu-south-mil-b, eu-south-mil-c]}
  - {name: US-EAST-VA-1, realm: us, country: US, city: Vint Hill, storage: US-EAST-VA, kube: free}
  - {name: US-WEST-OR-1, realm: us, country: US, city: Hillsboro, storage: US-WEST-OR, kube: free}
  - {name: EU-SOUTH-LZ-MAD-A, realm: world, country: ES, city: Madrid, local_zone: true}
  - {name: EU-WEST-LZ-LUX-A, realm: world, country: LU, city: Luxembourg, local_zone: true}
  - {name: EU-WEST-LZ-BRU-A, realm: world, country: BE, city: Brussels, local_zone: true}
  - {name: EU-WEST-LZ-MRS-A, realm: world, country: FR, city: Marseille, local_zone: true}
  - {name: EU-CENTRAL-LZ-PRG-A, realm: world, country: CZ, city: Prague, local_zone: true}
  - {name: EU-SOUTH-LZ-MIL-A, realm: world, country: IT, city: Milan, local_zone: true}
  - {name: US-EAST-LZ-DAL-A, realm: us, country: US, city: Dallas, local_zone: true}
  - {name: US-WEST-LZ-SEA-A, realm: us, country: US, city: Seattle, local_zone: true}
  - {name: EU-WEST-LZ-AMS-A, realm: world, country: NL, city: Amsterdam, local_zone: true, unconfirmed: true}
  - {name: EU-WEST-LZ-VIE-A, realm: world, country: AT, city: Vienna, local_zone: true, unconfirmed: true}
  - {name: EU-WEST-LZ-ZRH-A, realm: world, country: CH, city: Zurich, local_zone: true, unconfirmed: true}
  - {name: EU-WEST-LZ-DLN-A, realm: world, country: IE, city: Dublin, local_zone: true, unconfirmed: true}
  - {name: EU-WEST-LZ-MNC-A, realm: world, country: GB, city: Manchester, local_zone: true, unconfirmed: true}
  - {name: EU-CENTRAL-LZ-SOF-A, realm: world, country: BG, city: Sofia, local_zone: true, unconfirmed: true}
  - {name: EU-CENTRAL-LZ-BUH-A, realm: world, country: RO, city: Bucharest, local_zone: true, unconfirmed: true}
  - {name: EU-NORTH-LZ-CPH-A, realm: world, country: DK, city: Copenhagen, local_zone: true, unconfirmed: true}
  - {name: EU-NORTH-LZ-HEL-A, realm: world, country: FI, city: Helsinki, local_zone: true, unconfirmed: true}
  - {name: EU-NORTH-LZ-OSL-A, realm: world, country: "NO", city: Oslo, local_zone: true, unconfirmed: true}
  - {name: EU-NORTH-LZ-STO-A, realm: world, country: SE, city: Stockholm, local_zone: true, unconfirmed: true}
  - {name: EU-SOUTH-LZ-LIS-A, realm: world, country: PT, city: Lisbon, local_zone: true, unconfirmed: true}
  - {name: AF-NORTH-LZ-RBA-A, realm: world, country: MA, city: Rabat, local_zone: true, unconfirmed: true}
  - {name: AP-SOUTH-LZ-AKL-A, realm: world, country: NZ, city: Auckland, local_zone: true, unconfirmed: true}
  - {name: US-EAST-LZ-ATL-A, realm: us, country: US, city: Atlanta, local_zone: true, unconfirmed: true}
  - {name: US-EAST-LZ-CHI-A, realm: us, country: US, city: Chicago, local_zone: true, unconfirmed: true}
  - {name: US-EAST-LZ-MIA-A, realm: us, country: US, city: Miami, local_zone: true, unconfirmed: true}
  - {name: US-EAST-LZ-NYC-A, realm: us, country: US, city: New York, local_zone: true, unconfirmed: true}
  - {name: US-WEST-LZ-DEN-A, realm: us, country: US, city: Denver, local_zone: true, unconfirmed: true}
  - {name: US-WEST-LZ-LAX-A, realm: us, country: US, city: Los Angeles, local_zone: true, unconfirmed: true}
  - {name: US-WEST-LZ-PAO-A, realm: us, country: US, city: Palo Alto, local_zone: true, unconfirmed: true}
  - {name: GRA1, realm: world, country: FR, city: Gravelines, storage: GRA, legacy: true}
  - {name: GRA3, realm: world, country: FR, city: Gravelines, storage: GRA, legacy: true}
  - {name: SBG1, realm: world, country: FR, city: Strasbourg, storage: SBG, legacy: true}
  - {name: SBG3, realm: world, country: FR, city: Strasbourg, storage: SBG, legacy: true}
  - {name: BHS1, realm: world, country: CA, city: Beauharnois, storage: BHS, legacy: true}
  - {name: BHS3, realm: world, country: CA, city: Beauharnois, storage: BHS, legacy: true}

storage_regions:
  - {name: GRA, realm: world, country: FR, s3_endpoint: "https://s3.gra.io.cloud.ovh.net"}
  - {name: RBX, realm: world, country: FR, s3_endpoint: "https://s3.rbx.io.cloud.ovh.net"}
  - {name: SBG, realm: world, country: FR, s3_endpoint: "https://s3.sbg.io.cloud.ovh.net"}
  - {name: EU-WEST-PAR, realm: world, country: FR, s3_endpoint: "https://s3.eu-west-par.io.cloud.ovh.net"}
  - {name: EU-SOUTH-MIL, realm: world, country: IT, s3_endpoint: "https://s3.eu-south-mil.io.cloud.ovh.net"}
  - {name: DE, realm: world, country: DE, s3_endpoint: "https://s3.de.io.cloud.ovh.net"}
  - {name: UK, realm: world, country: GB, s3_endpoint: "https://s3.uk.io.cloud.ovh.net"}
  - {name: WAW, realm: world, country: PL, s3_endpoint: "https://s3.waw.io.cloud.ovh.net"}
  - {name: BHS, realm: world, country: CA, s3_endpoint: "https://s3.bhs.io.cloud.ovh.net"}
  - {name: CA-EAST-TOR, realm: world, country: CA, s3_endpoint: "https://s3.ca-east-tor.io.cloud.ovh.net"}
  - {name: SGP, realm: world, country: SG, s3_endpoint: "https://s3.sgp.io.cloud.ovh.net"}
  - {name: AP-SOUTHEAST-SYD, realm: world, country: AU, s3_endpoint: "https://s3.ap-southeast-syd.io.cloud.ovh.net"}
  - {name: AP-SOUTH-MUM, realm: world, country: IN, s3_endpoint: "https://s3.ap-south-mum.io.cloud.ovh.net"}
  - {name: US-EAST-VA, realm: us, country: US, s3_endpoint: "https://s3.us-east-va.io.cloud.ovh.us"}
  - {name: US-WEST-OR, realm: us, country: US, s3_endpoint: "https://s3.us-west-or.io.cloud.ovh.us"}

local_zone_mark: -LZ-
only_zone: nova

external_network: Ext-Net
instances_join_external_network: true
# From public price lists.
flavors: [b3-8, b3-16, b3-32, b3-64, b3-128, b3-256, b3-512, b3-640, c3-4, c3-8, c3-16, c3-32, c3-64, c3-128, c3-256,
  c3-320, r3-16, r3-32, r3-64, r3-128, r3-256, r3-512, r3-1024, b2-7, b2-15, b2-30, b2-60, b2-120, c2-7, c2-15, c2-30,
  c2-60, c2-120, r2-15, r2-30, r2-60, r2-120, r2-240, d2-2, d2-4, d2-8, s1-2, s1-4, s1-8, i1-45, i1-90, i1-180, bm-s1,
  bm-m1, bm-l1, t1-45, t1-90, t1-180, t2-45, t2-90, t2-180, a10-45, a10-90, a10-180, a100-180, a100-360, a100-720,
  h100-380, h100-760, h100-1520, l4-90, l4-180, l4-360, l40s-90, l40s-180, l40s-360, rtx5000-28, rtx5000-56,
  rtx5000-84, t1-le-45, t1-le-90, t1-le-180, t2-le-45, t2-le-90, t2-le-180]
metal: {flavor_prefix: bm-, external_network: Ext-Net-Baremetal}
volumes:
  types: [classic, classic-luks, classic-multiattach, high-speed, high-speed-luks, high-speed-gen2, high-speed-gen2-luks]
  multiattach_type: classic-multiattach
  multiattach_instances: 16
# From the provider's documentation.
roles: [administrator, ai_training_operator, ai_training_read, authentication, backup_operator, compute_operator,
  image_operator, infrastructure_supervisor, key-manager_operator, key-manager_read, load-balancer_operator,
  network_operator, network_security_operator, objectstore_operator, volume_operator]
# What a managed Kubernetes cluster uses inside for pods and services, by plan.
kube_nodes: {free: 100, standard: 500}
kube_ranges:
  free: [10.2.0.0/16, 10.3.0.0/16, 172.17.0.0/16]
  standard: [10.240.0.0/13, 10.3.0.0/16]
