% Every table reader on files as people save them.
contents = { ...
  '5.1,3.5,setosa\n4.9,3.0,virginica\n', '1,2,\n3,4,\n', '1,2,3\n4,5\n6,7,8,9\n', ...
  '1.5,2\n3,4.3\n', '1.5,2\r\n3,4.3\r\n', '1 2\n3 4', '1\t2\n3\t4\n', '1, 2\n3, 4\n', ...
  '1 2;\n3 4;\n', 'x,y\n1,2\n3,4\n', 'x y\n  1.0   2.0\n  3.0   4.0\n', ...
  'name,a,b\nann,1,2\nbob,3,4\n', '1;2\n3;4\n', '1,5;2,5\n3,5;4,5\n', '1,,3\n4,5,\n', ...
  '%% c\n1 2\n3 4 %% d\n', '"x","y"\n"1","2"\n"3","4"\n', '\xEF\xBB\xBFx,y\n1,2\n', ...
  'date,v\n2020-01-02,5\n2020-01-03,6\n', 't,v\n10:30,5\n11:45,6\n', '1,NaN\nNA,-Inf\n', ...
  '1e-3\t-2.5E+2\t\r\n+3\t.5\t\r\n', '1,M,2.5\n2,F,?\n', 'a 1 2\nb 3 4\n', '', ...
  '1 2 \n3 4 \n', '1,"Smith, J",3\n2,"Lee",4\n', '01/02/2020,3\n01/03/2020,4\n', ...
  '1,5%%,$3\n2,6%%,$4\n', 'Time (s)\tV (mV)\n0\t-1.5\n1\t-2.5\nend of data\n', ...
  'ID\tName\tScore\r\n1\tAnn Lee\t9.5\r\n2\tBob\t\r\n', '# x y\n# more\n1 2\n3 4\n', ...
  '1.0000000e+00   2.0000000e+00\n  -3.0000000e+00   4.0000000e-01\n', ...
  'a;b\r\n1,5;2\r\n3;4,25\r\n', '1|2\n3|4\n', 'x, y\n1, 2\n3, 4', ...
  'year,pop\n1990,"1,200"\n2000,"3,400"\n', 'Run 3 of 5\n1 2 3\n4 5 6\n', ...
  'a,b,c\n1,,\n,2,\n,,3\n', 'x1,x2\n1,2\n,\n,\n', '1 2\t3\n4 5\t6\n', 'yes,1\nno,0\n', ...
  '1,true\n2,false\n', '-1 -2\n-3 -4\n', '1-2\n3-4\n', '5', '1 2 3', 'v\n1\n2\n', ...
  '1,2\n3,4\n \n', '1,2 \n3,4 \n', ' 1,2\n 3,4\n', 'inf,nan\n1,2\n', '1D2,2d-1\n3,4\n', ...
  't;v\n00:01;3\n00:02;4\n', '1, a, 2\n3, b, 4\n', 'a,b\n1,2\nc,d\n3,4\n', ...
  'caf\xC3\xA9,1\nb,2\n', '1 2 3\n4 5\n', '1,2;\n3,4;\n', '[1 2;\n3 4]\n', '1\t\t2\n3\t\t4\n', ...
  '0x1F,010\n1,2\n', '1.,2.\n.3,.4\n', 'A\tB\n1,5\t2,5\n'};

function output = call_with_stream(file_name, callback)
  stream = fopen(file_name);
  output = callback(stream);
  fclose(stream);
end

function lines = read_lines(stream)
  lines = {};
  while ~feof(stream)
    lines{end + 1} = fgetl(stream);
  end
end

name = 'table.txt';
scan = @(varargin) call_with_stream(name, @(stream) textscan(stream, varargin{:}));
readers = {
  @() importdata(name), 3
  @() importdata(name, ','), 3
  @() importdata(name, ',', 1), 3
  @() importdata(name, ' '), 3
  @() dlmread(name), 1
  @() dlmread(name, '\t', 1, 0), 1
  @() csvread(name), 1
  @() csvread(name, 1, 1), 1
  @() scan('%f %f'), 1
  @() scan('%f %f', 'Delimiter', ',', 'HeaderLines', 1), 1
  @() scan('%s %f %s', 'Delimiter', ','), 1
  @() scan('%f,%f'), 1
  @() scan('%s', 'Delimiter', '\n'), 1
  @() textread(name, '%f %f'), 2
  @() textread(name, '%s %f', 'delimiter', ',', 'headerlines', 1), 2
  @() call_with_stream(name, @read_lines), 1
  @() call_with_stream(name, @(stream) fscanf(stream, '%f,%f', [2 Inf])), 1
};
for index = 1:numel(contents)
  stream = fopen(name, 'w');
  fwrite(stream, sprintf(contents{index}));
  fclose(stream);
  for row = 1:rows(readers)
    print_outputs(sprintf('%s, reader %d', contents{index}, row), readers{row, :});
  end
end

print_outputs('uniform rows', @() textscan("Ann Lee, 1\r\nBob,2", '%s%f', 'delimiter', ','), 1);
print_outputs('space as the delimiter', @() textscan(" 6 1\n3 8 \n", '%f%f', 'delimiter', ' '), 1);
print_outputs('line ending before a literal', @() textscan("1\n,2\n", '%f,%f'), 1);
print_outputs('delimiter at the end', @() textscan("1, 4\n5, ", '%f %f', 'delimiter', ','), 1);
print_outputs('hexadecimal escape', @() double(sprintf('\x411')), 1);

listing = dir(name);
print_outputs('dir', @() deal(fieldnames(listing), listing.statinfo.size), 2);

[x, y] = meshgrid(1:40, 1:30);
for quality = [20 75 89 90 95]
  imwrite(uint8(cat(3, mod(x .* y, 256), 6 * x, 8 * y)), 'image.jpg', 'Quality', quality);
  printf('JPEG quality %d: %d\n', quality, (1:3600) * double(imread('image.jpg')(:)));
end
