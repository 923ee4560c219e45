# IBM-Cloud/ibm 2.5.0. `rule.rs` says what each field means.

conventions:
  region: crn
  naming_attributes: [crn, guid]
  id_arguments: [vpc]
  global_id_prefix: "crn:"
  id_fields: {guid: 7}
  values:
    - args: [tags, access_tags]
      characters: '[A-Za-z0-9 _.:-]*'
      pattern: .+
      max_bytes: 128
      says: a tag holds 1 to 128 letters, digits, spaces, `_`, `-`, `.` and `:`
      help: write it with those alone

types:
  ibm_resource_group:
    protect: a new group would replace everything that is placed in it
    import: {}
    adopt: {}
    unique: &by_name [{args: [name], is: name}]

  ibm_resource_instance:
    protect: its secrets or buckets go with it
    import: {form: crn}
    ignore_imported:
      - {args: [parameters], why: "An import does not read the parameters back, and they would be sent again."}
      - {args: [resource_group_id], why: &stays "It stays in its resource group, since a move would replace it."}
    cautions:
      plan: the billing plan changes
    cautions_if:
      - edited: parameters
        is: {parameters: '{ allowed_network = "private-only" }'}
        says: "`private-only` cuts off every caller on the internet"
    adopt: {pinned: [tags], filled: [resource_group_id, service_endpoints]}

  ibm_cbr_zone:
    import: {}
    ignore_imported:
      - {args: [excluded], unset: true, why: &clears "Leaving out what it has would clear that."}
    cautions:
      addresses: a caller that is left out loses access under every rule that uses the zone
      excluded: a caller that is excluded loses access under every rule that uses the zone
    adopt: {skipped: [transaction_id, x_correlation_id]}
    values:
      - args: [name]
        characters: '[A-Za-z0-9 _-]*'
        max_bytes: 128
        says: a network zone's name holds up to 128 letters, digits, spaces, `_` and `-`
        help: give the entry such a `name`

  ibm_cbr_rule:
    import: {}
    cautions:
      contexts: a caller that is left out loses access
      resources: without `serviceInstance` the rule covers every instance in the account
    adopt:
      pinned: [enforcement_mode]
      skipped: [operations.api_types.description, operations.api_types.display_name, transaction_id, x_correlation_id]
    cautions_if:
      - {edited: enforcement_mode, is: {enforcement_mode: '"enabled"'}, says: "`enabled` shuts out every caller that the rule does not name"}

  ibm_iam_authorization_policy:
    import: {form: uuid}
    ignore_imported:
      - {args: [subject_attributes], why: "An import does not read these back, and a difference replaces the policy."}
    replaces: [subject_attributes, resource_attributes]
    never_applied: [description]
    cautions:
      roles: taking a role away breaks the integration
    adopt:
      pinned: [source_resource_group_id, source_resource_instance_id, source_resource_type, source_service_account,
        source_service_name, target_resource_group_id, target_resource_instance_id, target_resource_type,
        target_service_name]
      skipped: [resource_attributes, subject_attributes]

  ibm_sm_secret_group:
    import: {id: "{region}/{instance_id}/{id}", form: uuid}
    adopt: {pinned: [region], id: secret_group_id}
    unique: [{args: [instance_id, name], is: name}]
    values: [{args: [name], max_bytes: 64, says: a secret group's name has at most 64 characters, help: shorten it}]

  ibm_container_vpc_cluster:
    protect: the cluster and all that runs in it go with it
    import: {}
    ignore:
      - args: [kube_version]
        why: "After an upgrade outside Terraform, the plan would try to go back."
    ignore_imported:
      - args: [kms_config, patch_version, update_all_workers]
        why: "An import does not read these back, and sending them may replace workers."
      - {args: [resource_group_id], why: *stays}
      - {args: [image_security_enforcement], unset: true, why: *clears}
    never_applied: [flavor, zones, worker_count, worker_labels, operating_system, secondary_storage, taints, wait_till,
      entitlement, cos_instance_crn, kms_instance_id, crk, kms_account_id, security_groups, host_pool_id,
      disable_public_service_endpoint, offering]
    cautions:
      update_all_workers: "`true` replaces outdated workers"
      patch_version: outdated workers are replaced
      retry_patch_version: outdated workers are replaced
      wait_for_worker_update: "`false` replaces all workers at once"
      disable_outbound_traffic_protection: without it, the workers cannot reach the internet
      enable_secure_by_default: the security groups are rewritten
    adopt:
      pinned: [secondary_storage, tags]
      defaults: {wait_for_worker_update: true, wait_till: IngressReady}
      filled: [kube_version, resource_group_id, operating_system, pod_subnet, service_subnet, worker_labels]
    unique: *by_name

  ibm_container_ingress_instance:
    import: {id: "{cluster}/{id}"}
    cautions:
      secret_group_id: changed alone, it also makes the instance no longer the default
      is_default: changed alone, it also clears the secret group
    adopt: {}

  ibm_is_vpc:
    import: {}
    ignore_imported:
      - {args: [address_prefix_management], why: "An import does not read this back."}
      - &group {args: [resource_group], why: *stays}
    never_applied: [no_sg_acl_rules]
    adopt:
      pinned: [tags]
      defaults: {address_prefix_management: auto}
      filled: [resource_group]
      skipped: [dns]
    unique: *by_name

  ibm_is_vpc_address_prefix:
    import: {id: "{vpc}/{id}"}
    ignore_imported:
      - {args: [is_default], unset: true, why: *clears}
    adopt: {id: address_prefix}
    unique: [{args: [vpc, cidr], is: range}, &in_vpc {args: [vpc, name], is: name}]

  ibm_is_subnet:
    import: {}
    ignore_imported: [*group]
    never_unset:
      public_gateway:
        unless_destroyed: true
        why: the subnet would keep its way out to the internet, since the gateway stays
    cautions:
      network_acl: traffic may be cut
      public_gateway: the way out to the internet changes
    held_by:
      ibm_is_instance: [primary_network_attachment, network_attachments, primary_network_interface, network_interfaces]
      ibm_container_vpc_cluster: [zones]
    adopt: {pinned: [ipv4_cidr_block, public_gateway, tags], filled: [resource_group], skipped: [ip_version]}
    holds: {ibm_is_vpc_address_prefix: null}
    unique: [{args: [vpc, ipv4_cidr_block], is: range}, *in_vpc]

  ibm_is_public_gateway:
    import: {}
    ignore_imported: [*group]
    never_applied: [floating_ip]
    adopt: {pinned: [tags], filled: [resource_group]}
    unique: [{args: [vpc, zone], is: zone}]

  ibm_is_ssh_key:
    protect: new instances could not be reached without it
    import: {}
    ignore_imported: [*group]
    adopt: {pinned: [tags], filled: [resource_group, type]}
    unique: [{args: [name], is: name}, {args: [public_key], is: public key}]

  ibm_is_instance:
    protect: its boot volume goes with it
    import: {}
    ignore:
      - {args: [image], why: "A newer or withdrawn image would replace the instance."}
    ignore_imported:
      - args: [user_data, volumes, instance_template]
        why: "A difference in these may replace an imported instance, or detach its volumes."
      - args: ["boot_volume[0].auto_delete_volume"]
        why: "The provider's default would have the boot volume deleted with the instance."
      - {args: [default_trusted_profile_target], unset: true, why: "Leaving out what it was created with would replace it."}
      - args: [primary_network_attachment]
        why: "An older instance has an interface in place of an attachment."
      - *group
    never_applied: [keys]
    grows_only: [boot_volume.size]
    kept_when_unset: [boot_volume.size]
    never_unset:
      primary_network_attachment.virtual_network_interface.security_groups:
        why: the instance would keep the groups that it has
        help: give others instead, such as the VPC's default group
    cautions:
      profile: &restart the instance is stopped and started
      threads_per_core: *restart
      vcpu: *restart
      availability: *restart
      confidential_compute_mode: *restart
      enable_secure_boot: *restart
      volume_bandwidth_qos_mode: *restart
      dedicated_host: *restart
      dedicated_host_group: *restart
      volumes: a volume that is left out is detached
      action: the instance is stopped or restarted
    adopt:
      pinned: [tags]
      defaults: {wait_before_delete: true}
      skipped: [availability, availability_policy, boot_volume, metadata_service, network_attachments,
        network_interfaces, primary_network_attachment, primary_network_interface, reservation_affinity, vcpu,
        volume_prototypes]
      unread: [user_data, catalog_offering, cluster_network_attachments]
      spent: [action]
      partial: true
    unique: [*in_vpc]
    values:
      - {args: [user_data], max_bytes: 65536, says: an instance takes at most 64 KiB of user data, help: have it download the rest}

  ibm_cloudant:
    unstudied: true
    protect: its data goes with it

  ibm_cloudant_database:
    unstudied: true
    protect: its data goes with it

  ibm_container_cluster:
    unstudied: true
    protect: all that is in it goes with it

  ibm_cos_bucket:
    holds_states: bucket_name
    unstudied: true
    protect: its data goes with it

  ibm_cr_namespace:
    unstudied: true
    protect: its data goes with it

  ibm_database:
    unstudied: true
    protect: its data goes with it

  ibm_dns_zone:
    unstudied: true
    protect: all that is in it goes with it

  ibm_event_streams_topic:
    unstudied: true
    protect: its data goes with it

  ibm_hpcs:
    unstudied: true
    protect: the key or secret cannot be made again

  ibm_is_image:
    unstudied: true
    protect: its data goes with it

  ibm_is_share:
    unstudied: true
    protect: its data goes with it

  ibm_is_snapshot:
    unstudied: true
    protect: its data goes with it

  ibm_is_volume:
    unstudied: true
    protect: its data goes with it

  ibm_kms_key:
    unstudied: true
    protect: the key or secret cannot be made again

  ibm_kp_key:
    unstudied: true
    protect: the key or secret cannot be made again

  ibm_pi_instance:
    unstudied: true
    protect: its root disk goes with it

  ibm_pi_volume:
    unstudied: true
    protect: its data goes with it

  ibm_pi_workspace:
    unstudied: true
    protect: all that is in it goes with it

  ibm_sm_arbitrary_secret:
    unstudied: true
    protect: the key or secret cannot be made again

  ibm_sm_kv_secret:
    unstudied: true
    protect: the key or secret cannot be made again
