"""Writes the services' configuration and the files that clients read."""

import configparser
import json
import shutil
from collections.abc import Mapping
from pathlib import Path

from .lab import LOOPBACK, Lab, Service

ETC = Path(__file__).parent / "etc"

Options = dict[str, object]
Sections = dict[str, Options]


def write_service_config(lab: Lab, svc: Service) -> None:
    sections = common(svc)
    if svc.kind != "keystone":
        sections["keystone_authtoken"] = {
            **credentials(lab, svc),
            "www_authenticate_uri": lab.auth_url(svc.cloud),
            "service_token_roles_required": True,
        }
    for name, options in SPECIFIC[svc.kind](lab, svc).items():
        sections.setdefault(name, {}).update(options)

    svc.dir.mkdir(parents=True)
    ini = configparser.ConfigParser(interpolation=None)
    ini.read_dict(sections)
    with svc.conf.open("w") as out:
        ini.write(out)
    if (ETC / svc.kind).exists():
        for path in (ETC / svc.kind).iterdir():
            shutil.copy(path, svc.dir)


def sqlite(svc: Service, name: str) -> Options:
    return {"connection": f"sqlite:///{svc.dir}/{name}.db", "sqlite_synchronous": False}


def common(svc: Service) -> Sections:
    return {
        "DEFAULT": {
            "host": "lab",
            "my_ip": LOOPBACK,
            "state_path": svc.dir,
            "api_paste_config": svc.dir / "paste.ini",
            "transport_url": "fake:/",  # RPC stays inside the process
            "use_stderr": True,
            "log_options": False,
            # On a starved machine a late heartbeat must not mark a service as down.
            "report_interval": 60,
            "service_down_time": 86400,
            "rpc_response_timeout": 300,
        },
        "database": sqlite(svc, svc.kind),
        "oslo_concurrency": {"lock_path": svc.dir / "locks"},
        "oslo_messaging_notifications": {"driver": "noop"},
    }


def credentials(lab: Lab, svc: Service) -> Options:
    """How one service logs in to call another in its own region."""
    return {
        "auth_type": "password",
        "auth_url": lab.auth_url(svc.cloud),
        "username": "service",
        "password": lab.account(svc.cloud, "service")["password"],
        "project_name": "service",
        "user_domain_id": "default",
        "project_domain_id": "default",
        "region_name": svc.site,
    }


def keystone(lab: Lab, svc: Service) -> Sections:
    keys: Options = {"key_repository": svc.dir / "keys"}
    return {
        "cache": {"enabled": True, "backend": "oslo_cache.dict"},
        "identity": {"password_hash_rounds": 4},
        "token": {"expiration": 86400},
        "fernet_tokens": keys,
        "fernet_receipts": keys,
        "credential": keys,
    }


def placement(lab: Lab, svc: Service) -> Sections:
    return {"placement_database": sqlite(svc, "placement")}


def glance(lab: Lab, svc: Service) -> Sections:
    return {
        "DEFAULT": {
            "enabled_backends": "local:file",
            "enabled_import_methods": "[glance-direct]",  # no web-download
            "image_cache_dir": svc.dir / "cache",
        },
        "glance_store": {"default_backend": "local"},
        "local": {"filesystem_store_datadir": svc.dir / "images"},
        "os_glance_staging_store": {"filesystem_store_datadir": svc.dir / "staging"},
        "os_glance_tasks_store": {"filesystem_store_datadir": svc.dir / "tasks"},
        "paste_deploy": {"config_file": svc.dir / "paste.ini"},
    }


def neutron(lab: Lab, svc: Service) -> Sections:
    limited = "network subnet port router floatingip security_group security_group_rule"
    return {
        "DEFAULT": {
            "core_plugin": "ml2",
            "service_plugins": "router,network_ip_availability",  # octavia asks for free addresses
            "dhcp_agent_notification": False,
            "network_auto_schedule": False,
            "router_auto_schedule": False,
        },
        "ml2": {
            "type_drivers": "flat,vxlan",
            "tenant_network_types": "vxlan",
            "mechanism_drivers": "lab",
            "extension_drivers": "port_security",
        },
        "ml2_type_vxlan": {"vni_ranges": "1:2000"},
        "quotas": {f"quota_{resource}": -1 for resource in limited.split()},
        "nova": credentials(lab, svc),
        "placement": credentials(lab, svc),
    }


