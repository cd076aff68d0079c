"""From text to tagged parts, each in one sense."""
