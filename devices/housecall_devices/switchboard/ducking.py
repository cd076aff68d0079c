"""Turns players down for a while. To all that reads the home, they keep their own volume."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence

from housecall_devices.device import Device, Trait
from housecall_devices.home import Ducked, Home
from housecall_devices.orders import Delivery, Order, Status

Deliver = Callable[[Sequence[Order]], Awaitable[Delivery]]
Keep = Callable[[Mapping[str, Ducked]], Awaitable[None]]

_SHARE = 0.3  # of its own volume
_TAKEN = (Status.DONE, Status.UNCONFIRMED)


class Ducking:
    def __init__(self, home: Home, deliver: Deliver) -> None:
        self._home, self._deliver = home, deliver
        self._one_at_a_time = asyncio.Lock()
        self._keep: Keep | None = None

    def resume(self, left: Mapping[str, Ducked], keep: Keep) -> None:
        """`left` were down when an earlier run ended. `keep` is given those that are down, before any more go down."""
        self._home.ducked |= left
        self._keep = keep

    async def only(self, players: Collection[Device]) -> None:
        """Those of these that are heard go down, and all others come back. One that cannot yet stays in the home."""
        async with self._one_at_a_time:
            ducked, wanted = self._home.ducked, {player.id for player in players}
            await self._restore([key for key in ducked if key not in wanted or self._was_set_since(key)])
            new = {one: volume for one in players if one.id not in ducked and (volume := self._heard_volume(one))}
            if new:
                ducked |= {one.id: Ducked(volume, max(round(volume * _SHARE), 1)) for one, volume in new.items()}
                await self._store()
                await self._deliver([Order(one, {Trait.VOLUME: ducked[one.id].lowered}) for one in new])

    async def deliver(self, orders: Sequence[Order]) -> Delivery:
        """An order for a player's volume ends its ducking, so that it is not undone afterwards."""
        loud = [order.device.id for order in orders if not order.change.keys().isdisjoint((Trait.VOLUME, Trait.MUTED))]
        if not loud:
            return await self._deliver(orders)
        async with self._one_at_a_time:
            await self._restore([key for key in dict.fromkeys(loud) if key in self._home.ducked])
            return await self._deliver(orders)

    def _heard_volume(self, player: Device) -> float:
        state = self._home.state(player)
        is_heard = state.get(Trait.PLAYBACK) == "playing" and not state.get(Trait.MUTED)
        volume = state.get(Trait.VOLUME) if is_heard and player.can_set(Trait.VOLUME) else 0
        return volume if isinstance(volume, int | float) else 0

    def _was_set_since(self, device_id: str) -> bool:
        """By its own knob or app. Whoever did that has chosen its volume."""
        device = self._home.get(device_id)
        volume = self._home.state(device).get(Trait.VOLUME) if device else None
        return volume not in (None, self._home.ducked[device_id].volume)

    async def _restore(self, device_ids: Sequence[str]) -> None:
        home, ended = self._home, [key for key in device_ids if self._was_set_since(key)]
        known = (one for key in device_ids if key not in ended and (one := home.get(key)))
        orders = [
            Order(one, {Trait.VOLUME: home.ducked[one.id].volume}) for one in known if Trait.VOLUME in home.state(one)
        ]
        if orders:
            ended += [one.order.device.id for one in (await self._deliver(orders)).outcomes if one.status in _TAKEN]
        for key in ended:
            del home.ducked[key]
        if ended:
            await self._store()

    async def _store(self) -> None:
        if self._keep:
            await self._keep(dict(self._home.ducked))
