# ovh/ovh 2.19.0. `rule.rs` says what each field means.

conventions:
  project_prefixes: [ovh_cloud_, ovh_savings_plan]
  project_attributes: [service_name, project_id]
  id_arguments: [service_name]

removed:
  ovh_cloud_project_database_ip_restriction: &restrictions the database's `allow`, which is `ip_restrictions` in ovh_cloud_project_database
  ovh_cloud_project_database_ip_restrictions: *restrictions
  ovh_cloud_project_database_m3db_namespace: &m3db another engine, since m3db is no longer offered
  ovh_cloud_project_database_m3db_namespaces: *m3db
  ovh_cloud_project_database_m3db_user: *m3db
  ovh_cloud_project_database_redis_user: the valkey engine, and ovh_cloud_project_database_valkey_user
  ovh_cloud_network_private: ovh_cloud_project_network_private
  ovh_cloud_network_private_subnet: ovh_cloud_project_network_private_subnet
  ovh_cloud_user: ovh_cloud_project_user
  ovh_dedicated_server_install_task: &reinstall ovh_dedicated_server_reinstall_task
  ovh_me_installation_template: *reinstall
  ovh_me_installation_template_partition_scheme: *reinstall
  ovh_me_installation_template_partition_scheme_hardware_raid: *reinstall
  ovh_me_installation_template_partition_scheme_partition: *reinstall
  ovh_me_ipxe_script: &script the `boot_script` of ovh_dedicated_server_update
  ovh_me_ipxe_scripts: *script
  ovh_me_ssh_key: &key a public key on the server itself, or ovh_cloud_project_ssh_key
  ovh_me_ssh_keys: *key
  ovh_publiccloud_private_network: ovh_cloud_project_network_private
  ovh_publiccloud_private_network_subnet: ovh_cloud_project_network_private_subnet
  ovh_publiccloud_region: ovh_cloud_project_region
  ovh_publiccloud_regions: ovh_cloud_project_regions
  ovh_publiccloud_user: ovh_cloud_project_user
  ovh_vrack_publiccloud_attachment: ovh_vrack_cloudproject

removed_arguments:
  ovh_cloud_storage_file_share:
    access_rules: ovh_cloud_storage_file_share_acl

