% Operands of mixed classes, 64-bit integers, overflow and strided arrays, bit for bit.
rand('state', 5);
v = rand(1, 200) * 3 - 1;
c = rand(200, 1) + 0.1;
A = rand(30, 30) - 0.3;
z = complex(rand(1, 40), rand(1, 40) - 0.5);
w = complex(rand(1, 40) - 0.5, rand(1, 40));
s = single(v);
p = v(1:20);
x = v(3);
y = c(2);
u = z(1);
a = int64([5 -7 0 100]);
b = int64(9007199254740993);
d = [0.5 -0.5 NaN 2^63 -2^63 2^64]';
M = intmax('int64');
E = complex([0 1 Inf -Inf NaN 1e200], [Inf 1e200 1 0 2 1e200]);

show_bits(filter(p, 1, v), filter(p, 2, s), filter(p, 1, [1 Inf 2 zeros(1, 30)]), log10(v));
show_bits(log2(v), int64(5) * -0.5, a / NaN);
show_bits([a M -M-1] .* d, [a M -M-1] < d, d >= [a M -M-1], [a M -M-1] == d); % only in Octave 7
show_bits(uint64([0 5 Inf]) > d, d - uint64([0 5]), lcm(b, int64(2))); % only in Octave 7
show_bits(gcd(b, b), idivide([b -b], int64(7)), idivide(b, int64(-7), 'ceil')); % only in Octave 7
show_bits(NaN - uint64(0), M / -2, M > 2^63); % only in Octave 7
show_bits(u * z, z' .* w', z * 3, 3 * z, z / y, y / u, z + x, x - z, u ^ 2, u ^ 3, exp(1i * v));
show_bits(exp(-1i * 2 * pi * v / 7), exp(1i * x) * z, exp(u) * u, 1i * v, v * 1i + v);
show_bits(sqrt(x - 5) * u, (-x + sqrt(x^2 - 40)) / (2 * y), sqrt(v) .^ 2, sqrt(v) / 3);
show_bits(log(v) * 3, (1 + 2i) * (3 - 1i) / (0.1 + 7i), (0.1 + 0.2i) ^ 7, 1i ^ 2, 1i ^ 0.5);
show_bits((-8) ^ (1/3), e ^ (1i * pi), e .^ (1i * v), sum(abs(z) .^ 2), diag(z) * w.');
show_bits(z * diag(w), bsxfun(@times, z, w.'), bsxfun(@power, c, 3), bsxfun(@power, c, [2 3]));
show_bits(bsxfun(@rdivide, z, w.'), c .^ [2 3 -1 0.5], x .^ [2 3 -1], c(1:1) .^ 3, c(c > 5) .^ 3);
show_bits((1:5) .^ 2, (1:5) .^ -2, 2 .^ (1:60), 10 .^ -(1:20), 10 ^ -5, 0.1 ^ 3, 3 ^ -2);
show_bits((v > 0) .^ 3, s .^ c(1), 2 .^ s, s .^ s);
show_bits(mean(z .* w)); % only in Octave 7
show_bits(E * 2, E / 2, E .* E, E + 1, 1 - E, 1i * E, E', real(E) + 1i * imag(E), Inf * 1i);
show_bits(1i * NaN, Inf + 1i * Inf, 1 / (0 * 1i), 1i / 0, (1e308 + 1e308i) * 10);
show_bits((1e308 + 1e308i) * (10 + 1i), abs(1.5e308 + 1.5e308i), exp(1000 + 1i));
show_bits(exp(1000 * (1 + 1i)), sqrt(-Inf), 0 ^ 1i, 0 ^ (1 + 1i), (1e200i) ^ -2, sum(E(1:2)));
show_bits(sumsq(E), norm(E(1:2)), isnan(E), isinf(E), cosh(E), atan(E), asin(E), conj(E));
show_bits(polyval([1 2 3], E), E .^ 4, 2 .^ E, hypot(E, 1), log10(E), E(2) * E(6), E(6) / 1e-200);
show_bits(1 / E(3), abs(E(5)));
show_bits(mean(E), prod(E(2:3)), var(z, 1)); % only in Octave 7
show_bits(sum(A(:, 1:2:end), 2), sum(A(end:-1:1, :)), sum(A(3, :)));
show_bits(sum(permute(reshape(A, 10, 9, 10), [3 1 2]), 2), sum(repmat(c, 1, 3)), sum(v > 0));
show_bits(sum(1 ./ (1:5000)), sum(single(0.1) * ones(1, 10000)), cumsum(0.1 * ones(1, 50)));
show_bits(trace(A), norm(A(:)), norm(c - v'));
show_bits(mean(v > 0), sum(round(v * 1e16)), prod(A(:)' + 1), prod(1:25)); % only in Octave 7
show_bits(prod(prod(A + 1)), mean(1:10), mean(0:0.1:5), mean(single(A), 2)); % only in Octave 7
show_bits(std(1:10), std(s, 1), histc(v, -1:0.1:2), sum(0.1:0.1:5)); % only in Octave 7
show_bits((0:0.1:5) * 3, (0:0.1:5) + 0.7, -(0:0.1:1), (0:0.1:5) / 3); % only in Octave 7
show_bits(2 * pi * (0:0.01:1), sin(2 * pi * (0:0.01:1)), 3 - (0:0.1:5)); % only in Octave 7
show_bits(norm(A, 'rows'), norm([A; A], 'rows'), norm(single([A A]), 'columns'));
show_bits(norm([z; w; 0*z; z], 'columns'));
show_bits(norm([zeros(2, 40); [Inf NaN Inf zeros(1, 37)]; [Inf 1 NaN 2 zeros(1, 36)]], 'columns'));
show_bits(rem(b, 7.5), b * 3, b / 2, 1e18 / b, b - 0.5, b + b, b * true, b + single(1));
show_bits(b * [1 0.3], uint64(3) - 5, b / 0, uint8(200) + 100);
show_bits(mod(b, 10), mod(-b, 10), mod(uint64(7), 0), mod(b, NaN)); % only in Octave 7
show_bits(polyval([], z), polyval(single(2), z), polyval([1 2], s));
show_bits(idivide(int8(-2:2), int8(0)), idivide(int8(-2:2), int8(0), 'floor')); % only in Octave 7
show_bits(idivide(int8(-2:2), int8(0), 'ceil')); % only in Octave 7
