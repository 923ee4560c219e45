"""Projects, states and plans of any size, for growth.py.

Most are made of cells. A cell is a server with its volume, port, security group and floating IP, on
a routed network of its own, behind a load balancer.
"""

import json
import uuid
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import fleet

Json = dict[str, Any]
# The resources of a hand-written state that are repeated, by their number.
Cell = Callable[[int], Iterator[Json]]

LOGIN = f"cloud: openstack, auth_url: '{fleet.AUTH_URL}', external_network: ext, regions: [R1]"
PROVIDER = 'provider["registry.opentofu.org/terraform-provider-openstack/openstack"]'
OVH_PROVIDER = 'provider["registry.opentofu.org/ovh/ovh"]'
PROJECT = "1a1a1a1a1a1a4a1a1a1a1a1a1a1a1a1a"
OVH = f"cloud: ovh, subsidiary: FR, project: {PROJECT}, regions: [GRA11, SBG5]"


def word(number: int) -> str:
    """A name with no digit, which `adopt` would take for that of a copy."""
    return "".join(chr(ord("a") + int(digit)) for digit in f"{number:05}")


def prefix(number: int) -> str:
    return f"10.{number // 250}.{number % 250}"


def identifier(name: str) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_OID, name))


def cell(key: str, number: int) -> dict[str, str]:
    """The fields of each kind's entry."""
    net = prefix(number)
    listener = f"{{protocol: http, port: 80, members: {key}}}"
    return {
        "routers": f"routes: [{{to: 192.168.0.0/24, via: {net}.5}}]",
        "networks": f"cidr: {net}.0/24, router: {key}",
        "security_groups": f"name: '{{stack}}-{key}', rules: [{{ports: 22, from: {net}.0/24}}]",
        "floating_ips": "description: door",
        "ports": f"network: {key}, ip: {net}.5",
        "volumes": "size: 10",
        "instances": f"flavor: b3-8, image: Debian 12, keypair: ops, networks: [{key}], "
        f"security_groups: [{key}], volumes: [{key}], floating_ip: {key}",
        "load_balancers": f"network: {key}, listeners: {{http: {listener}}}",
    }


def entries(cells: dict[str, int], placing: str) -> Iterator[str]:
    """The lines of a stack. Nothing uses the volume `loose`."""
    fields = {key: cell(key, number) for key, number in cells.items()}
    for kind in cell("", 0):
        yield f"    {kind}:"
        for key in cells:
            yield f"      {key}: {{{placing}{fields[key][kind]}}}"
        if kind == "volumes":
            yield "      loose: {in: eu, size: 10}"
    yield "    outputs:"
    for key in cells:
        yield f"      {key}: {{value: {{ref: instances.{key}.id}}}}"


def write(root: Path, accounts: list[str], stacks: list[str]) -> None:
    lines = ["version: 1", "name: growth", "accounts:"]
    lines += [f"  {key}: {{{LOGIN}, project: project-{key}}}" for key in ["eu", *accounts]]
    lines += ["stacks:", "  base:", "    accounts: [eu]"]
    lines += ["    keypairs: {ops: {in: all, public_key: {file: ops.pub}}}"]
    lines += ["  spare:", "    accounts: [eu]", "    volumes:", "      own: {in: eu, size: 10}"]
    lines += stacks
    fleet.write(root / "inventory.yaml", "\n".join(lines) + "\n")
    fleet.write(root / "ops.pub", fleet.KEY.read_text())


def many_stacks(root: Path, count: int) -> None:
    """Each has a cell in the account that all share, and an account of its own."""
    accounts = [f"own{number}" for number in range(count)]
    lines = []
    for number, account in enumerate(accounts):
        lines += [f"  s{number}:", f"    accounts: [eu, {account}]", "    needs: [base]"]
        lines += entries({word(0): number}, "in: eu/R1, ")
    write(root, accounts, lines)


def many_entries(root: Path, count: int) -> None:
    """One stack has all the cells. They have no `in`, so a second region gives each one."""
    cells = {word(number): number for number in range(count)}
    write(root, [], ["  s0:", "    accounts: [eu]", "    needs: [base]", *entries(cells, "")])


def each(kind: str, count: int, fields: str, key: str = "<key>") -> list[str]:
    """Entries of a kind. In their text, <key>, <net> and <number> differ from one to the next."""
    return [f"    {kind}:", *repeated(count, f"      {key}: {{{fields}}}")]


