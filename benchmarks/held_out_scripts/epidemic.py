import matplotlib.pyplot as plt
import numpy as np

S, sick, R = 990, 10, 0
history, lockdown_days = [], 0
for _ in range(180):
    is_locked = sick > 120
    lockdown_days += is_locked
    new_cases = (0.12 if is_locked else 0.32) * S * sick / 1000
    S, sick, R = S - new_cases, 0.9 * sick + new_cases, R + 0.1 * sick
    history.append(sick)
print(f"Peak: {np.max(history):.2f} (day {np.argmax(history) + 1}); lockdown: {lockdown_days} days")
plt.semilogy(np.arange(1, 181), history)
plt.xlabel("day")
plt.ylabel("infected")
