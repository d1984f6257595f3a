1;

function samples()
  a = pi
  a = -100.5
  a = 5
  a = 0
  a = 1e-5
  a = [pi -100.5 0 NaN]  % only in Octave 7
  a = [1 2]
  a = [0.5 0.25]
  a = 0:0.5:1
  a = pi + 1i
  a = [pi + 1i, 2]
  a = single([pi 2])
  a = int8([1 2])
  a = eye(2) * pi
end

format long
samples();
format short g
samples();
format long g
samples();
format short e
samples();
format long e
samples();
format rat
samples();
format bank
samples();
format
output_precision(8);
samples();
disp(output_precision());
format short
format compact
a = [1:9] * 1.5
c = {1, [1 2], struct('a', {{1}}, 'b', struct('c', [1 2]))}
m = ones(1, 2, 2)
format loose
a
