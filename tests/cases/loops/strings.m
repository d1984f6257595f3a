% Loops over characters, and over the strings in a cell array.
text = 'Hello, wide World 42';
kept = ''; shifted = text; original = text; counts = zeros(1, 26); digits = 0;
for k = 1:length(text)
  c = lower(text(k));
  if isletter(c)
    counts(c - 'a' + 1) += 1;
    shifted(k) = char(mod(c - 'a' + 3, 26) + 'a');
    kept = [kept upper(c)];
  end
  digits += isdigit(c) + 10 * any(c == ' ,');
end
printf('%s|%s|%s|%s|%s|%d\n', kept, shifted, original, c, mat2str(counts), digits);
words = {'one'; 'two'; ''; 3; 'twö'; 'two'; {'two'}; 'tw'};
for wanted = {'two', '', 'twö'}
  word = wanted{1}; found = [];
  for k = 1:numel(words)
    if strcmp(word, words{k})
      found = [found; k];
    end
  end
  disp(mat2str(found));
end
