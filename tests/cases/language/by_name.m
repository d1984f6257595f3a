% Variables that are reached by name.
1;
function total = inside(n)
  total = 0;
  for k = 1:n
    eval(sprintf('part%d = k * 10;', k));
    eval(sprintf('total = total + part%d;', k));
  end
  disp(part2);
  disp(exist('part1', 'var')); clear part1; disp(exist('part1', 'var'));
end
function r = reads_caller()
  r = evalin('caller', 'secret') + 1;
end
function sets_caller()
  assignin('caller', 'gift', [1 2 3]);
end
function r = reloaded(file)
  load(file);
  r = a + b;
end
disp(inside(3));
secret = 41; disp(reads_caller()); sets_caller(); disp(gift(2));
x = [1 2 3]; y = x; eval('x(2) = 9;'); disp([x; y]);
eval('z = x'); z(1) = 0; disp(x);
eval('undefined_thing(1)', 'disp(lasterr()(1:27))');
name = 'dynamic'; eval([name ' = 5;']); disp(dynamic * 2);
text = evalc('disp(1:3)'); printf('[%s]', text);
eval('1 + 1'); eval('2 + 2;'); disp(ans);
a = 1; b = [2 3]; file = [tempname() '.mat']; save(file, 'a', 'b'); clear a b
disp(exist('a')); disp(reloaded(file)); load(file); disp(b); delete(file);
clear -x secret
who
try, disp(x), catch err, disp(err.message(1:13)); end
for k = 1:2
  if k == 2, disp(earlier); end
  earlier = k;
  if k == 2, disp(e); else, disp(e > 2); end
  e = 7;
end
if secret > 100, pi = 3; end
disp(pi);
disp(str2num('[1 2] * 2')); disp(exist('sin') > 0); disp(exist('no_such_thing'));
