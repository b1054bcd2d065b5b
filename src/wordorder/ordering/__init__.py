"""Putting unordered trees in order: counting, listing, preferences and the best order."""

from wordorder.ordering.generation import all_orders, best_orders, count_orders, order, sample_orders
from wordorder.ordering.jobs import load
from wordorder.ordering.judging import Judgement, Judgements, judge, judgements
from wordorder.ordering.results import Choice, Order, OrderCount, Orders
from wordorder.ordering.training import learn_preferences

__all__ = [
    "Choice",
    "Judgement",
    "Judgements",
    "Order",
    "OrderCount",
    "Orders",
    "all_orders",
    "best_orders",
    "count_orders",
    "judge",
    "judgements",
    "learn_preferences",
    "load",
    "order",
    "sample_orders",
]
