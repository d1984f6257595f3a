% `ans` and the variable of a loop that never runs exist for code that reads them by name.
1;
function r = get_last_index(n), for k = 1:n, end; r = k; end
function r = read_ans(), 2 * 3; r = eval('ans'); end
function r = has_counter(), for counter = 1:0, end; r = exist('counter'); end
5 + 3;
eval('printf(''%d\n'', ans)');
max([1 7]); disp(exist('ans')); disp(eval('ans + 1'));
40 + 2; print_ans;
disp(read_ans()); disp(has_counter());
disp(size(get_last_index(0)));
for a = [], end; disp(size(a));
for b = zeros(0, 3), disp('ran'); end; disp(size(b));
for c = {}, end; disp(class(c));
d = 5; for d = find([0; 0]), end; disp(size(d));
for by_name = 3:2, end; eval('disp(size(by_name))');
v = [1 2]; 7; (v); disp(ans);
function [a, b] = set_by_eval(), a = [1 2]; eval('b = a;'); end
[p, q] = set_by_eval(); p(1) = 9; disp(q);
