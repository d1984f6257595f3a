% Escapes are read in single-quoted templates and replacements only.
disp(sscanf('a\t5', "a\\t%d")); disp(size(sscanf('a\t5', 'a\t%d'))); disp(sscanf("a\t5", 'a\t%d'));
disp(sscanf('4\5', "%d\\%d")'); disp(sscanf('4\5', '%d\\%d')');
disp(regexprep('a', 'a', "\\t")); disp(regexprep('a', 'a', '\t'));
disp(regexprep('a', '(a)', "\\\\$1\\$1")); disp(regexprep('a', '(a)', '\\$1\$1'));
fields = textscan("1\\t2\t3", "%s", "delimiter", "\\t"); printf('[%s]', fields{1}{:}); disp('');
fields = textscan("1\\t2\t3", "%s", "delimiter", '\t'); printf('[%s]', fields{1}{:}); disp('');
fields = strread("1\\t2\t3", "%s", "delimiter", "\\t"); printf('[%s]', fields{:}); disp('');
fields = strsplit("a\\tb\tc", "\\t"); printf('[%s]', fields{:}); disp('');
fields = strsplit("a\\tb\tc", '\t'); printf('[%s]', fields{:}); disp('');
