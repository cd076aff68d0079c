"""One message for a whole group, so that its lights change together."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from housecall_devices.device import Trait, Value
from housecall_devices.driver import Driver
from housecall_devices.orders import Order


class Groups:
    def __init__(self) -> None:
        self._members: dict[str, frozenset[str]] = {}
        self._by_members: dict[frozenset[str], dict[str, Driver]] = defaultdict(dict)

    def update(self, device_id: str, driver: Driver | None) -> None:
        if members := self._members.pop(device_id, None):
            del self._by_members[members][device_id]
            if not self._by_members[members]:
                del self._by_members[members]
        if driver and driver.device.members:
            members = self._members[device_id] = frozenset(driver.device.members)
            self._by_members[members][device_id] = driver

    def carriers(self, orders: Sequence[Order]) -> dict[str, Driver]:
        """For each device whose order can go to a group, that group: its members are exactly those with that order."""
        if len(orders) < 2 or not self._by_members:
            return {}
        counts = Counter(order.device.id for order in orders)
        alike: dict[frozenset[tuple[Trait, Value]], set[str]] = defaultdict(set)
        for order in orders:
            if not order.device.members:
                alike[frozenset(order.change.items())].add(order.device.id)
        carriers: dict[str, Driver] = {}
        for change, ids in alike.items():
            if len(ids) > 1 and all(counts[device_id] == 1 for device_id in ids):
                groups = self._by_members.get(frozenset(ids), {}).values()
                able = (group for group in groups if all(group.device.can_set(trait) for trait, _ in change))
                if group := next(able, None):
                    carriers |= dict.fromkeys(ids, group)
        return carriers
