"""Weather, web search and documents."""
