import sys
from typing import Any

import keystonemiddleware.auth_token  # preload
import sqlalchemy
import sqlalchemy.orm
from neutron.common import config

config.register_common_config_options()

import neutron.api.v2.router  # preload
import neutron.plugins.ml2.plugin  # preload
import neutron.services.l3_router.l3_router_plugin  # preload
from neutron import objects
from neutron.db.migration.models import head

from ..lab import Lab, Service

CONCURRENT = False

objects.register_objects()
sqlalchemy.orm.configure_mappers()  # preload


def create_schema(svc: Service) -> None:
    # The migrations do not run on SQLite; the models give the same tables.
    head.get_metadata().create_all(sqlalchemy.create_engine(f"sqlite:///{svc.dir}/neutron.db"))


def start(lab: Lab, svc: Service) -> Any:
    config.init(sys.argv[1:])
    config.setup_logging()
    config.set_config_defaults()
    return config.load_paste_app("neutron")
