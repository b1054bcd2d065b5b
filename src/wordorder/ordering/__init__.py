"""Putting unordered trees in order: counting, listing, preferences and the best order."""

from wordorder.ordering.generation import all_orders, best_orders, count_orders, order, sample_orders
from wordorder.ordering.judging import Judgement, Judgements, judge, judgements
from wordorder.ordering.parsing import all_analyses
from wordorder.ordering.results import Choice, Order, OrderCount, Orders
from wordorder.ordering.training import learn_preferences

__all__ = [
    "Choice",
    "Judgement",
    "Judgements",
    "Order",
    "OrderCount",
    "Orders",
    "all_analyses",
    "all_orders",
    "best_orders",
    "count_orders",
    "judge",
    "judgements",
    "learn_preferences",
    "order",
    "sample_orders",
]
