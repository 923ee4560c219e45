"""API, scheduler and volume manager in one process."""

from typing import Any

from cinder import objects

objects.register_all()

import cinder.api.v3.router  # preload
import cinder.scheduler.manager  # preload
import cinder.volume.manager  # preload
import keystonemiddleware.auth_token  # preload
from cinder import service
from cinder.db import migration
from cinder.wsgi import wsgi
from oslo_config import cfg

from ..lab import Lab, Service

CONCURRENT = True


def create_schema(svc: Service) -> None:
    cfg.CONF(project="cinder")
    migration.db_sync()


def start(lab: Lab, svc: Service) -> Any:
    app = wsgi.initialize_application()
    service.Service.create(binary="cinder-volume", host="lab@lab", service_name="lab").start()
    service.Service.create(binary="cinder-scheduler").start()
    return app
