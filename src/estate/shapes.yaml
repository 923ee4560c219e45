# The arguments of each type that `adopt` can write. `shape.rs` says what each field means.
# `region`, and the project as `service_name`, come from the entry's place.

openstack_compute_keypair_v2:
  required: [name]
  optional: [public_key, value_specs]
openstack_compute_servergroup_v2:
  required: [name]
  optional: [policies, value_specs]
  filled: [rules]
  blocks: {rules: {optional: [max_server_per_host]}}
openstack_compute_instance_v2:
  required: [name]
  optional: [key_pair, metadata, tags, config_drive, force_delete, stop_before_destroy, availability_zone_hints, network_mode]
  defaults: {power_state: active}
  filled: [flavor_name, image_id, security_groups, availability_zone, network]
  blocks:
    block_device:
      required: [source_type, boot_index]
      optional: [uuid, destination_type, volume_size, volume_type, delete_on_termination, device_type, disk_bus, guest_format, multiattach]
    network: {optional: [uuid, port]}
    scheduler_hints:
      optional: [group, additional_properties, build_near_host_ip, different_cell, different_host, query, same_host, target_cell]
    vendor_options: {optional: [detach_ports_before_destroy, ignore_resize_confirmation]}
  unread: [user_data, admin_pass, personality]
  loose: [image_name, image_id]
openstack_compute_volume_attach_v2:
  required: [instance_id, volume_id]
  optional: [multiattach, tag]
  blocks: {vendor_options: {optional: [ignore_volume_confirmation]}}
openstack_compute_interface_attach_v2:
  required: [instance_id]
  optional: [port_id]
  import: "{id}"
openstack_blockstorage_volume_v3:
  required: [size]
  optional: [name, description, snapshot_id, source_vol_id, backup_id, consistency_group_id, source_replica]
  defaults: {volume_retype_policy: never}
  filled: [volume_type, availability_zone, image_id, enable_online_resize]
  blocks: {scheduler_hints: {optional: [additional_properties, different_host, local_to_instance, query, same_host]}}
  loose: [image_id, enable_online_resize]
openstack_networking_network_v2:
  optional: [name, description, tags, value_specs, shared, external, transparent_vlan, qos_policy_id]
  defaults: {admin_state_up: true, port_security_enabled: true}
  filled: [mtu, dns_domain, availability_zone_hints]
openstack_networking_subnet_v2:
  required: [network_id]
  optional: [name, description, cidr, dns_nameservers, no_gateway, tags, value_specs, subnetpool_id, segment_id,
    dns_publish_fixed_ip, ipv6_address_mode, ipv6_ra_mode, service_types]
  defaults: {enable_dhcp: true, ip_version: 4}
  filled: [gateway_ip, allocation_pool]
  blocks: {allocation_pool: {required: [start, end]}}
  unread: [prefix_length]
openstack_networking_subnet_route_v2:
  required: [subnet_id, destination_cidr, next_hop]
  import: "{id}"
openstack_networking_router_v2:
  optional: [name, description, external_network_id, external_subnet_ids, external_qos_policy_id, tags, value_specs]
  defaults: {admin_state_up: true}
  filled: [availability_zone_hints]
  blocks: {vendor_options: {optional: [set_router_gateway_after_create]}}
openstack_networking_router_interface_v2:
  required: [router_id]
  optional: [subnet_id, force_destroy]
openstack_networking_router_route_v2:
  required: [router_id, destination_cidr, next_hop]
  import: "{id}"
openstack_networking_secgroup_v2:
  required: [name]
  optional: [description, delete_default_rules, tags]
openstack_networking_secgroup_rule_v2:
  required: [security_group_id, direction, ethertype]
  optional: [protocol, port_range_min, port_range_max, remote_ip_prefix, remote_group_id, remote_address_group_id, description]
openstack_networking_port_v2:
  required: [network_id]
  optional: [name, description, security_group_ids, no_security_groups, no_fixed_ip, tags, value_specs, dns_name, qos_policy_id]
  defaults: {admin_state_up: true, port_security_enabled: true}
  blocks:
    fixed_ip: {optional: [subnet_id, ip_address]}
    allowed_address_pairs: {required: [ip_address], optional: [mac_address]}
    extra_dhcp_option: {required: [name, value], defaults: {ip_version: 4}}
openstack_networking_port_secgroup_associate_v2:
  required: [port_id, security_group_ids]
  optional: [enforce]
  import: "{id}"
openstack_networking_floatingip_v2:
  required: [pool]
  optional: [description, subnet_ids, tags, value_specs, dns_name, dns_domain]
  filled: [port_id]
  loose: [port_id]
openstack_networking_floatingip_associate_v2:
  required: [floating_ip, port_id]
openstack_lb_loadbalancer_v2:
  optional: [name, description, vip_subnet_id, vip_address, flavor_id, loadbalancer_provider, availability_zone, tags,
    vip_qos_policy_id]
  defaults: {admin_state_up: true}
