"""Make the sample data in octave_scripts/. It has the course's file names and none of its values.

Usage: python scripts/sample_data.py
"""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from scipy.io import savemat
from scipy.optimize import minimize

from octport.course.ex4 import nnCostFunction
from octport.course.ex6 import porterStemmer

ROOT = Path(__file__).parent.parent / "octave_scripts"
rng = np.random.default_rng(0)

SPAM = "click dollar dollarnumber free guaranteed httpaddr money offer prize unsubscribe winner"
WORK = "attached lecture meeting notes project question reviewing slides thanks tomorrow"
NEUTRAL = "and at emailaddr for from here is now number please the this to today we you your"
EMAIL = """Congratulations, you are today's <b>WINNER</b>!

Click here now for your FREE prize of $500: https://example.com/claim?id=17
This offer is guaranteed. To unsubscribe, write to prizes@example.com.
"""


def table(name: str, *columns: np.ndarray) -> None:
    np.savetxt(ROOT / name, np.column_stack(columns), "%.6g", ",")


def mat(name: str, **variables: np.ndarray) -> None:
    rounded = {key: np.round(value * 1.0, 4) for key, value in variables.items()}
    savemat(ROOT / name, rounded, do_compression=True, oned_as="column")


def regression() -> None:
    x = 4 + rng.gamma(2, 2.2, 50)
    table("ex1/ex1data1.txt", x.round(2), (1.3 * x - 3 + rng.normal(0, 2, 50)).round(2))
    area = rng.integers(800, 4000, 40)
    rooms = np.clip(np.round(area / 800 + rng.normal(0, 0.8, 40)), 1, 6)
    price = 60_000 + 120 * area + 9000 * rooms + rng.normal(0, 30_000, 40)
    table("ex1/ex1data2.txt", area, rooms, price.round(-2))

    sets = {}
    for name, m in [("", 14), ("val", 20), ("test", 20)]:
        x = rng.permutation(np.linspace(-40, 40, m)) * (0.9 if name else 1) + rng.normal(0, 1, m)
        sets |= {f"X{name}": x, f"y{name}": 9 * np.exp(x / 28) + rng.normal(0, 2, m)}
    mat("ex5/ex5data1.mat", **sets)


def classification() -> None:
    X = rng.uniform(30, 100, (70, 2)).round(1)
    table("ex2/ex2data1.txt", X, X @ [1, 0.8] + rng.normal(0, 10, 70) > 115)
    X = rng.uniform(-1, 1, (90, 2)).round(3)
    table("ex2/ex2data2.txt", X, np.hypot(*X.T) + rng.normal(0, 0.14, 90) < 0.7)

    y = np.arange(40) % 2
    X = rng.normal(0, 0.45, (40, 2)) + np.outer(y, [1.8, 1.4])
    mat("ex6/ex6data1.mat", X=np.vstack([X, [1.0, -0.3]]), y=np.append(y, 1))
    X = rng.random((150, 2))
    mat("ex6/ex6data2.mat", X=X, y=X[:, 1] > 0.5 + 0.25 * np.sin(9 * X[:, 0]))
    X = rng.uniform(-0.6, 0.6, (80, 2))
    y = X[:, 1] + rng.normal(0, 0.08, 80) > 2 * X[:, 0] ** 2 - 0.25
    mat("ex6/ex6data3.mat", X=X[:40], y=y[:40], Xval=X[40:], yval=y[40:])


def shrink(picture: Image.Image, side: int) -> np.ndarray:
    return np.asarray(picture.resize((side, side), Image.Resampling.BOX)).ravel("F")


def digit(label: int) -> np.ndarray:
    picture = Image.new("L", (64, 64))
    font = ImageFont.load_default(int(rng.integers(60, 72)))
    centre = tuple(rng.normal(32, 2.5, 2))
    ImageDraw.Draw(picture).text(centre, str(label % 10), 255, font, "mm", stroke_width=1)
    return (shrink(picture.rotate(rng.normal(0, 8)), 8) / 255).round(1)


def digits(exercise: str) -> None:
    y = np.repeat([10, *range(1, 10)], 15)
    X = np.array([digit(label) for label in y])
    start = rng.normal(0, 0.1, 12 * 65 + 10 * 13)
    params = minimize(nnCostFunction, start, (64, 12, 10, X, y, 1), "L-BFGS-B", True).x
    mat(f"{exercise}/{exercise}data1.mat", X=X, y=y)
    mat(
        f"{exercise}/{exercise}weights.mat",
        Theta1=params[: 12 * 65].reshape(12, 65, order="F"),
        Theta2=params[12 * 65 :].reshape(10, 13, order="F"),
    )


