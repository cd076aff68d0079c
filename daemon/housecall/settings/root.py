"""The whole of the settings."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, PrivateAttr

from housecall import paths
from housecall.errors import HousecallError
from housecall.languages.language import DEFAULT_LANGUAGE
from housecall.settings.alerts import AlertSettings, AutomationSettings
from housecall.settings.audio import MicrophoneSettings, SpeechSettings, VoiceSettings, WakeSettings
from housecall.settings.downloads import DownloadSettings
from housecall.settings.functions import CONFIRMED_BY_DEFAULT, BrowserSettings, FunctionSettings, RoutineSettings, Text
from housecall.settings.history import HistorySettings
from housecall.settings.homeassistant import HomeAssistantSettings
from housecall.settings.language import LanguageCode
from housecall.settings.lookups import DocumentSettings, SearchSettings, WeatherSettings
from housecall.settings.mcp import McpServerSettings
from housecall.settings.models import ChatSettings, ModelSettings
from housecall.settings.music import Players, RadioStations
from housecall.settings.place import PlaceSettings
from housecall.settings.satellites import Satellites
from housecall.settings.schedules import ScheduleSettings
from housecall.settings.section import AnyCase, Section, UserPath
from housecall.settings.web import WebSettings
from housecall_devices.device import Kind
from housecall_devices.settings import BrokerSettings, DiscoverySettings, Override
from housecall_devices.settings.declared import DeclaredDevices
from housecall_devices.topics import Topic

_CONFIRMABLE = (*map(str, Kind), "garage", "gate", "gas", "water", "door", "window", "outlet")


def _confirmable(word: str) -> str:
    if word not in _CONFIRMABLE:
        raise ValueError(f"use one of: {', '.join(_CONFIRMABLE)}")
    return word


def _one_topic_level(name: str) -> str:
    if "/" in name or name.startswith("."):
        raise ValueError("use a plain name such as kitchen, with no / and no dot in front")
    return name


def _without_region(language: object) -> object:
    return language.replace("_", "-").partition("-")[0] if isinstance(language, str) else language


class Settings(Section):
    version: Literal[1] = 1
    language: Annotated[LanguageCode, BeforeValidator(_without_region)] = DEFAULT_LANGUAGE
    area: Text | None = None
    name: Annotated[Topic, AfterValidator(_one_topic_level)] | None = None
    prefix: Annotated[Topic, AfterValidator(lambda prefix: prefix.rstrip("/"))] = "housecall"
    demo: bool = False
    audio: bool = True
    rules: bool = True
    confirm: tuple[Annotated[AnyCase[str], AfterValidator(_confirmable)], ...] = CONFIRMED_BY_DEFAULT
    python_functions: tuple[UserPath, ...] = ()

    broker: BrokerSettings | None = None
    devices: DeclaredDevices = Field(default=[])
    discovery: DiscoverySettings = Field(default_factory=DiscoverySettings)
    overrides: tuple[Override, ...] = ()
    floors: dict[Text, tuple[Text, ...]] = Field(default={})
    players: Players = ()
    radio: RadioStations = Field(default={})

    satellites: Satellites = ()
    microphone: MicrophoneSettings = Field(default_factory=MicrophoneSettings)
    wake: WakeSettings = Field(default_factory=WakeSettings)
    speech: SpeechSettings = Field(default_factory=SpeechSettings)
    voice: VoiceSettings = Field(default_factory=VoiceSettings)
    model: ModelSettings = Field(default_factory=ModelSettings)
    chat: ChatSettings = Field(default_factory=ChatSettings)
    downloads: DownloadSettings = Field(default_factory=DownloadSettings)

    browser: BrowserSettings = Field(default_factory=BrowserSettings)
    functions: tuple[FunctionSettings, ...] = ()
    routines: tuple[RoutineSettings, ...] = ()
    mcp_servers: tuple[McpServerSettings, ...] = ()

    place: PlaceSettings = Field(default_factory=PlaceSettings)
    schedules: ScheduleSettings = Field(default_factory=ScheduleSettings)
    automations: AutomationSettings = Field(default_factory=AutomationSettings)
    alerts: AlertSettings = Field(default_factory=AlertSettings)
    weather: WeatherSettings = Field(default_factory=WeatherSettings)
    search: SearchSettings = Field(default_factory=SearchSettings)
    documents: DocumentSettings = Field(default_factory=DocumentSettings)

    web: WebSettings = Field(default_factory=WebSettings)
    history: HistorySettings = Field(default_factory=HistorySettings)
    homeassistant: HomeAssistantSettings = Field(default_factory=HomeAssistantSettings)

    _file: Path | None = PrivateAttr(default=None)

    def model_post_init(self, context: Any, /) -> None:
        self._file = (context or {}).get("file")

    @property
    def hub_url(self) -> str | None:
        """The demo leaves the real home alone."""
        return None if self.demo else self.homeassistant.url

    @property
    def uses_broker(self) -> bool:
        """With none named it is this machine's, unless Home Assistant is all there is."""
        return bool(self.broker or self.devices or not self.hub_url)

    @property
    def state_folder(self) -> Path:
        """What is taught or set in the demo must not reach the real home."""
        folder = paths.state_folder(self.name)
        return folder / "demo" if self.demo else folder

    def fault(self, key: str, fix: object) -> HousecallError:
        """For what only shows to be wrong once the parts are put together."""
        return HousecallError(f"{self._file or 'settings'}: {key}: {str(fix).rstrip('.')}.")