openstack_lb_listener_v2:
  required: [loadbalancer_id, protocol, protocol_port]
  optional: [name, description, allowed_cidrs, insert_headers, default_tls_container_ref, sni_container_refs, tags,
    client_ca_tls_container_ref, client_crl_container_ref, hsts_include_subdomains, hsts_max_age, hsts_preload,
    alpn_protocols, tls_ciphers, tls_versions]
  defaults: {admin_state_up: true, connection_limit: -1, client_authentication: NONE, timeout_client_data: 50000,
    timeout_member_connect: 5000, timeout_member_data: 50000, timeout_tcp_inspect: 0}
openstack_lb_pool_v2:
  required: [protocol, lb_method]
  optional: [name, description, listener_id, loadbalancer_id, tags, tls_enabled, tls_container_ref, ca_tls_container_ref,
    crl_container_ref, alpn_protocols, tls_ciphers, tls_versions]
  defaults: {admin_state_up: true}
  blocks: {persistence: {required: [type], optional: [cookie_name]}}
openstack_lb_member_v2:
  required: [pool_id, address, protocol_port]
  optional: [name, subnet_id, backup, monitor_address, monitor_port, tags]
  defaults: {admin_state_up: true, weight: 1}
openstack_lb_monitor_v2:
  required: [pool_id, type, delay, timeout, max_retries]
  optional: [name, url_path, http_method, http_version, expected_codes, domain_name]
  defaults: {admin_state_up: true, max_retries_down: 3}
openstack_objectstorage_container_v1:
  required: [name]
  optional: [container_read, container_write, container_sync_to, content_type, force_destroy, metadata, versioning,
    storage_class, storage_policy]
  blocks: {versioning_legacy: {required: [type, location]}}
  unread: [container_sync_key]
openstack_dns_zone_v2:
  required: [name]
  optional: [email, description, ttl, type, masters, attributes, value_specs, disable_status_check]
  import: "{id}"
openstack_dns_recordset_v2:
  required: [zone_id, name, records]
  optional: [type, ttl, description, value_specs, disable_status_check]
  import: "{id}"

ovh_vrack:
  optional: [name, description]
  id: service_name
ovh_vrack_cloudproject:
  required: [service_name]
  optional: [project_id]
ovh_vrack_dedicated_server_interface:
  required: [service_name, interface_id]
ovh_cloud_project:
  optional: [description, deletion_protection]
  id: project_id
ovh_cloud_project_network_private:
  required: [name]
  optional: [vlan_id, regions]
ovh_cloud_project_network_private_subnet:
  required: [network_id, region, network, start, end]
  optional: [dhcp, no_gateway]
ovh_cloud_project_network_private_subnet_v2:
  required: [network_id, region, name, cidr]
  defaults: {dhcp: true, enable_gateway_ip: true, use_default_public_dns_resolver: true}
  filled: [gateway_ip, dns_nameservers]
  blocks:
    allocation_pools: {required: [start, end]}
    host_route: {required: [destination, nexthop]}
  import: "{network_id}/{id}"
ovh_cloud_project_gateway:
  required: [region, name, model, network_id, subnet_id]
ovh_cloud_project_kube:
  required: [region]
  optional: [name, private_network_id, nodes_subnet_id, load_balancers_subnet_id]
  defaults: {kube_proxy_mode: iptables}
  filled: [version, plan, update_policy, customization_apiserver, ip_allocation_policy]
  blocks:
    private_network_configuration: {required: [default_vrack_gateway, private_network_routing_as_default]}
    ip_allocation_policy: {optional: [pods_ipv4_cidr, services_ipv4_cidr]}
    customization_apiserver: {blocks: {admissionplugins: {optional: [enabled, disabled]}}}
    customization_kube_proxy:
      blocks:
        iptables: {optional: [min_sync_period, sync_period]}
        ipvs: {optional: [min_sync_period, sync_period, scheduler, tcp_fin_timeout, tcp_timeout, udp_timeout]}
  unread: [customization, customization_cilium]
ovh_cloud_project_kube_nodepool:
  required: [kube_id, flavor_name]
  optional: [name, autoscale, anti_affinity, monthly_billed, availability_zones]
  filled: [min_nodes, max_nodes]
  blocks:
    attach_floating_ips: {optional: [enabled]}
    template:
      blocks:
        metadata: {required: [annotations, finalizers, labels]}
        spec: {required: [taints, unschedulable]}
ovh_cloud_project_kube_iprestrictions:
  required: [kube_id, ips]
ovh_cloud_project_database:
  required: [engine, version, plan, flavor]
  optional: [description, advanced_configuration, deletion_protection, kafka_rest_api, kafka_schema_registry,
    opensearch_acls_enabled]
  filled: [disk_size, backup_time, backup_regions, maintenance_time]
  blocks:
    nodes: {required: [region], optional: [network_id, subnet_id]}
    ip_restrictions: {optional: [ip, description]}
ovh_cloud_project_database_database:
  required: [cluster_id, engine, name]
