"""Housecall. The public Python surface is `function` and `Handle`, with which users add functions of their own."""

from housecall.extension import Handle, function

__all__ = ["Handle", "function"]
