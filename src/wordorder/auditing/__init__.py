"""Likely annotation errors: the sentences that the rest of their treebank contradicts."""

from wordorder.auditing.auditor import audit
from wordorder.auditing.entries import Audit

__all__ = ["Audit", "audit"]
