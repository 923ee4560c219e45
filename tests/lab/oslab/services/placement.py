import os
from typing import Any

from oslo_config import cfg
from placement import conf, db_api, wsgi
from placement.db.sqlalchemy import migration

from ..lab import Lab, Service

CONCURRENT = False


def create_schema(svc: Service) -> None:
    config = cfg.ConfigOpts()
    conf.register_opts(config)
    config(project="placement")
    db_api.configure(config)
    migration.create_schema()


def start(lab: Lab, svc: Service) -> Any:
    os.environ["OS_PLACEMENT_CONFIG_DIR"] = str(svc.dir)
    return wsgi.init_application()
