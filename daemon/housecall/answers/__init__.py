"""Exact answers: sums, units, times, dates and chance."""
