% Lines, positions and the end of a file.
fid = fopen(written("one\r\n\ntwo words\nlast"));
while ~feof(fid)
  line = fgetl(fid);
  printf('<%s> %d\n', line, ftell(fid));
end
show(fgetl(fid), fgets(fid));
frewind(fid); show(fgets(fid), fskipl(fid, 2), fgetl(fid, 2), fskipl(fid, Inf), feof(fid) == 1);
show(fseek(fid, -2, 'eof'), fgetl(fid), fseek(fid, 99, 'bof'), fseek(fid, 1, SEEK_SET), fgetl(fid));
show(fclose(fid));
[fid, message] = fopen('absent.txt'); show(fid, message);
try, fgetl(fid); catch err, disp(err.message); end

fid = fopen('scratch.txt', 'a'); fprintf(fid, '\n%d\n', 5); fclose(fid);
show(fileread('scratch.txt'));
fid = fopen('scratch.txt', 'w+'); fprintf(fid, 'abcdef'); fseek(fid, 2, 'bof'); fputs(fid, 'X');
frewind(fid); show(fgetl(fid)); fclose('all');

% Formatted input.
fid = fopen(written("1\taa\n2\tability\n3 4.5 6e1\n"));
for k = 1:2
  show(fscanf(fid, '%d', 1), fscanf(fid, '%s', 1));
end
[values, count] = fscanf(fid, '%f', [2 Inf]); show(values, count);
frewind(fid); show(fscanf(fid, '%c', Inf)); fclose(fid);
[values, count, ~, next] = sscanf('1, 2, x', '%d,'); show(values, count, next);
[a, b, c] = sscanf('7 up 2.5', '%d %s %f', 'C'); show(a, b, c);
show(sscanf('010 0x1F -5', '%i'), sscanf('ff', '%x'), sscanf('12345', '%2d'), sscanf('1.5', '%d'));
show(sscanf('ab 1', '%s %d'), sscanf('ab cd', '%s'), sscanf('1 x 2 y', '%d %*s'));
show(sscanf('-1 +Inf nan .5', '%f'), sscanf('50% ab,c', '%d%% %[^,]'), sscanf('1 2 3', '%d', 2));
show(isempty(sscanf('x', '%d')), sscanf('99999999999', '%d'), sscanf('99999999999', '%ld'));

% Binary.
fid = fopen('scratch.bin', 'w', 'ieee-be');
show(fwrite(fid, [1 258; -3 70000], 'int16'), fwrite(fid, 'hi'), fwrite(fid, pi, 'double', 0, 'ieee-le'));
fclose(fid);
fid = fopen('scratch.bin');
show(fread(fid, [2 2], 'int16', 0, 'ieee-be'), fread(fid, 2, '*char'), fread(fid, 1, 'double'));
show(fread(fid, 1), feof(fid) == 1);
frewind(fid); show(fread(fid, [4 Inf], 'uint8=>uint8'));
frewind(fid); show(fread(fid, 4, '2*uchar', 1), ftell(fid)); fclose(fid);

% Paths and folders.
[folder, name, extension] = fileparts('/a/b.c.d'); show(folder, name, extension);
show(fullfile('a/', '/b', '', 'c'), fullfile('a', {'b', 'c'}));
show(mkdir('sub/deep'), isfolder('sub'), isfile({'sub', 'scratch.bin'}));
here = pwd; cd sub; csvwrite('a.csv', 1); csvwrite('b.csv', 22); cd(here);
found = dir('sub/*.csv'); show({found.name}, [found.bytes], [found.isdir]);
addpath('sub'); show(load('b.csv'), fileread('a.csv'), csvread('a.csv')); rmpath('sub');
found = dir('sub'); show({found.name});
delete('sub/*.csv'); show(numel(glob('sub/*')), rmdir('sub/deep'));
setenv('OCTPORT_CASE', 'x'); show(getenv('OCTPORT_CASE'), isfile(tempname()));

% Dates.
moment = [2020 2 29 15 4 5.678];
for form = 0:31, disp(datestr(moment, form)); end
show(datestr(730000.5), datestr(730000), datestr(moment, 'dddd d mmmm yy HH:MM:SS.FFF'));
show(datenum(2020, 14, 31), datenum(moment), etime(moment, [2021 1 1 0 0 0]));
started = tic; show(class(started), toc(started) < 60, size(clock), abs(now - datenum(clock)) < 1);
