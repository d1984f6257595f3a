% A name is a variable, a builtin or the user's function, or else only the run can tell.
function y = name_resolution(x, use_max)
  y = [sum(x); twice(x(end))];
  if use_max
    max = 3;
  end
  y = vertcat(y, max(1));
  y(1) += unknown_function(pi)
end

function y = twice(x)
  y = 2 * x;
end
