import numpy as np


def main():
    rng = np.random.default_rng(1)
    position, path, bounces = 0, np.zeros(200), 0
    for k in range(200):
        position += rng.uniform(-0.9, 1.1)
        if abs(position) > 3:
            position /= 2
            bounces += 1
        path[k] = position
    X = np.column_stack([np.ones(200), np.arange(1, 201)])
    print("intercept and slope:", np.linalg.lstsq(X, path)[0])
    high = np.flatnonzero(path > 2.5)
    return high


if __name__ == "__main__":
    main()
