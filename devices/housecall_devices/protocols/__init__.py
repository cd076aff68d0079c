"""The ways in which devices become known. Each gives drivers, and none touches the broker."""
