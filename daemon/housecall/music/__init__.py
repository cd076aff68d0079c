"""Finding music by what was said, and the players that Housecall works itself."""
