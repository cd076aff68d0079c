"""Telling devices apart: the names that users give, those that clash, and blinking a light."""
