"""What a lab consists of, and where it keeps its files."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

LOOPBACK = "127.0.0.1"

CLOUDS = {
    "eu": ["GRA11", "SBG5", "DE1"],
    "us": ["US-EAST-VA-1", "US-WEST-OR-1"],
}

# Services that run once per region: name -> (catalog type, path of the endpoint).
REGIONAL = {
    "nova": ("compute", "/v2.1"),
    "neutron": ("network", ""),
    "cinder": ("volumev3", "/v3/%(project_id)s"),
    "glance": ("image", ""),
    "placement": ("placement", ""),
    "octavia": ("load-balancer", ""),
}
KINDS = ["keystone", *REGIONAL]

# Accounts of each cloud: user -> roles on the project of the same name.
ACCOUNTS = {"demo": ["member"], "admin": ["admin"], "service": ["admin", "service"]}


class LabError(Exception):
    """A failure to report in one line, without a traceback."""


@dataclass
class Service:
    """One process. Its site is a cloud for keystone and a region for the others."""

    kind: str
    cloud: str
    site: str
    port: int
    dir: Path

    @property
    def name(self) -> str:
        return f"{self.kind}-{self.site}"

    @property
    def url(self) -> str:
        return f"http://{LOOPBACK}:{self.port}"

    @property
    def conf(self) -> Path:
        return self.dir / f"{self.kind}.conf"

    @property
    def ready_file(self) -> Path:
        return self.dir / "ready"


class Lab:
    """A state directory, as described by its lab.json."""

    def __init__(self, root: Path, spec: dict[str, Any]) -> None:
        self.root = root
        self.spec = spec
        self.run = root / "run"
        self.logs = root / "logs"
        self.tenants = self.run / "tenants"
        self.pids = root / "pids"
        self.services = [
            Service(**s, dir=self.run / s["site"] / s["kind"]) for s in spec["services"]
        ]

    @classmethod
    def load(cls, directory: str | Path) -> Self:
        root = Path(directory).resolve()
        try:
            return cls(root, json.loads((root / "lab.json").read_text()))
        except (OSError, ValueError, KeyError, TypeError):
            raise LabError(f"{root} is not a lab directory (no usable lab.json)") from None

    def save(self) -> None:
        (self.root / "lab.json").write_text(json.dumps(self.spec, indent=2) + "\n")

    @property
    def clouds(self) -> list[str]:
        return [s.cloud for s in self.of_kind("keystone")]

    def regions(self, cloud: str | None = None) -> list[str]:
        return [s.site for s in self.of_kind("nova") if cloud in (None, s.cloud)]

    def of_kind(self, kind: str) -> list[Service]:
        return [s for s in self.services if s.kind == kind]

    def service(self, kind: str, site: str) -> Service:
        return next(s for s in self.of_kind(kind) if s.site == site)

    def auth_url(self, cloud: str) -> str:
        return self.service("keystone", cloud).url + "/v3"

    def account(self, cloud: str, user: str) -> dict[str, str]:
        """The user's {"password", "project_id"}."""
        accounts: dict[str, dict[str, str]] = self.spec["accounts"][cloud]
        if user in accounts:
            return accounts[user]
        try:
            return dict(json.loads(self.tenant_file(cloud, user).read_text()))
        except FileNotFoundError:
            raise LabError(f"no user {user} in cloud {cloud}") from None

    def tenant_file(self, cloud: str, user: str) -> Path:
        """One file each, so that tenants can be added in parallel."""
        return self.tenants / f"{cloud}-{user}.json"
