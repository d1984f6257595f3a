% What ends a diagonal matrix's special form, and other values whose display depends on context.
L = eye(2);
L(2, 1) = 0;
disp(L)
L = eye(2); L(2, 2) = 3
L = eye(2); L(4) = 3
L = eye(2); L(1, :) = [2 0]
L = eye(2); L(2, 1) = 1; L(2, 1) = 0
L = eye(3);
for i = 2:3, for j = 1:i - 1, L(i, j) = 0; end, end
L
P = eye(2)(:, [2 1]); P(1, 1) = 0

polyder([1 2 3], [1 5]) % only in Octave 7
product = polyder([1 2 3], [1 5])
maps = {containers.Map(), containers.Map([1 2], {3, 'a'})} % only in Octave 7
holder.map = containers.Map() % only in Octave 7

format rat
z = [pi + i, 0.5; 1e3, -0.001i] % only in Octave 7
y = single([pi 1e-3]) % only in Octave 7
k = int32([30000 -4])
