import math


def projectile(speed, angle, drag):
    x = y = peak = 0
    vx, vy = speed * math.cos(angle), speed * math.sin(angle)
    for _ in range(400):
        vx -= 0.02 * drag * vx
        vy -= 0.02 * (drag * vy + 9.81)
        x, y = x + 0.02 * vx, y + 0.02 * vy
        peak = max(peak, y)
        if y < 0:
            break
    return x, peak
