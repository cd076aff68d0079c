"""`housecall schema`."""

import json


def schema() -> None:
    """Print a JSON Schema of the settings file, with which an editor checks and completes it."""
    from housecall.cli.schema.generation import settings_schema

    print(json.dumps(settings_schema(), indent=2, ensure_ascii=False))
