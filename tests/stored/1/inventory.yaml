version: 1
name: acme
accounts:
  eu: {cloud: ovh, subsidiary: FR, project: 1a1a1a1a1a1a4a1a1a1a1a1a1a1a1a1a, regions: [GRA11]}
stacks:
  prod:
    backend: {ovh_s3: {bucket: acme-state, region: GRA}}
    vracks:
      core: {import: pn-000001}
    private_networks:
      app: {in: GRA11, vlan: 42, cidr: 10.1.0.0/24}
    keypairs:
      ops: {in: all, public_key: {file: keys/ops.pub}}
    volumes:
      disk: {in: GRA11, size: 10, image: Debian 12, renamed_from: data, name: data}
    instances:
      web: {in: GRA11, flavor: b3-8, image: Ubuntu 24.04, keypair: ops, networks: [public, app], volumes: [disk]}
