"""What the cloud's operator provides in each region."""

import secrets

from .client import Client

# name -> (vCPUs, RAM in MB, disk in GB)
FLAVORS = {"b3-8": (2, 8000, 50), "b3-16": (4, 16000, 100), "d2-2": (1, 2000, 25)}
IMAGES = ["Ubuntu 24.04", "Debian 12"]
VOLUME_TYPES = {
    "classic": {},
    "high-speed": {},
    "classic-multiattach": {"multiattach": "<is> True"},
}
# Reserved ranges. The addresses exist only as database rows.
EXT_NET = {4: "198.18.0.0/16", 6: "2001:db8::/64"}


def seed(admin: Client) -> None:
    for name, (vcpus, ram, disk) in FLAVORS.items():
        flavor = {"name": name, "vcpus": vcpus, "ram": ram, "disk": disk}
        admin.call("nova", "POST", "/flavors", {"flavor": flavor})

    for name in IMAGES:
        publish_image(admin, name)

    network = {
        "name": "Ext-Net",
        "router:external": True,
        "shared": True,
        "provider:network_type": "flat",
        "provider:physical_network": "public",
    }
    created = admin.call("neutron", "POST", "/v2.0/networks", {"network": network})["network"]
    for version, cidr in EXT_NET.items():
        subnet = {"network_id": created["id"], "ip_version": version, "cidr": cidr}
        admin.call("neutron", "POST", "/v2.0/subnets", {"subnet": subnet})

    stock = admin.call("cinder", "GET", "/types")["volume_types"]
    for name, specs in VOLUME_TYPES.items():
        admin.call(
            "cinder", "POST", "/types", {"volume_type": {"name": name, "extra_specs": specs}}
        )
    for volume_type in stock:
        admin.call("cinder", "DELETE", f"/types/{volume_type['id']}")


def publish_image(admin: Client, name: str) -> str:
    image = {"name": name, "visibility": "public", "disk_format": "raw", "container_format": "bare"}
    image_id = admin.call("glance", "POST", "/v2/images", image)["id"]
    binary = {"Content-Type": "application/octet-stream"}
    admin.call("glance", "PUT", f"/v2/images/{image_id}/file", bytes(1024), binary)
    return str(image_id)


def rename_image(admin: Client, image_id: str, name: str) -> None:
    patch = [{"op": "replace", "path": "/name", "value": name}]
    json_patch = {"Content-Type": "application/openstack-images-v2.1-json-patch"}
    admin.call("glance", "PATCH", f"/v2/images/{image_id}", patch, json_patch)


def add_tenant(admin: Client) -> dict[str, str]:
    """A new project with a member of its own: keypairs belong to the user, not the project."""
    name, password = f"tenant-{secrets.token_hex(6)}", secrets.token_hex(12)
    common = {"name": name, "domain_id": "default"}
    project = admin.call("keystone", "POST", "/projects", {"project": common})["project"]["id"]
    login = {"user": {**common, "password": password}}
    user = admin.call("keystone", "POST", "/users", login)["user"]["id"]
    role = admin.call("keystone", "GET", "/roles?name=member")["roles"][0]["id"]
    admin.call("keystone", "PUT", f"/projects/{project}/users/{user}/roles/{role}")
    return {"project_id": project, "user_id": user, "username": name, "password": password}
