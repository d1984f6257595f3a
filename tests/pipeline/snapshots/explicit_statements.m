% Display, `ans`, default arguments and the order of a multiple assignment are explicit.
1;
function y = scale(x, factor = 2)
  y = factor * x;
end
v = [1 2];
[v(end + 1), k] = deal(scale(3), 4)
k + 1;
disp(ans);
for v(1) = 1:2, end
v(2) = [];