def emails() -> None:
    chances = {}  # of each word in other mail, and in spam
    for words, chance in [(SPAM, (0.12, 0.45)), (WORK, (0.4, 0.12)), (NEUTRAL, (0.5, 0.5))]:
        chances |= {porterStemmer(word): chance for word in words.split()}
    stems = sorted(chances)
    lines = [f"{place}\t{stem}\n" for place, stem in enumerate(stems, start=1)]
    (ROOT / "ex6/vocab.txt").write_text("".join(lines))
    (ROOT / "ex6/emailSample1.txt").write_text(EMAIL)
    y = np.arange(100) % 2
    X = np.zeros((100, 1899))
    X[:, : len(stems)] = rng.random((100, len(stems))) < np.array([*map(chances.get, stems)]).T[y]
    mat("ex6/spamTrain.mat", X=X[:60], y=y[:60])
    mat("ex6/spamTest.mat", Xtest=X[60:], ytest=y[60:])


def face() -> np.ndarray:
    picture = Image.new("L", (60, 60), 40)
    draw = ImageDraw.Draw(picture)
    width, eyes, mouth = rng.uniform([18, 19, 6], [28, 25, 15])
    draw.ellipse([30 - width, 2, 30 + width, 58], int(rng.integers(140, 240)))
    for x in (20, 40):
        draw.circle((x, eyes), 4, 0)
    draw.rectangle([30 - mouth, eyes + 18, 30 + mouth, eyes + 23], 0)
    return (shrink(picture, 10) + rng.normal(-120, 12, 100)).round()


def clusters() -> None:
    mat("ex7/ex7data1.mat", X=rng.multivariate_normal([4, 5], [[1.4, 0.9], [0.9, 1]], 40))
    centres = np.tile([[2, 5], [3.5, 1], [6.5, 3]], (30, 1))
    mat("ex7/ex7data2.mat", X=centres + rng.normal(0, 0.6, (90, 2)))
    mat("ex7/ex7faces.mat", X=np.array([face() for _ in range(150)]))

    sky = np.linspace([90, 150, 230], [240, 220, 190], 128)[:, None].repeat(128, axis=1)
    picture = Image.fromarray(sky.astype(np.uint8))
    draw = ImageDraw.Draw(picture)
    draw.line([0, 112, 128, 100], "saddlebrown", 8)
    draw.polygon([(8, 50), (44, 66), (36, 86)], "darkgreen")
    draw.ellipse([30, 50, 96, 104], "crimson")
    draw.ellipse([38, 60, 74, 84], "darkgreen")
    draw.polygon([(100, 36), (122, 46), (100, 52)], "orange")
    draw.circle((86, 44), 20, "crimson")
    draw.circle((92, 40), 4, "black")
    picture.resize((32, 32), Image.Resampling.BOX).save(ROOT / "ex7/bird_small.png")


def anomalies() -> None:
    for number, n in [(1, 2), (2, 6)]:
        X = rng.normal(0, 1, (180, n))
        odd = np.arange(180) % 30 == 0
        odd[120::10] = True
        X[odd] *= rng.uniform(4, 6, (odd.sum(), 1)) / np.linalg.norm(X[odd], axis=1, keepdims=True)
        X = 15 + 1.3 * X
        mat(f"ex8/ex8data{number}.mat", X=X[:120], Xval=X[120:], yval=odd[120:])


def ratings() -> None:
    X, Theta = rng.normal(0, 0.6, (30, 3)), rng.normal(0, 1.2, (20, 3))
    X[:, 0], Theta[:, 0] = rng.uniform(2, 4, 30), 1
    R = rng.random((30, 20)) < 0.6
    Y = R * np.clip(np.round(X @ Theta.T), 1, 5)
    savemat(ROOT / "ex8/ex8_movies.mat", {"Y": Y, "R": R}, do_compression=True)
    mat("ex8/ex8_movieParams.mat", X=X, Theta=Theta)


if __name__ == "__main__":
    regression()
    classification()
    digits("ex3")
    digits("ex4")
    emails()
    clusters()
    anomalies()
    ratings()
