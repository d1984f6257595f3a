% Writing to a variable changes no container, handle, global or other variable.
1;
function y = identity(y), end
function c = collect(varargin), c = varargin; end
function y = write_first(varargin), varargin{1}(1) = 9; y = varargin{1}; end
function y = get_cached(), persistent cache = [1 2]; y = cache; end
function y = remember(x), persistent first = x; y = first; end
function y = get_global(), global shared; y = shared; end
function set_global(x), global shared; shared = x; end
function write_global(), global shared; shared(1) = 7; end
function y = get_callers_a(), y = evalin('caller', 'a'); end
function h = capture(x), h = @() x; end
function s = wrap(x), s.f = x; end
function print_all(varargin), printf('%d ', varargin{:}); printf('\n'); end

a = [1 2]; b = identity(a); a(1) = 9; print_all(a, b);
a = [1 2]; c = collect(a); a(1) = 9; print_all(c{1});
a = [1 2]; b = write_first(a); print_all(a, b);
a = get_cached(); a(1) = 9; print_all(get_cached());
a = [1 2]; remember(a); a(1) = 9; print_all(remember(0));
global shared
a = [1 2]; set_global(a); a(1) = 9; b = get_global(); write_global(); print_all(a, b, shared);
b = shared; c = {shared}; shared(2) = 5; print_all(b, c{1});
a = [1 2]; global initialised = a; a(1) = 9; print_all(initialised);
a = [1 2]; b = get_callers_a(); a(1) = 9; print_all(b);
a = [1 2]; b = get_callers_a(); b(1) = 9; print_all(a);
a = [1 2]; h = capture(a); a(1) = 9; b = h(); b(2) = 8; print_all(h());
a = [1 2]; handles = {@wrap}; h = handles{1}; s = h(a); a(1) = 9; print_all(s.f);
a = [1 2]; s = feval('wrap', a); a(1) = 9; print_all(s.f);
a = [1 2]; h = @(x) {x}; c = feval(h, a); a(1) = 9; print_all(c{1});
a = [1 2]; c = eval('{a}'); h = eval('@() a'); b = eval('a'); a(1) = 9; print_all(c{1}, h(), b);
a = [1 2]; eval('b = a;'); a(1) = 9; print_all(b);
a = [1 2]; b = a; eval('a(1) = 9;'); print_all(a, b);
a = [1 2]; eval('c = {a}; h = @() a;'); a(1) = 9; print_all(c{1}, h());
a = [1 2]; b = a; write_a; a(2) = 8; print_all(a, b, copy_of_a);
a = [1 2]; b = getfield(struct('f', a), 'f'); b(1) = 9; print_all(a);
a = [1 2]; b = cell2mat({a}); b(1) = 9; print_all(a);
c = {[1 2]}; b = horzcat(c{:}); b(1) = 9; b = vertcat(c{:}); b(2) = 9; print_all(c{1});
a = [1 2]; c = repmat({a}, 1, 2); c{1}(1) = 9; print_all(a, c{:});
a = [1 2]; m = containers.Map(); m('k') = a; a(1) = 9; b = m('k'); b(2) = 8; print_all(m('k'));
a = [1 2]; s = struct('f', a); t = s; t.f(1) = 9; print_all(a, s.f, t.f);
s = struct('f', 1); s.self = s; print_all(isfield(s.self, 'self'));
c = {1}; c{2} = c; print_all(numel(c{2}));
c = {1, 2}; c{1} = {c}; print_all(c{1}{1}{1});
A = [1 2; 3 4]; for column = A, column(1) = 9; A(1, 2) = 8; print_all(column); end
c = {[1 2]}; for item = c, item{1}(1) = 9; end; print_all(c{1});
s = struct('f', [1 2]); for [value, key] = s, value(1) = 9; end; print_all(s.f);
a = [1 2]; history = {}; for k = 1:2, history{end + 1} = a; a(k) = 9; end; print_all(history{:});
a = [1 2]; t = struct('f', {}); for k = 1:2, t(k).f = a; a(k) = 9; end; print_all(t.f);
a = [1 2]; rows = []; for k = 1:2, rows = [rows; a]; rows(1) = 9; end; print_all(a, rows);
a = [1 2]; a; c = {a}; c{1}; ans(1) = 9; print_all(c{1});
