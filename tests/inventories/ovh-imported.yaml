# Every OVHcloud kind, imported with its parts, and looked up.
version: 1
name: acme
accounts:
  eu: {cloud: ovh, subsidiary: FR, project: 1a1a1a1a1a1a4a1a1a1a1a1a1a1a1a1a, regions: [GRA11, SBG5]}
stacks:
  main:
    preflight: false
    vracks:
      core: {import: pn-000001, attach: true}
    projects:
      shop: {import: 2b2b2b2b2b2b4b2b2b2b2b2b2b2b2b2b, name: Acme shop}
      by-id: {existing: 3c3c3c3c3c3c4c3c3c3c3c3c3c3c3c3c}
      by-name: {existing: Acme tools}
    private_networks:
      app:
        in: all
        vlan: 42
        cidr: {GRA11: 10.10.0.0/24, SBG5: 10.11.0.0/24}
        per_region:
          GRA11: {gateway: true}
        import:
          network: pn-000001_42
          GRA11:
            subnet: 00000000-0000-4000-8000-000000000001/00000000-0000-4000-8000-000000000002
            gateway: 00000000-0000-4000-8000-000000000003
          SBG5: 00000000-0000-4000-8000-000000000004/00000000-0000-4000-8000-000000000005
    kube_clusters:
      web:
        in: GRA11
        allow: [192.0.2.0/24]
        pools:
          base: {flavor: b3-8, nodes: {min: 1, max: 3}, monthly_billed: true}
          tuned:
            flavor: b3-8
            nodes: {min: 1, max: 3}
            scale_down: {threshold: 0.4}
            unschedulable: true
            labels: {}
            annotations: {}
            taints: []
        import:
          cluster: 00000000-0000-4000-8000-000000000006
          base: 00000000-0000-4000-8000-000000000007
          tuned: 00000000-0000-4000-8000-00000000000e
      shared: {in: SBG5, existing: 00000000-0000-4000-8000-000000000008}
    databases:
      pg:
        in: GRA11
        engine: postgresql
        version: 17
        plan: essential
        flavor: db1-4
        users: [app]
        databases: [app]
        import:
          service: 00000000-0000-4000-8000-000000000009
          app: 00000000-0000-4000-8000-00000000000a
          app_database: 00000000-0000-4000-8000-00000000000b
      shared: {in: SBG5, engine: mysql, existing: 00000000-0000-4000-8000-00000000000c}
    buckets:
      assets:
        in: GRA11
        name: acme-assets
        users: {app: read-write}
        lifecycle: {logs: {prefix: logs/, expire: 30}}
        import: {bucket: acme-assets, app: 1234, app_credential: 0a0a0a0a}
      shared: {in: SBG5, existing: acme-shared}
    project_users:
      backup:
        roles: [objectstore_operator]
        s3_keys: [main]
        read_only: [acme-assets]
        import: {user: 2345, main_credential: 0b0b0b0b}
      by-id: {existing: 3456}
      by-name: {existing: Monitoring}
    registries:
      images:
        in: GRA11
        users: {ci: {email: ci@example.com}}
        import: {registry: 00000000-0000-4000-8000-00000000000d, ci: 7}
      shared: {in: SBG5, existing: tools}
    dns_records:
      www: {zone: example.com, subdomain: www, type: A, target: 192.0.2.1, import: 5678}
    resources:
      project: {type: ovh_cloud_project, import: 1a1a1a1a1a1a4a1a1a1a1a1a1a1a1a1a}
      zone: {type: ovh_domain_zone, import: example.com}
