% Cells, struct arrays, globals, handles, complex values and integer classes have types.
global rate
rate = 0.5;
step = rate * 2;
layers = {zeros(2, 3), zeros(3, 3)};
weights = layers{2};
points(2).x = 1.5;
x = points(2).x;
pixels = uint8([10 20]) + 1.5;
root = sqrt(-4);
square = @(v) v .^ 2;
area = square(3);
