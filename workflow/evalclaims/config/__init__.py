"""Typed settings, which refuse typos."""
