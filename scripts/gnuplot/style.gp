# Shared by every plot. It runs after svg.gp or png.gp, in a folder that holds labels.tsv (title,
# x label, y label) and data.tsv. Text from those files is only ever drawn, never evaluated.
set encoding utf8
set datafile separator tab

stats 'labels.tsv' using (heading = strcol(1), x_label = strcol(2), y_label = strcol(3), 0) nooutput

most_series = 16

# A strategy's style is its colour, with its family above that: 1 if unknown, 2 launched, 3 graph,
# 4 persistent. Dashes, points and fills show the family where colour cannot.
colour(style) = int(style) % 2 ** 24
family(style) = int(style) / 2 ** 24
dashes(style) = int(word('1 3 2 1', family(style)))
shapes(style) = word('"7 5 9 11 13" "6 4 8 10 12" "2 1 3" "7 5 9 11 13"', family(style))
shape(style, line) = int(word(shapes(style), line % words(shapes(style)) + 1))
stats 'data.tsv' using (family($2)) name 'FAMILY' nooutput
explain_families = 'if (FAMILY_max > 1) { set label 100 legend at screen 0.99, 0.025 right textcolor rgb "#59636e" font ",9" }'
legend = 'solid: persistent kernel     dashed: graph     dotted: launched'

set border 3 linecolor rgb '#59636e'
set tics nomirror out scale 0.6 textcolor rgb '#1c2128'
set style line 100 linecolor rgb '#dde1e6' linewidth 1
set key outside right top Left reverse samplen 2 spacing 1.3

# Labels for a logarithmic axis that spans from..to: at 1, 2 and 5 where there is room.
ticks = ''
do for [power = -4:7] {
    do for [step in '1 2 5'] { ticks = ticks . sprintf('%g, ', step * 10.0 ** power) }
}
ticks = '(' . ticks . '1e8)'

# For plots of lines, whose data has a block for each, with its label and style in columns 1 and 2.
array Label[most_series + 1]
array Style[most_series + 1]
note_line(block, text, style) = (Label[block + 1] = text, Style[block + 1] = int(style), block + 1)
