% Text one character at a time: counts, a cipher and an edit distance.
scale = 1;
function d = distance(a, b)
  D = zeros(length(a) + 1, length(b) + 1);
  D(:, 1) = 0:length(a); D(1, :) = 0:length(b);
  for i = 1:length(a)
    for j = 1:length(b)
      D(i + 1, j + 1) = min([D(i, j + 1) + 1, D(i + 1, j) + 1, D(i, j) + (a(i) ~= b(j))]);
    end
  end
  d = D(end, end);
end
text = repmat('The quick brown fox jumps over the lazy dog. ', 1, 1000 * scale);
counts = zeros(1, 26); secret = text; vowels = '';
for k = 1:length(text)
  c = lower(text(k));
  if c >= 'a' && c <= 'z'
    counts(c - 'a' + 1) += 1;
    secret(k) = char(mod(c - 'a' + 3, 26) + 'a');
    if any(c == 'aeiou')
      vowels = [vowels c];
    end
  end
end
printf('%d %d %s\n', max(counts), length(vowels), secret(1:20));
printf('%d\n', distance(text(1:200), secret(1:300 * scale)));
