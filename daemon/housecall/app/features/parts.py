"""What a feature is given to add itself to: it offers tools and services."""

from dataclasses import dataclass

from housecall.app.house import House
from housecall.calls.function import Function
from housecall.conversation.assistant import Assistant, Service
from housecall.settings.root import Settings
from housecall.understanding.interpreter import Surroundings


@dataclass(frozen=True, slots=True)
class Parts:
    settings: Settings
    house: House
    catalog: dict[str, Function]
    services: dict[str, Service]
    assistant: Assistant
    surroundings: Surroundings
    is_daemon: bool  # if not, the process ends after a turn or two

    def offer(self, *functions: Function) -> None:
        for function in functions:
            if self.catalog.setdefault(function.name, function) is not function:
                raise self.settings.fault("functions", f"{function.name} is built in: give yours another name")

    def serve(self, name: str, service: Service) -> None:
        assert name not in self.services, name
        self.services[name] = service
