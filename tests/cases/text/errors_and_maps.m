% Caught errors and Maps as values, NA, and comparisons of many strings.
try
  error('my:id', 'value %d', 3);
catch caught
  printf('%s|%s|%d\n', caught.identifier, caught.message, isfield(caught, 'message') || isobject(caught));
  kept = {caught};
  printf('%s\n', kept{1}.message);
end

table = containers.Map();
v = zeros(1, 3);
for k = 1:3
  v(k) = k;
  table(sprintf('k%d', k)) = v;
end
printf('%s %s %d\n', mat2str(table('k1')), mat2str(table('k2')), length(table));

printf('%d %d %d %g\n', isna(NA), isna(NaN), isna(NA('single')), NA);

words = {'abc', 'ABC', '', 'é'; 'ab', 'abd', ['a' 0 'c'], 'É'};
plain = words(1, :);
disp(strcmpi(plain, 'abc'));
disp(strcmpi(words, 'abc'));
disp(strcmp(plain, fliplr(plain)));
disp(strcmp(plain', plain'));
disp(strncmp({'abc', 'abd', 'xbc'}, 'abz', 2));
disp(strcmpi({'a', 1, ''}, ''));
disp(strcmpi(plain, 'É'));
disp(size(strcmpi({}, 'a')));

printf('%d|%5.2f|%g\n', [1 2.5 1e10]);
printf('%d|%d\n', [1.5; NaN]);
printf('%s|%d\n', [65 66]);
columns = textscan(sprintf('1,2.5,3\n4,5,6\n'), '%f,%*f,%d');
printf('%s %s %s\n', mat2str(columns{1}), mat2str(columns{2}), class(columns{2}));

f = fopen('rewritten.txt', 'w+');
fprintf(f, 'abcdef');
fseek(f, 1, 'bof');
fprintf(f, 'X');
fseek(f, 0, 'cof');
fprintf(f, 'Y');
printf('%d ', ftell(f));
frewind(f);
printf('%s\n', fgetl(f));
fclose(f);
