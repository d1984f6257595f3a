"""Functions as students write them, each with the arguments that a driver would give it."""

LINE = "[ones(20, 1), 5 + mod((1:20)' * 7.31, 17)], 3 * sin(1:20)' + (1:20)' / 2"
HOUSES = "[852 + mod((1:30)' * 1777, 3600), 1 + mod((1:30)' * 7, 5)]"
PRICES = "169900 + 1000 * mod((1:30)' * 211, 500)"
MARKS = "[ones(24, 1), 30 + mod((1:24)' * [17.3, 29.9], 68)]"
PASSED = "double(mod((1:24)', 3) > 0)"
POINTS = "3 + 2 * sin((1:18)' * [1.3, 2.9])"

FUNCTIONS = {
    "computeCost": (
        f"{LINE}, [-1; 2]",
        """function J = computeCost(X, y, theta)
m = length(y);
errors = X * theta - y;
J = sum(errors .^ 2) / (2 * m);
end""",
    ),
    "twoTermCost": (
        f"{LINE}, [-1; 2]",
        """function J = twoTermCost(X, y, theta)
J = 0;
for i = 1:length(y)
  J = J + (theta(1) + theta(2) * X(i, 2) - y(i)) ^ 2;
end
J = J / (2 * length(y));
end""",
    ),
    "gradientDescent": (
        f"{LINE}, [0; 0], 0.01, 1500",
        """function [theta, J_history] = gradientDescent(X, y, theta, alpha, num_iters)
m = length(y);
J_history = zeros(num_iters, 1);
for iter = 1:num_iters
  theta = theta - alpha / m * (X' * (X * theta - y));
  J_history(iter) = computeCost(X, y, theta);
end
end""",
    ),
    "featureNormalize": (
        HOUSES,
        """function [X_norm, mu, sigma] = featureNormalize(X)
mu = mean(X);
sigma = std(X);
X_norm = (X - mu) ./ sigma;
end""",
    ),
    "normalEqn": (
        f"[ones(30, 1), {HOUSES}], {PRICES}",
        "function theta = normalEqn(X, y)\ntheta = pinv(X' * X) * X' * y;\nend",
    ),
    "sigmoid": (
        "[-3 0 2.5; 1 -0.5 8]",
        "function g = sigmoid(z)\ng = 1 ./ (1 + exp(-z));\nend",
    ),
    "costFunctionReg": (
        f"[-24; 0.2; 0.2], {MARKS}, {PASSED}, 1",
        """function [J, grad] = costFunctionReg(theta, X, y, lambda)
m = length(y);
h = sigmoid(X * theta);
rest = [0; theta(2:end)];
J = -(y' * log(h) + (1 - y)' * log(1 - h)) / m + lambda / (2 * m) * (rest' * rest);
grad = (X' * (h - y) + lambda * rest) / m;
end""",
    ),
    "predict": (
        f"[-24; 0.2; 0.2], {MARKS}",
        "function p = predict(theta, X)\np = sigmoid(X * theta) >= 0.5;\nend",
    ),
    "predictOneVsAll": (
        f"cos((1:4)' * (1:3)), {POINTS}",
        """function p = predictOneVsAll(all_theta, X)
[~, p] = max([ones(size(X, 1), 1), X] * all_theta', [], 2);
end""",
    ),
    "nnCost": (
        f"sin(1:32)' / 5, 2, 4, 4, {POINTS}, 1 + mod((1:18)', 4), 3",
        """function J = nnCost(params, inputs, hidden, labels, X, y, lambda)
Theta1 = reshape(params(1:hidden * (inputs + 1)), hidden, inputs + 1);
Theta2 = reshape(params(1 + hidden * (inputs + 1):end), labels, hidden + 1);
m = size(X, 1);
h = sigmoid([ones(m, 1), sigmoid([ones(m, 1), X] * Theta1')] * Theta2');
Y = eye(labels)(y, :);
J = -sum(sum(Y .* log(h) + (1 - Y) .* log(1 - h))) / m;
J += lambda / (2 * m) * (sumsq(Theta1(:, 2:end)(:)) + sumsq(Theta2(:, 2:end)(:)));
end""",
    ),
    "polyFeatures": (
        "[-15.9; -29.2; 36.2; 37.5; -48.1; 8.9], 8",
        """function X_poly = polyFeatures(X, p)
X_poly = zeros(numel(X), p);
for k = 1:p
  X_poly(:, k) = X .^ k;
end
end""",
    ),
    "gaussianKernel": (
        "[1 2 1], [0 4 -1], 2",
        """function sim = gaussianKernel(x1, x2, sigma)
sim = exp(-sum((x1(:) - x2(:)) .^ 2) / (2 * sigma ^ 2));
end""",
    ),
    "findClosestCentroids": (
        f"{POINTS}, [3 3; 5 2; 1 4]",
        """function idx = findClosestCentroids(X, centroids)
idx = zeros(size(X, 1), 1);
for i = 1:size(X, 1)
  [~, idx(i)] = min(sum((centroids - X(i, :)) .^ 2, 2));
end
end""",
    ),
    "computeCentroids": (
        f"{POINTS}, 1 + mod((1:18)', 3), 3",
        """function centroids = computeCentroids(X, idx, K)
centroids = zeros(K, size(X, 2));
for k = 1:K
  centroids(k, :) = mean(X(idx == k, :));
end
end""",
    ),
    "estimateGaussian": (
        POINTS,
        """function [mu, sigma2] = estimateGaussian(X)
mu = mean(X)';
sigma2 = sum((X - mu') .^ 2)' / size(X, 1);
end""",
    ),
    "entropy": (
        "[0.1 0.2 0.3 0.4]",
        "function H = entropy(p)\nH = -sum(p .* log2(p));\nend",
    ),
    "horner": (
        "[2 -3 0 5], 1.5",
        """function y = horner(c, x)
y = 0;
for k = 1:length(c)
  y = y * x + c(k);
end
end""",
    ),
    "solveSystem": (
        "[4 1 0; 1 3 1; 0 1 2], [1; 2; 3]",
        "function x = solveSystem(A, b)\nx = A \\ b;\nend",
    ),
    "fib": (
        "10",
        """function f = fib(n)
f = 0;
next = 1;
for k = 1:n
  [f, next] = deal(next, f + next);
end
end""",
    ),
    "simpson": (
        "@(x) x .^ 2 + sin(x), 0, 2, 10",
        """function area = simpson(f, a, b, n)
x = linspace(a, b, 2 * n + 1);
y = f(x);
area = (b - a) / (6 * n) * (y(1) + y(end) + 4 * sum(y(2:2:end)) + 2 * sum(y(3:2:end - 1)));
end""",
    ),
    "describe": (
        "[3.5 1.25 9 4], 'marks'",
        """function s = describe(v, label)
s.label = upper(label);
s.range = [min(v), max(v)];
s.count = numel(v);
printf('%s: %d values, largest %.2f\\n', label, s.count, max(v));
end""",
    ),
    "roundAll": ("[0.2 1.7 3.1]", "function r = roundAll(x)\nr = round(x);\nend"),
    "logistic": (
        "0.3, 3.9, 200",
        """function x = logistic(x, r, steps)
for k = 1:steps
  x = r * x * (1 - x);
end
end""",
    ),
}


def write_folder(folder):
    for name, (_, source) in FUNCTIONS.items():
        (folder / f"{name}.m").write_text(source + "\n")
    return folder
