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
    unique: [{args: [name], with: [user_id], is: name}]

  openstack_compute_instance_v2:
    protect: its root disk goes with it
    import: {form: uuid}
    ignore:
      - args: [image_name, image_id]
        why: "A changed, renamed or retired image would wipe the root disk in place."
      - args: ["block_device[0].uuid"]
        given: boot_image
        why: "A newer or retired image would replace the instance."
      - args: [user_data]
        why: "User data runs once, and an edit would replace the instance."
      - {args: [network_mode], when: network_mode, why: "The network mode matters only at creation."}
    ignore_imported:
      - args: [key_pair, config_drive, network, block_device, scheduler_hints, availability_zone_hints, network_mode, personality, admin_pass]
        why: "An import does not read the rest back, and a difference replaces the instance."
      - {args: [metadata], unset: true, why: &clears "Leaving out what it has would clear that."}
    rebuilds: [image_id, image_name, personality]
    takes_along: {of: openstack_blockstorage_volume_v3, block: block_device, through: uuid, when: delete_on_termination}
    lost_if_unstated:
      block: network
      unless: [fixed_ip_v4, port]
      says: it gets another address, so first give any that was chosen as `ip`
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
    unique:
      - {args: [network.fixed_ip_v4], with: [network.uuid, network.name], is: address}
      - {args: [network.port], is: port}
    values:
      - args: [user_data]
        # Nova takes 65,535 bytes of base64.
        max_bytes: 49149
        says: Nova takes at most 49149 bytes of user data
        help: have the instance download the rest
      - {args: [name], max_bytes: 255, says: an instance's name has at most 255 bytes, help: shorten it}
      - args: [tags]
        characters: '[^,/]*'
        max_items: 50
        says: an instance has at most 50 tags, with no `,` or `/`
        help: use `metadata` for the rest
      - args: [security_groups]
        when: {network.uuid>port_security_enabled: "false"}
        excluded: true
        says: an instance on a network without port security can be in no security group
        help: take the groups out, or use `ports` and give them to the other ports alone
      - args: [security_groups]
        by_name: true
        says: an instance's security group is read back by its name, so with an ID no plan would be empty
        help: give its name, which `openstack security group list` shows
      - args: [flavor_name]
        by_name: true
        says: this argument takes the name of a flavor, and no ID
        help: use `flavor_id`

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
    values:
      - args: [volume_type]
        by_name: true
        says: a volume type is read back by its name, so with an ID no plan would be empty
        help: give its name, which `openstack volume type list` shows

  openstack_compute_volume_attach_v2:
    import: {id: "{instance_id}/{volume_id}"}
    ignore_imported:
      - {args: [multiattach, tag, vendor_options], why: "An import does not read these back, and a difference detaches the live volume."}
    never_applied: [device]
    adopt: {}
    unique: [{args: [volume_id], unless: multiattach, is: volume}]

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
    cautions_if: &switched_off [{edited: admin_state_up, is: {admin_state_up: "false"}, says: all traffic is cut}]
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
      skipped: [prefix_length]
    unique: [{args: [network_id, cidr], is: range}]
    values:
      - &cidr
        args: [cidr]
        is_cidr: true
        says: the cloud reads this range back in another spelling, so no plan would be empty
        help: start it at its first address, and write IPv6 short and in lower case
      - {args: [dns_nameservers], max_items: 5, says: a subnet has at most 5 name servers, help: take some out}

  openstack_networking_router_v2:
    import: {form: uuid}
    ignore_imported:
      - {args: [value_specs], why: *not_read}
    never_applied: [external_subnet_ids]
    cautions:
      external_network_id: the router's public address changes
    cautions_if: [{edited: enable_snat, is: {enable_snat: "false"}, says: outbound traffic is cut}]
    adopt:
      pinned: [external_network_id, external_qos_policy_id]
      defaults: {admin_state_up: true}
      filled: [availability_zone_hints]
      skipped: [external_fixed_ip]

  openstack_networking_router_interface_v2:
    import: {form: uuid}
    cautions:
      router_id: the network is cut off meanwhile, and the apply fails while a floating IP is bound on it
    adopt: {pinned: [subnet_id], borrows_id: true}
    unique: [{args: [subnet_id], is: subnet}]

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
    unique:
      - args: [security_group_id, direction]
        with: [ethertype, protocol, port_range_min, port_range_max, remote_ip_prefix, remote_group_id,
          remote_address_group_id]
        is: rule
    spellings:
      remote_ip_prefix: {0.0.0.0/0: "", "::/0": ""}
      port_range_min: {"0": ""}
      port_range_max: {"0": ""}
      protocol: {ah: "51", dccp: "33", egp: "8", esp: "50", gre: "47", icmp: "1", icmpv6: "58", igmp: "2", ipip: "4",
        ipv6-encap: "41", ipv6-frag: "44", ipv6-icmp: "58", ipv6-nonxt: "59", ipv6-opts: "60", ipv6-route: "43",
        ospf: "89", pgm: "113", rsvp: "46", sctp: "132", tcp: "6", udp: "17", udplite: "136", vrrp: "112"}
    values:
      - {<<: *cidr, args: [remote_ip_prefix]}
      - {args: [direction], pattern: ingress|egress, says: a direction is `ingress` or `egress`, help: write one of them}
      - {args: [ethertype], pattern: IPv4|IPv6, says: an ethertype is `IPv4` or `IPv6`, help: write one of them}

  openstack_networking_port_v2:
    import: {form: uuid}
    ignore_imported:
      - {args: [fixed_ip, value_specs], why: "An import does not read these back, and a difference could change the address."}
    never_unset:
      security_group_ids:
        unless: no_security_groups
        why: the port would be left in no group at all, which stops its traffic
        help: *other_group
      port_security_enabled:
        was: "false"
        why: the port would stay without port security
        help: "turn it on in so many words, as with `port_security: true`"
    cautions:
      binding: the cloud may refuse this while an instance has the port
      fixed_ip: the live address changes
      security_group_ids: traffic that the new groups do not allow is cut
    held_by: {openstack_compute_instance_v2: [network]}
    adopt:
      pinned: [dns_name, qos_policy_id]
      defaults: {admin_state_up: true, port_security_enabled: true}
      skipped: [binding]
      drifting: [allowed_address_pairs]
    ignore:
      - args: [allowed_address_pairs]
        unset: true
        why: "A cluster or a failover adds address pairs while it runs."
    unique:
      - {args: [network_id, fixed_ip.ip_address], is: address}
      - {args: [network_id, mac_address], is: MAC address}
    values:
      - &needs_port_security
        args: [security_group_ids, allowed_address_pairs.ip_address]
        when: {port_security_enabled: "false"}
        excluded: true
        says: a port without port security has no security groups and no address pairs
        help: "take them out, as with `security_group_ids: null` in the port's `args`"
      - {<<: *needs_port_security, when: {port_security_enabled: "", network_id>port_security_enabled: "false"}}
      - args: [mac_address]
        characters: '[^A-F]*'
        says: a MAC address is read back in lower case, so every plan would replace the port
        help: write it in lower case

  openstack_networking_floatingip_v2:
    protect: the public address is released for good
    import: {form: uuid}
    ignore_imported:
      - {args: [value_specs], why: *not_read}
    never_applied: [subnet_id, subnet_ids]
    kept_when_unset: [address, port_id]
    adopt: {pinned: [dns_domain, dns_name], filled: [port_id], loose: [port_id], naming_attributes: [address]}
    restated: [fixed_ip]
    tracks: &bound {fixed_ip: {through: port_id, of: fixed_ip}}
    unique: [{args: [address], is: address}]
    values:
      - args: [pool]
        by_name: true
        says: a pool is read back by its name, so with an ID no plan would be empty
        help: give its name, which `openstack network list` shows

  openstack_networking_floatingip_associate_v2:
    only_joins: true
    import: {form: uuid}
    kept_when_unset: [fixed_ip]
    holds: {openstack_networking_router_interface_v2: null}
    cautions:
      port_id: open connections to the address are cut
    adopt: {borrows_id: true}
    tracks: *bound
    unique: [{args: [floating_ip], is: floating IP}]

  openstack_lb_loadbalancer_v2:
    import: {form: uuid}
    cautions_if: *switched_off
    adopt: {pinned: [flavor_id, loadbalancer_provider, vip_address, vip_subnet_id]}
    unique: [{args: [vip_address], with: [vip_subnet_id, vip_network_id], is: address}]

  openstack_lb_listener_v2:
    import: {form: uuid}
    cautions:
      allowed_cidrs: clients may be shut out
    adopt:
      pinned: [alpn_protocols, name, tls_ciphers, tls_versions]
      defaults: {client_authentication: NONE, connection_limit: -1, timeout_client_data: 50000,
        timeout_member_connect: 5000, timeout_member_data: 50000, timeout_tcp_inspect: 0}
    unique: [{args: [loadbalancer_id, protocol_port, protocol], is: port}]

  openstack_lb_pool_v2:
    import: {form: uuid}
    ignore_imported:
      - {args: [listener_id, loadbalancer_id], why: "An import may fill in the other of these two, which replaces the pool."}
    adopt: {pinned: [alpn_protocols, tls_ciphers, tls_versions], loose: [listener_id], filled: [loadbalancer_id]}
    unique: [{args: [listener_id], is: listener}]

  openstack_lb_member_v2:
    only_joins: true
    import: {id: "{pool_id}/{id}", form: uuid}
    ignore_imported:
      - {args: [subnet_id], unset: true, why: "Leaving out the subnet that it has would replace the member."}
    cautions:
      weight: 0 drains the member
    adopt: {defaults: {weight: 1}, filled: [subnet_id]}
    unique: [{args: [pool_id, address, protocol_port], is: address and port}]

  openstack_lb_monitor_v2:
    import: {form: uuid}
    adopt: {pinned: [expected_codes, http_method, url_path], defaults: {max_retries_down: 3}}
    unique: [{args: [pool_id], is: pool}]

  openstack_objectstorage_container_v1:
    holds_states: name
    protect: its objects go with it
    import: {is: name}
    never_applied: [name]
    cautions:
      container_read: this decides who can read the objects
      versioning: leaving it out turns versioning off
    adopt: {pinned: [storage_class, storage_policy], unread: [container_sync_key]}
    unique: [{args: [name], is: name}]

  openstack_images_image_v2:
    protect: the image's data goes with it
    import: {form: uuid}
    ignore:
      - {args: [image_cache_path], unset: true, why: "The default cache is in the home folder of whoever applies."}
    ignore_imported:
      - args: [image_source_url, local_file_path, decompress, web_download, verify_checksum, image_cache_path]
        why: "An import does not read these back, and a difference replaces the image."
    adopt:
      defaults: {visibility: private}
      skipped: [image_cache_path, image_source_username]
      unread: [image_source_password]
      loose: [local_file_path, decompress, image_cache_path]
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
    unique: [{args: [name], is: name}]
    values:
      - &full_name
        args: [name]
        pattern: '.*\.'
        says: Designate takes only a name that ends in a dot
        help: add the dot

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
    values:
      - args: [share_type]
        by_name: true
        says: a share type is read back by its name, so with an ID no plan would be empty
        help: give its name, which `openstack share type list` shows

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
    unique: [{args: [port_id], is: port}]

  openstack_networking_subnet_route_v2:
    unstudied: true
    adopt: {import: "{id}"}
    unique: [{args: [subnet_id, destination_cidr, next_hop], is: route}]

  openstack_networking_router_route_v2:
    import: {id: "{router_id}-route-{destination_cidr}-{next_hop}"}
    adopt: {import: "{id}"}
    holds: &interfaces {openstack_networking_router_interface_v2: router_id}
    unique: [{args: [router_id, destination_cidr, next_hop], is: route}]

  openstack_networking_port_secgroup_associate_v2:
    unstudied: true
    adopt: {import: "{id}", borrows_id: true}

  openstack_dns_recordset_v2:
    unstudied: true
    adopt: {pinned: [ttl, type], import: "{id}"}
    unique: [{args: [zone_id, name, type], is: name and type}]
    values: [*full_name]

  openstack_networking_router_routes_v2:
    unstudied: true
    holds: *interfaces

  openstack_vpnaas_service_v2:
    unstudied: true
    holds: *interfaces

  openstack_networking_portforwarding_v2:
    unstudied: true
    tracks: {internal_ip_address: {through: internal_port_id, of: fixed_ip}}
    unique: [{args: [floatingip_id, external_port, protocol], is: port}]

  openstack_networking_qos_policy_v2:
    unstudied: true
    held_by: {openstack_networking_port_v2: [qos_policy_id], openstack_networking_network_v2: [qos_policy_id]}

  openstack_networking_addressscope_v2:
    unstudied: true
    held_by: {openstack_networking_subnetpool_v2: [address_scope_id]}

  openstack_fw_policy_v2:
    unstudied: true
    held_by: {openstack_fw_group_v2: [ingress_firewall_policy_id, egress_firewall_policy_id]}
