function word = porterStemmer(word)
% The stem of a lower-case English word, by Porter's algorithm: 'hoping' and 'hopes' give 'hope'.
if numel(word) < 3
  return;
end

% Plurals, -ed and -ing, and a final y
word = regexprep(word, '(ss|i)es$|([^s])s$', '$1$2');
stem = regexprep(word, '(ed|ing)$', '');
if ~isempty(regexp(word, 'eed$', 'once'))
  word = replaceSuffix(word, {'eed', 'ee'}, 1);
elseif numel(stem) < numel(word) && any(pattern(stem) == 'v')
  word = stem;
  if ~isempty(regexp(stem, '(at|bl|iz)$', 'once')) || (measure(stem) == 1 && endsShort(stem))
    word = [stem, 'e'];
  elseif ~isempty(regexp(stem, '([^aeioulsz])\1$', 'once')) && pattern(stem)(end) == 'c'
    word = stem(1:end - 1);
  end
end
if word(end) == 'y' && any(pattern(word(1:end - 1)) == 'v')
  word(end) = 'i';
end

% Double suffixes become single ones, which then go
word = replaceSuffix(word, {'ational', 'ate'; 'tional', 'tion'; 'enci', 'ence'; 'anci', 'ance';
                            'izer', 'ize'; 'bli', 'ble'; 'alli', 'al'; 'entli', 'ent'; 'eli', 'e';
                            'ousli', 'ous'; 'ization', 'ize'; 'ation', 'ate'; 'ator', 'ate';
                            'alism', 'al'; 'iveness', 'ive'; 'fulness', 'ful'; 'ousness', 'ous';
                            'aliti', 'al'; 'iviti', 'ive'; 'biliti', 'ble'; 'logi', 'log'}, 1);
word = replaceSuffix(word, {'icate', 'ic'; 'ative', ''; 'alize', 'al'; 'iciti', 'ic';
                            'ical', 'ic'; 'ful', ''; 'ness', ''}, 1);
word = replaceSuffix(word, {['(al|[ae]nce|er|ic|[ai]ble|ant|e?ment|ent|(?<=[st])ion|ou|ism|', ...
                             'ate|iti|ous|ive|ize)'], ''}, 2);

% A final e, and a double l
stem = word(1:end - 1);
if word(end) == 'e' && (measure(stem) > 1 || (measure(stem) == 1 && ~endsShort(stem)))
  word = stem;
end
if measure(word) > 1
  word = regexprep(word, 'll$', 'l');
end
end

function kinds = pattern(word)
% 'v' for each vowel and 'c' for each consonant. After a consonant, y is a vowel.
kinds = word;
for i = 1:numel(word)
  kinds(i) = 'c';
  if any(word(i) == 'aeiou') || (word(i) == 'y' && i > 1 && kinds(i - 1) == 'c')
    kinds(i) = 'v';
  end
end
end

function m = measure(word)
% Roughly the number of syllables.
m = numel(strfind(pattern(word), 'vc'));
end

function short = endsShort(word)
short = ~isempty(regexp(pattern(word), 'cvc$', 'once')) && ~any(word(end) == 'wxy');
end

function word = replaceSuffix(word, rules, least)
% Apply the first rule whose suffix fits, if the rest of the word has at least this measure.
starts = regexp(word, strcat(rules(:, 1), '$'), 'once');
rule = find(~cellfun('isempty', starts), 1);
if ~isempty(rule) && measure(word(1:starts{rule} - 1)) >= least
  word = [word(1:starts{rule} - 1), rules{rule, 2}];
end
end
