# The providers that the built-in kinds use. `provider.rs` says what each key means.

- name: openstack
  source: terraform-provider-openstack/openstack
  version: ~> 3.4
  oldest: [3, 2]
  why: older releases cannot look up a server group, and before 3.1 replace a volume whose type changes
  identity: [auth_url, cloud, region, tenant_name, endpoint_overrides]
  credentials:
    - argument: user_name
      variable: username
      what: OpenStack user name
      auth: [variables, oauth2]
      source: Your OpenStack user
    - {argument: password, what: OpenStack password, auth: [variables, oauth2]}
    - argument: application_credential_id
      what: application credential ID
      auth: [application_credential]
      source: An application credential, from Identity in Horizon
    - {argument: application_credential_secret, what: application credential secret, auth: [application_credential]}
  environment: [OS_USERNAME, OS_PASSWORD, OS_USER_DOMAIN_NAME]
  default_domain: Default
  preflight: own_alias
- name: ovh
  source: ovh/ovh
  version: ~> 2.19
  oldest: [2, 14]
  why: older releases replace a database that gains a node
  identity: [endpoint]
  credentials:
    - argument: application_key
      what: OVH API application key
      auth: &keys [variables, application_credential, clouds_yaml]
      source: OVHcloud API keys; the stack's README.md lists the routes to grant
    - {argument: application_secret, what: OVH API application secret, auth: *keys}
    - {argument: consumer_key, what: OVH API consumer key, auth: *keys}
    - {argument: client_id, what: OAuth2 client ID, auth: [oauth2], source: An OVHcloud service account}
    - {argument: client_secret, what: OAuth2 client secret, auth: [oauth2]}
  environment: [OVH_APPLICATION_KEY, OVH_APPLICATION_SECRET, OVH_CONSUMER_KEY]
  api: {sign_in: GET /auth/details, projects: /cloud/project}
- name: ibm
  source: IBM-Cloud/ibm
  version: ~> 2.5
  oldest: [2, 0]
  why: the generated arguments were checked against release 2
  identity: [region]
  credentials:
    - argument: ibmcloud_api_key
      variable: api_key
      what: IBM Cloud API key
      auth: [variables]
      source: An IBM Cloud API key, from `ibmcloud iam api-key-create NAME`
  environment: [IC_API_KEY]
  preflight: first_site
- name: time
  source: hashicorp/time
  version: ~> 0.13
  oldest: [0, 5]
  why: older releases have no `time_sleep`
