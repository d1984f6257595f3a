% Scripts in which the last bit, or a 64-bit value, decides what is printed.

v = [1.1 2.3 0.7];
printf('%d ', v.^3 == v.*v.*v); printf('\n');
x = [0.3 0.2];
for k = 1:200, x = 2.9*x - 3.9*x.^3; end
printf('%.4f ', x); printf('\n');

[X, Y] = meshgrid(-2:0.5:2);
c = X + 1i*Y;
z = zeros(size(c));
for k = 1:30
  z = z.^2 + c;
end
printf('%d escaped\n', nnz(abs(z) > 2));

printf('%d\n', int64(9007199254740993));

p = ones(1, 10) / 10;
t = sum(p);
if t == 1, printf('equal\n'); else, printf('not equal\n'); end
printf('%d %d\n', sum(p) < 1, floor(sum(p)));

printf('%.4f\n', sum(single(0.1) * ones(1, 10000)));

n = factorial(25); r = 0;
while n > 0
  r = r + mod(n, 10);
  n = floor(n / 10);
end
printf('%d\n', r);

show_bits(int64(-9007199254740993), uint64(18446744073709551614), 0x7FFFFFFFFFFFFFFEs64);
printf('%d\n', int64(5) + NaN); % only in Octave 7
h = [2^53 2^53+2 1e17+16 3e20 -1e22 1e300]; m = [10 7 -3 0.1 2^53 0 Inf]';
show_bits(mod(h, m), rem(h, m), arrayfun(@(x) mod(x, 10), h), arrayfun(@floor, h / 10));
