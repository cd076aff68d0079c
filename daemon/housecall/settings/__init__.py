"""Validated configuration, one section for each part."""
