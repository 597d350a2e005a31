"""The `framediff` command. This package has no Python API."""
