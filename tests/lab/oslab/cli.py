"""A real OpenStack control plane on 127.0.0.1, shaped like OVHcloud."""

import argparse
import importlib.util
import json
import os
import re
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from . import config, procs, seed
from .client import Client
from .lab import ACCOUNTS, CLOUDS, KINDS, LOOPBACK, REGIONAL, Lab, LabError

PACKAGE = Path(__file__).resolve().parent
ALL_REGIONS = [region for regions in CLOUDS.values() for region in regions]


def missing_packages() -> list[str]:
    return [f"python3-{kind}" for kind in KINDS if not importlib.util.find_spec(kind)]


def install(args: argparse.Namespace) -> None:
    packages = missing_packages()
    if not packages:
        print("already installed")
        return
    if os.geteuid() != 0:
        raise LabError("install needs root")
    # Dependencies bring daemons (open-iscsi, udev): forbid starting them.
    policy = Path("/usr/sbin/policy-rc.d")
    ours = not os.path.lexists(policy)
    if ours:
        policy.write_text("#!/bin/sh\nexit 101\n")
        policy.chmod(0o755)
    try:
        if subprocess.run([policy, "open-iscsi", "start"]).returncode != 101:
            raise LabError(f"{policy} would let packages start services; not installing")
        env = {**os.environ, "DEBIAN_FRONTEND": "noninteractive"}
        for command in (["update"], ["install", "-y", "--no-install-recommends", *packages]):
            if subprocess.run(["apt-get", "-q", *command], env=env).returncode:
                raise LabError(f"apt-get {command[0]} failed")
    finally:
        if ours:
            policy.unlink()


def up(args: argparse.Namespace) -> None:
    started = time.monotonic()
    if missing_packages():
        raise LabError(f"missing {', '.join(missing_packages())}: run `openstack-lab install`")
    regions = args.regions.split(",")
    if unknown := [region for region in regions if region not in ALL_REGIONS]:
        raise LabError(f"unknown region {unknown[0]!r} (choose from {', '.join(ALL_REGIONS)})")

    os.umask(0o077)
    lab, listeners = lay_out(claim(args.dir), regions)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        launchers = {kind: launch(lab, kind, listeners) for kind in KINDS}
        wait_until_ready(lab, launchers, started + args.timeout)
        with ThreadPoolExecutor() as pool:
            list(pool.map(lambda region: seed.seed(Client(lab, region, "admin")), lab.regions()))
    except BaseException:
        procs.stop(lab)
        raise
    config.write_client_files(lab)
    for cloud in lab.clouds:
        print(f"{cloud}  {lab.auth_url(cloud)}  {' '.join(lab.regions(cloud))}")
    print(f"up in {time.monotonic() - started:.0f}s; now run: . {lab.root}/env")


def claim(directory: str) -> Path:
    """A new or empty directory, or a stopped lab's, cleared of that lab's files."""
    root = Path(directory).resolve()
    if not re.fullmatch(r"[\w./+-]+", str(root), re.ASCII):
        raise LabError(f"{root}: use only letters, digits and ._+- in the path")
    root.mkdir(parents=True, exist_ok=True)
    if any(root.iterdir()):
        old = Lab.load(root)
        if procs.running(old):
            raise LabError(f"{root} is already up")
        for subdirectory in (old.run, old.logs, old.pids):
            shutil.rmtree(subdirectory, ignore_errors=True)
        remove_client_files(old)
    return root


def remove_client_files(lab: Lab) -> None:
    for name in ("env", "clouds.yaml", *(f"{cloud}.openrc" for cloud in CLOUDS)):
        (lab.root / name).unlink(missing_ok=True)


def lay_out(root: Path, regions: list[str]) -> tuple[Lab, dict[int, socket.socket]]:
    """Bind a free port for every service and write its configuration."""
    spec: dict[str, Any] = {"services": [], "accounts": {}}
    listeners = {}
    for cloud, offered in CLOUDS.items():
        sites = [(kind, region) for region in offered if region in regions for kind in REGIONAL]
        if not sites:
            continue
        spec["accounts"][cloud] = {
            user: {"password": secrets.token_hex(12), "project_id": secrets.token_hex(16)}
            for user in ACCOUNTS
        }
        for kind, site in [("keystone", cloud), *sites]:
            listener = socket.create_server((LOOPBACK, 0), backlog=256)
            port = listener.getsockname()[1]
            listeners[port] = listener
            spec["services"].append({"kind": kind, "cloud": cloud, "site": site, "port": port})
    lab = Lab(root, spec)
    lab.save()
    lab.logs.mkdir()
    lab.pids.mkdir()
    lab.tenants.mkdir(parents=True)
    for svc in lab.services:
        config.write_service_config(lab, svc)
    return lab, listeners


def launch(lab: Lab, kind: str, listeners: dict[int, socket.socket]) -> subprocess.Popen[bytes]:
    sockets = [listeners[svc.port] for svc in lab.of_kind(kind)]
    fds = [listener.fileno() for listener in sockets]
    env = {  # nothing is inherited: no proxy, no OS_* variable
        "PATH": os.defpath,
        "HOME": str(lab.run),
        "TMPDIR": str(lab.run),
        "LANG": "C.UTF-8",
        "PYTHONPATH": f"{PACKAGE.parent}:{PACKAGE / 'plugins'}",
        "EVENTLET_NO_GREENDNS": "yes",
    }
    with open(lab.logs / f"{kind}.log", "w") as log:
        launcher = subprocess.Popen(
            [sys.executable, "-Bu", "-m", "oslab.launcher", lab.root, kind, *map(str, fds)],
            cwd=lab.logs,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            pass_fds=fds,
            start_new_session=True,
        )
    procs.record(lab, f"{kind}-launcher", launcher.pid)
    for listener in sockets:
        listener.close()
    return launcher


