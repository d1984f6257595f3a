% copyfile and movefile, with patterns, directories and failures.
1;
function write_name(name)
  file = fopen(name, 'w'); fputs(file, name); fclose(file);
end
function show_status(function_name, varargin)
  [status, ~, identifier] = feval(function_name, varargin{:});
  printf('%s %d [%s]\n', class(status), status, identifier);
end
mkdir copies; cd copies; mkdir d; mkdir e;
write_name('a.txt'); write_name('b c.txt'); write_name('d/x.txt');
show_status('copyfile', 'a.txt', 'c.txt');
show_status('copyfile', 'missing', 'c.txt');
show_status('copyfile', '*.txt', 'e');
show_status('copyfile', '*.txt', 'new');
show_status('copyfile', {'a.txt', 'c.txt'}, 'new');
show_status('copyfile', 'd', 'e');
show_status('copyfile', 'd/', 'e');
show_status('copyfile', 'd', 'f');
show_status('copyfile', 'a.txt', 'a.txt');
show_status('copyfile', 'a.txt', 'missing/x.txt');
show_status('copyfile', 'a.txt', 'missing/');
show_status('copyfile', 'b c.txt', 'c.txt', 'f');
show_status('movefile', 'c.txt', 'm.txt');
show_status('movefile', 'missing', 'm.txt');
show_status('movefile', 'f', 'e');
show_status('movefile', 'e/f/x.txt');
show_status('movefile', 'd', 'e');
show_status('movefile', 'a.txt', 'a.txt');
show_status('movefile', '*.txt', 'new');
copyfile('a.txt', 'q.txt')
movefile q.txt x.txt
try, movefile('missing', 'q.txt'); catch err, disp(err.message); end
for path = glob({'*', '*/*', '*/*/*'})'
  if isfile(path{1}), printf('%s: %s\n', path{1}, fileread(path{1})); else, disp(path{1}); end
end
