# One frame under each strategy, with a box for each stage. It is pale while only some blocks work.
# Columns: label, style, row, stage, first begin, last begin, first end, last end.
array Names[most_series]
stats 'data.tsv' using (Names[$3 + 1] = strcol(1), $3) name 'ROW' nooutput
stats 'data.tsv' using 8 name 'END' nooutput

set title heading
set xlabel x_label
unset key
unset ytics
set grid xtics linestyle 100
set lmargin at screen 0.22
set xrange [0:1.02 * END_max + 0.01]
set yrange [ROW_max + 0.6:-0.6]
set for [i = 1:ROW_max + 1] label Names[i] at graph 0, first i - 1 right offset -1, 0

# Stages take two lanes in turn, since they may overlap.
top(row, stage) = row - 0.34 + 0.34 * (int(stage) % 2)
plot 'data.tsv' using 5:3:5:8:(top($3, $4)):(top($3, $4) + 0.34):(colour($2)) \
         with boxxyerror fill solid 0.35 noborder linecolor rgb variable, \
     '' using 6:3:6:($7 > $6 ? $7 : $6):(top($3, $4)):(top($3, $4) + 0.34):(colour($2)) \
         with boxxyerror fill solid 1 noborder linecolor rgb variable
