# Types that are protected by default, though their arguments have no rules.

openstack_db_database_v1: &data {protect: its data goes with it}
openstack_db_instance_v1: *data
openstack_objectstorage_object_v1: *data
openstack_sharedfilesystem_share_v2: *data
ovh_cloud_project_file_storage_share: *data
ovh_cloud_project_instance_snapshot: *data
ovh_cloud_project_volume: *data
ovh_cloud_project_volume_backup: *data
ovh_cloud_storage_block_volume: *data
ovh_cloud_storage_block_volume_backup: *data
ovh_cloud_storage_block_volume_snapshot: *data
ovh_cloud_storage_file_share: *data
ovh_cloud_storage_file_share_snapshot: *data
ovh_dbaas_logs_output_graylog_stream: *data
ovh_dbaas_logs_output_opensearch_index: *data
ovh_dedicated_nasha_partition: *data
ovh_hosting_privatedatabase_database: *data
ovh_storage_efs_share: *data
ovh_storage_efs_share_snapshot: *data
ibm_cloudant: *data
ibm_cloudant_database: *data
ibm_cos_bucket: *data
ibm_cr_namespace: *data
ibm_database: *data
ibm_event_streams_topic: *data
ibm_is_image: *data
ibm_is_share: *data
ibm_is_snapshot: *data
ibm_is_volume: *data
ibm_pi_volume: *data

ovh_cloud_instance: &disk {protect: its root disk goes with it}
ovh_cloud_project_instance: *disk
ibm_pi_instance: *disk

openstack_containerinfra_cluster_v1: &all {protect: all that is in it goes with it}
openstack_dns_zone_v2: *all
openstack_orchestration_stack_v1: *all
ovh_cloud_project_rancher: *all
ibm_container_cluster: *all
ibm_dns_zone: *all
ibm_pi_workspace: *all

openstack_keymanager_secret_v1: &key {protect: the key or secret cannot be made again}
ovh_cloud_key_manager_secret: *key
ovh_okms_secret: *key
ovh_okms_service_key: *key
ibm_hpcs: *key
ibm_kms_key: *key
ibm_kp_key: *key
ibm_sm_arbitrary_secret: *key
ibm_sm_kv_secret: *key
