"""A field grammar in the formats of other tools."""

from wordorder.exports.formats import export

__all__ = ["export"]
