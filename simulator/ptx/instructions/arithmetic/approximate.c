// The instructions that the ISA defines only to within an error. These give the nearest value to
// the true one, so their last bits may differ from a GPU's.
#include "elements.h"

#include <errno.h>
#include <math.h>

static double reciprocal(double x)
{
    return 1 / x;
}

static double reciprocal_root(double x)
{
    return 1 / sqrt(x);
}

// libm reports domain errors in errno, which is the program's.
static double apply(double (*function)(double), double x)
{
    const int error_before = errno;
    const volatile double result = function(x);
    errno = error_before;
    return result;
}

static uint64_t evaluate(const struct instruction *in, double (*function)(double), uint64_t bits)
{
    return result_bits(in, apply(function, source_value(in, bits)));
}

// The hardware's sine flushes subnormal numbers even without .ftz.
ELEMENTWISE(sine, evaluate(in, sin, float_flush(in->type, a)))
ELEMENTWISE(cosine, evaluate(in, cos, a))
ELEMENTWISE(logarithm, evaluate(in, log2, a))
ELEMENTWISE(power, evaluate(in, exp2, a))
ELEMENTWISE(hyperbolic_tangent, evaluate(in, tanh, a))
ELEMENTWISE(root, evaluate(in, sqrt, a))
ELEMENTWISE(inverse, evaluate(in, reciprocal, a))
ELEMENTWISE(inverse_root, evaluate(in, reciprocal_root, a))
HANDLER(inverse_root_f64, uint64_t, f64_result(apply(reciprocal_root, f64_value(a)), a, 0, 0))

// With .ftz, the f64 forms read and write only the upper word.
static uint64_t evaluate_upper_word(double (*function)(double), uint64_t bits)
{
    const uint64_t upper = 0xffffffff00000000;
    const double value = apply(function, f64_value(float_flush(TYPE_F64, bits & upper)));
    return isnan(value) ? (uint64_t)F32_NAN << 32 : float_flush(TYPE_F64, f64_bits(value)) & upper;
}

HANDLER(coarse_inverse, uint64_t, evaluate_upper_word(reciprocal, a))
HANDLER(coarse_inverse_root, uint64_t, evaluate_upper_word(reciprocal_root, a))

// div.approx multiplies by a reciprocal, which is flushed if it is subnormal.
static double quick_quotient(double dividend, double divisor)
{
    return fabs(divisor) > 0x1p126 ? dividend * copysign(0, divisor) : dividend / divisor;
}

ELEMENTWISE(divide_quickly,
            result_bits(in, quick_quotient(source_value(in, a), source_value(in, b))))
ELEMENTWISE(divide, result_bits(in, source_value(in, a) / source_value(in, b)))

static handler *decode_div(struct statement *statement, struct instruction *in)
{
    const int accuracy = take_choice(statement, "approx full");
    if (!accuracy || !take_typed_operands(statement, in, F32, 2))
        return NULL;
    take_ftz(statement, in);
    return accuracy == 1 ? divide_quickly : divide;
}

static bool take_approximation(struct statement *statement, struct instruction *in, unsigned types)
{
    in->flags = take_flag(statement, "ftz", FTZ);
    return take_modifier(statement, "approx") && take_typed_operands(statement, in, types, 1);
}

#define APPROXIMATION(name, types, run)                                                            \
    static handler *decode_##name(struct statement *statement, struct instruction *in)             \
    {                                                                                              \
        return take_approximation(statement, in, types) ? (run) : NULL;                            \
    }
APPROXIMATION(sin, F32, sine)
APPROXIMATION(cos, F32, cosine)
APPROXIMATION(lg2, F32, logarithm)
APPROXIMATION(sqrt, F32, root)
APPROXIMATION(ex2, F32 | HALVES | BFLOATS,
              is_among(in->type, in->flags ? HALVES : BFLOATS) ? NULL : power)
APPROXIMATION(tanh, F32 | HALVES | BFLOATS, in->flags ? NULL : hyperbolic_tangent)
APPROXIMATION(rcp, F32 | F64, in->type == TYPE_F32 ? inverse : in->flags ? coarse_inverse : NULL)
APPROXIMATION(rsqrt, F32 | F64,
              in->type == TYPE_F32 ? inverse_root
              : in->flags          ? coarse_inverse_root
                                   : inverse_root_f64)

const struct opcode approximate_opcodes[] = {
    {"sin", decode_sin},   {"cos", decode_cos},
    {"lg2", decode_lg2},   {"ex2", decode_ex2},
    {"tanh", decode_tanh}, {"sqrt", decode_sqrt},
    {"rcp", decode_rcp},   {"rsqrt", decode_rsqrt},
    {"div", decode_div},   {NULL},
};
