"""Starts every process of one kind: python3 -m oslab.launcher DIR KIND FD...

The code is imported and the database schema built once; then one process is
forked per site. Each FD is a site's listening socket, already bound by `up`,
so services can call each other in any order: a request waits for its server.
"""

import eventlet

eventlet.monkey_patch()

import gc
import importlib
import logging
import os
import shutil
import signal
import socket
import sqlite3
import sys
import traceback
from collections.abc import Callable, Iterable
from types import ModuleType
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import eventlet.semaphore
import eventlet.wsgi

from . import procs
from .confine import confine
from .lab import Lab, Service


def fork(function: Callable[..., object], *args: object) -> int:
    pid = os.fork()
    if pid:
        return pid
    try:
        eventlet.hubs.use_hub()  # an epoll set of its own
        function(*args)
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    os._exit(0)


def enter(svc: Service) -> None:
    os.chdir(svc.dir)
    sys.argv = [svc.kind, "--config-file", str(svc.conf)]


def create_schema(module: ModuleType, svc: Service) -> None:
    enter(svc)
    module.create_schema(svc)


def one_at_a_time(app: WSGIApplication) -> WSGIApplication:
    """SQLite has one writer, and waiting for it would block every green thread."""
    lock = eventlet.semaphore.Semaphore()

    def serialized(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        with lock:
            return app(environ, start_response)

    return serialized


def serve(module: ModuleType, lab: Lab, svc: Service, fds: dict[str, int]) -> None:
    procs.record(lab, svc.name, os.getpid())
    listener = socket.socket(fileno=fds.pop(svc.name))
    for other in fds.values():
        os.close(other)
    with open(lab.logs / f"{svc.name}.log", "a") as log:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)
    enter(svc)

    # In WAL mode readers never block the writer. Holding a connection keeps the WAL open.
    held = [sqlite3.connect(path) for path in svc.dir.glob("*.db")]
    for connection in held:
        connection.execute("PRAGMA journal_mode=WAL").fetchall()
        connection.execute("SELECT count(*) FROM sqlite_master").fetchall()

    app = module.start(lab, svc)
    if not module.CONCURRENT:
        app = one_at_a_time(app)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # the state is disposable: just end
    gc.freeze()
    gc.enable()
    svc.ready_file.touch()
    eventlet.wsgi.server(listener, app, log=logging.getLogger("http"), debug=False)


def main(directory: str, kind: str, *fds: str) -> None:
    confine()
    gc.disable()  # collecting during start-up is slow and unshares the forked pages
    lab = Lab.load(directory)
    services = lab.of_kind(kind)
    module = importlib.import_module(f"oslab.services.{kind}")

    first = services[0]
    pid = fork(create_schema, module, first)
    procs.record(lab, f"{kind}-schema", pid)
    if os.waitpid(pid, 0)[1]:
        sys.exit(f"could not create the {kind} schema")
    for svc in services[1:]:
        for database in first.dir.glob("*.db"):
            shutil.copy(database, svc.dir)

    gc.freeze()
    by_name = {svc.name: int(fd) for svc, fd in zip(services, fds, strict=True)}
    for svc in services:
        fork(serve, module, lab, svc, by_name)
    while not all((lab.pids / f"{svc.name}.pid").exists() for svc in services):
        eventlet.sleep(0.05)
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
