% Scalars and matrices choose between integer, fixed and exponent forms.
scalars = [pi -pi 100.5 12345.678 99999.5 0.001234 0.01234 0.1 1234567 12345678 -0 9.99999 1e100];
for x = [scalars NaN Inf -Inf str2double('NA')]
  x
end
a = [1 2; 3 4]
a = [-10 1]
a = [999999 1]
a = [1234567 1]
a = [-1.5 2; 0 1e-10]
a = [999.5 0.1]
a = [1000.5 1]
a = [1.5 0.01]
a = [10.5 0.01]
a = [NaN 1 -Inf]
a = [NaN 1.5 0]
a = [1 + 1e-10, 2]
a = [-9.99999 1.5]
a = [1e-300 -1e100]
a = [(1:9) * 1.5; 1:9]
a = [1:22; 1:22]
a = reshape(sin(1:240), 120, 2)
a = reshape(exp(-120:119), 120, 2) .* [0 -1]
a = uint8(reshape(1:240, 120, 2))
% Ranges are a little wider than matrices, until they are written to.
r = 0:0.5:2
r(2) = 7
r = 1:4:11
r = -5:5
r = 0:0.001:0.003
r = 1:0
% Complex, single, integer and logical values.
z = 1 + 2i
z = -1.5 - 0.01i
z = 1000.5 + 1i
z = complex(0, 0)
z = complex(1, -Inf)
z = [1.5 + 2i, -30; 0, 1i]
z = [1:12] * 1i + 1
s = single(pi)
s = single([pi 100])
n = int8(-5)
n = int8([1 -20; 3 4])
n = uint8(1:30)
n = int32([0 -Inf])
b = true
b = true(2, 30)
% Special matrices.
d = eye(3)
d = diag([1.5 -200])
d(1, 2) = 1
d = eye(2) * (1 + 1i)
[L, U, p] = lu([1 2; 3 4]);
p
% Empties and pages.
e = []
e = zeros(0, 3)
e = int8([])
e = zeros(0, 3, 2)
m = reshape(1:8, 2, 2, 2) * 1.5
m = cat(3, 1, 2.5)
m = int8(reshape(1:8, 1, 2, 2, 2) * 15)
m = true(1, 2, 2)
disp(pi); disp([1.5 2]); disp(1:30); disp([]); disp(zeros(0, 3)); disp(eye(2));
disp(ones(1, 2, 2)); disp(int8([1 2])); disp(true); disp(1 + 1i);
text = disp(5)
fdisp(stdout, [1 2]);
display(5)
