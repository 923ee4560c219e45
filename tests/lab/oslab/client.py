"""A minimal OpenStack client for one region of a lab."""

import http.client
import json
from typing import Any

from .lab import LOOPBACK, REGIONAL, Lab, LabError, Service


def request(
    svc: Service, method: str, path: str, body: object = None, headers: dict[str, str] | None = None
) -> tuple[int, http.client.HTTPMessage, bytes]:
    """Returns (status, headers, body bytes). Ignores proxy settings and redirects."""
    headers = {"Content-Type": "application/json", "Accept": "application/json", **(headers or {})}
    payload = body if body is None or isinstance(body, bytes) else json.dumps(body)
    connection = http.client.HTTPConnection(LOOPBACK, svc.port, timeout=300)
    try:
        connection.request(method, path, payload, headers)
        response = connection.getresponse()
        return response.status, response.headers, response.read()
    except (OSError, http.client.HTTPException) as error:
        raise LabError(f"{svc.name}: {method} {path}: {error}") from None
    finally:
        connection.close()


class Client:
    def __init__(self, lab: Lab, region: str, user: str) -> None:
        if region not in lab.regions():
            raise LabError(f"no region {region} in this lab (it has {', '.join(lab.regions())})")
        self.lab, self.region = lab, region
        cloud = lab.service("nova", region).cloud
        self.account = lab.account(cloud, user)
        login = {"name": user, "domain": {"id": "default"}, "password": self.account["password"]}
        auth = {
            "identity": {"methods": ["password"], "password": {"user": login}},
            "scope": {"project": {"id": self.account["project_id"]}},
        }
        self.keystone = keystone = lab.service("keystone", cloud)
        status, headers, body = request(keystone, "POST", "/v3/auth/tokens", {"auth": auth})
        if status != 201:
            raise LabError(f"{keystone.name}: login failed: {status} {body.decode()}")
        self.token = headers["X-Subject-Token"]

    def send(
        self,
        kind: str,
        method: str,
        path: str,
        body: object = None,
        headers: dict[str, str] | None = None,
    ) -> tuple[int, str]:
        """(status, text) of a request to a path under the service's catalog endpoint."""
        if kind == "keystone":
            svc, prefix = self.keystone, "/v3"
        else:
            svc, prefix = self.lab.service(kind, self.region), REGIONAL[kind][1] % self.account
        headers = {"X-Auth-Token": self.token, **(headers or {})}
        status, _, text = request(svc, method, prefix + path, body, headers)
        return status, text.decode()

    def call(
        self,
        kind: str,
        method: str,
        path: str,
        body: object = None,
        headers: dict[str, str] | None = None,
    ) -> Any:
        """The decoded answer; any error status is raised."""
        status, text = self.send(kind, method, path, body, headers)
        if status >= 400:
            raise LabError(f"{kind}-{self.region}: {method} {path}: {status} {text}")
        return json.loads(text) if text.startswith("{") else None
