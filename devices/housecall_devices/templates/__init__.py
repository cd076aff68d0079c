"""Jinja templates from the settings or the broker, run within limits."""

from housecall_devices.templates.fault import TemplateFault
from housecall_devices.templates.template import PayloadTemplate, Template

__all__ = ["PayloadTemplate", "Template", "TemplateFault"]
