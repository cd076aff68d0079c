class TemplateFault(ValueError):
    """A template that is malformed, fails, or asks for too much."""


class MissingValue(TemplateFault):
    """The message lacks what the template reads. That is routine where many values share a topic."""
