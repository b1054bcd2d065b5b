"""Optimality Theory and its weighted relatives: tableaux, learners and diagnosis."""
