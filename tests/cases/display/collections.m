% Strings, cells, structs and handles, nested in each other.
t = 'abc'
t = ''
t = ['ab'; 'cd']
t = 'né'
t = char(zeros(0, 3))
t = cat(3, ['ab'; 'cd'], ['ef'; 'gh'])
c = {}
c = cell(0, 3)
c = cell(1, 1, 2)
c = {1, 'a'; [1 2], {2, {}}}
c = {[], '', @sin, struct('a', 1), int8([1 2]), ['a'; 'b'], 1:3, struct('a', {1, 2}), 1 + 1i}
c = {[1:30] + 0, ones(1, 2, 2), eye(2), true(1, 2)}
s.a = 1;
s.b = [1.5 2];
s.c.d = 'x';
s.c.e.f = [1 2];
s.c.e.g.h = 1;
s.c.e.k = {1};
s.c.e.m = int8(1);
s.c.q = {1};
s.k = struct('a', {1, 2});
s.z = struct();
s
r = struct('a', {1, 2}, 'bb', 3)
r = struct('a', {})
f = @sin
f = @(x) x + 1
m = containers.Map({'a', 'b'}, [1 2])
disp(''); disp({}); disp({1}); disp(s); disp(r); disp(f); disp(['a'; 'b']); disp(m);
