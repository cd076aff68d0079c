from housecall.frontends.panel import Panel


async def serve_page(panel: Panel) -> None: ...
