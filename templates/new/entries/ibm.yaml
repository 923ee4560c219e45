# The first entries of an account whose sites use the ibm provider.
# `src/starter/entries.rs` fills in the words that start with `$`.
shared:
{%- if has_key %}
  # IBM Cloud takes a key only once a region, under whatever name.
  ssh_keys:
    ops: {in: all, name: $key_name, public_key: {file: $key_file}}
{%- endif %}
per_environment:
{%- if has_network %}
  vpcs:
    app:
      in: all
      {% if has_environments %}name: "{stack}-app"{% endif %}
      subnets: {one: {zone: 1, cidr: 10.2.0.0/24}}
{%- endif %}
{%- if has_server and has_environments %}
  ssh_keys:
    ops: {in: all, existing: $key_name}
{%- endif %}
{%- if has_server %}
  vpc_instances:
    $web:
      in: $site
      {% if has_environments %}name: $web_by_stack{% endif %}
      vpc: app
      subnet: one
      profile: $flavor
      image: $image
      keys: [ops]
{%- endif %}
