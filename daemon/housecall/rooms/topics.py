"""Which topics all daemons share, and which are one room's own."""

from dataclasses import dataclass

from housecall_devices.orders import Message


@dataclass(frozen=True, slots=True)
class Topics:
    prefix: str
    name: str | None

    def shared(self, leaf: str) -> str:
        return f"{self.prefix}/{leaf}"

    def own(self, leaf: str) -> str:
        return self.shared(f"rooms/{self.name}/{leaf}" if self.name else leaf)

    def status(self, status: str) -> Message:
        return Message(self.own("status"), status)
