"""Stands in for the worker behind the amphora provider: finishes every job and builds nothing.

The provider's API half stays, so its refusals and its VIP port are the real ones.
"""

from typing import Any

from octavia.api.drivers.driver_agent.driver_updater import DriverUpdater
from octavia.common import constants, utils
from octavia.db import api, models, repositories

# Children before their parents, under the names that a status update gives them.
TABLES = {
    "members": models.Member,
    "healthmonitors": models.HealthMonitor,
    "l7rules": models.L7Rule,
    "l7policies": models.L7Policy,
    "pools": models.Pool,
    "listeners": models.Listener,
    "loadbalancers": models.LoadBalancer,
}
PENDING = (constants.PENDING_CREATE, constants.PENDING_UPDATE, constants.PENDING_DELETE)


class Worker:
    def __init__(self) -> None:
        self.called = False

    def cast(self, *args: object, **kwargs: object) -> None:
        # The API has not committed yet. Its rows will say what there is to do.
        self.called = True

    def finish(self) -> None:
        """Make every pending object ACTIVE, or remove it."""
        if not self.called:
            return
        self.called = False
        session = api.get_session()
        for balancer in pending(session, models.LoadBalancer):
            if balancer.provisioning_status == constants.PENDING_CREATE:
                secure_vip(session, balancer.id)
            elif balancer.provisioning_status == constants.PENDING_DELETE:
                release(session, balancer)
        update = {
            name: [outcome(row) for row in pending(session, table)]
            for name, table in TABLES.items()
        }
        answer = DriverUpdater().update_loadbalancer_status(update)
        if "fault_string" in answer:
            raise RuntimeError(answer)


def pending(session: Any, table: Any) -> Any:
    return session.query(table).filter(table.provisioning_status.in_(PENDING)).all()


def outcome(row: Any) -> dict[str, str]:
    if row.provisioning_status == constants.PENDING_DELETE:
        return {"id": row.id, "provisioning_status": constants.DELETED}
    health = constants.ONLINE if row.enabled else constants.OFFLINE
    return {"id": row.id, "provisioning_status": constants.ACTIVE, "operating_status": health}


def secure_vip(session: Any, balancer_id: str) -> None:
    """Octavia swaps the port's security groups for its own, and the provider reads that back."""
    balancer = repositories.LoadBalancerRepository().get(session, id=balancer_id)
    utils.get_network_driver().update_vip_sg(balancer, balancer.vip)


def release(session: Any, balancer: Any) -> None:
    """What a status update leaves behind: a cascade's children, and the group on a user's port."""
    if not balancer.vip.octavia_owned:
        vip = repositories.LoadBalancerRepository().get(session, id=balancer.id).vip
        utils.get_network_driver().deallocate_vip(vip)
    with session.begin():
        for child in (*balancer.listeners, *balancer.pools):
            child.provisioning_status = constants.PENDING_DELETE
