"""Spoken turns."""