types:
  ovh_vrack:
    <<: &ordered
      ordered: true
      import: {}
      ignore:
        - args: [ovh_subsidiary, plan, plan_option]
          why: &order_why "Order arguments are never read back, and a difference would terminate the service."
    protect: destroying it terminates the service, and all private networking on it
    import: {form: vrack}
    kept_when_unset: [name, description]
    adopt: {pinned: [description, name], skipped: [order, payment_mean, plan, plan_option], id: service_name}
    routes:
      read: ["GET /vrack/{id}"]
      create: &order [GET /me, GET /me/payment/method, POST /order/cart, "POST /order/cart/*", "GET /order/cart/*",
        "GET /me/order/*", "POST /me/order/*"]
      update: ["PUT /vrack/{id}"]
      delete: [&mails GET /me/notification/email/history, &mail "GET /me/notification/email/history/*",
        "POST /vrack/{id}/terminate", "POST /vrack/{id}/confirmTermination"]
      lookup: ["GET /vrack/{service_name}"]
    order_plan: {world: vrack, us: vrack}

  ovh_vrack_cloudproject:
    protect: detaching the project cuts its private networking
    import: {id: "{service_name}/{project_id}"}
    adopt: {}
    routes:
      read: ["GET /vrack/{service_name}/cloudProject/{project_id}"]
      create: ["POST /vrack/{service_name}/cloudProject", "GET /vrack/{service_name}/task/*"]
      delete: ["DELETE /vrack/{service_name}/cloudProject/{project_id}", "GET /vrack/{service_name}/task/*"]
    unique: [{args: [project_id], is: project}]

  ovh_cloud_project:
    <<: *ordered
    protect: destroying it terminates the project, and everything in it
    import: {form: project}
    name_in: description
    adopt: {pinned: [description], skipped: [order, payment_mean, plan, plan_option], id: project_id}
    routes:
      read: ["GET /cloud/project/{id}"]
      create: *order
      update: ["PUT /cloud/project/{id}"]
      delete: [*mails, *mail, "POST /cloud/project/{id}/terminate", "POST /cloud/project/{id}/confirmTermination"]
      lookup: ["GET /cloud/project/{service_name}", "GET /cloud/project/{service_name}/*"]
    order_plan: {world: project.2018, us: project}

  ovh_cloud_projects:
    routes: {lookup: [GET /cloud/project, "GET /cloud/project/*"]}

  ovh_cloud_project_region:
    routes: {read: ["GET P/region/{region}"], create: [POST P/region], lookup: ["GET P/region/{name}"]}

  ovh_cloud_project_network_private:
    import: {id: "{service_name}/{id}", form: private_network}
    ignore_imported:
      - {args: [name], why: "The provider never sends a new name, so a difference would stay in every plan."}
    never_applied: [name]
    kept_when_unset: [regions]
    spans: regions
    region_check: {part: region_check, regions: keys(self.regions_openstack_ids)}
    adopt: {pinned: [regions]}
    routes:
      read: ["GET P/network/private/{id}"]
      create: [POST P/network/private]
      update: ["POST P/network/private/{id}/region", "DELETE P/region/*/network/*"]
      delete: ["DELETE P/network/private/{id}"]
      lookup: ["GET P/network/private/{network_id}"]
    unique: [{args: [service_name, vlan_id], is: VLAN}]
    values: [{args: [vlan_id], max: 4000, says: a VLAN is at most 4000, help: choose a lower one}]

  ovh_cloud_project_network_privates:
    routes: {lookup: [GET P/network/private]}

  ovh_cloud_project_network_private_subnet:
    import: {id: "{service_name}/{network_id}/{id}", form: uuid}
    held_by: &subnet_users
      openstack_compute_instance_v2: [network]
      openstack_networking_port_v2: [network_id, fixed_ip]
      ovh_cloud_project_kube: [private_network_id, nodes_subnet_id, load_balancers_subnet_id]
      ovh_cloud_project_database: [nodes]
    adopt: {}
    routes:
      read: ["GET P/network/private/{network_id}/subnet"]
      create: ["POST P/network/private/{network_id}/subnet"]
      delete: ["DELETE P/network/private/{network_id}/subnet/{id}"]

  ovh_cloud_project_network_private_subnet_v2:
    import: {id: "{service_name}/{region}/{id}", form: uuid_pair}
    ignore_imported:
      - args: [name, allocation_pools, host_route, use_default_public_dns_resolver]
        why: "An import does not read these back, and a difference replaces the subnet."
    never_applied: [host_route.destination, host_route.nexthop, allocation_pools.start, allocation_pools.end]
    never_unset:
      allocation_pools.#: {why: the subnet would keep the pool that it has, help: leave the pool in}
    kept_when_unset: [gateway_ip, dns_nameservers]
    held_by: *subnet_users
    adopt:
      defaults: {dhcp: true, enable_gateway_ip: true, use_default_public_dns_resolver: true}
      filled: [gateway_ip, dns_nameservers]
      naming_attributes: [network_id]
      import: "{network_id}/{id}"
    routes:
      read: ["GET P/region/{region}/network/*/subnet/{id}"]
      create: ["POST P/region/{region}/network/*/subnet"]
      delete: ["DELETE P/region/{region}/network/*/subnet/{id}"]
    unique: [{args: [network_id, cidr], is: range}]

  ovh_cloud_project_gateway:
    import: {id: "{service_name}/{region}/{id}", form: uuid}
    ignore_imported:
      - {args: [network_id, subnet_id], why: "An import does not read these back, and a difference replaces the gateway."}
    cautions:
      model: outbound traffic may drop while the gateway is resized
    adopt: {}
    routes:
      read: ["GET P/region/{region}/gateway/{id}"]
      create: ["POST P/region/{region}/network/*/subnet/*/gateway", "GET P/operation/*"]
      update: ["PUT P/region/{region}/gateway/{id}"]
      delete: ["DELETE P/region/{region}/gateway/{id}", "GET P/operation/*"]
    unique: [{args: [subnet_id], is: subnet}]

  ovh_cloud_project_kube:
    makes_secret: {read_back: true}
    protect: the cluster's state and all its node pools go with it
    import: {id: "{service_name}/{id}", form: uuid}
    ignore_imported:
      - args: [private_network_configuration]
        why: "An import does not read the routing back, and a difference redeploys the nodes."
      - {args: [private_network_id], unset: true, why: "Leaving out the network that it is on would replace the cluster."}
      - args: [load_balancers_subnet_id, customization_kube_proxy]
        unset: true
        why: &clears "Leaving out what it has would clear that."
    never_applied: [plan, nodes_subnet_id]
    grows_only: [version]
    kept_when_unset: [version, update_policy]
    cautions:
      version: every node is reinstalled
      private_network_configuration: the nodes are redeployed
    adopt:
      pinned: [nodes_subnet_id]
      defaults: {kube_proxy_mode: iptables}
      filled: [version, plan, update_policy, customization_apiserver, ip_allocation_policy]
      unread: [customization, customization_cilium]
    routes:
      read: ["GET P/kube/{id}", "POST P/kube/{id}/kubeconfig"]
      create: [POST P/kube]
      update: ["PUT P/kube/{id}", "PUT P/kube/{id}/customization", "POST P/kube/{id}/update", "PUT P/kube/{id}/updatePolicy",
        "PUT P/kube/{id}/updateLoadBalancersSubnetId", "PUT P/kube/{id}/privateNetworkConfiguration"]
      delete: ["DELETE P/kube/{id}"]
      lookup: ["GET P/kube/{kube_id}", "POST P/kube/{kube_id}/kubeconfig"]
    grows_by_one: [version]
    cautions_if:
      - edited: version
        was: {update_policy: '"NEVER_UPDATE"'}
        says: under NEVER_UPDATE the API may refuse that, so apply another `update_policy` first

  ovh_cloud_project_kube_nodepool:
    protect: all its nodes go at once, before any new one exists
    import: {id: "{service_name}/{kube_id}/{id}", form: uuid}
    ignore:
      - {args: [desired_nodes], when: autoscale, why: "The autoscaler owns the number of nodes."}
    ignore_imported:
      - args: [availability_zones, anti_affinity, monthly_billed]
        unset: true
        why: "Leaving out what the pool was created with would replace it."
      - {args: [template], unset: true, why: *clears}
    kept_when_unset: [desired_nodes, min_nodes, max_nodes, attach_floating_ips]
    cautions:
      flavor_name: add a pool under a new key, apply, and only then remove the old one
      max_nodes: the apply may fail while the pool has more nodes than that
    cautions_if:
      - edited: attach_floating_ips
        was: {attach_floating_ips.enabled: "true"}
        says: the nodes' public addresses are released at once
    adopt:
      pinned: [anti_affinity, autoscale, monthly_billed, name]
      filled: [min_nodes, max_nodes, attach_floating_ips]
    routes:
      read: ["GET P/kube/*/nodepool/{id}"]
      create: ["POST P/kube/*/nodepool"]
      update: ["PUT P/kube/*/nodepool/{id}"]
      delete: ["DELETE P/kube/*/nodepool/{id}"]
    restated: [template.spec.taints]
    unique: [{args: [kube_id, name], is: name}]
    values:
      - {args: &sizes [max_nodes, min_nodes, desired_nodes], max: 100, says: a pool has at most 100 nodes, help: add a pool}
      - args: *sizes
        when: {anti_affinity: "true"}
        max: 5
        says: a pool with anti-affinity has at most 5 nodes
        help: add a pool, or take `anti_affinity` out
      - {args: [name], characters: '[^_]*', says: a pool's name has no `_`, help: write `-` instead}

  ovh_cloud_project_kube_iprestrictions:
    import: {id: "{service_name}/{kube_id}"}
    cautions:
      ips: whoever is left out can no longer reach the cluster's API
    adopt: {borrows_id: true}
    routes: {read: ["GET P/kube/*/ipRestrictions"], update: &set_ips ["PUT P/kube/*/ipRestrictions"], delete: *set_ips}

  ovh_cloud_project_database:
    protect: its data and its backups go with it
    import: {id: "{service_name}/{engine}/{id}", form: uuid}
    ignore_imported:
      - args: [ip_restrictions, deletion_protection, opensearch_acls_enabled, kafka_rest_api, kafka_schema_registry]
        unset: true
        why: "What the inventory does not state stays as it is."
      - {args: [nodes], unless: nodes.network_id, why: "It stays on the network that it is on."}
    never_applied: [nodes]
    counted_by: {nodes: plan}
    grows_only: [version]
    kept_when_unset: [disk_size, backup_time, backup_regions, maintenance_time, advanced_configuration]
    never_unset:
      ip_restrictions.ip:
        why: the provider does not send an empty list, so the last ranges would keep their access
    cautions:
      version: an upgrade cannot be undone
      flavor: the data moves to new nodes
      backup_regions: on Kafka and ClickHouse the provider never sends a change
      backup_time: on ClickHouse the provider never sends a change
      ip_restrictions: whoever is left out can no longer connect
    adopt:
      pinned: [advanced_configuration]
      filled: [disk_size, backup_time, backup_regions, maintenance_time]
    routes:
      read: ["GET P/database/{engine}/{id}", "GET P/database/{engine}/{id}/node", "GET P/database/{engine}/{id}/node/*",
        "GET P/database/{engine}/{id}/advancedConfiguration"]
      create: ["POST P/database/{engine}"]
      update: ["PUT P/database/{engine}/{id}", "PUT P/database/{engine}/{id}/advancedConfiguration"]
      delete: ["DELETE P/database/{engine}/{id}"]
      lookup: ["GET P/database/{engine}/*"]

  ovh_cloud_project_database_database:
    protect: its data goes with it
    import: {id: "{service_name}/{engine}/{cluster_id}/{id}", form: uuid}
    adopt: {}
    routes:
      read: ["GET P/database/{engine}/*/database/{id}"]
      create: ["GET P/database/{engine}/*/database", "POST P/database/{engine}/*/database"]
      delete: ["DELETE P/database/{engine}/*/database/{id}"]
    unique: &by_name [{args: [cluster_id, name], is: name}]

  # A user's type is that of its engine where one stands below, and else this one.
  ovh_cloud_project_database_user:
    makes_secret: {}
    import: {id: "{service_name}/{engine}/{cluster_id}/{id}", form: uuid}
    cautions: &password_reset
      password_reset: the old password stops working
    adopt: {spent: [password_reset]}
    routes:
      read: ["GET P/database/{engine}/*/user/{id}"]
      create: ["GET P/database/{engine}/*/user", "POST P/database/{engine}/*/user"]
      update: ["PUT P/database/{engine}/*/user/{id}", "POST P/database/{engine}/*/user/{id}/credentials/reset"]
      delete: ["DELETE P/database/{engine}/*/user/{id}"]
    unique: *by_name

  ovh_cloud_project_database_postgresql_user: &engine_user
    import: {id: "{service_name}/{cluster_id}/{id}", form: uuid}
    cautions: *password_reset
    adopt: {pinned: [roles], spent: [password_reset]}
    routes:
      read: ["GET P/database/*/*/user/{id}"]
      create: ["GET P/database/*/*/user", "POST P/database/*/*/user"]
      update: ["PUT P/database/*/*/user/{id}", "POST P/database/*/*/user/{id}/credentials/reset"]
      delete: ["DELETE P/database/*/*/user/{id}"]
    unique: *by_name

  ovh_cloud_project_database_clickhouse_user:
    <<: *engine_user
    adopt: {spent: [password_reset]}

  ovh_cloud_project_database_mongodb_user:
    <<: *engine_user
    ignore_imported:
      - {args: [roles], unset: true, why: &rights "Leaving the user's rights out would take them away."}
    adopt: {spent: [password_reset], appended: {name: "@admin"}}
    ignore:
      - {args: [roles], named: admin, unset: true, why: &built_in "The built-in user keeps the rights that it came with."}

  ovh_cloud_project_database_opensearch_user:
    <<: *engine_user
    ignore_imported:
      - {args: [acls], unset: true, why: *rights}
    adopt: {spent: [password_reset]}
    ignore:
      - {args: [acls], named: avnadmin, unset: true, why: *built_in}

  ovh_cloud_project_database_valkey_user:
    <<: *engine_user
    ignore_imported:
      - {args: [categories, commands, keys], unset: true, why: *rights}
    adopt: {pinned: [channels], spent: [password_reset]}
    ignore:
      - {args: [categories, commands, keys], named: default, unset: true, why: *built_in}

  ovh_cloud_project_storage:
    holds_states: name
    protect: the provider deletes every object and version first
    import: {id: "{service_name}/{region_name}/{id}", is: name}
    ignore_imported:
      - {args: [object_lock], unset: true, why: "Leaving out an object lock that it has would replace the bucket."}
    in_storage_region: true
    replaces_when_toggled: [object_lock]
    kept_when_unset: [versioning, encryption, tags]
    never_unset:
      replication: {why: the bucket would go on replicating}
    cautions:
      versioning: once enabled, it can only be suspended
      object_lock: a change of its `status` replaces the bucket
    adopt:
      pinned: [object_lock, replication, tags]
      filled: [versioning, encryption]
      skipped: [hide_objects]
      loose: [hide_objects]
    routes:
      read: &bucket ["GET P/region/{region_name}/storage/{name}"]
      create: ["POST P/region/{region_name}/storage"]
      update: ["PUT P/region/{region_name}/storage/{name}"]
      delete: ["GET P/region/{region_name}/storage/{name}/object",
        "POST P/region/{region_name}/storage/{name}/bulkDeleteObjects", "DELETE P/region/{region_name}/storage/{name}"]
      lookup: *bucket
    unique: [{args: [name], is: name}]

  ovh_cloud_project_storage_object_bucket_lifecycle_configuration:
    import: {id: "{service_name}/{region_name}/{container_name}"}
    in_storage_region: true
    cautions:
      rules: they hold for the objects that are there too, and what expires is deleted
    adopt: {borrows_id: true}
    routes:
      read: &rules ["GET P/region/{region_name}/storage/*/lifecycle"]
      update: ["PUT P/region/{region_name}/storage/*/lifecycle"]
      delete: ["DELETE P/region/{region_name}/storage/*/lifecycle"]
      lookup: *rules
    unique: [{args: [container_name], is: bucket}]

  ovh_cloud_project_user:
    makes_secret: {}
    import: {id: "{service_name}/{id}", form: number}
    name_in: description
    ignore_imported:
      - {args: [description], why: "Another description would replace the user, and end its keys."}
      - {args: [role_names], why: "An import does not read the roles back, and sending these would take the others away."}
    cautions:
      <<: *password_reset
      role_names: the user loses every role that is not named
    adopt: {spent: [password_reset]}
    routes:
      read: ["GET P/user/{id}", "GET P/user/{id}/openrc"]
      create: [GET P/role, POST P/user]
      update: [GET P/role, "PUT P/user/{id}/role", "POST P/user/{id}/regeneratePassword"]
      delete: ["DELETE P/user/{id}"]
      lookup: ["GET P/user/{user_id}"]

  ovh_cloud_project_users:
    routes: {lookup: [GET P/user]}

  ovh_cloud_project_user_s3_credential:
    makes_secret: {}
    import: {id: "{service_name}/{user_id}/{id}"}
    adopt: {}
    routes:
      read: ["POST P/user/*/s3Credentials/*/secret"]
      create: ["POST P/user/*/s3Credentials"]
      delete: ["DELETE P/user/*/s3Credentials/*"]

  ovh_cloud_project_user_s3_policy:
    import: {id: "{service_name}/{user_id}"}
    adopt: {borrows_id: true}
    routes: {read: ["GET P/user/*/policy"], update: &set_policy ["POST P/user/*/policy"], delete: *set_policy}
    ignore_imported:
      - {args: [policy], unwritten: true, why: "An imported user keeps the policy that it has."}
    unique: [{args: [user_id], is: user}]

  ovh_cloud_project_containerregistry:
    protect: all its images go with it
    in_storage_region: true
    import: {id: "{service_name}/{id}", form: uuid}
    never_applied: [region]
    kept_when_unset: [plan_id]
    ranks: {plan_id: {by: plan_name, order: [SMALL, MEDIUM, LARGE]}}
    adopt: {filled: [plan_id]}
    routes:
      read: ["GET P/containerRegistry/{id}", "GET P/containerRegistry/{id}/plan"]
      create: [POST P/containerRegistry]
      update: ["PUT P/containerRegistry/{id}", "PUT P/containerRegistry/{id}/plan"]
      delete: ["DELETE P/containerRegistry/{id}"]
      lookup: ["GET P/containerRegistry/{registry_id}"]

  ovh_cloud_project_containerregistries:
    routes: {lookup: [GET P/containerRegistry]}

  ovh_cloud_project_capabilities_containerregistry_filter:
    in_storage_region: true
    routes: {lookup: [GET P/capabilities/containerRegistry]}

  ovh_cloud_project_containerregistry_user:
    makes_secret: {}
    import: {id: "{service_name}/{registry_id}/{id}"}
    ignore_imported:
      - {args: [login], why: "An import does not read the login back, and a difference replaces the user."}
    adopt: {}
    routes:
      read: ["GET P/containerRegistry/*/users"]
      create: ["POST P/containerRegistry/*/users"]
      delete: ["DELETE P/containerRegistry/*/users/{id}"]
    unique: [{args: [registry_id, login], is: login}]

  ovh_cloud_project_containerregistry_ip_restrictions_registry:
    import: {id: "{service_name}/{registry_id}"}
    adopt: {borrows_id: true}
    routes:
      read: ["GET P/containerRegistry/*/ipRestrictions/registry"]
      update: &set_ranges ["PUT P/containerRegistry/*/ipRestrictions/registry"]
      delete: *set_ranges
    restated: [ip_restrictions]

  ovh_domain_zone_record:
    import: {id: "{id}.{zone}", form: number}
    never_unset:
      subdomain:
        why: the provider does not send an empty subdomain, so the record would stay where it is
        help: give the record another key, which makes it a new one
    adopt: {}
    routes:
      read: ["GET /domain/zone/{zone}/record/*"]
      create: ["GET /domain/zone/{zone}/record", "POST /domain/zone/{zone}/record"]
      update: ["PUT /domain/zone/{zone}/record/*", &refresh "POST /domain/zone/{zone}/refresh"]
      delete: ["DELETE /domain/zone/{zone}/record/*", *refresh]
    unique: [{args: [zone, fieldtype, target], with: [subdomain], is: record}]
    values:
      - args: [target]
        when: {fieldtype: '"CAA"'}
        pattern: '[0-9]+ +[A-Za-z0-9]+ +".*"'
        says: a CAA record is its flags, a tag and a value in quotes
        help: write one such as `0 issue "ca.example.net"`
      - args: [target]
        when: {fieldtype: '"SRV"'}
        pattern: '[0-9]+ +[0-9]+ +[0-9]+ +[^ ]+'
        says: an SRV record is a priority, a weight, a port and a host
        help: write one such as `10 5 443 sip.example.com.`

  # The other types that place an order. No kind renders them, but `resources` may.

  ovh_domain_zone:
    <<: *ordered
    protect: destroying it terminates the zone, and all its records
    routes:
      read: ["GET /domain/zone/{id}"]
      create: *order
      delete: [*mails, *mail, "POST /domain/zone/{id}/terminate",
        "POST /domain/zone/{id}/confirmTermination"]

  ovh_hosting_privatedatabase:
    <<: *ordered
    protect: destroying it terminates the service, and its data
    routes:
      read: ["GET /hosting/privateDatabase/{id}", "GET /hosting/privateDatabase/{id}/config"]
      create: *order
      update: ["PUT /hosting/privateDatabase/{id}", "POST /hosting/privateDatabase/{id}/config/update"]
      delete: [*mails, *mail, "POST /hosting/privateDatabase/{id}/terminate",
        "POST /hosting/privateDatabase/{id}/confirmTermination"]

  ovh_ip_service:
    <<: *ordered
    protect: destroying it terminates the service, and gives up its addresses
    routes:
      read: ["GET /ip/service/{id}"]
      create: *order
      update: ["PUT /ip/service/{id}"]
      delete: [*mails, *mail, "POST /ip/service/{id}/terminate",
        "POST /ip/service/{id}/confirmTermination"]

  ovh_iploadbalancing:
    <<: *ordered
    protect: destroying it terminates the service, and gives up its address
    routes:
      read: ["GET /ipLoadbalancing/{id}"]
      create: *order
      update: ["PUT /ipLoadbalancing/{id}"]
      delete: [*mails, *mail, "POST /ipLoadbalancing/{id}/terminate",
        "POST /ipLoadbalancing/{id}/confirmTermination"]

  ovh_dedicated_server:
    <<: *ordered
    protect: destroying it terminates the server, and its data
    ignore_imported:
      - args: &installation [os, storage, customizations, properties]
        why: &reinstalls "An import does not read the installation back, and a difference reinstalls the server."
    rebuilds: *installation
    routes:
      read: ["GET /dedicated/server/{id}"]
      create: *order
      update: ["PUT /dedicated/server/{id}", "GET /dedicated/server/{id}/*", "POST /dedicated/server/{id}/reinstall", "POST /dedicated/server/{id}/reboot"]
      delete: [*mails, *mail, "POST /dedicated/server/{id}/terminate",
        "POST /dedicated/server/{id}/confirmTermination"]

  ovh_domain_name:
    <<: *ordered
    protect: destroying it terminates the registration of the domain
    routes:
      read: ["GET /v2/domain/name/{id}"]
      create: *order
      update: ["PUT /v2/domain/name/{id}"]
      delete: [*mails, *mail, "GET /domain/{id}", "POST /services/*/terminate", "POST /services/*/terminate/confirm"]

  ovh_vps:
    <<: *ordered
    protect: destroying it terminates the server, and its data
    ignore_imported:
      - {args: &image [image_id, public_ssh_key], why: *reinstalls}
    rebuilds: *image
    routes:
      read: ["GET /vps/{id}"]
      create: *order
      update: ["PUT /vps/{id}", "GET /vps/{id}/*", "POST /vps/{id}/rebuild"]
      delete: [*mails, *mail, "POST /vps/{id}/terminate",
        "POST /vps/{id}/confirmTermination"]

  ovh_vrackservices:
    <<: *ordered
    protect: destroying it terminates the service, and its endpoints
    routes:
      read: ["GET /v2/vrackServices/resource/{id}"]
      create: *order
      update: ["PUT /v2/vrackServices/resource/{id}"]
      delete: [*mails, *mail, "POST /services/*/terminate", "POST /services/*/terminate/confirm"]

  ovh_storage_efs:
    <<: *ordered
    protect: destroying it terminates the service, and its data
    routes:
      read: ["GET /storage/netapp/{id}"]
      create: *order
      update: ["PUT /storage/netapp/{id}"]
      delete: [*mails, *mail, "POST /storage/netapp/{id}/terminate",
        "POST /storage/netapp/{id}/confirmTermination"]

  ovh_okms:
    <<: *ordered
    protect: destroying it terminates the service, and all its keys
    replaces: [region]
    ignore:
      - {args: [ovh_subsidiary], why: *order_why}
    routes:
      read: ["GET /v2/okms/resource/{id}"]
      create: *order
      delete: [*mails, *mail, "POST /services/*/terminate", "POST /services/*/terminate/confirm"]

  ovh_cloud_instance:
    unstudied: true
    rebuilds: [image_id]
    protect: its root disk goes with it

  ovh_cloud_key_manager_secret:
    unstudied: true
    protect: the key or secret cannot be made again

  ovh_cloud_project_file_storage_share:
    unstudied: true
    protect: its data goes with it

  ovh_cloud_project_instance:
    unstudied: true
    protect: its root disk goes with it

  ovh_cloud_project_instance_snapshot:
    unstudied: true
    protect: its data goes with it

  ovh_cloud_project_rancher:
    unstudied: true
    protect: all that is in it goes with it

  ovh_cloud_project_volume:
    unstudied: true
    protect: its data goes with it

  ovh_cloud_project_volume_backup:
    unstudied: true
    protect: its data goes with it

  ovh_cloud_storage_block_volume:
    unstudied: true
    protect: its data goes with it

  ovh_cloud_storage_block_volume_backup:
    unstudied: true
    protect: its data goes with it

  ovh_cloud_storage_block_volume_snapshot:
    unstudied: true
    protect: its data goes with it

  ovh_cloud_storage_file_share:
    unstudied: true
    protect: its data goes with it

  ovh_cloud_storage_file_share_snapshot:
    unstudied: true
    protect: its data goes with it

  ovh_dbaas_logs_output_graylog_stream:
    unstudied: true
    protect: its data goes with it

  ovh_dbaas_logs_output_opensearch_index:
    unstudied: true
    protect: its data goes with it

  ovh_dedicated_nasha_partition:
    unstudied: true
    protect: its data goes with it

  ovh_hosting_privatedatabase_database:
    unstudied: true
    protect: its data goes with it

  ovh_okms_secret:
    unstudied: true
    protect: the key or secret cannot be made again

  ovh_okms_service_key:
    unstudied: true
    protect: the key or secret cannot be made again

  ovh_storage_efs_share:
    unstudied: true
    protect: its data goes with it

  ovh_storage_efs_share_snapshot:
    unstudied: true
    protect: its data goes with it

  ovh_cloud_floating_ip:
    unstudied: true
    protect: the public address is released for good

  ovh_cloud_project_database_kafka_topic:
    unstudied: true
    protect: its data goes with it

  ovh_dbaas_logs_encryption_key:
    unstudied: true
    protect: the key or secret cannot be made again

  ovh_dedicated_nasha_partition_snapshot:
    unstudied: true
    protect: its data goes with it

  ovh_dedicated_server_reinstall_task:
    unstudied: true
    protect: making it again reinstalls the server

  ovh_email_domain_account:
    unstudied: true
    protect: its mail goes with it

  ovh_okms_service_key_jwk:
    unstudied: true
    protect: the key or secret cannot be made again

  ovh_savings_plan:
    unstudied: true
    ordered: true
    protect: it is paid for to its end, and another would be paid for too

  # These plan an edit in place, and their update is only an error.

  ovh_cloud_project_gateway_interface:
    unstudied: true
    never_applied: [interface_id]

  ovh_ovhcloud_connect_pop_config:
    unstudied: true
    never_applied: [customer_bgp_area, interface_id, ovh_bgp_area, service_name, subnet, type]

  ovh_ovhcloud_connect_pop_datacenter_config:
    unstudied: true
    never_applied: [config_pop_id, datacenter_id, ovh_bgp_area, service_name, subnet]

  ovh_ovhcloud_connect_pop_datacenter_extra_config:
    unstudied: true
    never_applied: [bgp_neighbor_area, bgp_neighbor_ip, config_datacenter_id, config_pop_id, next_hop, service_name,
      subnet, type]

  ovh_storage_efs_share_acl:
    unstudied: true
    never_applied: [access_level, access_to, service_name, share_id]

  # What goes with a bucket.

  ovh_cloud_project_storages: &with_bucket
    unstudied: true
    in_storage_region: true

  ovh_cloud_project_storage_object: *with_bucket
  ovh_cloud_project_storage_objects: *with_bucket
  ovh_cloud_project_storage_replication_job: *with_bucket
  ovh_cloud_project_region_storage_presign: *with_bucket

  # Only for `adopt`.

  ovh_vrack_dedicated_server_interface:
    unstudied: true
    adopt: {}

  ovh_iam_policy:
    unstudied: true
    adopt: {unread: [conditions], import: "{id}"}
