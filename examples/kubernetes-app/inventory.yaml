# A Kubernetes application with its network, database, bucket, registry and DNS. Staging and
# production share a blueprint, and each has its own project and state. The IDs, the zone and
# the bucket names are invented: put in your own, and create the state bucket first.
version: 1
name: shop
guard: true

x-state: &state
  ovh_s3: {bucket: acme-shop-state, region: GRA}

accounts:
  test:
    cloud: ovh
    subsidiary: FR
    project: 1a1a1a1a1a1a4a1a1a1a1a1a1a1a1a1a
    regions: [GRA11]
  live:
    cloud: ovh
    subsidiary: FR
    project: 2b2b2b2b2b2b4b2b2b2b2b2b2b2b2b2b
    regions: [EU-WEST-PAR]

blueprints:
  shop:
    variables:
      ingress_ip: {description: The address of the cluster's ingress., default: 192.0.2.10}
    private_networks:
      app: {vlan: 10, cidr: 10.10.0.0/24, gateway: true}
    kube_clusters:
      app:
        name: "shop-{stack}"
        network: app
        private_routing: true
    databases:
      orders:
        engine: postgresql
        version: 17
        plan: essential
        flavor: db1-4
        network: app
        allow: [app]
        users: [app]
        databases: [orders]
    buckets:
      assets:
        name: "acme-shop-{stack}-assets"
        users: {app: read-write}
    registries:
      images:
        plan: small
        users: {ci: {email: ci@example.com}}
    dns_records:
      shop:
        zone: example.com
        subdomain: {format: "shop.{stack}"}
        type: A
        target: {hcl: var.ingress_ip}
    outputs:
      database_url:
        description: What the application connects to.
        sensitive: true
        value:
          format: "postgres://app:{password}@{host}:{port}/orders?sslmode=require"
          with:
            password: {ref: databases.orders.app.password}
            host: {ref: "databases.orders.endpoints[0].domain"}
            port: {ref: "databases.orders.endpoints[0].port"}

stacks:
  staging:
    accounts: [test]
    use: shop
    backend: *state
    residency: EU
    protect: false
    kube_clusters:
      app:
        pools:
          nodes: {flavor: b3-8, nodes: 1}

  production:
    accounts: [live]
    use: shop
    backend: *state
    residency: FR
    defaults:
      buckets: {versioning: true, encryption: true}
      dns_records: {zone: example.com, ttl: 3600}
    kube_clusters:
      app:
        update_policy: MINIMAL_DOWNTIME
        pools:
          a: {flavor: b3-16, nodes: {min: 1, max: 4}, zone: eu-west-par-a}
          b: {flavor: b3-16, nodes: {min: 1, max: 4}, zone: eu-west-par-b}
          c: {flavor: b3-16, nodes: {min: 1, max: 4}, zone: eu-west-par-c}
    databases:
      orders: {plan: production, flavor: b3-8, nodes: 2, deletion_protection: true}
    registries:
      images: {plan: medium}
    dns_records:
      shop: {subdomain: shop}
      spf: {type: TXT, target: v=spf1 -all}
