# Paths are relative to this file.
stacks:
  prod:
    variables:
      backup_days: {description: How many days of backups to keep., type: number, default: 14}

    defaults:
      instances: {flavor: b3-8, image: Ubuntu 24.04, keypair: ops}

    keypairs:
      ops: {in: all, public_key: {file: ../keys/ops.pub}}

    security_groups:
      edge:
        in: all
        rules:
          - {ports: 443, from: 0.0.0.0/0}
          - {ports: 22, from: 192.0.2.0/24}

    instances:
      monitor: {in: GRA11, security_groups: [edge]}
      edge:
        in: all
        copies: 2
        security_groups: [edge]
        per_region:
          US-WEST-OR-1: {copies: 1}
        user_data:
          format: {file: ../cloud-init.yaml}
          with:
            monitor: {ref: instances.monitor@GRA11.access_ip_v4}

    modules:
      backup:
        in: all
        source: ../modules/backup-volume
        providers: [openstack]
        inputs:
          name: {format: "backup-{region}"}
          instance_id: {ref: instances.edge.1.id}
          size: {hcl: 10 * var.backup_days}

    dns_records:
      us:
        in: eu
        zone: example.com
        subdomain: us
        type: A
        target: {ref: instances.edge@US-EAST-VA-1.1.access_ip_v4}

    outputs:
      monitor_url:
        description: Where the fleet can be watched.
        value: {format: "https://{ip}/", with: {ip: {ref: instances.monitor.access_ip_v4}}}
      gravelines_backup:
        description: The backup volume in Gravelines.
        value: {ref: modules.backup@GRA11.volume_id}
