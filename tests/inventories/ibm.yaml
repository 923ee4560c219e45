# Every IBM Cloud kind: created, imported and looked up, each in a stack of its own.
version: 1
name: ibm

accounts:
  cloud:
    cloud: ibm
    account_id: 0123456789abcdef0123456789abcdef
    resource_group: Apps and data
    regions: [us-south]

stacks:
  created:
    vpcs:
      apps:
        tags: ["env:test"]
        prefixes:
          wide: {zone: 1, cidr: 10.10.0.0/18}
        subnets:
          one: {zone: 1, cidr: 10.10.0.0/24, gateway: true}
          spare: {zone: 1, cidr: 10.10.1.0/24, gateway: true}
          two: {zone: 2, cidr: 10.10.64.0/24}
    ssh_keys:
      ops: {public_key: {file: keys/ops.pub}}
    vpc_instances:
      web:
        copies: 2
        vpc: apps
        subnet: one
        profile: bx2-2x8
        image: ibm-ubuntu-24-04-minimal-amd64-1
        keys: [ops]
        boot_size: 100
        user_data: "#cloud-config\nruncmd: [echo ${HOME}]\n"
        security_groups: [{ref: vpcs.apps.default_security_group}]
        per_copy:
          2: {subnet: two}
    secrets_managers:
      vault:
        restrict:
          mode: enabled
          allow: [apps, 192.0.2.0/28, 192.0.2.32-192.0.2.40]
          runner: 198.51.100.7
    vpc_clusters:
      shift:
        vpc: apps
        subnets: [one, two]
        flavor: bx2.4x16
        workers: 2
        version: 4.18_openshift
        outbound: true
        ingress_secrets: vault
        ingress_wait: 0s

  imported:
    vpcs:
      old:
        subnets:
          one: {zone: 1, cidr: 10.20.0.0/24, gateway: true, name: old-subnet}
        import: {vpc: r006-vpc, one: 0717-subnet, one_prefix: r006-prefix, gateway_1: r006-gateway}
    ssh_keys:
      old:
        public_key: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB
        import: r006-key
    vpc_instances:
      old: {vpc: old, profile: cx2-2x4, image: r006-11111111-1111-4111-8111-111111111111, import: 0717_instance}
    secrets_managers:
      old:
        restrict: {allow: [old]}
        import:
          secrets_manager: "crn:v1:bluemix:public:secrets-manager:us-south:a/0123:22222222-2222-4222-8222-222222222222::"
          services: zone1
          clients: zone2
          rule: rule1
    vpc_clusters:
      old:
        vpc: old
        subnets: [one]
        flavor: bx2.4x16
        workers: 2
        version: 4.18_openshift
        ingress_secrets: old
        ingress_wait: 0s
        import:
          vpc_cluster: cluster1
          cos: "crn:v1:bluemix:public:cloud-object-storage:global:a/0123:33333333-3333-4333-8333-333333333333::"
          secret_group: 44444444-4444-4444-8444-444444444444
          authorization: 55555555-5555-4555-8555-555555555555
          ingress: old

  looked-up:
    vpcs:
      apps: {existing: true, subnets: {one: {}}}
    ssh_keys:
      ops: {existing: true}
    secrets_managers:
      vault: {existing: true}
    vpc_instances:
      jump: {vpc: apps, profile: cx2-2x4, image: ibm-debian-12-minimal-amd64-1, keys: [ops], resource_group: tools}
    vpc_clusters:
      kube: {vpc: apps, subnets: [one], flavor: cx2.2x4, version: 1.30, ingress_secrets: vault, ingress_wait: 0s}
