"""Ollama, and models for it."""
