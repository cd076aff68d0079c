"""Each feature adds its tools and services here."""
