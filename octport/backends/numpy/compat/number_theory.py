"""Prime numbers."""

import math

import numpy as np
from numpy.typing import ArrayLike


def primes(n: int) -> np.ndarray:
    """The primes up to `n`."""
    is_prime = np.arange(max(n, 1) + 1) >= 2
    for divisor in range(2, math.isqrt(max(n, 1)) + 1):
        if is_prime[divisor]:
            is_prime[divisor * divisor :: divisor] = False
    return np.flatnonzero(is_prime)


def isprime(x: ArrayLike) -> np.ndarray:
    """Whether each element is prime."""
    x = np.asarray(x)
    is_prime = x >= 2
    for divisor in primes(math.isqrt(int(x.max(initial=0)))):
        is_prime &= (x % divisor != 0) | (x == divisor)
    return is_prime


def factor(n: int) -> np.ndarray:
    """The prime factors of `n` in ascending order; of 0 or 1, that number."""
    factors, divisor = [], 2
    while divisor * divisor <= n:
        if n % divisor:
            divisor += 1
        else:
            factors.append(divisor)
            n //= divisor
    return np.array([*factors, n])
