"""Checks on topics. A broker hangs up on a client that uses a malformed one, which would cost the whole home."""

from typing import Annotated

from pydantic import AfterValidator

from housecall_devices import limits


def check_filter(topic: str) -> str:
    levels = topic.split("/")
    if not topic or not topic.replace("\u3000", "").replace("\xa0", "").isprintable():
        raise ValueError("a topic cannot be empty or hold control characters")
    if len(topic.encode()) > limits.TOPIC_BYTES or len(levels) > limits.TOPIC_LEVELS:
        raise ValueError(f"a topic can have at most {limits.TOPIC_BYTES} bytes and {limits.TOPIC_LEVELS} levels")
    if "#" in topic or any("+" in level and level != "+" for level in levels):
        raise ValueError("this topic cannot hold #, or + as part of a level")
    if topic.startswith("$") and not topic.startswith("$SYS/"):
        raise ValueError("topics that start with $ belong to the broker")
    return topic


def check_topic(topic: str) -> str:
    if "+" in topic or "#" in topic or topic.startswith("$"):
        raise ValueError("a topic to publish on cannot hold + or #, or start with $")
    return check_filter(topic)


Topic = Annotated[str, AfterValidator(check_topic)]
StateTopic = Annotated[str, AfterValidator(check_filter)]
