"""A hesitant fuzzy soft set: for each patent and indicator, the degrees of merit that its judges hesitate between."""

from collections.abc import Sequence
from math import prod
from statistics import fmean


def hesitant_score(elements: Sequence[Sequence[float]], weights: Sequence[float]) -> float:
    """The score of one patent's elements under the hesitant fuzzy weighted average (Xia and Xu, 2011).

    The average holds 1 - Π(1 - degree)^weight for each way to pick one degree from every element, and the score is
    their mean. That mean factorises, so the picks need not be listed.
    """
    return 1 - prod(
        fmean((1 - degree) ** weight for degree in element) for element, weight in zip(elements, weights, strict=True)
    )
