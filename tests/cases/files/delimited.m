show(csvread(written("a,b\n1,2.5\n\n3,\n4,5,6\n")), csvread('scratch.txt', 1, 1));
show(dlmread(written("1 2\t3\n 4  5 6\n")), dlmread(written("1;2\n3;x\n"), ';', 'emptyvalue', -1));
name = written("1,2,3\n4,5,6\n7,8,9\n");
show(dlmread(name, ',', [1 0 1 Inf]), dlmread(name, ',', 'B1..C2'), dlmread(name, ',', 5, 0));
show(csvread(written("1+2i,NaN,-Inf,3kg\n")));

csvwrite(name, [pi 1e10; NaN -Inf]); show(fileread(name));
dlmwrite(name, [1 2], ';', 1, 2); dlmwrite(name, [1.5 2i], '-append'); show(fileread(name));
dlmwrite(name, [1 2] / 3, 'delimiter', '\t', 'precision', 3, 'newline', 'pc'); show(fileread(name));

show(importdata(written("1,2\n3,4\n")), importdata(written("title\na b\n1 2\n3 4\n")));
show(importdata(written("x,1,2\ny,3,4\n")));

show(textscan("1 a\n2 b\n", '%f %s'), textscan("1,,3\n4,5,\n", '%f%d%f', 'Delimiter', ','));
show(textscan("h\n1 2 a\n3 4 b\n", '%f%f%s', 'HeaderLines', 1, 'CollectOutput', 1));
show(textscan("\"a, \"\"b\",1\nc,2", '%q%f', 'Delimiter', ','), textscan("1 2\n3 4\n", ''));
show(textscan("1 % a\n% b\n2\n", '%f', 'CommentStyle', '%'), textscan("1,2\nx,3", '%f,%f'));
fid = fopen(written("a b\r\n1.6 2\r\n3 4\r\n5 6"));
show(textscan(fid, '%s %*s', 1), textscan(fid, '%d8 %f32', 2), fgetl(fid)); fclose(fid);
[names, counts] = strread('a 1 b 2', '%s %d'); show(names, counts);
show(strread('a, b c,,d', '%s', 'delimiter', ','));
[x, y] = textread(written("h\n1,2\n3,4\n"), '%f %f', 'headerlines', 1, 'delimiter', ','); show(x, y);

a = [1.5 2; NaN 4]; b = 'hi'; s.p = 1; s.q = {2};
save -ascii numbers.txt a b
show(fileread('numbers.txt'));
load numbers.txt
show(numbers);
save('-ascii', '-double', '-tabs', 'numbers.txt', 'a'); show(fileread('numbers.txt'));
save('some.mat', '-v7', 'a'); save('-append', '-v7', 'some.mat', 'b'); show(load('some'));
save('some.txt', '-struct', 's'); show(load('some.txt'), load('some.txt', 'q*'));
f = @(t) a(1) * t + 1; g = @sin;
save handles.txt f g
a = 0; saved = load('handles.txt'); show(saved.f(2), saved.g(0), func2str(saved.f));
try, load absent; catch err, disp(err.message); end
