1; function [J, g] = cost(t, X, y), h = 1 ./ (1 + exp(-X * t)); J = -mean(y .* log(h) + (1 - y) .* log(1 - h)); g = X' * (h - y) / length(y); end
 X = [1 1; 1 2; 1 3; 1 4]; y = [0; 1; 0; 1]; options = optimset('GradObj', 'on', 'MaxIter', 400); [theta, J] = fminunc(@(t) (cost(t, X, y)), zeros(2, 1), options);
1; function [J, g] = cost(t), J = sum((t - 5) .^ 2); g = 2 * (t - 5); end
 [theta, J, flag] = fminunc(@cost, [0; 0], optimset('GradObj', 'on', 'MaxIter', 100)); flag = flag > 0;
x = fminunc(@(x) (x - 2) ^ 2, 0); y = fminunc(@(v) (v(1) - 1) ^ 2 + (v(2) + 2) ^ 2, [0 0]);
f = @(v) (v(1) - 1) ^ 2 + 3 * (v(2) - 2) ^ 2; [x, value] = fminsearch(f, [0 0], optimset('TolX', 1e-8, 'TolFun', 1e-8)); y = fminsearch(@(x) (x - 3) ^ 2, 1);
[x, value] = fminbnd(@(x) (x - 1) ^ 2 + 2, -3, 4); y = fminbnd(@cos, 3, 4);
f = @(x) x ^ 2 - 2; a = fzero(f, [0 2]); b = fzero(f, 1); [c, value] = fzero(@cos, [1 2]); d = fzero('sin', 3); [e, ~, info] = fzero(f, [0, 2], optimset('TolX', 1e-10));
f = @(v) [v(1) ^ 2 + v(2) ^ 2 - 4; v(1) - v(2)]; [x, residual, info] = fsolve(f, [1; 1]); y = fsolve(@(x) x ^ 3 - 8, 1); z = fsolve(f, [1 1]);
1; function y = f(x), y(1) = x(1) + x(2) - 3; y(2) = x(1) * x(2) - 2; end, [x, residual] = fsolve('f', [0; 3]);
f = @(x) x .^ 2; a = quad(f, 0, 1); b = integral(f, 0, 2); c = quadgk(@(x) exp(-x), 0, Inf); d = quadl(@sin, 0, pi); e = quad('cos', 0, 1); g = quadv(f, 0, 1, 1e-8); h = integral(f, 0, 1, 'AbsTol', 1e-12); k = quadcc(f, 0, 1);
[q, status] = quad(@(x) x, 0, 1);
a = integral2(@(x, y) x .* y .^ 2, 0, 1, 0, 2); b = dblquad(@(x, y) x + 2 * y, 0, 1, 1, 2); c = integral2(@(x, y) x + y, 0, 1, 0, @(x) 1 - x);
[t, y] = ode45(@(t, y) -y, linspace(0, 1, 5), 1);
[t, y] = ode45(@(t, y) [y(2); -y(1)], 0:0.5:2, [1 0], odeset('RelTol', 1e-8, 'AbsTol', 1e-8));
[t, y] = ode45(@(t, y) [y(2); -y(1)], [0 2], [1; 0]); r = y(end, :); t = t(end); y = y(1, 1);
[t, y] = ode23(@(t, y) t - y, [0 1], 1); t = t(end); y = y(end);
solution = ode45(@(t, y) -y, [0 1], [1 2]); r = solution.y(:, end); solution = solution.x(end);
1; function d = f(x, t), d = zeros(2, 1); d(1) = x(2); d(2) = -x(1); end, t = linspace(0, 1, 4)'; x = lsode('f', [1; 0], t); y = lsode(@(y, t) -y, 2, t);
lsode_options('relative tolerance', 1e-9); [x, state] = lsode(@(x, t) [x(2), -x(1)], [1 0], [0 1 2]);
options = optimset(); options = optimset(options, 'TolX', 1e-9); x = fzero(@(x) x - 1, [0 3], options);
options.TolX = 1e-9; options.MaxIter = 300; x = fminsearch(@(x) (x - 1) ^ 2, 0, options);
x = lsqnonneg([1 2; 3 4; 5 7], [1; 2; 3]);
x = fminunc(@(x) (x - 2) ^ 2, 0, optimset('MaxIter', '100'));
