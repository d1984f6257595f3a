function plotData(X, y)
% Draw positive examples as plus signs and negative ones as circles. X is m x 2 and y is m x 1.
plot(X(y == 1, 1), X(y == 1, 2), 'k+', X(y == 0, 1), X(y == 0, 2), 'ro');
xlabel('x_1');
ylabel('x_2');
end
