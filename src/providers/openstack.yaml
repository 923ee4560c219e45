# terraform-provider-openstack 3.4.0. `rule.rs` says what each field means.

conventions:
  region: argument
  project_attributes: [tenant_id, project_id]
  id_arguments: [floating_ip]

removed:
  openstack_blockstorage_volume_v1: openstack_blockstorage_volume_v3 or a `volumes` entry, with `import`
  openstack_blockstorage_volume_v2: openstack_blockstorage_volume_v3 or a `volumes` entry, with `import`
  openstack_blockstorage_volume_attach_v2: openstack_blockstorage_volume_attach_v3
  openstack_compute_floatingip_v2: openstack_networking_floatingip_v2, with `import`
  openstack_compute_floatingip_associate_v2: openstack_networking_floatingip_associate_v2, or the floating IP's `port_id`
  openstack_compute_secgroup_v2: openstack_networking_secgroup_v2 or a `security_groups` entry, with `import`
  openstack_lb_pool_v1: openstack_lb_pool_v2
  openstack_lb_member_v1: openstack_lb_member_v2
  openstack_lb_monitor_v1: openstack_lb_monitor_v2
  openstack_lb_vip_v1: openstack_lb_loadbalancer_v2
  openstack_blockstorage_quotaset_v2: openstack_blockstorage_quotaset_v3
  openstack_blockstorage_snapshot_v2: openstack_blockstorage_snapshot_v3
  openstack_fw_firewall_v1: openstack_fw_group_v2
  openstack_fw_policy_v1: openstack_fw_policy_v2
  openstack_fw_rule_v1: openstack_fw_rule_v2

removed_arguments:
  openstack_blockstorage_volume_v3:
    multiattach: a `volume_type` that is multiattach
  openstack_compute_instance_v2:
    floating_ip: openstack_networking_floatingip_associate_v2
    volume: openstack_compute_volume_attach_v2
  openstack_networking_router_v2:
    external_gateway: "`external_network_id`"
  openstack_networking_subnet_v2:
    allocation_pools: "`allocation_pool` blocks"
    host_routes: openstack_networking_subnet_route_v2

