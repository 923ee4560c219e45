# Every OVHcloud kind and field, created.
version: 1
name: acme
accounts:
  eu: {cloud: ovh, subsidiary: FR, project: 1a1a1a1a1a1a4a1a1a1a1a1a1a1a1a1a, regions: [GRA11, EU-WEST-PAR]}
stacks:
  main:
    preflight: false
    vracks:
      core: {order: true, attach: new}
    projects:
      shop: {order: true, name: Acme shop, vrack: core, deletion_protection: true}
    private_networks:
      app:
        in: all
        vlan: 42
        cidr: {GRA11: 10.10.0.0/24, EU-WEST-PAR: 10.11.0.0/24}
        gateway: true
        per_region:
          GRA11: {dns: [10.10.0.2], pool: {start: 10.10.0.10, end: 10.10.0.200}, gateway_model: m}
      quiet: {in: GRA11, vlan: 43, cidr: 10.12.0.0/24, gateway: false, dhcp: false, vrack: core}
    kube_clusters:
      web:
        in: GRA11
        version: 1.30
        network: app
        private_routing: true
        update_policy: minimal_downtime
        allow: [192.0.2.0/24]
        pools:
          base_load: {flavor: b3-8, nodes: 3, monthly_billed: true, anti_affinity: true}
          burst:
            flavor: b3-16
            nodes: {min: 0, max: 5}
            labels: {example.com/role: burst}
            taints: [{key: burst, effect: NoSchedule}]
          tuned:
            flavor: b3-8
            nodes: {min: 1, max: 4, desired: 2}
            scale_down: {threshold: 0.35, unneeded_seconds: 300, unready_seconds: 900}
            finalizers: [example.com/drain]
          retiring:
            flavor: b3-8
            nodes: {min: 0, max: 10, desired: 1, autoscale: false}
            unschedulable: true
      wide:
        in: EU-WEST-PAR
        network: app
        pools:
          a: {flavor: b3-8, nodes: 1, zone: eu-west-par-a}
          b: {flavor: b3-8, nodes: 1, zone: eu-west-par-b, floating_ips: true, timeouts: {create: 1h30m}}
    databases:
      pg:
        in: GRA11
        engine: postgresql
        version: 17
        plan: business
        flavor: db1-4
        nodes: 2
        network: app
        allow: {cluster: app, office: 192.0.2.0/24}
        users: {app: {roles: [replication]}, reports: {name: reports.ro}}
        databases: [app]
        disk_size: 80
        backup_time: "02:00:00"
        backup_regions: [GRA11, sbg]
        maintenance_time: "03:00:00"
        settings: {pg.max_connections: 200}
        deletion_protection: true
      other:
        in: GRA11
        copies: [clickhouse, mongodb, mysql, opensearch, valkey]
        per_copy:
          clickhouse: {engine: clickhouse}
          mongodb: {engine: mongodb}
          mysql: {engine: mysql}
          opensearch: {engine: opensearch}
          valkey: {engine: valkey}
        version: 8
        plan: essential
        flavor: db1-4
        allow: []
        users: [app]
    buckets:
      assets:
        in: GRA11
        name: acme-assets-{region}
        encryption: true
        tags: {team: web}
        users: {app: read-write, cdn: read-only}
        replicate_to: {bucket: {ref: buckets.archive@EU-WEST-PAR.name}, region: EU-WEST-PAR}
        lifecycle:
          logs:
            prefix: logs/
            tags: {keep: "no"}
            larger_than: 1024
            smaller_than: 1048576
            transitions: {STANDARD_IA: 30, DEEP_ARCHIVE: 90}
            expire: 365
          tidy:
            noncurrent: {transitions: {STANDARD_IA: 30}, expire: 90, keep: 3}
            expire_markers: true
            abort_uploads: 7
          closing: {name: End of 2039, prefix: "", transitions: {GLACIER_IR: 2039-01-01}, expire: 2039-12-31, enabled: false}
      archive: {in: EU-WEST-PAR, name: acme-archive, object_lock: {mode: governance, days: 30}}
    project_users:
      deploy: {name: Deployments, roles: [compute_operator, network_operator]}
      backup:
        roles: objectstore_operator
        password_reset: 2030-01
        s3_keys: [old, new]
        read_only: [{ref: buckets.assets.name}, acme-elsewhere]
        read_write: [{ref: buckets.archive.name}]
      audit:
        roles: [objectstore_operator]
        s3_keys: [main]
        policy:
          Statement:
            - {Effect: Allow, Action: ["s3:GetObject"], Resource: ["arn:aws:s3:::acme-archive/${aws:username}/*"]}
    registries:
      images:
        in: GRA11
        plan: medium
        allow: [192.0.2.0/24]
        users: {ci: {email: ci@example.com}}
    dns_records:
      apex: {zone: example.com, type: A, target: 192.0.2.1, ttl: 300}
      spf: {zone: example.com, subdomain: "@", type: TXT, target: v=spf1 -all}
      api:
        zone: example.com
        subdomain: api
        type: CNAME
        target: {format: "{host}.", with: {host: {ref: kube_clusters.web.nodes_url}}}
