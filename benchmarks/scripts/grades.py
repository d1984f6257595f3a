import numpy as np

names = ["Ana", "Bo", "Cy", "Di", "Ed", "Flo"]
scores = np.array([71, 90, 58, 80, 60, 97])
passed = 0
for k in range(len(scores)):
    if scores[k] >= 90:
        label = "excellent"
    elif scores[k] >= 60:
        label = "fair"
    else:
        label = "poor"
    passed += scores[k] >= 60
    print(f"{names[k]}: {scores[k]} points, {label}")
best = scores.argmax()
print("The winner is", names[best], scores[best])
print("above target" if scores.mean() > 75 else "below target")
print("Standard deviation:", scores.std(ddof=1))
