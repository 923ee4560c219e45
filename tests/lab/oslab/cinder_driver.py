"""Volume driver that accepts everything and stores nothing."""

from cinder.volume import driver


class NoStorageDriver(driver.VolumeDriver):
    VERSION = "1"

    def _nothing(self, *args: object, **kwargs: object) -> None:
        return None

    check_for_setup_error = _nothing
    create_volume = create_cloned_volume = create_volume_from_snapshot = _nothing
    extend_volume = delete_volume = create_snapshot = delete_snapshot = _nothing
    create_export = ensure_export = remove_export = terminate_connection = _nothing

    def clone_image(self, *args: object, **kwargs: object) -> tuple[None, bool]:
        return None, True  # "cloned": cinder then neither downloads nor attaches

    def retype(self, *args: object, **kwargs: object) -> bool:
        return True

    def initialize_connection(
        self, volume: object, connector: object, **kwargs: object
    ) -> dict[str, object]:
        return {"driver_volume_type": "fake", "data": {}}

    def _update_volume_stats(self) -> None:
        self._stats = {
            "volume_backend_name": "lab",
            "vendor_name": "openstack-lab",
            "driver_version": self.VERSION,
            "storage_protocol": "none",
            "total_capacity_gb": 1_000_000,
            "free_capacity_gb": 1_000_000,
            "reserved_percentage": 0,
            "multiattach": True,
        }
