if !exist('x', 'var'), x = [0 0]; end
x(2) = x(2) * 10;
rate = 0.5;
function y = from_script(x)
  y = x + 100;
end
disp('settings ran');
return
rate = 1;
