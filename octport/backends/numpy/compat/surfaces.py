"""Sample surfaces."""

import numpy as np


def sphere(n: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The coordinates of `n` by `n` faces on the unit sphere."""
    longitude, latitude = np.meshgrid(
        np.linspace(0, 2 * np.pi, n + 1), np.linspace(-np.pi / 2, np.pi / 2, n + 1)
    )
    radius = np.cos(latitude)
    return radius * np.cos(longitude), radius * np.sin(longitude), np.sin(latitude)


def cylinder(radii: np.ndarray, n: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The coordinates of a surface of revolution of height 1, with `n` points around it."""
    angle, height = np.meshgrid(np.linspace(0, 2 * np.pi, n + 1), np.linspace(0, 1, len(radii)))
    return radii[:, None] * np.cos(angle), radii[:, None] * np.sin(angle), height


def peaks(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """A sum of Gaussians with several maxima and minima."""
    return (
        3 * (1 - x) ** 2 * np.exp(-(x**2) - (y + 1) ** 2)
        - 10 * (x / 5 - x**3 - y**5) * np.exp(-(x**2) - y**2)
        - np.exp(-((x + 1) ** 2) - y**2) / 3
    )
