"""API, conductor, scheduler and compute in one process."""

import shutil
import sys
from typing import Any

import nova.monkey_patch  # before anything else of nova's
from nova import objects

objects.register_all()

import keystonemiddleware.auth_token  # preload
import nova.api.openstack.compute.routes  # preload
import nova.compute.manager  # preload
import nova.conductor.manager  # preload
import nova.scheduler.manager  # preload
import nova.virt.fake  # preload
from nova import config, context, service
from nova.db import migration
from nova.network import model
from nova.objects import host_mapping
from oslo_config import cfg
from oslo_log import log
from oslo_utils import uuidutils
from paste import deploy

from ..lab import Lab, Service

CONCURRENT = True
HYPERVISORS = 3  # also the largest anti-affinity group that can be scheduled


def create_schema(svc: Service) -> None:
    config.parse_args(sys.argv, init_rpc=False)
    migration.db_sync(database="api")
    migration.db_sync(database="main")
    shutil.copy("nova.db", "cell0.db")


def start(lab: Lab, svc: Service) -> Any:
    config.parse_args(sys.argv)
    log.setup(cfg.CONF, "nova")
    model.VNIC_TYPES_SRIOV = ()  # a `direct` port would claim a PCI device, and the hosts have none
    admin = context.get_admin_context()
    cells = {"cell0": objects.CellMapping.CELL0_UUID, "nova": uuidutils.generate_uuid()}
    for name, uuid in cells.items():
        objects.CellMapping(
            admin,
            name=name,
            uuid=uuid,
            transport_url="fake:/",
            database_connection=f"sqlite:///{svc.dir}/{name}.db",
        ).create()
    for topic in ("conductor", "scheduler"):
        service.Service.create(binary=f"nova-{topic}", topic=topic).start()
    for number in range(HYPERVISORS):
        service.Service.create(host=f"host{number}", binary="nova-compute", topic="compute").start()
    host_mapping.discover_hosts(admin)
    return deploy.loadapp(f"config:{svc.dir}/paste.ini", name="osapi_compute")
