# The program looks for these in scripts/gnuplot/ beside itself.
gnuplot_scripts = []
foreach script : ['comparison', 'png', 'style', 'svg', 'sweep', 'tail', 'timeline']
  gnuplot_scripts += fs.copyfile(script + '.gp', install: true, install_dir: home / 'scripts/gnuplot')
endforeach
gnuplot_scripts += fs.copyfile('colours.tsv', install: true, install_dir: home / 'scripts/gnuplot')
alias_target('plot-scripts', gnuplot_scripts)