def wait_until_ready(
    lab: Lab, launchers: dict[str, subprocess.Popen[bytes]], deadline: float
) -> None:
    while waiting := [svc for svc in lab.services if not svc.ready_file.exists()]:
        for svc in waiting:
            status = launchers[svc.kind].poll()
            if status:
                raise failure(lab, svc.kind)
            if status == 0 and svc.name not in procs.running(lab):
                raise failure(lab, svc.name)
        if time.monotonic() > deadline:
            names = ", ".join(svc.name for svc in waiting)
            raise LabError(f"timed out waiting for {names}; see {lab.logs}")
        time.sleep(0.5)


def failure(lab: Lab, name: str) -> LabError:
    log = lab.logs / f"{name}.log"
    tail = "\n".join(log.read_text(errors="replace").splitlines()[-12:])
    return LabError(f"{name} failed to start; the end of {log}:\n{tail}")


def down(args: argparse.Namespace) -> None:
    lab = Lab.load(args.dir)
    print(f"stopped {procs.stop(lab)} processes")
    remove_client_files(lab)  # their ports are free for anything to take now


def status(args: argparse.Namespace) -> int:
    lab = Lab.load(args.dir)
    alive = procs.running(lab)
    memory, cpu = 0, 0.0
    for svc in lab.services:
        pid = alive.get(svc.name)
        print(f"{svc.name:24} {svc.url:24} {f'pid {pid}' if pid else 'down'}")
        if pid:
            memory += procs.memory_mib(pid)
            cpu += procs.cpu_seconds(pid)
    print(f"{len(alive)} processes, {memory} MiB, {cpu:.0f} CPU seconds")
    return int(any(svc.name not in alive for svc in lab.services))


def load_running(directory: str) -> Lab:
    lab = Lab.load(directory)
    if not procs.running(lab):
        raise LabError(f"{lab.root} is down")
    return lab


def add_tenant(args: argparse.Namespace) -> None:
    lab = load_running(args.dir)
    if args.cloud not in lab.clouds:
        raise LabError(f"no cloud {args.cloud} in this lab (it has {', '.join(lab.clouds)})")
    tenant = seed.add_tenant(Client(lab, lab.regions(args.cloud)[0], "admin"))
    text = json.dumps({**tenant, "auth_url": lab.auth_url(args.cloud)})
    lab.tenant_file(args.cloud, tenant["username"]).write_text(text)
    print(text)


def publish_image(args: argparse.Namespace) -> None:
    print(seed.publish_image(Client(load_running(args.dir), args.region, "admin"), args.name))


def rename_image(args: argparse.Namespace) -> None:
    seed.rename_image(Client(load_running(args.dir), args.region, "admin"), args.id, args.name)


def delete_image(args: argparse.Namespace) -> None:
    admin = Client(load_running(args.dir), args.region, "admin")
    admin.call("glance", "DELETE", f"/v2/images/{args.id}")


def api(args: argparse.Namespace) -> int:
    client = Client(load_running(args.dir), args.region, args.user)
    headers = {}
    if args.microversion:
        service = {"nova": "compute", "cinder": "volume"}.get(args.service, args.service)
        headers["OpenStack-API-Version"] = f"{service} {args.microversion}"
    body = args.body.encode() if args.body else None
    code, text = client.send(args.service, args.method, args.path, body, headers)
    print(f"HTTP {code}", file=sys.stderr)
    print(text)
    return int(code >= 400)


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(prog="openstack-lab", description=__doc__)
    verbs = top.add_subparsers(required=True, metavar="VERB")

    def verb(
        function: Callable[[argparse.Namespace], int | None], summary: str
    ) -> argparse.ArgumentParser:
        sub = verbs.add_parser(
            function.__name__.replace("_", "-"), help=summary, description=summary
        )
        sub.set_defaults(function=function)
        if function is not install:
            sub.add_argument("dir", metavar="DIR", help="the lab's state directory")
        return sub

    verb(install, "install the Debian packages (as root)")
    sub = verb(up, "start a fresh lab; writes DIR/clouds.yaml and DIR/env")
    sub.add_argument("--regions", default=",".join(ALL_REGIONS), help="default: %(default)s")
    sub.add_argument("--timeout", type=int, default=900, help="seconds (default: %(default)s)")
    verb(down, "stop the processes that `up` started")
    verb(status, "list the services; fails unless all are running")
    sub = verb(add_tenant, "create a project with its own member; prints the login as JSON")
    sub.add_argument("cloud", choices=CLOUDS)
    for function, summary, operands in (
        (publish_image, "publish a public image; prints its ID", ["region", "name"]),
        (rename_image, "rename an image", ["region", "id", "name"]),
        (delete_image, "delete an image", ["region", "id"]),
    ):
        sub = verb(function, summary)
        for operand in operands:
            sub.add_argument(operand, metavar=operand.upper())
    sub = verb(api, "send one request and print the answer")
    sub.add_argument("region", metavar="REGION")
    sub.add_argument("service", choices=KINDS)
    sub.add_argument("method", metavar="METHOD")
    sub.add_argument("path", metavar="PATH", help="relative to the catalog endpoint")
    sub.add_argument("body", metavar="JSON", nargs="?")
    sub.add_argument("--microversion")
    sub.add_argument("--user", default="demo", help="demo (default), admin or a tenant's username")
    return top


def main() -> int:
    args = parser().parse_args()
    try:
        return int(args.function(args) or 0)
    except (LabError, OSError) as error:
        print(f"openstack-lab: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