def cinder(lab: Lab, svc: Service) -> Sections:
    return {
        "DEFAULT": {
            "enabled_backends": "lab",
            "default_volume_type": "classic",
            "glance_api_servers": lab.service("glance", svc.site).url,
            "resource_query_filters_file": svc.dir / "filters.json",
            "image_conversion_dir": svc.dir / "conversion",
            "quota_volumes": -1,
            "quota_snapshots": -1,
            "quota_gigabytes": -1,
        },
        "lab": {"volume_driver": "oslab.cinder_driver.NoStorageDriver"},
        "nova": credentials(lab, svc),
        "service_user": {**credentials(lab, svc), "send_service_user_token": True},
    }


def nova(lab: Lab, svc: Service) -> Sections:
    return {
        "DEFAULT": {
            "compute_driver": "fake.FakeDriver",
            "enabled_apis": "osapi_compute",  # no metadata service
            "allow_resize_to_same_host": True,
            "block_device_allocate_retries_interval": 1,
            "block_device_allocate_retries": 300,
        },
        "api_database": sqlite(svc, "api"),
        "wsgi": {"api_paste_config": svc.dir / "paste.ini"},
        "vnc": {"enabled": False},
        "notifications": {"notification_format": "unversioned"},
        "quota": {"instances": -1, "cores": -1, "ram": -1},
        "compute": {"provider_config_location": svc.dir / "providers"},
        "glance": {"region_name": svc.site},
        "cinder": {"os_region_name": svc.site, "catalog_info": "volumev3::publicURL"},
        "neutron": credentials(lab, svc),
        "placement": credentials(lab, svc),
        "service_user": {**credentials(lab, svc), "send_service_user_token": True},
    }


def octavia(lab: Lab, svc: Service) -> Sections:
    return {
        "controller_worker": {
            "network_driver": "allowed_address_pairs_driver",
            "compute_driver": "compute_noop_driver",
        },
        "certificates": {"cert_manager": "local_cert_manager", "storage_path": svc.dir},
        "oslo_policy": {"policy_file": svc.dir / "policy.yaml"},
        "service_auth": credentials(lab, svc),
        "neutron": {"endpoint": lab.service("neutron", svc.site).url, "region_name": svc.site},
    }


SPECIFIC = {f.__name__: f for f in (keystone, placement, glance, neutron, cinder, nova, octavia)}


def write_client_files(lab: Lab) -> None:
    """clouds.yaml, env, and one openrc per cloud like the one OVHcloud hands out."""
    yaml = ["clouds:"]
    env: Options = {"OS_CLIENT_CONFIG_FILE": lab.root / "clouds.yaml", "LAB_DIR": lab.root}
    for cloud in lab.clouds:
        regions = lab.regions(cloud)
        for entry, user in ((cloud, "demo"), (f"{cloud}-admin", "admin")):
            yaml += [f"  {entry}:", "    identity_api_version: 3"]
            yaml += [f"    region_name: {regions[0]}", "    auth:"]
            yaml += [f"      {k}: {json.dumps(v)}" for k, v in auth(lab, cloud, user).items()]
        login = {key.upper(): value for key, value in auth(lab, cloud, "demo").items()}
        env.update({f"LAB_{cloud.upper()}_{key}": value for key, value in login.items()})
        env[f"LAB_{cloud.upper()}_REGIONS"] = " ".join(regions)
        openrc = {f"OS_{key}": value for key, value in login.items()}
        write_exports(lab.root / f"{cloud}.openrc", {**openrc, "OS_REGION_NAME": regions[0]})
    (lab.root / "clouds.yaml").write_text("\n".join(yaml) + "\n")
    write_exports(lab.root / "env", env)


def auth(lab: Lab, cloud: str, user: str) -> dict[str, str]:
    return {
        "auth_url": lab.auth_url(cloud),
        "username": user,
        **lab.account(cloud, user),
        "user_domain_name": "Default",
    }


def write_exports(path: Path, variables: Mapping[str, object]) -> None:
    path.write_text("".join(f"export {key}='{value}'\n" for key, value in variables.items()))
