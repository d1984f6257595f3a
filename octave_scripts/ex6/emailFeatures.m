function x = emailFeatures(word_indices)
% 1899 x 1: for each word of the vocabulary, 1 if the email has it and 0 if not.
x = double(ismember((1:1899)', word_indices));
end
