"""Scoring models, and examples to train them on."""
