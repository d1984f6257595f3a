function word_indices = processEmail(email_contents)
% The place in the vocabulary, counted from 1, of each known word of an email, as a column.
% vocab.txt, in the current folder, has a number and a stem on each line.
vocabulary = regexp(fileread('vocab.txt'), '\S+', 'match');
vocabulary = vocabulary(2:2:end);

% That there is a number, link, address or price says more than which one it is.
email = regexprep(lower(email_contents), ...
                  {'<[^<>]+>', '[0-9]+', 'https?://\S*', '\S+@\S+', '\$+'}, ...
                  {' ', 'number', 'httpaddr', 'emailaddr', 'dollar'});
words = regexp(email, '[^][ @$/#.:&*+=?!(){},''"><_;%\r\n-]+', 'match');
stems = cellfun(@porterStemmer, regexprep(words, '[^a-z]', ''), 'UniformOutput', false);
[known, places] = ismember(stems, vocabulary);
word_indices = reshape(places(known), [], 1);
end
