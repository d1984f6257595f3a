function outputs = octport_call_unlogged (callee, count, args)
  % Call a function for `count` outputs, with logging suspended.
  outputs = {};
  octport_log ("", 1);
  unwind_protect
    [outputs{1:count}] = callee(args{:});
  unwind_protect_cleanup
    octport_log ("", -1);
  end
end