def repeated(count: int, text: str) -> Iterator[str]:
    for number in range(count):
        own = text.replace("<key>", word(number)).replace("<net>", prefix(number))
        yield own.replace("<number>", str(number + 1))


def write_stacks(root: Path, account: str, **stacks: Iterable[str]) -> None:
    """A project with one account, and an empty stack to adopt into."""
    lines = ["version: 1", "name: growth", "accounts:", f"  eu: {{{account}}}", "stacks:"]
    for name, stack in stacks.items():
        lines += [f"  {name}:", *stack]
    fleet.write(root / "inventory.yaml", "\n".join([*lines, "  spare: {}", ""]))


def many_servers(root: Path, count: int) -> None:
    """Each has a security group of its own, and a root volume that goes with it."""
    server = "flavor: b3-8, image: Debian 12, root_volume: {size: 10}, networks: [public]"
    lines = each("security_groups", count, "default_egress: true")
    lines += each("instances", count, f"{server}, security_groups: [<key>]", "vm-<key>")
    write_stacks(root, f"{LOGIN}, project: p", s0=lines)


def many_reads(root: Path, count: int) -> None:
    """One stack has a port on each network of another, in a group that it finds there by name."""
    base = each("networks", count, "cidr: <net>.0/24") + each("security_groups", count, "")
    user = ["    needs: [base]", *each("security_groups", count, "existing: true")]
    user += each("ports", count, "network: <key>, security_groups: [<key>]")
    write_stacks(root, f"{LOGIN}, project: p", base=base, s0=user)


def many_accounts(root: Path, count: int) -> None:
    """One stack has a volume in each."""
    lines = ["version: 1", "name: growth", "accounts:", f"  eu: {{{LOGIN}, project: p}}"]
    lines += repeated(count, f"  own<number>: {{{LOGIN}, project: p<number>}}")
    lines += ["stacks:", "  s0:", "    volumes: {data: {in: all, size: 10}}", ""]
    fleet.write(root / "inventory.yaml", "\n".join(lines))


def many_networks_on_a_router(root: Path, count: int) -> None:
    """It has as many routes as Neutron allows by default, and each holds all its interfaces."""
    lines = each("networks", count, "cidr: <net>.0/24, router: hub")
    lines += ["    routers:", "      hub:", "        routes:"]
    lines += repeated(min(count, 30), "          - {to: 192.168.0.0/24, via: <net>.5}")
    write_stacks(root, f"{LOGIN}, project: p", s0=lines)


def many_private_networks(root: Path, count: int) -> None:
    """Each spans two regions."""
    ranges = "{GRA11: <net>.0/25, SBG5: <net>.128/25}"
    lines = each("private_networks", count, f"in: all, vlan: <number>, cidr: {ranges}")
    write_stacks(root, OVH, s0=lines)


def many_buckets(root: Path, count: int) -> None:
    """Each has a rule that deletes objects, and a user that names it."""
    rule = "lifecycle: {old: {prefix: logs/, expire: 30}}"
    lines = each("buckets", count, f"in: GRA11, {rule}")
    lines += each("project_users", count, "roles: [objectstore_operator], read_only: [<key>]")
    write_stacks(root, OVH, s0=lines)


def many_subnets(root: Path, count: int) -> None:
    """One VPC on IBM Cloud, with a server in each subnet."""
    server = "vpc: main, subnet: <key>, profile: bx2-2x8, image: ibm-debian-12"
    lines = each("vpc_instances", count, server)
    lines += ["    vpcs:", "      main:", "        subnets:"]
    lines += repeated(count, "          <key>: {zone: 1, cidr: <net>.0/24}")
    write_stacks(root, "cloud: ibm, regions: [us-south]", s0=lines)


def resource(address: str, attributes: Json) -> Json:
    *module, resource_type, name = address.split(".")
    instance = {"attributes": {"id": identifier(address), "region": "R1", **attributes}}
    found = {"type": resource_type, "name": name, "provider": PROVIDER, "instances": [instance]}
    return {"mode": "managed", **found} | ({"module": ".".join(module)} if module else {})


def state(resources: list[Json], marker: str = "") -> Json:
    outputs = {"scaffold_history": {"value": marker}} if marker else {}
    return {"version": 4, "outputs": outputs, "resources": resources}


def plan(addresses: list[str]) -> Json:
    """Every resource has drifted, and is put right."""
    change = {"actions": ["update"], "before": {"tags": ["stray"]}, "after": {"tags": []}}
    changes = [
        {"address": address, "mode": "managed", "type": address.split(".")[-2], "change": change}
        for address in addresses
    ]
    both = {"resource_changes": changes, "resource_drift": changes}
    return {"format_version": "1.2", "planned_values": {}, **both}


