% Exercise 6, second part: a spam filter.

%% An email becomes a vector of zeros and ones
word_indices = processEmail(fileread('emailSample1.txt'));
x = emailFeatures(word_indices);
printf('Known words in the sample: %d\n', numel(word_indices));
printf('Features set: %d of %d\n', sum(x), numel(x));

%% Train a linear SVM, and label the test set and then the sample
training = load('spamTrain.mat');
testing = load('spamTest.mat');
p = svmClassify(training.X * training.X', training.y, 0.1, [testing.Xtest; x'] * training.X');
printf('Test accuracy: %.1f%%\n', 100 * mean(p(1:end - 1) == testing.ytest));
printf('Label of the sample, where 1 is spam: %d\n', p(end));
