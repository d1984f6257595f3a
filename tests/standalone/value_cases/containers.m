c = {1, 'two', [3 4 5]}; a = c{1}; b = c{2}; d = c{3}(2); n = numel(c); e = c(2:3); z = c{end};
c = {}; c{end + 1} = 'a'; c{end + 1} = [1 2]; c{5} = 3; n = length(c);
c = cell(1, 3); for k = 1:3, c{k} = 1:k; end, r = 0; for k = 1:3, r = r + length(c{k}) + c{k}(end); end
c = cell(2, 2); c{1, 2} = 'a'; c{2, 1} = [1 2]; r = c{1, 2}; row = c(2, :); column = c(:, 1); n = size(c); x = c{3};
c = {'a', 1; 'b', 2}; c(end + 1, :) = {'c', 3}; names = c(:, 1); v = [c{:, 2}]; t = c'; all_items = c(:);
c = {1, 2, 3}; v = [c{:}]; w = vertcat(c{:}); [a, b] = c{1:2}; d = {c{:}, 4};
c = {[1 2], [3 4]}; A = vertcat(c{:}); v = horzcat(c{:}); B = cat(1, c{:}); C = cell2mat(c'); w = cell2mat(c);
c = {1, 2, 3, 4}; c(2) = []; d = c([1 3]); e = c(logical([1 0 1])); f = [c, {5}]; g = [c, 6]; h = fliplr(c);
c = {[1 2], 'x'}; d = c; d{1}(2) = 7; d{2} = 'y';
c = {{1, 2}, {3}}; r = c{1}{2} + c{2}{1}; c{2}{2} = 5;
r = 0; for item = {1, 2, 3}, r = r + item{1}; end
c = num2cell([1 2 3]); [a, b, d] = c{:}; m = num2cell([1 2; 3 4]); A = cell2mat(m); rows_ = num2cell([1 2; 3 4], 2); columns_ = num2cell([1 2; 3 4], 1);
A = cell2mat({[1; 2], [3; 4]}); B = cell2mat({eye(2), ones(2); ones(2), eye(2)}); s = cell2mat({'ab', 'c'}); v = cell2mat({1; 2});
c = mat2cell(magic(4), [2 2], [2 2]); d = mat2cell(1:5, 1, [2 3]); e = mat2cell(magic(4), [2 2]);
c = reshape({1, 2, 3, 4, 5, 6}, 2, 3); d = reshape(c, 1, []); f = flipud(c); g = fliplr(c); e = repmat({'a'}, 1, 3);
a = isequal({1, 'a'}, {1, 'a'}); b = isequal({[1 2]}, {[1 3]}); c = isequal(struct('a', 1), struct('a', 1)); d = iscell({1}); e = iscellstr({'a', 1}); f = isempty({});
c = {'a', 'b', 'c'}; c(1:2) = {'x', 'y'}; k = find(strcmp(c, 'y'));
c = {'a', '', 'c'}; d = c(~cellfun(@isempty, c)); c(cellfun(@isempty, c)) = [];
c = {[1 2 3], [4; 5], 6, [1 2; 3 4]}; r = []; for k = 1:4, r = [r, size(c{k})]; end
s.a = 1; s.b.c = [1 2 3]; s.b.d = 'x'; t = s; t.b.c(2) = 9; r = s.b.c(2) + t.b.c(2);
s = struct('a', 1, 'b', 'x', 'c', {{1, 2}}); n = fieldnames(s); k = numfields(s); m = numel(fieldnames(s));
s = struct('a', {1, 2, 3}, 'b', 'x'); v = [s.a]; c = {s.b}; n = numel(s); t = s(2); u = s([1 3]); f = fieldnames(s);
s = struct('a', {}, 'b', {}); s(end + 1) = struct('a', 1, 'b', 2); s(end + 1).a = 3; s(end).b = 4; r = [s.a];
for k = 1:3, p(k).x = k; p(k).v = [k k]; end, r = p(2).v(1); V = vertcat(p.v); p(2) = []; n = length(p);
p(1).name = 'b'; p(1).age = 3; p(2).name = 'a'; p(2).age = 1; [~, order] = sort([p.age]); q = p(order); old = p([p.age] > 2);
p(1).a = 1; p(2).b = 2; r = isempty(p(1).b);
s = struct(); names = {'a', 'b'}; for k = 1:2, s.(names{k}) = k; end, r = s.('b') + s.(names{1});
s.a = 1; s.b = [1 2]; s.c = 3; r = 0; f = fieldnames(s); for k = 1:numel(f), r = r + sum(s.(f{k})) + length(s.(f{k})); end
s.a = 1; s.b = 2; s.c = 3; t = rmfield(s, 'a'); u = rmfield(s, {'a', 'b'}); x = isfield(s, 'a'); y = isfield(t, {'a', 'b'}); z = isstruct(s);
s.b = 1; s.a = [1 2]; t = setfield(s, 'c', 5); r = getfield(t, 'a'); o = orderfields(s); c = struct2cell(s);
s = cell2struct({1; 'x'}, {'a'; 'b'}); t = cell2struct({1, 2; 3, 4}, {'a', 'b'}, 2); u = cell2struct({1, 2; 3, 4}, {'a', 'b'}, 1);
s.v = []; for k = 1:3, s.v(end + 1) = k; end, s.n = 0; s.n += 2; s.c = {}; s.c{end + 1} = 'a';
s.v = [1 2]; t = rmfield(setfield(s, 'w', 1), 'w'); t.v(1) = 5;
s.a = 1; s.b = 2; r = 0; for [value, name] = s, r = r + value; end
s.lambda = 1; s.in = 2; r = s.lambda + s.in;
s = repmat(struct('x', 0), 1, 3); s(2).x = 5; r = [s.x];
1; function s = grow(s), s.n = s.n + 1; s.v(1) = 0; end, a.n = 1; a.v = [1 2]; b = grow(a);
m = containers.Map(); m('b') = 2; m('a') = [1 2]; k = keys(m); v = values(m); n = m.Count; h = isKey(m, 'a'); l = length(m); r = m('a')(2);
m = containers.Map({'x', 'y'}, [1 2]); m('x') = m('x') + 1; remove(m, 'y'); h = m.isKey('y'); k = m.keys(); v = m.values;
m = containers.Map('KeyType', 'double', 'ValueType', 'any'); for k = [3 1 2], m(k) = k ^ 2; end, r = cell2mat(keys(m)); v = cell2mat(values(m)); w = values(m, {1, 2});
words = {'a', 'b', 'a'}; m = containers.Map(); for k = 1:3, if isKey(m, words{k}), m(words{k}) += 1; else, m(words{k}) = 1; end, end, r = 0; for key = keys(m), r = r * 10 + m(key{1}); end
m = containers.Map([1 2], {'one', 'two'}); other = m; other(3) = 'three'; r = m(3); b = isKey(m, {1, 5}); m.remove(1);
names = {'p', 'q'}; m = containers.Map(names, {[1 2], 3}); r = 0; for k = 1:2, r = r + length(m(names{k})); end, one = containers.Map('k', 5);
1; function r = total(varargin), r = 0; for k = 1:nargin, r = r + sum(varargin{k}); end, end, c = {1, [2 3]}; r = total(c{:}) + total();
s = struct('name', {'a', 'b'}, 'mark', {3, 5}); for k = 1:numel(s), s(k).passed = s(k).mark > 4; end, m = mean([s.mark]); [~, k] = max([s.mark]); best = s(k).name; names = {s.name}; t = s([s.passed]);
c = cell(1, 3); c{2} = [1 2]; e = cellfun(@isempty, c); n = cellfun(@numel, c); k = cellfun(@(x) sum(x), c);
c = cell(1, 2); c{2} = 5; n = cellfun(@numel, c); e = cellfun('isempty', c);
c = {1, [1 2]}; n = cellfun(@(x) x(1), c); m = cellfun(@max, c); k = cellfun(@length, c); s = cellfun(@isscalar, c); d = cellfun(@(x) x * 2, c, 'UniformOutput', false);
c = {[1 2; 3 4], 5}; d = cellfun(@numel, c);
m = containers.Map(); m('a') = [1 2]; v = m('a'); v(1) = 9; w = m('a'); x = [3 4]; m('b') = x; x(1) = 0; y = m('b');
m = containers.Map({'a', 'b'}, {1, 'x'}); v = values(m); m = containers.Map({'a'}, {[1 2]}); w = m('a'); k = containers.Map({'b', 'a'}, {true, false}); z = k('b');
m = containers.Map('KeyType', 'char', 'ValueType', 'any'); try, r = m('x'); catch, r = 1; end
m = containers.Map('KeyType', 'int32', 'ValueType', 'double'); m(3) = 1; k = keys(m); r = k{1} / 2;
s.a = [1 2]; c = struct2cell(s); c{1}(1) = 5; t = struct('x', {[1 2], [3 4]}); t(1).x(1) = 0; v = [1 2]; u = struct('x', v); u.x(1) = 7; w = struct('x', {1, 2}, 'y', v); w(1).y(1) = 9;
s = struct('a', {1, 2}); c = num2cell(s); c{1}.a = 5; t = fliplr(s); t(1).a = 7; u = arrayfun(@(e) e, s, 'UniformOutput', false); u{2}.a = 8;
s = struct('a', {1, 2}); t = s(1:2); t(1).a = 7; u = s(end:-1:1); u(1).a = 9; e = s(1); e.a = 4;
c = {1, 2; 3, 4}; r = c(1, :); r{1} = 9; d = c(1:2, :); d{1, 1} = 8; f = c(:, :); f{2, 2} = 0;
c = {1, 2, 3}; d = c(:); d{1} = 9; e = reshape(c, 3, 1); e{2} = 7; f = c'; f{3} = 0;
s = struct('a', {1, 2}); t = arrayfun(@(e) setfield(e, 'a', 0), s, 'UniformOutput', false); u = rmfield(struct('a', {1, 2}, 'b', 3), 'a');
r = arrayfun(@(x) 1 / x, 0:2); s = arrayfun(@(k) 2 ^ -k, 1:3); t = arrayfun(@(k) k ^ 30, 1:9); u = arrayfun(@factorial, [20 25]); w = arrayfun(@(k) (-k) ^ 0.5, 1:2); z = arrayfun(@(x) x > 1, 1:3) + arrayfun(@(x) x > 0, 1:3);
x = 5; r = arrayfun(@(x) x + 1, [x x]); item = 3; s = arrayfun(@sqrt, [item 4]) + item; k = 2; t = arrayfun(@(i) sum(arrayfun(@(j) i * j * k, 1:i)), 1:3); key = 'a'; name = 'b'; q.a = 1; q.b = 2; u = rmfield(q, key); w = isfield(q, {name, 'c'}); m = containers.Map({key}, {1}); y = values(m, {key}); row = 1; c = {1, 2; 3, 4}; z = c(:, row); element = 'a'; p = struct('a', {1, 2}); o = [p.(element)]; l = rmfield(p, element);
