function name = written(text)
  name = 'scratch.txt';
  fid = fopen(name, 'w');
  fputs(fid, text);
  fclose(fid);
end
