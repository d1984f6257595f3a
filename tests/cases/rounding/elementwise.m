% Powers, complex arithmetic and elementary functions, bit for bit, with Inf and NaN.
rand('state', 1);
v = rand(1, 300) * 3 - 1;
c = rand(300, 1) + 0.1;
A = rand(40, 30) - 0.3;
N = rand(5, 20, 12);
L = rand(9000, 3);
z = complex(rand(1, 40), rand(1, 40) - 0.5);
w = complex(rand(1, 40) - 0.5, rand(1, 40));
Z = complex(rand(20, 12), rand(20, 12));
s = single(v);
S = single(A);
zs = single(z);
p = v(1:12);
t = sort(c);
e = [0 -0 1 -2 Inf -Inf NaN 1e308 1e-310];
[er, ei] = meshgrid(e);
E = complex(er(:), ei(:));
F = E.';

show_bits(v .^ 2, v .^ 3, v .^ 4, v .^ -1, v .^ -2, v .^ -3, v .^ 7, c .^ 0.5, c .^ 1.5);
show_bits(v .^ 0.5, 2 .^ v, c .^ t, 10 .^ v, (-2) .^ v, s .^ 2, s .^ 3, s .^ 5, s .^ -2);
show_bits(single(c) .^ 0.3, v(2) ^ -1, power(v, 3), realpow(c, 3), pow2(v));
show_bits(v .^ round(v * 3), c .^ (0:5), (0.1:0.1:3) .^ 3, (0.1:0.1:3) .^ 2); % only in Octave 7
show_bits(1.1 .^ (0:20), 1.1 .^ (0:0.5:5), z(1) .^ (0:9), (-1.1) .^ (0:9)); % only in Octave 7
show_bits(nthroot(c, 5), nthroot(c, 3)); % only in Octave 7
show_bits(z .^ 2, z .^ 3, z .^ -1, z .^ -2, z .^ 0.5, z .^ w, 2 .^ z, (-2) .^ z, z .^ (1:40));
show_bits(z(1) ^ 5, z(1) ^ -3, z(1) ^ 0.3, z(1) ^ w(1), 2 ^ z(1), zs .^ 3, zs .^ 0.3, z .* w);
show_bits(z ./ w, 1 ./ z, z / 3, z * w(1), z / w(1), z(1) / w(1), 3 / w(1), zs .* zs);
show_bits(zs ./ single(w), abs(z), abs(z(1)), abs(zs), exp(z), log(z), log10(z), log2(z));
show_bits(sqrt(z), sin(z), cos(z), tan(z), tanh(z), sinh(z), asin(z), acos(z), atan(z), asinh(z));
show_bits(acosh(z), atanh(z), sign(z), angle(z), log(v), log10(v), log2(v), sqrt(v), asin(v));
show_bits(acos(v), acosh(v), atanh(v), log1p(v - 1));
show_bits(E .* F, E + F, E - F, E .* e, e ./ E, E ./ e, e - E, e + E, E .^ 2, E .^ 3, E .^ -1);
show_bits(E .^ 0.5, E .^ 0, E .^ e, e .^ E, E .^ (1 + i), abs(E), exp(E), sqrt(E), log(E));
show_bits(sin(E), cos(E), tan(E), tanh(E), sign(E), angle(E), E * 2, E * 2i, -E, E < 1, E == 1);
show_bits(max(E, 1), max(E), min(E), sort(E), single(E) .* single(F), single(E) ./ single(F));
show_bits(cumsum(E), 1i * e, e * 1i, e + 1i, Inf * i, (1 + i) / 0, abs(complex(Inf, NaN)));
show_bits(round(E)); % only in Octave 7
show_bits(arrayfun(@(x) x * x, E), arrayfun(@(x) x ^ 2, E), arrayfun(@(x) 1 / x, E));
show_bits(arrayfun(@(x) x / (2 + i), E), arrayfun(@(x) abs(x), E));
show_bits(arrayfun(@(x) x * (1 + 2i), E), arrayfun(@(x) x ^ -2, E), arrayfun(@(x) sqrt(x), E));
show_bits(arrayfun(@(x) exp(x), E));
show_bits(tanh(v), erf(v), erfc(v), cbrt(v), exp(v), exp(s), sin(s), log(single(c)), tanh(s));
show_bits(sinh(v), cosh(v), tan(v), atan2(v, 2), atan2(s, 2), hypot(v, 2), hypot(s, 2), sec(v));
show_bits(cot(v), coth(v), sech(v), rad2deg(v));
show_bits(gamma(c * 9), gamma(c(1) * 9), arrayfun(@gamma, v * 5)); % only in Octave 7
show_bits(gamma([-1 0 -0 -Inf Inf NaN 171 172]), gammaln(c * 9)); % only in Octave 7
show_bits(gammaln(v * 4), beta(c, t), betaln(c, t), factorial(0:170)); % only in Octave 7
show_bits(factorial(25), nchoosek(60, 25), bincoeff(40, 0:40), sind(v * 100)); % only in Octave 7
show_bits(cosd(v * 100), tand(v * 100), asind(c / 2), atand(v), sinc(v)); % only in Octave 7
show_bits(deg2rad(v)); % only in Octave 7
show_bits(idivide(int8(-128:127), int8(7)), idivide(int8(-128:127), int8(-7))); % only in Octave 7
show_bits(idivide(int8(-128:127), int8(7), 'floor')); % only in Octave 7
show_bits(idivide(int8(-128:127), int8(-7), 'floor')); % only in Octave 7
show_bits(idivide(int8(-128:127), int8(7), 'ceil')); % only in Octave 7
show_bits(idivide(int8(-128:127), int8(-7), 'ceil')); % only in Octave 7
show_bits(idivide(uint8(0:255), uint8(10))); % only in Octave 7
show_bits(idivide(uint8(0:255), uint8(10), 'ceil'), idivide(int8(-9:9), 2.5)); % only in Octave 7
show_bits(min(E, 1), max(1, E));
