from typing import Any

import glance.api.v2.router  # preload
import keystonemiddleware.auth_token  # preload
from glance.common import wsgi_app
from glance.db.sqlalchemy import api, models, models_metadef
from oslo_config import cfg

from ..lab import Lab, Service

CONCURRENT = False


def create_schema(svc: Service) -> None:
    cfg.CONF(project="glance")
    models.register_models(api.get_engine())
    models_metadef.register_models(api.get_engine())


def start(lab: Lab, svc: Service) -> Any:
    wsgi_app._get_config_files = lambda: [str(svc.conf)]
    return wsgi_app.init_app()
