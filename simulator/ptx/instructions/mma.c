// A warp's matrix instructions: ldmatrix, stmatrix, movmatrix and mma.
#include "simulator/machine/collectives.h"
#include "simulator/ptx/addresses.h"
#include "simulator/ptx/instructions/families.h"
#include "simulator/ptx/instructions/matrix_elements.h"
#include "simulator/ptx/instructions/qualifiers.h"

#include <math.h>
#include <string.h>

enum { SIDE = 8, MOST_MATRICES = 4, TRANSPOSES = FIRST_SPARE_FLAG };

// A lane's part in moving 8x8 matrices, of which the instruction's mode is the count. It reaches
// one row in memory, and holds two elements of each matrix in its registers.
struct lane_rows {
    const struct instruction *in;
    uint16_t row[SIDE];
    uint16_t held[MOST_MATRICES][2];
};

static void exchange(void *const *brought, bool loads)
{
    struct lane_rows *const *lanes = (struct lane_rows *const *)brought;
    const struct instruction *in = lanes[0]->in;
    for (unsigned matrix = 0; matrix < in->mode; matrix++) {
        for (unsigned i = 0; i < SIDE * SIDE; i++) {
            const unsigned row = i / SIDE, column = i % SIDE;
            const unsigned place = in->flags & TRANSPOSES ? column * SIDE + row : i;
            uint16_t *held = &lanes[place / 2]->held[matrix][place % 2];
            uint16_t *in_row = &lanes[matrix * SIDE + row]->row[column];
            *(loads ? held : in_row) = *(loads ? in_row : held);
        }
    }
}

static void spread_rows(void *const *brought)
{
    exchange(brought, true);
}

static void gather_rows(void *const *brought)
{
    exchange(brought, false);
}

// NULL for a lane that has no row.
static void *reach_row(const struct instruction *in, uint64_t address, enum access_kind kind)
{
    if (lane_of(machine.current) >= in->mode * SIDE)
        return NULL;
    const size_t bytes = SIDE * sizeof(uint16_t);
    const struct span span = span_in(space_of(in), address + (uint64_t)in->offset, bytes, bytes);
    access_plain(span, kind);
    return at_address(span.address);
}

static void load_matrices(const struct instruction *in, uint64_t *slots)
{
    struct lane_rows own = {in};
    const void *row = reach_row(in, OPERAND(in->mode), ACCESS_READ);
    if (row)
        memcpy(own.row, row, sizeof own.row);
    collective_call(WARP_LANES, &own, spread_rows);
    for (unsigned i = 0; i < in->mode; i++)
        OPERAND(i) = (uint32_t)own.held[i][1] << 16 | own.held[i][0];
}

static void store_matrices(const struct instruction *in, uint64_t *slots)
{
    struct lane_rows own = {in};
    for (unsigned i = 0; i < in->mode; i++)
        memcpy(own.held[i], &OPERAND(1 + i), sizeof own.held[i]);
    collective_call(WARP_LANES, &own, gather_rows);
    void *row = reach_row(in, OPERAND(0), ACCESS_WRITE);
    if (row)
        memcpy(row, own.row, sizeof own.row);
}

static void transpose_matrix(const struct instruction *in, uint64_t *slots)
{
    struct lane_rows own = {in};
    memcpy(own.held[0], &OPERAND(1), sizeof own.held[0]);
    collective_call(WARP_LANES, &own, gather_rows);
    own.in = &(const struct instruction){.mode = 1};
    collective_call(WARP_LANES, &own, spread_rows);
    OPERAND(0) = (uint32_t)own.held[0][1] << 16 | own.held[0][0];
}

static bool take_sync_aligned(struct statement *statement)
{
    return take_modifier(statement, "sync") && take_modifier(statement, "aligned");
}

static bool take_matrices(struct statement *statement, struct instruction *in)
{
    in->mode = (uint8_t)(1U << take_choice(statement, "x2 x4"));
    take_modifier(statement, "x1");
    in->flags = (uint16_t)(take_state_space(statement) |
                           (take_modifier(statement, "trans") ? TRANSPOSES : 0));
    return take_sync_aligned(statement) && take_modifier(statement, "m8n8") &&
           take_type(statement) == TYPE_B16;
}

static handler *decode_ldmatrix(struct statement *statement, struct instruction *in)
{
    const bool fits = take_matrices(statement, in) && take_results(statement) == in->mode;
    take_address(statement, space_of(in) == IN_GENERIC, &in->offset);
    return fits ? load_matrices : NULL;
}

static handler *decode_stmatrix(struct statement *statement, struct instruction *in)
{
    const bool fits = take_matrices(statement, in);
    take_address(statement, space_of(in) == IN_GENERIC, &in->offset);
    return fits && take_sources(statement, TYPE_B32) == in->mode ? store_matrices : NULL;
}

