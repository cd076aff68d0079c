"""Connecting to a device, with errors that say what to do."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from aioesphomeapi import (
    APIClient,
    APIConnectionError,
    DeviceInfo,
    EncryptionPlaintextAPIError,
    InvalidEncryptionKeyAPIError,
    MediaPlayerFormatPurpose,
    MediaPlayerInfo,
    RequiresEncryptionAPIError,
    VoiceAssistantFeature,
)

from housecall.errors import HousecallError, why_unreachable
from housecall.stations.esphome.reply_server import CONTENT_TYPES, FileFormat

KEEPALIVE_S = 5.0  # one that has gone is given up after 4.5 times this
_CONNECT_S = 15.0
_PAIR = "Give it with `housecall satellites --add NAME`"

logging.getLogger("aioesphomeapi").setLevel(logging.CRITICAL)  # it repeats what it raises, and can log a key


class KeyNeeded(HousecallError):
    """The device has a key, and none or another was given."""


class HasNoKey(HousecallError):
    """A key was given, and the device has none."""


@dataclass(frozen=True, slots=True)
class DeviceConnection:
    client: APIClient
    info: DeviceInfo
    features: VoiceAssistantFeature
    player: MediaPlayerInfo | None
    closed: asyncio.Event

    @property
    def reply_format(self) -> FileFormat:
        usable = [one for one in (self.player.supported_formats if self.player else ()) if one.format in CONTENT_TYPES]
        usable.sort(key=lambda one: one.purpose != MediaPlayerFormatPurpose.ANNOUNCEMENT)
        if not usable:
            return FileFormat()
        rate = usable[0].sample_rate if 8000 <= usable[0].sample_rate <= 96000 else None
        return FileFormat(usable[0].format, rate, 2 if usable[0].num_channels == 2 else 1)


@asynccontextmanager
async def connected(host: str, port: int, key: str | None) -> AsyncIterator[DeviceConnection]:
    """Raises `HousecallError`, also for the block's own calls. Its text goes on from the device's name."""
    client = APIClient(host, port, client_info="Housecall", noise_psk=key, keepalive=KEEPALIVE_S)
    closed = asyncio.Event()

    async def on_stop(_: bool) -> None:
        closed.set()

    try:
        async with asyncio.timeout(_CONNECT_S):
            await client.connect(on_stop, login=True, log_errors=False)
            info, entities, _ = await client.device_info_and_list_entities()
        assert client.api_version
        features = VoiceAssistantFeature(info.voice_assistant_feature_flags_compat(client.api_version))
        if VoiceAssistantFeature.API_AUDIO not in features:
            raise HousecallError("has no voice assistant, or one from before 2024. Update its firmware")
        players = [entity for entity in entities if isinstance(entity, MediaPlayerInfo)]
        yield DeviceConnection(client, info, features, next(iter(players), None), closed)
    except RequiresEncryptionAPIError:
        raise KeyNeeded(f"needs its encryption key. {_PAIR}") from None
    except InvalidEncryptionKeyAPIError:
        raise KeyNeeded(f"has another encryption key than the one that was given. {_PAIR}") from None
    except EncryptionPlaintextAPIError:
        raise HasNoKey(
            "no longer has an encryption key. Pair it again with `housecall satellites --add NAME`"
        ) from None
    except (APIConnectionError, TimeoutError) as error:
        why = why_unreachable(error.__cause__) if isinstance(error.__cause__, OSError) else str(error) or "no answer"
        raise HousecallError(f"cannot be reached ({why})") from None
    finally:
        await client.disconnect(force=True)
