function answer = octport_is_library (file)
  % Whether a file is one of Octave's own.
  root = strrep ([OCTAVE_HOME(), "/share/octave/"], "\\", "/");
  answer = strncmp (strrep (file, "\\", "/"), root, numel (root));
end
