# The first entries of an account whose sites use the openstack provider.
# `src/starter/entries.rs` fills in the words that start with `$`.
shared:
{%- if imports_vrack %}
  vracks:
    $core: {in: $account, import: $vrack}
{%- endif %}
{%- if imports_project %}
  resources:
    $project: {type: ovh_cloud_project, in: $account, import: $project_id, args: {description: $project_name}}
{%- endif %}
per_environment:
{%- if has_key %}
  # A keypair belongs to a user, not to a project, so its name must be the more distinct.
  keypairs:
    ops: {in: all, name: $name_by_stack, public_key: {file: $key_file}}
{%- endif %}
{%- if has_network %}
  networks:
    app:
      in: all
      {% if has_environments %}name: "{stack}-app"{% endif %}
      cidr: 10.1.0.0/24
      {% if has_server and not joins_external_network %}per_region: {$site: {router: true}}{% endif %}
{%- endif %}
{%- if has_server %}
  security_groups:
    ssh:
      in: all
      {% if has_environments %}name: "{stack}-ssh"{% endif %}
      rules: [{ports: 22, from: 0.0.0.0/0}]
  instances:
    $web:
      in: $site
      {% if has_environments %}name: $web_by_stack{% endif %}
      flavor: $flavor
      image: $image
      keypair: ops
      security_groups: [ssh]
  {%- if joins_external_network %}
      networks: [public, app]
  {%- else %}
      networks: [app]
      floating_ip: true
  {%- endif %}
{%- endif %}
