% printf processes escapes in single-quoted templates only.
1;
function report(template, varargin), fprintf(template, varargin{:}); end
t = "C:\\temp\\new\n";
printf(t); fprintf(t); fprintf(1, t); disp(sprintf(t)); printf("C:\\new\n");
report("%d\\n\n", 1); report('%d\\n\n', 2);
c = {t}; s.f = t; printf(c{1}); printf(s.f); printf(t(1:end));
printf([t "\n"]); printf([t 'x\n']); printf(["a\\n" num2str(3) "\n"]);
printf(sprintf("%s\n", 'a\nb')); printf(sprintf('%s\n', t)); printf(strtrim(t)); printf("\n");
printf(strrep(t, 'C', 'D'));
try, error("a\\tb %d", 1); catch problem, disp(problem.message); end
u = "a\\tb %d"; try, error(u, 1); catch problem, disp(problem.message); end
eval('printf(t)');
printf("%d %d %s %s\n", numel(t), strcmp(t, c{1}), class(t), upper("ab"));
s.("g") = 1; disp(isfield(s, "g")); disp(s.("g"));
switch "ab", case "ab", disp("matched"); end
m = containers.Map("k", 2); disp(m("k"));
word = "ab"
printf(horzcat("a\\n", "\n")); printf(strcat("%d ", "\t", "\n"), 1);
