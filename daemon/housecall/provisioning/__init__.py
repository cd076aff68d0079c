"""Fetching, converting and trying the models."""
