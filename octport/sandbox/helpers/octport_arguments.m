function args = octport_arguments (given)
  % Store the arguments of a call, or return those last stored.
  persistent stored;
  if (nargin)
    stored = given;
  else
    args = stored;
  end
end
