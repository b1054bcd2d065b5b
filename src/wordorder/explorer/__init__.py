"""The explorer and the report: every rule of a grammar with its evidence, as web pages."""

from wordorder.explorer.reports import report
from wordorder.explorer.server import Explorer, explore

__all__ = ["Explorer", "explore", "report"]
