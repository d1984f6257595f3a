import numpy as np


def pendulum(force, dt, steps):
    angle, speed = 0.2, 0
    for k in range(1, steps + 1):
        drive = force * np.sin(k * dt / 1.5)
        speed += dt * drive - dt * (speed / 2 + np.sin(angle))
        angle += dt * speed
    return angle
