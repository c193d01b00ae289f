"""A typed client for Manual Slop's Hook API."""

from .client import ApiError, ApiHookClient, EventsExpired
from .connection import Connection, NotRunning

__all__ = ["ApiError", "ApiHookClient", "Connection", "EventsExpired", "NotRunning"]
