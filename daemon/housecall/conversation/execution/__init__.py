"""Carries cleared calls out: now, later, or in reverse."""
