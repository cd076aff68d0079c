"""ESPHome's voice devices, such as the Voice PE and the Atom Echo."""
