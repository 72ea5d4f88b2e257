# Shared by every plot. It runs after svg.gp or png.gp, in a folder that holds labels.tsv (title,
# x label, y label) and data.tsv. Text from those files is only ever drawn, never evaluated.
set encoding utf8
set datafile separator tab

stats 'labels.tsv' using (heading = strcol(1), x_label = strcol(2), y_label = strcol(3), 0) nooutput

# Told apart in colour-blind vision as far as sixteen lines can be; point shapes differ too.
colours = '0072b2 e69f00 009e73 cc79a7 56b4e9 d55e00 6a3d9a 7f7f7f ' . \
          'a6a600 8c564b 1b1b1b e7298a 66a61e 17becf b2182b 393b79'
do for [i = 1:words(colours)] { set linetype i linecolor rgb '#' . word(colours, i) }
set linetype cycle words(colours)
shape(series) = int(word('7 5 9 11 13 6 4 8', (int(series) - 1) % 8 + 1))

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

# For plots of lines, whose data has a block for each, with its label and colour in columns 1 and 2.
array Label[words(colours) + 1]
array Colour[words(colours) + 1]
note_line(block, text, colour) = (Label[block + 1] = text, Colour[block + 1] = int(colour), block + 1)
