from housecall.frontends.panel import Panel


async def announce(panel: Panel) -> None: ...