def hand_written_cell(number: int) -> Iterator[Json]:
    name, net = f"old-{word(number)}", prefix(number)

    def made(kind: str, label: str = "", /, **attributes: object) -> Json:
        return resource(f"openstack_{kind}.{name}{label}", attributes)

    def of(kind: str) -> str:
        return identifier(f"openstack_{kind}.{name}")

    network, subnet = of("networking_network_v2"), of("networking_subnet_v2")
    router, port = of("networking_router_v2"), of("networking_port_v2")
    yield made("networking_network_v2", name=name)
    yield made("networking_subnet_v2", name=name, network_id=network, cidr=f"{net}.0/24")
    yield made("networking_router_v2", name=name, external_network_id=identifier("ext"))
    yield made("networking_router_interface_v2", router_id=router, subnet_id=subnet)
    for label, host in [("", 9), ("-shared", 5)]:
        fixed = [{"subnet_id": subnet, "ip_address": f"{net}.{host}"}]
        yield made(
            "networking_port_v2", label, name=name + label, network_id=network, fixed_ip=fixed
        )
    yield made("networking_floatingip_v2", pool="ext", port_id=port)
    yield made("blockstorage_volume_v3", name=f"disk-{name}", size=10)
    yield made(
        "compute_instance_v2",
        name=name,
        flavor_name="b3-8",
        image_id=identifier("image"),
        image_name="Debian 12",
        admin_pass=identifier(f"password of {name}"),
        security_groups=[f"group-{name}"],
        network=[{"uuid": network, "port": port, "fixed_ip_v4": f"{net}.9"}],
    )
    server, volume = of("compute_instance_v2"), of("blockstorage_volume_v3")
    yield made("compute_volume_attach_v2", instance_id=server, volume_id=volume)
    yield made("lb_loadbalancer_v2", name=name, vip_subnet_id=subnet)
    balancer, listener = of("lb_loadbalancer_v2"), of("lb_listener_v2")
    yield made("lb_listener_v2", loadbalancer_id=balancer, protocol="TCP", protocol_port=80)
    yield made("lb_pool_v2", listener_id=listener, protocol="TCP", lb_method="ROUND_ROBIN")
    yield made("lb_member_v2", pool_id=of("lb_pool_v2"), address=f"{net}.9", protocol_port=80)


def in_ovh_project(kind: str, name: str, /, **attributes: object) -> Json:
    own = {"service_name": PROJECT, "region": "GRA11", **attributes}
    return resource(f"ovh_cloud_project_{kind}.{name}", own) | {"provider": OVH_PROVIDER}


def hand_written_private_network(number: int) -> Iterator[Json]:
    """With a subnet of the older type, and a server."""
    name, net, vlan = f"old-{word(number)}", prefix(number), 4000 - number
    network, known_as = f"pn-000001_{vlan}", identifier(name)
    yield in_ovh_project(
        "network_private",
        name,
        id=network,
        name=name,
        vlan_id=vlan,
        regions=["GRA11"],
        regions_openstack_ids={"GRA11": known_as},
    )
    pool = {"network": f"{net}.0/24", "start": f"{net}.10", "end": f"{net}.200"}
    yield in_ovh_project("network_private_subnet", name, network_id=network, dhcp=True, **pool)
    server = {"name": name, "region": "GRA11", "flavor_name": "b3-8", "image_name": "Debian 12"}
    placed = {"image_id": identifier("image"), "network": [{"uuid": known_as, "name": name}]}
    yield resource(f"openstack_compute_instance_v2.{name}", server | placed)


def hand_written_bucket(number: int) -> Iterator[Json]:
    """With a user that may read it."""
    name, user = f"old-{word(number)}", str(1000 + number)
    statement = {
        "Effect": "Allow",
        "Action": ["s3:GetBucketLocation", "s3:GetObject", "s3:ListBucket"],
        "Resource": [f"arn:aws:s3:::{name}", f"arn:aws:s3:::{name}/*"],
    }
    policy = json.dumps({"Statement": [statement]})
    yield in_ovh_project("storage", name, name=name, region_name="GRA")
    roles = ["objectstore_operator"]
    yield in_ovh_project("user", name, id=user, description=f"{name}-app", role_names=roles)
    yield in_ovh_project("user_s3_credential", name, user_id=user)
    yield in_ovh_project("user_s3_policy", name, user_id=user, policy=policy)
