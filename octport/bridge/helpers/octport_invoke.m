function octport_outputs = octport_invoke (octport_name, octport_count, octport_args)
  % One call, in a workspace that a script or an evalin can do no harm to.
  % Outputs go to plain variables, because Octave 10 lets an undefined one into a cell.
  if (octport_count == 0)
    [octport_outputs{1:0}] = feval (octport_name, octport_args{:});
    if (! exist ("octport_outputs", "var"))
      octport_outputs = {};
    end
  elseif (octport_count == 1)
    octport_output = feval (octport_name, octport_args{:});
    octport_outputs = {octport_output};
  elseif (octport_count == 2)
    [octport_1, octport_2] = feval (octport_name, octport_args{:});
    octport_outputs = {octport_1, octport_2};
  else
    octport_list = sprintf ("octport_%d,", 1:octport_count)(1:end-1);
    eval (["[", octport_list, "] = builtin ('feval', octport_name, octport_args{:});"]);
    octport_outputs = eval (["{", octport_list, "}"]);
  end
end
