% Octave parses an arguments block, and does not apply its validation.
1;
function y = twice(x, scale)
  arguments
    x (1,1) double {mustBePositive} % one number
    scale (1,1) double
  end
  y = 2 * x * nargin;
end
printf('%d\n', twice(4), twice([-1 2]));
