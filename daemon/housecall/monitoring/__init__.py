"""The house speaks up: alerts, and what it knows of batteries, power and the last change."""
