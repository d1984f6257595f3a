function octport_restore_path ()
  % Put the session's own functions back on the load path, after the user's code has changed it.
  home = regexprep (mfilename ("fullpath"), '[/\\]octport_restore_path$', "");
  addpath (home, [home, "/hooks"]);
  octport_original ();
end
