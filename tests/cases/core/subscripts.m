% Indexing, assignment and deletion. Values come out of a cell, so their shapes are not known.
given = {[1 2 3; 4 5 6], [7 8 9], reshape(1:12, 2, 3, 2), 'hello', {1, 'a'; [2 3], {}}};
A = given{1}; v = given{2}; N = given{3}; t = given{4}; c = given{5};
show(A(4)); show(A(2, :)); show(A(:, end)); show(A(:)); show(A([1 2; 3 4])); show(A([2 1], [3 1])); show(A(A > 2)); show(A([], :));
show(v([1; 2])); show(v([1 1; 2 2])); show(v(v > 7)); show(v(false)); show(v(end:-1:1)); show(v(:, :, 1)); show(v(int8(2)));
show(N(2, 3, 2)); show(N(2, 5)); show(N(:, :, 2)); show(N(1, 2, :)); show(N(end, end)); show(N(:, [1 3], [2 1]));
show(t(2)); show(t(2:4)); show(t(1:0)); show(t(t ~= 'l')); show(t(:)); show(c(2)); show(c(:, 1)); show(c{2}(2)); show([c{1:2}]);
try, x = A(0); disp('no error'); catch err, printf('[%s]\n', err.identifier); end
try, x = A(1.5, 1); disp('no error'); catch err, printf('[%s]\n', err.identifier); end
try, x = A(3, 1); disp('no error'); catch err, printf('[%s]\n', err.identifier); end
try, x = v([true true true true]); disp('no error'); catch err, printf('[%s]\n', err.identifier); end
try, x = c{5}; disp('no error'); catch err, printf('[%s]\n', err.identifier); end

% Assignment and growth
x = A; x(2, :) = [7; 8; 9]; x(:, 1) = 0; x(x > 7) = -1; show(x); show(A);
x = A; x(3, 5) = 1; show(x); x = A; x(:, :, 2) = A; show(x); x = A; x(:) = 6:-1:1; show(x);
x = v; x(5) = 1; show(x); x = v'; x(5) = 1; show(x); x = []; x(:, 2) = v; show(x);
x = N; x(2, 5) = 0; show(x); x = v; x([3 1 2]) = x; show(x);
x = [A; v]; x(2, :) = x(:, 3); show(x); x = [A; v]; x(:, 3) = x(2, :); show(x);
x = t; x(1) = 'J'; x(end + 1) = '!'; x(2, :) = 'abcdef'; show(x);
x = int8(v); x(1) = 300; x(2) = -2.5; show(x); x = v; x(2) = 1i; show(x); x(2) = 0; show(x);
x = v; x(1) = 'a'; x(2) = true; show(x); x = v > 7; x(1) = 1; show(x);
fresh(2, 2) = true; show(fresh); words{3} = 'z'; show(words);
x = c; x{1, 3} = x; x(2, :) = {0}; show(x); x = c; x{2}(4) = 9; show(x); show(c);
people(2).age = 30; people(1).name = 'Ada'; people(3) = struct('name', 'Bo', 'age', 4); show(people);
s.a.b{2}(2) = 5; before = s; s.a.b{2}(1) = 1; show(s); show(before);
x = []; y = {}; for k = 1:20, x(end + 1, :) = [k -k]; y{end + 1} = k; end; show(x); show(y);
x = []; for k = 1:6, x = [x; k; -k]; if k == 3, early = x; end; end
for k = 1:2, early = [early; 0]; end; show(x); show(early);
try, x = A; x(1, :) = [1 2]; disp('no error'); catch err, printf('%s|%s\n', err.identifier, err.message); end
try, x = A; x([1 2]) = v; disp('no error'); catch err, printf('[%s]\n', err.identifier); end
try, x = A; x(9) = 1; disp('no error'); catch err, printf('[%s]\n', err.identifier); end

% Deletion
x = A; x(:, 2) = []; show(x); x = A; x(1, :) = []; show(x); x = A; x(2:3) = []; show(x);
x = v; x(x > 7) = []; show(x); x = t; x([1 end]) = []; show(x); x = c; x(1, :) = []; show(x);
x = N; x(:, :, 1) = []; show(x); people(2) = []; show(people);
try, x = A; x(1, 1) = []; disp('no error'); catch err, printf('%s|%s\n', err.identifier, err.message); end
try, x = v; x(4) = []; disp('no error'); catch err, printf('[%s]\n', err.identifier); end

% Literals
show([A; v]); show([v, [], zeros(1, 0), 1]); show([t, 33]); show([t; 'hi']); show([int8(1), 2.5, 300]); show([true, 2]);
show([single(1), 2]); show([c; {1, 2}]); show([{}, 1, [], t]); show({v, {}; t, []}); show([people, people(1)]); show([N; N]);
e = 'é'; show([e(1), e(2)]); disp([e(1), e(2)]);
try, x = [A; 1 2]; disp('no error'); catch err, printf('%s|%s\n', err.identifier, err.message); end
try, x = [A, v]; disp('no error'); catch err, printf('%s|%s\n', err.identifier, err.message); end

% Conditions, loops and switch
for value = {[], [1 1], [1 0], 'a', int8(0), 1i}, if value{1}, disp('yes'); else, disp('no'); end; end
x = A; for column = x, x(:) = 0; show(column); end
for letter = t(1:2), show(letter); end
total = 0; for k = 0:0.001:9.9995, total = total + k; end; show(total); show(k);
for value = {1, 'ab', [1 2], 7}
  switch value{1}, case {'x', 'ab'}, disp('text'); case 1, disp('one'); otherwise, disp('other'); end
end