static handler *decode_movmatrix(struct statement *statement, struct instruction *in)
{
    take_result(statement);
    take_source(statement, TYPE_B32);
    return take_matrices(statement, in) && in->mode == 1 ? transpose_matrix : NULL;
}

// d = a b + c. An mma keeps this in its offset.
struct product {
    uint8_t rows, depth;
    uint8_t d : 4, a : 4, b : 4, c : 4;
};

enum { MOST_ROWS = 16, COLUMNS = 8, MOST_DEPTH = 64 };

struct lane_operands {
    const struct instruction *in;
    uint64_t *slots;
};

// Reads a lane's elements of a factor from its operands, and returns the place of the next.
static unsigned read_factor(const struct lane_operands *own, unsigned place, unsigned lane,
                            enum element element, unsigned rows, unsigned depth,
                            double factor[][MOST_DEPTH])
{
    const struct instruction *in = own->in;
    const uint64_t *slots = own->slots;
    const unsigned each = elements_in_register(element), count = rows * depth / WARP_LANES;
    for (unsigned i = 0; i < count; i++) {
        const struct position at = position_in_factor(element, rows, lane, i);
        factor[at.row][at.column] =
            element_value(element, LATER_OPERAND(place + i / each), i % each);
    }
    return place + count / each;
}

static void multiply_for_warp(void *const *brought)
{
    static double a[MOST_ROWS][MOST_DEPTH], b[COLUMNS][MOST_DEPTH];
    const struct lane_operands *const *lanes = (const struct lane_operands *const *)brought;
    const struct instruction *in = lanes[0]->in;
    struct product is;
    memcpy(&is, &in->offset, sizeof is);
    const unsigned sums = is.rows * COLUMNS / WARP_LANES;
    const unsigned each_c = elements_in_register(is.c), each_d = elements_in_register(is.d);
    unsigned first_c = 0;
    for (unsigned lane = 0; lane < WARP_LANES; lane++) {
        const unsigned first_b =
            read_factor(lanes[lane], sums / each_d, lane, is.a, is.rows, is.depth, a);
        first_c = read_factor(lanes[lane], first_b, lane, is.b, COLUMNS, is.depth, b);
    }
    for (unsigned lane = 0; lane < WARP_LANES; lane++) {
        uint64_t *slots = lanes[lane]->slots;
        for (unsigned i = 0; i < sums; i++) {
            const struct position at = position_in_sum(lane, i);
            double sum = element_value(is.c, LATER_OPERAND(first_c + i / each_c), i % each_c);
            for (unsigned k = 0; k < is.depth; k++)
                sum = fma(a[at.row][k], b[at.column][k], sum);
            element_store(is.d, &LATER_OPERAND(i / each_d), i % each_d, sum, in->mode);
        }
    }
}

static void multiply(const struct instruction *in, uint64_t *slots)
{
    collective_call(WARP_LANES, &(struct lane_operands){in, slots}, multiply_for_warp);
}

static bool take_fragment(struct statement *statement, enum element element, unsigned elements,
                          bool is_result)
{
    const enum type type = element == F64 ? TYPE_F64 : element == F32 ? TYPE_F32 : TYPE_B32;
    const unsigned registers = is_result ? take_results(statement) : take_sources(statement, type);
    return registers * elements_in_register(element) * WARP_LANES == elements;
}

static handler *decode_mma(struct statement *statement, struct instruction *in)
{
    unsigned m = 0, n = 0, k = 0;
    if (!take_sync_aligned(statement) || !take_shape(statement, &m, &n, &k) ||
        (m != 8 && m != MOST_ROWS) || n != COLUMNS || k > MOST_DEPTH ||
        take_first_of(statement, "row col") != 1 || !take_modifier(statement, "col"))
        return NULL;
    struct product is = {(uint8_t)m, (uint8_t)k};
    is.d = take_element(statement) & 0xfU;
    is.a = take_element(statement) & 0xfU;
    is.b = take_element(statement) & 0xfU;
    is.c = take_element(statement) & 0xfU;
    memcpy(&in->offset, &is, sizeof is);
    in->mode = take_modifier(statement, "satfinite");
    take_modifier(statement, "rn");
    return is.c && (is.d <= F64 || is.d == S32) && take_fragment(statement, is.d, m * n, true) &&
                   take_fragment(statement, is.a, m * k, false) &&
                   take_fragment(statement, is.b, n * k, false) &&
                   take_fragment(statement, is.c, m * n, false)
               ? multiply
               : NULL;
}

const struct opcode mma_opcodes[] = {{"ldmatrix", decode_ldmatrix},
                                     {"stmatrix", decode_stmatrix},
                                     {"movmatrix", decode_movmatrix},
                                     {"mma", decode_mma},
                                     {0}};
