"""The model that a table of the settings names."""

from housecall.models.endpoint import EndpointModel
from housecall.models.ollama_server import OllamaModel
from housecall.models.server import Model
from housecall.settings.models import LanguageModelSettings


def open_model(settings: LanguageModelSettings) -> Model:
    return OllamaModel(settings) if settings.api == "ollama" else EndpointModel(settings)
