1;

% Print each value with its class and size.
function t(varargin)
  for k = 1:numel(varargin)
    describe(varargin{k});
  end
  printf('\n');
end

function describe(x)
  printf(' %s%s', class(x), mat2str(size(x)));
  if iscell(x)
    printf('{');
    for k = 1:numel(x)
      describe(x{k});
    end
    printf('}');
  elseif isstruct(x)
    describe(fieldnames(x));
    describe(struct2cell(x));
  elseif ischar(x)
    printf('<%s>', x);
  else
    printf('%.10g,', real(x), imag(x(imag(x) ~= 0)));
  end
end

function fails(action)
  try
    action();
    disp('no error');
  catch err
    printf('[%s] %s\n', err.identifier, err.message);
  end
end

t(cellfun(@numel, {'ab', [1 2 3]; [], 1}), cellfun(@(x) x > 1, {1, 2}), cellfun(@upper, {'a', 'b'}));
t(cellfun(@(x, y) [x y], {1, 2}, {3, 4}, 'UniformOutput', false), cellfun(@plus, {1, 2}, {1}));
t(cellfun('isempty', {1, []}), cellfun('length', {1:3}), cellfun('size', {1:3, []}, 2));
t(cellfun('isclass', {1, 'a'}, 'char'), cellfun('sin', {0}), cellfun(@isempty, {}), cellfun('isempty', {}));
[a, b] = cellfun(@max, {[1 5 2], [7 3]}); t(a, b);
[a, b] = cellfun(@size, {1:3, []}, 'uni', 0); t(a, b);
t(cellfun(@(x) error('my:id', 'bad %d', x), {1, 2}, 'ErrorHandler', @(e, x) e, 'UniformOutput', false));
cellfun(@(x) printf('%d;', x), {1, 2}); arrayfun(@(x) disp(x), [1 2; 3 4]);
t(arrayfun(@(x) x * 2, [1 2; 3 4]), arrayfun(@(x) 1:x, 1:2, 'UniformOutput', false), arrayfun(@(x) x, int8(1:2)));
t(arrayfun(@(s) s.a, struct('a', {1, 2})), arrayfun(@(c) c, 'ab'), arrayfun(@(x) x, zeros(0, 3)));
t(arrayfun(@(x) struct('a', x), 1:2), arrayfun(@(x) x * 1i, 0:1), arrayfun(@class, {1}, 'uni', 0));
s = struct('b', 1, 'a', 2);
t(structfun(@(x) x * 2, s), structfun(@(x) [x x], s, 'UniformOutput', false));
fails(@() cellfun(@(x) x, {1, [1 2]}));
fails(@() cellfun(@plus, {1, 2}, {1, 2, 3}));
fails(@() cellfun(@sin, 1));

t(num2cell([1 2; 3 4]), num2cell([1 2; 3 4], 1), num2cell('ab'), num2cell([]), num2cell(struct('a', {1, 2})));
t(mat2cell([1 2 3; 4 5 6], [1 1], [2 1]), mat2cell([1; 2; 3], [2 1]), mat2cell('abc', 1, [1 2]));
t(cell2mat({1 2; 3 4}), cell2mat({[1 2], 3; [4 5], 6}), cell2mat({'ab', 'c'}), cell2mat({'ab'; 'cd'}), cell2mat({}));
t(cell2mat({1, true}), cell2mat({{1}, {2}}), cell2mat({s, s}), cell2mat({[], 1}), cell2mat(cat(3, {1}, {[2]})));
t(cell2mat({[1 2], 3; 4, [5 6]; 7, [8 9]}(1, :)), cell2mat({[1; 2], 3; 4, [5; 6]}));
fails(@() cell2mat({1, 'a'}));
fails(@() mat2cell(1:4, 1, [2 1]));
[a, b] = deal(7); t(a, b);
[a, b] = deal(1, 'x'); t(a, b);
t(nthargout(2, @max, [1 5 2]), nthargout(1:2, @size, 1:3), nthargout(2, 3, @size, ones(2, 3, 4)));

t(struct(), struct([]), struct('a', {1, 2}, 'b', 'x'), struct('a', {{1}}), struct('a', {}), struct('a', [1 2]));
t(fieldnames(s), numfields(s), isfield(s, 'a'), isfield(s, {'a', 'z', 1}), isfield(1, 'a'));
t(rmfield(s, 'a'), rmfield(struct('a', {1, 2}, 'b', 3), {'b'}), rmfield(s, {'a', 'b'}));
t(getfield(s, 'a'), getfield(struct('v', [4 5 6]), 'v', {2}), setfield(s, 'c', 3), setfield(s, 'v', {2}, 5), s);
[a, b] = orderfields(s); t(a, b, orderfields(s, {'a', 'b'}), orderfields(s, [2 1]));
t(struct2cell(s), cell2struct({1, 2; 3, 4}, {'a', 'b'}, 2), cell2struct({1; [2 3]}, {'a', 'b'}));
fails(@() struct('a'));
fails(@() struct('a', {1, 2}, 'b', {1, 2, 3}));
fails(@() rmfield(s, 'z'));

m = containers.Map();
m('b') = 1:2;
m('a') = 'x';
t(m.keys(), m.values(), keys(m), values(m, {'b'}), m.Count, m.isKey('a'), isKey(m, {'a', 'z', 1}), length(m));
t(m('b'), m('b')(2), m.KeyType, m.ValueType, class(m));
same = m;
remove(same, 'a');
t(m.keys);
m = containers.Map([3 1], {'c', 'a'});
m(2) = 'b';
m.remove(3);
t(keys(m), values(m), m.ValueType, m.isKey(3));
m = containers.Map('KeyType', 'int32', 'ValueType', 'double');
m(5) = true;
m(5) = m(5) + 1;
t(keys(m), values(m), values(containers.Map({'a', 'b'}, [1 2])), values(containers.Map('a', [1 2])));
fails(@() m(1));
fails(@() m('a'));

fails(@() error('my:id', 'value %d\n', 3));
fails(@() error('value %s', 'x'));
fails(@() error('50% done'));
fails(@() error("ends\n"));
fails(@() error('my:id'));
fails(@() error('not: an id', 1));
fails(@() error(struct('message', 'm%d', 'identifier', 'a:b')));
fails(@() rethrow(struct('message', 'again', 'identifier', 'a:c')));
[a, b] = lasterr(); t(a, b, lasterror().message);
try
  try
    error('in:ner', 'first');
  catch err
    rethrow(err);
  end
catch outer
  t(outer.message, outer.identifier, isfield(outer, 'message'));
end
warning('my:id', 'careful %d', 1);
[a, b] = lastwarn(); t(a, b);
old = warning('off', 'my:id');
warning('my:id', 'unheard');  % only in Octave 7
t(lastwarn(), old, warning('query', 'my:id'));
warning('error', 'my:id');
fails(@() warning('my:id', 'raised'));
warning(old);
t(warning('query', 'my:id'));
fails(@() assert(false, 'my:id', 'failed %d', 1));
fails(@() validateattributes(1, {'char'}, {}));
fails(@() validateattributes(-1, {'numeric'}, {'scalar', 'positive'}, 'f', 'x', 2));
fails(@() validateattributes([1 2], {'numeric'}, {'size', [2 NaN]}));
fails(@() validateattributes(1, {'numeric'}, {'>', 2}));
fails(@() validateattributes([1 2], {'float'}, {'row', 'integer', 'increasing', 'numel', 2}));
fails(@() validatestring('a', {'ab', 'ac'}));