ovh_cloud_project_database_user:
  required: [cluster_id, engine, name]
  unread: [password_reset]
ovh_cloud_project_database_postgresql_user: &user_with_roles
  required: [cluster_id, name]
  optional: [roles]
  unread: [password_reset]
ovh_cloud_project_database_clickhouse_user:
  required: [cluster_id, name]
  unread: [password_reset]
ovh_cloud_project_database_mongodb_user: *user_with_roles
ovh_cloud_project_database_opensearch_user:
  required: [cluster_id, name]
  blocks: {acls: {required: [pattern, permission]}}
  unread: [password_reset]
ovh_cloud_project_database_valkey_user:
  required: [cluster_id, name]
  optional: [categories, channels, commands, keys]
  unread: [password_reset]
ovh_cloud_project_storage:
  required: [region_name, name]
  optional: [tags, object_lock, replication]
  filled: [versioning, encryption]
  loose: [hide_objects]
ovh_cloud_project_user:
  optional: [description, role_name, role_names]
  unread: [password_reset]
ovh_cloud_project_user_s3_credential:
  required: [user_id]
ovh_cloud_project_user_s3_policy:
  required: [user_id, policy]
ovh_cloud_project_containerregistry:
  required: [region, name]
  filled: [plan_id]
ovh_cloud_project_containerregistry_user:
  required: [registry_id, login, email]
ovh_cloud_project_containerregistry_ip_restrictions_registry:
  required: [registry_id, ip_restrictions]
ovh_domain_zone_record:
  required: [zone, fieldtype, target]
  optional: [subdomain, ttl]
ovh_iam_policy:
  required: [name, identities, resources]
  optional: [description, allow, deny, except, permissions_groups, expired_at]
  unread: [conditions]
  import: "{id}"

ibm_resource_group:
  required: [name]
  optional: [tags]
ibm_resource_instance:
  required: [name, service, plan, location]
  optional: [parameters, parameters_json, tags]
  filled: [resource_group_id, service_endpoints]
ibm_is_vpc:
  required: [name]
  optional: [tags, classic_access, no_sg_acl_rules]
  defaults: {address_prefix_management: auto}
  filled: [resource_group]
ibm_is_vpc_address_prefix:
  required: [name, vpc, zone, cidr]
  optional: [is_default]
  id: address_prefix
ibm_is_subnet:
  required: [name, vpc, zone]
  optional: [ipv4_cidr_block, public_gateway, tags]
  filled: [resource_group]
ibm_is_public_gateway:
  required: [name, vpc, zone]
  optional: [tags]
  filled: [resource_group]
ibm_is_ssh_key:
  required: [name, public_key]
  optional: [tags]
  filled: [resource_group, type]
ibm_is_instance:
  required: [name]
  optional: [keys, volumes, tags, auto_delete_volume, dedicated_host, dedicated_host_group, placement_group,
    default_trusted_profile_target, force_action, force_recovery_time, instance_template]
  defaults: {wait_before_delete: true}
  unread: [user_data, action, catalog_offering, cluster_network_attachments]
  is_partial: true
ibm_container_vpc_cluster:
  required: [name, vpc_id, flavor]
  optional: [worker_count, cos_instance_crn, crk, kms_account_id, kms_instance_id, entitlement, host_pool_id, tags,
    disable_outbound_traffic_protection, disable_public_service_endpoint, enable_secure_by_default, force_delete_storage,
    image_security_enforcement, secondary_storage, security_groups, patch_version, retry_patch_version, update_all_workers]
  defaults: {wait_for_worker_update: true, wait_till: IngressReady}
  filled: [kube_version, resource_group_id, operating_system, pod_subnet, service_subnet, worker_labels]
  blocks:
    zones: {required: [name, subnet_id]}
    taints: {required: [key, value, effect]}
    kms_config: {required: [instance_id, crk_id], optional: [account_id, private_endpoint, wait_for_apply]}
ibm_container_ingress_instance:
  required: [cluster, instance_crn]
  optional: [is_default, secret_group_id]
ibm_sm_secret_group:
  required: [instance_id, name]
  optional: [description, endpoint_type, region]
  id: secret_group_id
ibm_cbr_zone:
  required: [name, account_id]
  optional: [description]
  blocks:
    addresses:
      required: [type]
      optional: [value]
      blocks: {ref: {required: [account_id], optional: [service_name, service_type, service_instance, location]}}
    excluded: {required: [type], optional: [value]}
ibm_cbr_rule:
  optional: [description, enforcement_mode]
  blocks:
    contexts: {blocks: {attributes: {required: [name, value]}}}
    operations: {blocks: {api_types: {required: [api_type_id]}}}
    resources:
      blocks:
        attributes: &matcher {required: [name, value], optional: [operator]}
        tags: *matcher
ibm_iam_authorization_policy:
  required: [roles]
  optional: [description, source_service_name, source_resource_instance_id, source_resource_group_id, source_resource_type,
    source_service_account, target_service_name, target_resource_instance_id, target_resource_group_id, target_resource_type]
