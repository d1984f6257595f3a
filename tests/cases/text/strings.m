1;

% Print each value with its class and size.
function t(varargin)
  for k = 1:numel(varargin)
    describe(varargin{k});
  end
  printf('\n');
end

function describe(x)
  printf(' %s%s', class(x), mat2str(size(x)));
  if iscell(x)
    printf('{');
    for k = 1:numel(x)
      describe(x{k});
    end
    printf('}');
  elseif isstruct(x)
    describe(fieldnames(x));
    describe(struct2cell(x));
  elseif ischar(x)
    printf('<%s>', x);
  else
    printf('%.10g,', real(x), imag(x(imag(x) ~= 0)));
  end
end

t(strcmp('a', 'a'), strcmp('a', 'b'), strcmp(97, 'a'), strcmp({'a', 'b'; 1, 'a'}, 'a'));
t(strcmp('b', {'a'; 'b'}), strcmp({'a', 'b'}, {'a', 'c'}), strcmp({'a'}, {'a', 'c'}), strcmp({}, 'a'));
t(strcmp({'a', 'b'}, ['a'; 'b']), strcmp(['a'; 'b'], 'ab'), strcmp('', 'a'(1:0)), strcmp({''}, 'a'(1:0)));
t(strcmpi('Ab', {'aB', 'c'}), strncmp('abc', 'abd', 2), strncmpi({'ABc', 'b'}, 'abd', 2));
t(strncmp('ab', 'abc', 3), strncmp('abc', 'abd', 3));
t(strfind('abababa', 'aba'), strfind('abababa', 'aba', 'overlaps', false), strfind('a', 'b'));
t(strfind({'éa', 'b'}, 'a'), rindex('abab', 'b'), rindex('a', 'b'));
t(strmatch('ab', {'abc', 'b', 'ab'}), strmatch('ab', ['abc'; 'ab '], 'exact'));
t(strmatch('x', {'a'}), strmatch('x', {'a', 'b'}), strmatch('x', ['a'; 'b']));
t(startsWith({'ab', 'b'}, {'a', 'x'}), endsWith('aB', 'b', 'IgnoreCase', true));
t(validatestring('R', {'red', 'green'}));
t(strrep('hello', 'l', 'LL'), strrep('aaaa', 'aa', 'b'), strrep({'a', 'b'}, 'a', ''), strrep('a', '', 'x'));
[a, b] = strtok('  ab cd'); t(a, b);
[a, b] = strtok('   '); t(a, b);
[a, b] = strtok('é,b;c', ';,'); t(a, b);
[a, b] = strtok({'a b', 'c', ''}); t(a, b);
[a, b] = strtok('a]b^c-', ['^]-\' char(10)]); t(a, b);
t(strsplit('a b  c'), strsplit(',a,,b,', ','), strsplit('a,,b', ',', 'CollapseDelimiters', false));
t(strsplit(sprintf('a\tb'), '\t'), strsplit('', ','), strsplit('a.b', '.'), strsplit('a, b', {',', ', '}));
t(strsplit('a1b22c', '\d', 'delimitertype', 'regularexpression'), strsplit('a,,b', ',', false));
[a, b] = strsplit('a,;b', {',', ';'}); t(a, b);
t(ostrsplit('a::b;c', ':;'), ostrsplit('a::b', ':', true), ostrsplit('', ':'));
t(strjoin({'a', 'b'}), strjoin({'a', 'b'}, '\n'), strjoin({'a', 'b', 'c'}, {'1', '2'}), strjoin({}));
t(strtrim(sprintf(' a b\t\n')), strtrim('  '), strtrim([' a  '; '  b ']), strtrim({' a', {'b '}}));
t(deblank([' a ' char(0)]), deblank({'a ', ' '}), deblank(['a  '; 'bc ']), blanks(2), blanks(0));
t(strcat('a ', 'b'), strcat({'a '}, 'b'), strcat(['a '; 'bc'], 'd'), strcat({'a', 'b'}, {'c'}, 'x'));
t(strcat('a '), strcat('a', 'b '), strcat({'a'}, ' b '), strcat('', ''), cstrcat('a ', 'b'));
t(char(72, 'ab'), char([72 105]), char({'a', '', 'bc'}), char({}), char([]), strvcat('a', '', 'bc'));
t(cellstr(['a  '; '   ']), cellstr(''), iscellstr({'a', 1}), iscellstr({}), isstring('a'));
t(strjust(['a  '; 'bc ']), strjust(['  a'; ' bc'], 'left'), strjust('a    ', 'center'));
t(substr('hello', 2, 2), substr('hello', 2), substr('hello', 2, -1), substr('hello', -2), newline);
t(strtok(' ab '.'), lower({'A', {'B', 1}}), strfind('ab', {'b', 'c'}), num2str(int64(-flintmax) - 1));
t(num2str([complex(Inf, 0), 1i]), str2double(char(zeros(3, 0))), strmatch('', {'', 'a'}));
t(upper('aé1'), lower({'AB', 'C'}), toupper(['ab'; 'cd']), tolower(65));
s = sprintf('aB1 .\té');
t(isspace(s), isalpha(s), isletter('a'), isdigit(s), isupper(s), islower(s), isalnum(s), ispunct(s));
t(isdigit({'a1'}), isalpha(''), isxdigit('fg'));
t(do_string_escapes('a\tb\\'), undo_string_escapes(sprintf('a\n"\\')));

% Regular expressions.
[s, e, te, m, k, n, sp] = regexp('x=1, yy=22', '(?<name>\w+)=(?<value>\d+)'); t(s, e, te, m, k, n, sp);
[s, e, te, m, k, n, sp] = regexp('x=1, yy=22', '(?<name>\w+)=(\d+)', 'once'); t(s, e, te, m, k, n, sp);
[s, e, te, m, k, n, sp] = regexp('ab', 'x'); t(s, e, te, m, k, n, sp);
[s, e, te, m, k, n, sp] = regexp('ab', 'x', 'once'); t(s, e, te, m, k, n, sp);
[k, m] = regexp('ab', '(a)|(b)', 'tokens', 'match'); t(k, m);
t(regexp('ab', '(a)(x)?(b)', 'tokens'), regexp('ab', '(a)(x*)(b)', 'tokens'), regexp('ab', 'b', 'tokens'));
t(regexp(',a,,b,', ',', 'split'), regexp('éa', 'a'), regexp('ab', 'x*', 'emptymatch'));
t(regexp({'ab', 'b'}, 'b'), regexp('ab', {'a', 'b'}, 'match'), regexpi('aB', 'b', 'match', 'once'));
t(regexp('a1 [b]', '[[:alpha:][]+', 'match'), regexp('aB', '(?i)b'), regexp('ab b', '\<b\>'));
t(regexp(sprintf('a\nb'), '^.$', 'match', 'lineanchors'), regexp(sprintf('a\nb'), 'a.b', 'dotexceptnewline'));
t(regexprep('<b>Hi</b> 42$', {'<[^<>]+>', '[0-9]+', '[$]+'}, {' ', 'number', 'dollar'}));
t(regexprep('john smith', '(\w+) (\w+)', '$2, $1\t\$1'), regexprep('aAa', 'a', 'x', 'once'));
t(regexprep('aA', 'a', '', 'ignorecase'), regexprep('abc', 'x*', '-'), regexprep('abc', 'x*', '-', 'emptymatch'));
t(regexprep({'a b', 'c'}, '[^\s]+', '[]'), regexptranslate('escape', 'a.b[$]'), regexptranslate('wildcard', '*.m?'));

% Numbers as text, and back.
t(num2str(pi), num2str(-42), num2str(pi * 1e5), num2str(1e16), num2str(pi * 1e-5), num2str(NaN));
t(num2str([1 -2; 30 4]), num2str([1.5 -2; 30 4]), num2str([1 NaN Inf]), num2str([true false]), num2str([]));
t(num2str(pi, 8), num2str([pi 100], 3), num2str([pi 100; 1 2], '%8.2f'), num2str([1 2 3], '%d,'));
t(num2str(1 + 2i), num2str([1.5 + 2i, 30 - 4i]), num2str(single(pi)), num2str(int8([1 2])), num2str('a'));
t(num2str([1 2; 3 4], '%d %d|'), num2str([1 2], '%d%%'), num2str([1 2], '%d\n'));
t(num2str(5, '%03d'), num2str(5, '%5d'), num2str(pi, '%10.4f\n'), num2str(1:3, '%d '), num2str(2, 'n=%d'));
t(int2str(2.5), int2str([1.5 20.2; -3 4]), int2str([1 NaN]));
t(mat2str([1.5 2; 3 NaN]), mat2str(pi, 4), mat2str([1 + 2i, 3]), mat2str([true false]), mat2str([]));
t(mat2str(int8([1 2]), 'class'), rats(pi), rats([0.5 -pi; 0 Inf]), rats(pi, 5));  % only in Octave 7
t(str2double({'1,000', '1e', '-1.5e3', 'i', '1 + 2j', 'Inf', 'nan', '', '1 2', '.5', ' 5. ', 5}));
t(str2double('42'), str2double(['1'; '2']), str2double(5), str2double('1_0'), str2double('NA'));
t(dec2bin([1 5]), dec2bin(5, 8), dec2bin(-3), dec2hex(255), dec2base(10, 3), dec2base(10, 'ab'));
t(bin2dec({'1 0', '2'}), hex2dec('fF'), base2dec('101', 3), num2hex([1; -2]), num2hex(single(1)));
