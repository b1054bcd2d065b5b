"""Applying a grammar to ordered trees: fields, zones and violations."""
