function fail_in_file()
  fail_in_subfunction();
end

function fail_in_subfunction()
  error('stack:file', 'in a subfunction');
end
