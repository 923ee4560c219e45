import uuid
from collections.abc import Callable
from typing import Any

import keystone.server
from cryptography.fernet import Fernet
from keystone.common import provider_api
from keystone.common.sql import upgrades
from keystone.server.flask import core

from ..lab import ACCOUNTS, REGIONAL, Lab, Service

CONCURRENT = False
APIS = provider_api.ProviderAPIs


def create_schema(svc: Service) -> None:
    keystone.server.configure()
    upgrades.offline_sync_database_to_version()


def start(lab: Lab, svc: Service) -> Any:
    (svc.dir / "keys").mkdir(mode=0o700)
    for index in "01":
        (svc.dir / "keys" / index).write_bytes(Fernet.generate_key())
    app = core.initialize_application("public", config_files=[str(svc.conf)])
    create_accounts(lab, svc.cloud)
    create_catalog(lab, svc.cloud)
    return app


def new(create: Callable[..., Any], **fields: object) -> Any:
    fields.setdefault("id", uuid.uuid4().hex)
    return create(fields["id"], fields)["id"]


def create_accounts(lab: Lab, cloud: str) -> None:
    new(APIS.resource_api.create_domain, id="default", name="Default", enabled=True)
    names = ("reader", "member", "admin", "service")
    roles = {name: new(APIS.role_api.create_role, name=name) for name in names}
    APIS.role_api.create_implied_role(roles["admin"], roles["member"])
    APIS.role_api.create_implied_role(roles["member"], roles["reader"])
    for name, granted in ACCOUNTS.items():
        account = lab.account(cloud, name)
        common = {"name": name, "domain_id": "default", "enabled": True}
        project = new(APIS.resource_api.create_project, id=account["project_id"], **common)
        user = APIS.identity_api.create_user({**common, "password": account["password"]})
        for role in granted:
            APIS.assignment_api.add_role_to_user_and_project(user["id"], project, roles[role])


def create_catalog(lab: Lab, cloud: str) -> None:
    regions = lab.regions(cloud)
    for region in regions:
        APIS.catalog_api.create_region({"id": region})

    def register(name: str, catalog_type: str, urls: dict[str, str]) -> None:
        service = new(APIS.catalog_api.create_service, name=name, type=catalog_type, enabled=True)
        for region, url in urls.items():
            for interface in ("public", "internal"):
                where = {"region_id": region, "interface": interface, "url": url}
                new(APIS.catalog_api.create_endpoint, service_id=service, enabled=True, **where)

    register("keystone", "identity", {region: lab.auth_url(cloud) for region in regions})
    for kind, (catalog_type, path) in REGIONAL.items():
        urls = {region: lab.service(kind, region).url + path for region in regions}
        register(kind, catalog_type, urls)
