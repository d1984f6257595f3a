function print_outputs(label, callback, output_count)
  % Print the first `output_count` outputs of `callback`, or ERROR if it fails.
  try
    outputs = cell(1, output_count);
    [outputs{:}] = callback();
    items = cellfun(@format_value, outputs, 'UniformOutput', false);
    printf('%s: %s\n', label, strjoin(items, ' '));
  catch
    printf('%s: ERROR\n', label);
  end
end
