function outputs = octport_draw (name, count, args)
  % The stub of rand, randn and rande for a call that sets or queries the state.
  outputs = {};
  [outputs{1:count}] = builtin (name, args{:});
  if (numel (args) > 1)
    octport_log ("seed", args);
  end
end
