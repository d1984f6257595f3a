import numpy as np

x = np.arange(1, 10)
y = np.array([2.1, 3.9, 6.2, 7.8, 19, 12.1, 13.8, 16.3, 17.9])
errors = y - np.polyval(np.polyfit(x, y, 1), x)
is_inlier = np.abs(errors) < 2 * np.std(errors, ddof=1)
for i in range(len(x)):
    if not is_inlier[i]:
        print(f"point {i + 1} is an outlier")
slope, intercept = np.polyfit(x[is_inlier], y[is_inlier], 1)
print("intercept", intercept, "slope", slope)
unexplained = np.sum((y - intercept - slope * x)[is_inlier] ** 2)
print("r2", 1 - unexplained / np.sum((y[is_inlier] - np.mean(y[is_inlier])) ** 2))
