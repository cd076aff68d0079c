"""Each feature adds its tools, readers and services here."""
