% The file, name and line of each frame of a caught error.
1;
function show_stack(stack)
  printf('%dx%d', size(stack));
  for k = 1:numel(stack)
    [~, name, extension] = fileparts(stack(k).file);
    printf(' %s%s:%s:%d', name, extension, stack(k).name, stack(k).line);
  end
  printf('\n');
end
function inner()
  error('stack:inner', 'x');
end
function outer()
  x = 1;
  inner();
end
function catch_in_function()
  try
    outer();
  catch err
    show_stack(err.stack);
  end
end
catch_in_function();
try
  error('top');
catch err
  printf('%s %d\n', err.stack.name, err.stack.line);
end
f = @() inner();
try, f(); catch err, show_stack(err.stack); end
try
  rethrow(err);
catch again
  show_stack(again.stack);
end
v = [1 2];
try, x = v(5); catch err, show_stack(err.stack); end
try, fail_in_file(); catch err, show_stack(err.stack); end
try, eval('outer();'); catch err, show_stack(err.stack); end
try
  unwind_protect
    outer();
  unwind_protect_cleanup
    disp('cleanup');
  end_unwind_protect
catch err
  show_stack(err.stack);
end
function cost = cost_function(x), cost = x + 1; end
cost = feval('cost_function', 1);
printf('%s %d\n', func2str(@cost_function), cost);
