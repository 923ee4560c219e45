"""The API, with a stand-in for the worker."""

import sys
from collections.abc import Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

import octavia.api.drivers.amphora_driver.v2.driver  # preload
import octavia.api.root_controller  # preload
import octavia.network.drivers.neutron.allowed_address_pairs  # preload
import sqlalchemy
import sqlalchemy.orm
from octavia.api import app
from octavia.common import constants, rpc
from octavia.db import base_models, models

from ..lab import Lab, Service
from ..octavia_worker import Worker

CONCURRENT = False

# The values that foreign keys allow.
LOOKUPS = {
    models.Algorithm: constants.SUPPORTED_LB_ALGORITHMS,
    models.ClientAuthenticationMode: constants.SUPPORTED_CLIENT_AUTH_MODES,
    models.HealthMonitorType: constants.SUPPORTED_HEALTH_MONITOR_TYPES,
    models.L7PolicyAction: constants.SUPPORTED_L7POLICY_ACTIONS,
    models.L7RuleCompareType: constants.SUPPORTED_L7RULE_COMPARE_TYPES,
    models.L7RuleType: constants.SUPPORTED_L7RULE_TYPES,
    models.LBTopology: constants.SUPPORTED_LB_TOPOLOGIES,
    models.OperatingStatus: constants.SUPPORTED_OPERATING_STATUSES,
    models.Protocol: constants.SUPPORTED_PROTOCOLS,
    models.ProvisioningStatus: constants.SUPPORTED_PROVISIONING_STATUSES,
    models.SessionPersistenceType: constants.SUPPORTED_SP_TYPES,
}

sqlalchemy.orm.configure_mappers()  # preload


def create_schema(svc: Service) -> None:
    # The migrations do not run on SQLite; the models give the same tables.
    engine = sqlalchemy.create_engine(f"sqlite:///{svc.dir}/octavia.db")
    with engine.begin() as connection:
        base_models.BASE.metadata.create_all(connection)
        for model, names in LOOKUPS.items():
            connection.execute(model.__table__.insert(), [{"name": name} for name in names])


def start(lab: Lab, svc: Service) -> Any:
    worker = Worker()
    rpc.get_client = lambda target: worker
    api = app.setup_app(argv=sys.argv)

    def answer(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        body: Iterable[bytes] = api(environ, start_response)
        worker.finish()
        return body

    return answer
