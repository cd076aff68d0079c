"""Sentences with two requests, or with an order and its condition."""
