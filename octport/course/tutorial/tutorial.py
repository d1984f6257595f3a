"""A first tour of Octave, in Python. It writes two files into the folder tutorial-output.

Functions of `oc` keep Octave's meaning; the comments say where NumPy's own differ.
"""

from pathlib import Path

import numpy as np

import octport as oc

# %% Ranges include their end. np.arange leaves it out, or not, depending on rounding
v = oc.colon(1, 0.1, 2)
t = oc.colon(0, 0.01, 0.98)
print("v =", oc.mat2str(v, 4))
print(f"t has {t.size} entries and ends at {t[0, -1]:g}")

# %% What is in the workspace
oc.who()
oc.whos("t", "v")

# %% Folders and files
Path("tutorial-output").mkdir(exist_ok=True)
oc.cd("tutorial-output")
folder = Path(oc.pwd()).name
oc.save("new.dat", "v")
print(f"The folder {folder} holds {oc.ls('*.dat', nargout=1)}")
del v
v = oc.load("new.dat").v
print(f"v is back, with {v.size} entries")

# %% Making matrices: one size means a square, where np.zeros(2) is a vector
print("zeros(2) =", oc.mat2str(oc.zeros(2)))
print("ones(2, 3) =", oc.mat2str(oc.ones(2, 3)))
print("eye(3) =", oc.mat2str(oc.eye(3)))
oc.rand("state", 1)
print("rand(1, 3) =", oc.mat2str(oc.rand(1, 3), 6))

# %% NumPy's operators work entry by entry, and @ is the matrix product
A = np.array([[1, 2], [3, 4], [5, 6]])
C = np.array([[3, 4], [2, 2]])
print("1 ./ C =", oc.mat2str(1 / C, 4))
print("C .* C =", oc.mat2str(C * C))
print("A * C =", oc.mat2str(A @ C))
print("A' =", oc.mat2str(A.T))
print("inv(C) =", oc.mat2str(oc.inv(C), 4))

# %% A singular matrix has no inverse, but it has a pseudo-inverse
S = np.array([[1, 2], [2, 4]])
print(f"S has rank {oc.rank(S):g}, and pinv(S) = {oc.mat2str(oc.pinv(S), 4)}")

# %% A loop, and its vectorised form. Python's subscripts start at 0
theta = np.array([1, 2, 3])
x = np.array([1, 0.5, 4])
total = 0.0
for j in [1, 2, 3]:
    total = total + theta[j - 1] * x[j - 1]
print(f"The loop gives {total:g}, and theta' * x gives {theta @ x:g}")

# %% Two curves in one plot, saved as a picture
oc.figure(1)
oc.plot(t, np.sin(2 * np.pi * 4 * t))
oc.hold("on")  # without this, the next plot would replace the first
oc.plot(t, np.cos(2 * np.pi * 4 * t), "r")
oc.xlabel("横坐标")
oc.ylabel("纵坐标")
oc.legend("线的定义", "cos")
oc.title("图片标题")
oc.print("-dpng", "waves.png")
oc.close()
oc.cd("..")

# %% Several figures, and several plots in one
oc.figure(1)
w = -6 + np.sqrt(10) * oc.randn(1, 10000)
oc.hist(w, 50)
oc.title("Normal draws with mean -6 and variance 10")

oc.figure(2)
oc.subplot(1, 2, 1)
oc.plot(t, np.sin(2 * np.pi * 4 * t))
oc.subplot(1, 2, 2)
oc.plot(t, np.cos(2 * np.pi * 4 * t))
oc.axis([0.5, 1, -1, 1])
