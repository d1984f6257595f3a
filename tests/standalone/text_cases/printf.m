fprintf('plain\n'); printf("no newline"); fprintf('\n'); puts("100%\n"); fputs(stdout, 'a\b'); disp('')
fprintf('{braces} "double" ''single'' back\\slash 100%% é\ttab\n'); printf("a\\n\n")
x = pi; fprintf('{%f} "%5.2f" ''%-9.3f|'' \\%e %g %G %+.1f % .1f %08.2f %#g %.f %0.f\n', x, x, x, x, x, 1e-20, x, x, -x, x, x, x)
n = 42; fprintf('%d %i %5d|%-5d|%05d %+d %u %x %X %o %ld %.4d %c\n', n, n, n, n, n, n, n, 255, 255, 8, n, n, n)
for x = [1.5 2 -3 1e10 1234567.5 1e-7], s = sprintf('%d|%6d', x, x); disp(s), end
x = 7 / 2; y = x * 2; fprintf('%d %d %d %d\n', x, y, y * 1e9, round(-x / 10))
b = 3 > 2; fprintf('%d %5d %f %g\n', b, ~b, b, b)
s = 'abc'; fprintf('[%s] [%5s] [%-5s] [%.2s] [%5.1s] [%c] [%s]\n', s, s, s, s, s, s(2), '')
fprintf('%d, %d\n', 1, 2, 3, 4); fprintf('%d and %d end\n', 1); fprintf('\n%s=%d;\n'); fprintf('|%d|\n', []); fprintf('none\n', 1)
v = [1.5; 2.5; 3.5]; fprintf(' %f \n', v); fprintf('%g ', v); fprintf('\n'); fprintf('%g, %g, %g\n', v)
a = [1; 2; 3]; b = [0.5; 0.25; 4]; fprintf('%d: %.2f\n', [a b]'); fprintf('%d: %.2f\n', [a'; b'])
A = [1 2 3; 4 5 6]; fprintf('%d %d %d\n', A'); fprintf('%d %d\n', A); fprintf('%d\n', A); fprintf('%dx%d\n', size(A))
v = 1:5; fprintf('%d %d\n', v); fprintf('\n'); w = 1:6; fprintf('%d %d\n', w); fprintf('%g %g\n', w, w / 2)
v = [1 2]; fprintf('%s: (%f, %f) %d\n', 'point', v, 3)
c = {'ab', 'cd'}; fprintf('%s\n', c{:}); fprintf('%s-%s\n', c{:}); d = {1, 2.5}; fprintf('%g;', d{:}); disp('')
fprintf('%d ', 'ab'); fprintf('%c-', 'ab'); fprintf('%s\n', 65); fprintf('%s|\n', [72 105]); fprintf('%s|\n', 2.5)
w = 6; fprintf('%*d|%-*s|%.*f|%*.*f\n', w, 3, w, 'ab', 2, pi, w, 1, pi)
x = 2.5; name = 'Ann'; fprintf(['a %f ' 'b %d\n' ...
  'c\n'], x, 3); fprintf(['Hello ' name ', ' num2str(x) ': %d\n'], 4)
template = '%d and %s\n'; fprintf(template, 1, 'b'); line = ['a\n', 'b%%\n']; line = [line 'c\n']; fprintf(line)
digits = 3; fprintf(['%.' num2str(digits) 'f\n'], pi)
z = 1 + 2i; fprintf('%f\n', z); fprintf('%d\n', uint8(200)); fprintf('%.2f\n', single(1.5))
v = []; for k = 1:2, fprintf('v = %d\n', v); v = [v k]; end
s = sprintf('%d,', [1 2 3]); disp(s(1:end - 1)); disp(sprintf('%5.1f', 2)); disp(sprintf('%s', 'a'))
fprintf(1, 'one %d\n', 1); fprintf(stdout, 'out\n'); fflush(stdout); fdisp(stdout, 'text')
disp([num2str(5) ' ' num2str(pi) ' ' num2str(-pi * 1000) ' ' num2str(1e-5) ' ' num2str(1e10) ' ' num2str(true) ' ' num2str('a')])
for x = [0.123456 12.3456789 123456.789 100 -7 1e15 1e20 NaN -Inf], disp(['x = ' num2str(x)]), end
disp(num2str([1 -2 30])); disp(num2str([1.5 2 300])); disp(num2str(3 + 7i)); disp(num2str(-0.5 - pi * i)); disp(num2str(1:3))
disp(num2str(pi, 8)); disp(num2str(pi, '%10.3f')); disp(num2str(7, '%03d')); disp(num2str([1 2], '%d,'))
disp(int2str(2.5)); disp(int2str(7)); disp(int2str([1.2 -2.5])); disp(['P' int2str(-3.7)])
disp(mat2str([1.5 2; 3 4])); disp(mat2str([1; 2])); disp(mat2str(1:3)); disp(mat2str(pi, 4)); disp(mat2str([true false])); disp(mat2str(5))
disp(dec2bin(5)); disp(dec2bin(5, 6)); disp(dec2hex(255)); disp(dec2base(11, 3, 5)); printf('%d %d %d\n', bin2dec('101'), hex2dec('ff'), base2dec('12', 3))
printf('%g %g %d\n', str2double('1.5'), str2num('2e3'), isnan(str2double('x'))); printf('%g ', str2double({'1', '2.5'}), str2num('[1 2; 3 4]')); disp('')
try, error('plain %d\n'); catch err, disp(err.message), end
try, error('value %d of %s\n', 3, 'x'); catch err, disp(err.message), end
try, error('my:id', 'text %g', 1.5); catch err, disp([err.identifier '|' err.message]), end
try, try, error('inner'); catch err, rethrow(err); end, catch, disp(lasterr), end
try, assert(1 > 2, 'bad %d', 4); catch err, disp(err.message), end
assert(true); assert([1 2], [1 2]); assert(pi, 3.14, 0.01); assert('ab', 'ab'); try, assert(1, 2); catch, disp('differs'), end
clc; more off; format short; warning('off', 'all'); page_output_immediately(1); tic; elapsed = toc; printf('%d\n', elapsed >= 0)
v = [1 -20 3]; disp(num2str(v')); disp(num2str([1.5 2; 3 4])); disp(num2str([1.5 2; 30 4], '%8.3f')); disp(num2str(v / 3, 4)); disp(num2str([1.5; 22.25], 3)); disp(num2str([1+2i, 3.5-1i])); disp(num2str([1 NaN; Inf 2])); disp(num2str(pi + 1i, 3))
B = dec2bin(0:4); disp(B); printf('%d', bin2dec(B), bin2dec(num2str([1 0 1]))); disp(dec2hex([10 255], 3))
polyout([1 -2.5 3], 'x'); addpath(genpath('.')); diary off; disp(mfilename); printf('%d\n', now > 7e5)
x = 3; if x > 5, elseif x > 2, disp('b'); else, end; if x > 5, else, disp('c'), end; if x, more off; end
x = 2; fprintf(['If your backpropagation implementation is correct, then \n' 'the relative difference will be small (less than 1e-9). \n' '\nRelative Difference: %g\n'], x);
try, [1 2](3); disp('no'); catch, disp('index'); end; try, try, error('a'); catch e, rethrow(e); end, catch, end
x = 2; A = [1 2; 3 4.5]; fprintf('%d: %f %f\n', x, A(x, :)); t = (0:3)'; y = t / 2; fprintf('%5.1f %8.2f\n', [t'; y']);
disp(['[' rats(0.75) ']']); disp(rats([0.5 pi -2])); disp(rats([1 / 3; 2.25])); disp(strtrim(rats(pi, 6)))
