% `x += y` updates an array in place, so it does not broadcast x.
1;
function x = add_to(x, y), x += y; end
a = zeros(1, 2); try, a += [1; 2], catch, disp('error'); end
b = ones(2, 1); try, b .*= ones(2), catch problem, disp(problem.message); end
c = ones(2); c -= [1 2]
d = 0; d += [1 2]
literal = [1 2]; literal += [1; 2]
mask = ones(1, 2) > 0; mask += ones(2)
s.f = zeros(1, 2); s.f += ones(2); disp(s.f);
disp(add_to(a, [1; 2]));

% Each subscript of the target is evaluated once.
function index = announce(index)
  printf('subscript %d\n', index);
end
rand('state', 1);
bins = zeros(1, 6); grid = zeros(2); roll = @() randi(6); record.bins = bins; position = 1;
for k = 1:10
  bins(randi(6)) += 1;
  bins(roll())++;
  record.bins(ceil(rand() * end)) -= 1;
end
grid(announce(1), announce(2)) += 5;
grid(position++) += 1;
disp(mat2str([bins, record.bins, grid(:)', position]));
