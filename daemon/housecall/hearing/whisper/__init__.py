"""Whisper: its windows, tokens and guesses."""
