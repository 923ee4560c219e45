# One private network over two regions.
version: 1
name: acme
accounts:
  eu: {cloud: ovh, subsidiary: FR, project: 1a1a1a1a1a1a4a1a1a1a1a1a1a1a1a1a, regions: [GRA11, SBG5]}
stacks:
  main:
    preflight: false
    private_networks:
      app: {in: all, vlan: 42, cidr: {GRA11: 10.10.0.0/24, SBG5: 10.11.0.0/24}}