types:
  openstack_compute_keypair_v2:
    makes_secret: {unless: public_key}
    protect: new instances could not be reached without it
    import: {is: name}
    ignore_imported:
      - {args: [value_specs, user_id], why: "An import does not read these back, and a difference replaces the keypair."}
    adopt: {pinned: [public_key]}

  openstack_compute_instance_v2:
    protect: its root disk goes with it
    import: {form: uuid}
    ignore:
      - args: [image_name, image_id]
        why: "A changed, renamed or retired image would wipe the root disk in place."
      - args: [user_data]
        why: "User data runs once, and an edit would replace the instance."
      - {args: [network_mode], when: network_mode, why: "The network mode matters only at creation."}
    ignore_imported:
      - args: [key_pair, config_drive, network, block_device, scheduler_hints, availability_zone_hints, network_mode, personality, admin_pass]
        why: "An import does not read the rest back, and a difference replaces the instance."
      - {args: [metadata], unset: true, why: &clears "Leaving out what it has would clear that."}
    rebuilds: [image_id, image_name, personality]
    kept_when_unset: [availability_zone]
    never_unset:
      security_groups:
        why: the instance would keep the groups that it has
        help: &other_group give another one instead, such as the project's `default` group
      network.fixed_ip_v4:
        why: the instance would keep the address that it has
        help: leave the address in
    cautions:
      flavor_name: the instance is resized and reboots
      flavor_id: the instance is resized and reboots
      power_state: the instance is stopped or started
      security_groups: traffic may drop while the groups change
    adopt:
      always: [block_device.boot_index]
      filled: [flavor_name, image_id, security_groups, availability_zone, network]
      skipped: [network.access_network, network.fixed_ip_v4, network.fixed_ip_v6, network.name]
      unread: [user_data, admin_pass, personality]
      loose: [image_name, image_id]

  openstack_blockstorage_volume_v3:
    protect: its data goes with it
    import: {form: uuid}
    ignore:
      - {args: [image_id], why: "A newer or retired image would replace the volume."}
      - args: ['metadata["attached_mode"]', 'metadata["readonly"]']
        why: Cinder adds two metadata keys of its own.
        when: metadata
    ignore_imported:
      - args: [snapshot_id, source_vol_id, backup_id, scheduler_hints, consistency_group_id, source_replica]
        why: "A difference in where an imported volume came from replaces it."
    grows_only: [size]
    kept_when_unset: [availability_zone, volume_type]
    cautions:
      volume_type: the cloud refuses a retype that needs a migration
    held_by: {openstack_compute_instance_v2: [block_device]}
    adopt:
      filled: [volume_type, availability_zone, image_id, enable_online_resize]
      loose: [image_id, enable_online_resize]

  openstack_compute_volume_attach_v2:
    import: {id: "{instance_id}/{volume_id}"}
    ignore_imported:
      - {args: [multiattach, tag, vendor_options], why: "An import does not read these back, and a difference detaches the live volume."}
    never_applied: [device]
    adopt: {}

  openstack_compute_servergroup_v2:
    import: {form: uuid}
    ignore_imported:
      - {args: [value_specs], why: &not_read "An import does not read this back, and a difference forces replacement."}
    adopt: {filled: [rules]}

  openstack_networking_network_v2:
    import: {form: uuid}
    ignore_imported:
      - {args: [value_specs], why: *not_read}
    name_kept_by: {openstack_compute_instance_v2: [network]}
    cautions:
      name: instances on it that another stack created will be replaced
      admin_state_up: "`false` cuts all traffic"
    adopt:
      pinned: [external, qos_policy_id, shared, transparent_vlan]
      defaults: {admin_state_up: true, port_security_enabled: true}
      filled: [mtu, dns_domain, availability_zone_hints]
      skipped: [segments]

  openstack_networking_subnet_v2:
    import: {form: uuid}
    ignore_imported:
      - {args: [prefix_length, subnetpool_id, value_specs], why: "A difference in these replaces an imported subnet."}
      - {args: [dns_nameservers], unset: true, why: *clears}
    kept_when_unset: [allocation_pool, gateway_ip]
    never_unset:
      no_gateway:
        unless: gateway_ip
        why: the subnet would stay without a gateway
        help: give the gateway's address
    cautions:
      enable_dhcp: without DHCP, leases are not renewed
      gateway_ip: routing changes
      no_gateway: routing changes
    held_by: {openstack_compute_instance_v2: [network], openstack_networking_port_v2: [network_id, fixed_ip]}
    adopt:
      pinned: [cidr, ipv6_address_mode, ipv6_ra_mode, service_types]
      filled: [gateway_ip, allocation_pool]
      unread: [prefix_length]

  openstack_networking_router_v2:
    import: {form: uuid}
    ignore_imported:
      - {args: [value_specs], why: *not_read}
    never_applied: [external_subnet_ids]
    cautions:
      external_network_id: the router's public address changes
      enable_snat: "`false` cuts outbound traffic"
    adopt:
      pinned: [external_network_id, external_qos_policy_id]
      defaults: {admin_state_up: true}
      filled: [availability_zone_hints]
      skipped: [external_fixed_ip]

  openstack_networking_router_interface_v2:
    import: {form: uuid}
    adopt: {pinned: [subnet_id], borrows_id: true}

  openstack_networking_secgroup_v2:
    import: {form: uuid}
    ignore_imported:
      - {args: [delete_default_rules], why: *not_read}
    kept_when_unset: [description]
    cautions:
      name: the first apply may fail on the instances that name it, and a second completes it
    named_by: {openstack_compute_instance_v2: [security_groups]}
    destroy_last: "It cannot be deleted until the instances have let go of it."
    adopt: {pinned: [description]}

  openstack_networking_secgroup_rule_v2:
    import: {form: uuid}
    adopt: {pinned: [remote_address_group_id, remote_group_id, remote_ip_prefix]}

  openstack_networking_port_v2:
    import: {form: uuid}
    ignore_imported:
      - {args: [fixed_ip, value_specs], why: "An import does not read these back, and a difference could change the address."}
    never_unset:
      security_group_ids:
        unless: no_security_groups
        why: the port would be left in no group at all, which stops its traffic
        help: *other_group
    cautions:
      fixed_ip: the live address changes
      security_group_ids: traffic that the new groups do not allow is cut
    held_by: {openstack_compute_instance_v2: [network]}
    adopt:
      pinned: [dns_name, qos_policy_id]
      defaults: {admin_state_up: true, port_security_enabled: true}
      skipped: [binding]

  openstack_networking_floatingip_v2:
    protect: the public address is released for good
    import: {form: uuid}
    ignore_imported:
      - {args: [value_specs], why: *not_read}
    never_applied: [subnet_id, subnet_ids]
    kept_when_unset: [address, port_id]
    adopt: {pinned: [dns_domain, dns_name], filled: [port_id], loose: [port_id], naming_attributes: [address]}

  openstack_networking_floatingip_associate_v2:
    import: {form: uuid}
    adopt: {borrows_id: true}

  openstack_lb_loadbalancer_v2:
    import: {form: uuid}
    cautions:
      admin_state_up: "`false` cuts all traffic"
    adopt: {pinned: [flavor_id, loadbalancer_provider, vip_address, vip_subnet_id]}

  openstack_lb_listener_v2:
    import: {form: uuid}
    cautions:
      allowed_cidrs: clients may be shut out
    adopt:
      pinned: [alpn_protocols, name, tls_ciphers, tls_versions]
      defaults: {client_authentication: NONE, connection_limit: -1, timeout_client_data: 50000,
        timeout_member_connect: 5000, timeout_member_data: 50000, timeout_tcp_inspect: 0}

  openstack_lb_pool_v2:
    import: {form: uuid}
    ignore_imported:
      - {args: [listener_id, loadbalancer_id], why: "An import may fill in the other of these two, which replaces the pool."}
    adopt: {pinned: [alpn_protocols, tls_ciphers, tls_versions]}

  openstack_lb_member_v2:
    import: {id: "{pool_id}/{id}", form: uuid}
    cautions:
      weight: 0 drains the member
    adopt: {defaults: {weight: 1}}

  openstack_lb_monitor_v2:
    import: {form: uuid}
    adopt: {pinned: [expected_codes, http_method, url_path], defaults: {max_retries_down: 3}}

  openstack_objectstorage_container_v1:
    holds_states: name
    protect: its objects go with it
    import: {is: name}
    never_applied: [name]
    cautions:
      container_read: this decides who can read the objects
      versioning: leaving it out turns versioning off
    adopt: {pinned: [storage_class, storage_policy], unread: [container_sync_key]}

  openstack_images_image_v2:
    protect: the image's data goes with it
    import: {form: uuid}
    ignore_imported:
      - args: [image_source_url, local_file_path, decompress]
        why: "An import does not read these back, and a difference replaces the image."
    cautions:
      name: instances that boot from it and do not ignore `image_name` are rebuilt

  openstack_containerinfra_cluster_v1:
    unstudied: true
    protect: all that is in it goes with it

  openstack_db_database_v1:
    unstudied: true
    protect: its data goes with it

  openstack_db_instance_v1:
    unstudied: true
    protect: its data goes with it

  openstack_dns_zone_v2:
    unstudied: true
    protect: all that is in it goes with it
    adopt: {pinned: [ttl, type], import: "{id}"}

  openstack_keymanager_secret_v1:
    unstudied: true
    protect: the key or secret cannot be made again

  openstack_objectstorage_object_v1:
    unstudied: true
    protect: its data goes with it

  openstack_orchestration_stack_v1:
    unstudied: true
    protect: all that is in it goes with it

  openstack_sharedfilesystem_share_v2:
    unstudied: true
    protect: its data goes with it

  openstack_containerinfra_nodegroup_v1:
    unstudied: true
    protect: all its nodes go at once

  openstack_identity_project_v3:
    unstudied: true
    protect: all that is in it is left without an owner

  openstack_keymanager_order_v1:
    unstudied: true
    protect: the key or secret cannot be made again

  openstack_compute_interface_attach_v2:
    unstudied: true
    adopt: {pinned: [port_id], import: "{id}"}

  openstack_networking_subnet_route_v2:
    unstudied: true
    adopt: {import: "{id}"}

  openstack_networking_router_route_v2:
    unstudied: true
    adopt: {import: "{id}"}

  openstack_networking_port_secgroup_associate_v2:
    unstudied: true
    adopt: {import: "{id}", borrows_id: true}

  openstack_dns_recordset_v2:
    unstudied: true
    adopt: {pinned: [ttl, type], import: "{id}"}
