# The backends of OpenTofu and Terraform, from their source. `backend.rs` says what each key means.
# A setting whose name gives it away, such as `password` or `token`, is a secret in any backend.

- name: s3
  keyed: {setting: key, suffix: /terraform.tfstate}
  environment: [AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY]
  location:
    - {setting: bucket, required: true}
    - {setting: key}
    - {setting: endpoints.s3, or: endpoint, form: host, default_domain: amazonaws.com}
    # Beside an endpoint, the region only signs requests.
    - {setting: region, form: word, only_moves: true, unless: endpoints.s3}
    - {setting: workspace_key_prefix, form: path, default: "env:", only_moves: true}
  secrets:
    access_key: AWS_ACCESS_KEY_ID
    secret_key: AWS_SECRET_ACCESS_KEY
    token: AWS_SESSION_TOKEN
    sse_customer_key: AWS_SSE_CUSTOMER_KEY
  may_hold_secrets:
    http_proxy: HTTP_PROXY
    https_proxy: HTTPS_PROXY

- name: azurerm
  keyed: {setting: key, suffix: /terraform.tfstate}
  location:
    - {setting: storage_account_name, form: word, required: true}
    - {setting: container_name, required: true}
    - {setting: key}
    - {setting: environment, form: word, default: public}
    - {setting: metadata_host, form: host}
  secrets:
    access_key: ARM_ACCESS_KEY
    sas_token: ARM_SAS_TOKEN
    client_secret: ARM_CLIENT_SECRET
    # A PKCS#12 bundle, which holds the private key.
    client_certificate: ARM_CLIENT_CERTIFICATE
    client_certificate_password: ARM_CLIENT_CERTIFICATE_PASSWORD
    customer_provided_key: ARM_CUSTOMER_PROVIDED_KEY
    oidc_token: ARM_OIDC_TOKEN
    oidc_request_token: ARM_OIDC_REQUEST_TOKEN

- name: gcs
  keyed: {setting: prefix}
  location:
    - {setting: bucket, required: true}
    - {setting: prefix, form: path}
    - {setting: storage_custom_endpoint, form: host, default_domain: googleapis.com}
    - {setting: universe_domain, form: word, default: googleapis.com}
  secrets:
    access_token: GOOGLE_OAUTH_ACCESS_TOKEN
    encryption_key: GOOGLE_ENCRYPTION_KEY
  or_paths: [encryption_key]
  may_hold_secrets:
    credentials: GOOGLE_BACKEND_CREDENTIALS

- name: consul
  keyed: {setting: path}
  location:
    - {setting: path, required: true}
    - {setting: address, form: host}
    - {setting: datacenter, form: word}
  secrets:
    access_token: CONSUL_HTTP_TOKEN
    http_auth: CONSUL_HTTP_AUTH
  may_hold_secrets:
    address: CONSUL_HTTP_ADDR

- name: cos
  keyed: {setting: prefix}
  blocks: [assume_role]
  location:
    - {setting: bucket, required: true}
    - {setting: prefix, form: path}
    - {setting: key, form: path, default: terraform.tfstate, joined: true}
    - {setting: region, form: word, only_moves: true}
  secrets:
    secret_key: TENCENTCLOUD_SECRET_KEY
    security_token: TENCENTCLOUD_SECURITY_TOKEN

- name: oss
  keyed: {setting: prefix}
  blocks: [assume_role]
  location:
    - {setting: bucket, required: true}
    - {setting: prefix, form: path, default: "env:"}
    - {setting: key, form: path, default: terraform.tfstate, joined: true}
    - {setting: endpoint, form: host, default_domain: aliyuncs.com}
    - {setting: region, form: word, only_moves: true}
  secrets:
    access_key: ALICLOUD_ACCESS_KEY
    secret_key: ALICLOUD_SECRET_KEY
    security_token: ALICLOUD_SECURITY_TOKEN

- name: oci
  keyed: {setting: key, suffix: /terraform.tfstate}
  location:
    - {setting: namespace, required: true}
    - {setting: bucket, required: true}
    - {setting: key, default: terraform.tfstate}
    - {setting: region, form: word}
    - {setting: workspace_key_prefix, form: path, default: tf-state-env, only_moves: true}
  secrets:
    private_key: null
    sse_customer_key: null

- name: http
  location:
    - {setting: address, form: url}
  secrets:
    password: TF_HTTP_PASSWORD
    client_private_key_pem: TF_HTTP_CLIENT_PRIVATE_KEY_PEM
  may_hold_secrets:
    address: TF_HTTP_ADDRESS
    lock_address: TF_HTTP_LOCK_ADDRESS
    unlock_address: TF_HTTP_UNLOCK_ADDRESS
    headers: null

- name: kubernetes
  blocks: [exec]
  location:
    - {setting: secret_suffix, required: true}
    - {setting: namespace, default: default}
    - {setting: host, form: host}
    - {setting: config_path, or: config_paths, form: file}
    - {setting: config_context}
    - {setting: config_context_cluster}
    - {setting: in_cluster_config, form: word, default: "false", only_moves: true}
  secrets:
    password: KUBE_PASSWORD
    token: KUBE_TOKEN
    client_key: KUBE_CLIENT_KEY_DATA
  may_hold_secrets:
    proxy_url: null
    exec: null

- name: local
  location:
    - {setting: path, form: file, default: terraform.tfstate}
    - {setting: workspace_dir, form: file, default: terraform.tfstate.d, only_moves: true}

- name: pg
  location:
    - {setting: conn_str, form: postgres}
    - {setting: schema_name, default: terraform_remote_state}
    - {setting: table_name, default: states}
  may_hold_secrets:
    conn_str: PG_CONN_STR

- name: remote
  blocks: [workspaces]
  location:
    - {setting: hostname, form: host, default: app.terraform.io}
    - {setting: organization, form: word}
    - {setting: workspaces.name}
    - {setting: workspaces.prefix}
