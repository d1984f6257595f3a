% Bits, calendar fields, and what stands in for a window system.
history -c
show(@() bitunpack(uint8([1; 130])));
show(@() bitunpack('ab'));
show(@() bitpack(bitunpack([pi -2]), 'double'));
show(@() bitpack(logical([1 0 0 0 0 0 0 1 1 1 0 0 0 0 0 0])', 'uint8'));
show(@() bitpack([true false], 'uint8'));
show(@() gmtime(1e9 + 0.5));
show(@() mktime(localtime(1e9 + 0.25)));
show(@() ctime(1e9));
disp(strftime('%F %T %j %a %B %e %k %r %D %% %Z', gmtime(1e9)));
msgbox({'two', 'lines'}, 'Title');
warndlg('careful');
errordlg('wrong', 'Stop');
helpdlg('hint');

disp(split_long_rows(false));
wide = 1:40
split_long_rows(true);
print_empty_dimensions(false);
hollow = {zeros(0, 3), {}}
print_empty_dimensions(true);
deep.a.b.c = 1;
struct_levels_to_print(3);
deep
struct_levels_to_print(1);
deep
PS1('>> ');
show(@() {PS1(), struct_levels_to_print(), fixed_point_format(0), debug_on_error()});
[machine, most, order] = computer;
printf('%s %g %s\n', strtok(machine, '-'), most, order);

if exist('OCTAVE_VERSION', 'builtin')
  printf('octave %d\n', compare_versions(OCTAVE_VERSION, '4.0.0', '>='));
  printf('%d\n', verLessThan('Octave', '4.0.0'));
else
  printf('matlab\n');
end
show(@() [compare_versions('1.2', '1.2.0', '=='), compare_versions('1.10', '1.9', '>')]);
show(@() [compare_versions('1.2a', '1.2', '>'), compare_versions('1', '2', '~=')]);
show(@() compare_versions('1', '2', '='));
show(@() compare_versions(1, '2', '<'));
show(@() verLessThan('missing_package', '1'));
