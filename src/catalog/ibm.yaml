# IBM Cloud. `cloud.rs` says what each key means.

name: ibm
title: IBM Cloud
about: IBM Cloud
providers: [ibm]

keys: [visibility, resource_group, account_id]
auth: [variables, env]
private_detours:
  private: to the private endpoint of us-south
  public-and-private: to the public endpoint

starter:
  flavor: {default: bx2-2x8}
  image: {hint: "`ibmcloud is images` shows them."}

# IBM Cloud's multizone regions, from its documentation. Each has zones 1, 2 and 3.
regions:
  - {name: us-south, country: US, city: Dallas, private_platform: true}
  - {name: us-east, country: US, city: Washington DC, private_platform: true}
  - {name: ca-tor, country: CA, city: Toronto}
  - {name: ca-mon, country: CA, city: Montreal}
  - {name: br-sao, country: BR, city: Sao Paulo}
  - {name: eu-de, country: DE, city: Frankfurt}
  - {name: eu-gb, country: GB, city: London}
  - {name: eu-es, country: ES, city: Madrid}
  - {name: au-syd, country: AU, city: Sydney}
  - {name: jp-tok, country: JP, city: Tokyo}
  - {name: jp-osa, country: JP, city: Osaka}
  - {name: in-che, country: IN, city: Chennai}
  - {name: in-mum, country: IN, city: Mumbai}
