"""The same fleet for both tools.

Each site has a keypair, a network with its subnet, a security group and five instances. Each
account is one scaffold stack, or one Terragrunt unit whose `generate` blocks loop over its regions.
"""

import json
import shutil
from pathlib import Path

AUTH_URL = "https://auth.example.invalid/v3"
KEY = Path(__file__).parents[2] / "examples/us-keypairs/keys/ops.pub"


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def for_scaffold(root: Path, accounts: list[str], regions: list[str]) -> None:
    """Every stack is written out: a blueprint would leave scaffold less to read."""
    lines = ["version: 1", "name: fleet", "accounts:"]
    for number, account in enumerate(accounts):
        lines += [
            f"  {account}:",
            "    cloud: openstack",
            f"    auth_url: {AUTH_URL}",
            f"    project: p{number:031}",
            f"    regions: [{', '.join(regions)}]",
        ]
    lines.append("stacks:")
    name = "in: all, name: '{account}-{region}'"
    for account in accounts:
        lines += [
            f"  {account}:",
            f"    accounts: [{account}]",
            f"    keypairs: {{ops: {{{name}, public_key: {{file: ops.pub}}}}}}",
            f"    networks: {{app: {{{name}, cidr: 10.0.0.0/24}}}}",
            f"    security_groups: {{web: {{{name}}}}}",
            "    instances:",
            "      vm:",
            "        in: all",
            "        name: '{account}-{region}-vm{copy}'",
            "        copies: 5",
            "        flavor: b3-8",
            "        image: Debian 12",
            "        keypair: ops",
            "        networks: [app]",
            "        security_groups: [web]",
        ]
    write(root / "inventory.yaml", "\n".join(lines) + "\n")
    shutil.copy(KEY, root / "ops.pub")


VERSIONS = """terraform {
  required_providers {
    openstack = {
      source = "terraform-provider-openstack/openstack"
    }
  }
}
"""

PROVIDER = f"""provider "openstack" {{
  alias       = "${{r}}"
  auth_url    = "{AUTH_URL}"
  tenant_name = "${{account}}"
  region      = "${{r}}"
}}

"""

INSTANCE = """  name            = "${account}-${r}-vmNUMBER"
  flavor_name     = "b3-8"
  image_name      = "Debian 12"
  key_pair        = openstack_compute_keypair_v2.${r}.name
  security_groups = [openstack_networking_secgroup_v2.${r}.name]
  network {
    uuid = openstack_networking_network_v2.${r}.id
  }
  lifecycle {
    ignore_changes = [image_name]
  }
"""


def resources() -> str:
    name = '  name = "${account}-${r}"\n'
    subnet = '  network_id = openstack_networking_network_v2.${r}.id\n  cidr = "10.0.0.0/24"\n'
    blocks = [
        ("compute_keypair", "", name + '  public_key = "ssh-ed25519 AAAA example"\n'),
        ("networking_network", "", name),
        ("networking_subnet", "", subnet),
        ("networking_secgroup", "", name),
        *(("compute_instance", f"_vm{n}", INSTANCE.replace("NUMBER", str(n))) for n in range(5)),
    ]
    return "".join(
        f'resource "openstack_{kind}_v2" "${{r}}{suffix}" {{\n'
        f"  provider = openstack.${{r}}\n\n{body}}}\n\n"
        for kind, suffix, body in blocks
    )


def for_terragrunt(root: Path, accounts: list[str], regions: list[str]) -> None:
    """It is spared what it can be: it does not format, and its engine does nothing."""
    templates = {"providers": (VERSIONS, PROVIDER), "main": ("", resources())}
    values = f"{{ account = basename(get_terragrunt_dir()), regions = {json.dumps(regions)} }}"
    blocks = ""
    for name, (once, each) in templates.items():
        write(root / f"{name}.tftpl", f"{once}%{{ for r in regions ~}}\n{each}%{{ endfor ~}}\n")
        blocks += f"""  "{name}.tf" = {{
    path      = "{name}.tf"
    if_exists = "overwrite_terragrunt"
    hcl_fmt   = false
    contents  = templatefile("{root}/{name}.tftpl", {values})
  }}
"""
    write(root / "root.hcl", f"generate = {{\n{blocks}}}\n")
    for account in accounts:
        unit = f'include "root" {{\n  path = "{root}/root.hcl"\n}}\n'
        write(root / f"live/{account}/terragrunt.hcl", unit)
    write(root / "noop-tofu", '#!/bin/sh\necho "OpenTofu v1.11.5"\n')
    (root / "noop-tofu").chmod(0o755)
