"""`HOST:PORT`, as people write it."""

from urllib.parse import urlsplit

from pydantic import AfterValidator


def host_and_port(address: str, usual_port: int = 0) -> tuple[str, int]:
    """Raises `ValueError`."""
    fix = f"give HOST:PORT, such as 192.168.1.20:{usual_port}"
    try:
        parts = urlsplit(f"//{address.strip().lower().removeprefix('tcp://').rstrip('/')}")
        host, port = parts.hostname or "", usual_port if parts.port is None else parts.port
        host.encode("idna")
    except ValueError:
        raise ValueError(fix) from None
    if not (host and port) or parts.path or parts.query or "@" in parts.netloc or any(map(str.isspace, host)):
        raise ValueError(fix)
    return host, port


def format_address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def address_with_port(usual_port: int) -> AfterValidator:
    return AfterValidator(lambda address: format_address(*host_and_port(address, usual_port)))
