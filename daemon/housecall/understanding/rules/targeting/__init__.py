"""From mentions to devices, and from devices to a call's target."""
