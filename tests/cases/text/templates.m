1;

function t(varargin)
  try
    printf('<%s>\n', sprintf(varargin{:}));
  catch err
    disp(err.message);
  end
end

% Reuse, column order, and running out of arguments.
t('%d and %d end', 1, 2, 3);
t('%d %d;', [1 2; 3 4]);
t('%s: %d\n', 'a', 1, 'b');
t('a%db');
t('hello', 1, 2);
t('%d%%, %d%%', 1, 2, 3);
t('%d,%.2f;', [1:20; (1:20) / 7]);
t('%d,', [1:20 0.5]);
% Empty arguments.
t('a%d,', 1, [], 2);
t('a%5d %5s end', [], []);
t('%s|%s|', '', 'x');
% Conversions that give way.
t('%d|', 1.5, 1e10, 1e20, 1234567.5, 2^63, -0, true, 'a', int8(-3), single(1.1));
t('%u|%x|%o|%c', -1, 1.5, 8, 65);
t('%5d|%05d|%+f|%-6f|%.1f|%s', NaN, Inf, Inf, str2double('NA'), -Inf, NaN);
t('%d|%s', 'abc', 'def');
t('%s|', [72 105], ['ab'; 'cd']);
t('%c|', 'abc');
% Flags, widths and precisions.
t('%#o %#x %#g %#.0f %X %E %G', 8, 255, 1, 2, 255, 1, 1e-10);
t('%05s|%.0d|%.3d|%08.3d|%+d|% d|%-5d|%05.1f', 'a', 0, 5, 5, 5, 5, 5, -1.25);
t('%*d|%-*.*f|', 5, 1, 8, 2, pi);
t('%5s|%-5s|%.2s', 'é', 'é', 'éa');
t('%ld %u', intmax('int64'), intmax('uint64'));
t('\x41\101\t\\');
% Errors.
t('100%');
t('%d', {1});
t(1);
fprintf('%d\n', 1); fprintf(1, '%s\n', 'a'); puts("b%d\n"); fputs(stdout, "c\n");
count = fprintf('é\n')
disp(size(sprintf('')));
