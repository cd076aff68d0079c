"""The model that a table of the settings names."""

from housecall.models.ollama_server import OllamaModel
from housecall.models.server import Model
from housecall.settings.models import LanguageModelSettings


def open_model(settings: LanguageModelSettings) -> Model:
    if settings.api == "ollama":
        return OllamaModel(settings)
    from housecall.models.anthropic_style import AnthropicStyle
    from housecall.models.endpoint import EndpointModel
    from housecall.models.openai_style import OpenAIStyle

    return EndpointModel(settings, OpenAIStyle() if settings.api == "openai" else AnthropicStyle())
