// How a strategy is drawn, which is the same in every plot and every run.
#pragma once

#include "report/section.h"

// As scripts/gnuplot/style.gp takes it apart: a colour, with the family above it. Never 0.
size_t style_of(const struct row *row);
