// cvt. `type` is the result's, `mode` a rounding, and `flags` are float_modifiers.
#include "decoding.h"
#include "floats.h"

#include <math.h>

#define INTEGER_ROUNDINGS "rni rzi rmi rpi"

enum {
    ANY_INTEGER = INTEGERS | U8 | S8,
    SCALAR_FLOATS = F16 | BF16 | F32 | F64,
    FP8_PAIRS = E4M3X2 | E5M2X2,
};

HANDLER(from_u8, uint8_t, a)
HANDLER(from_u16, uint16_t, a)
HANDLER(from_u32, uint32_t, a)
HANDLER(from_u64, uint64_t, a)
HANDLER(from_s8, int8_t, a)
HANDLER(from_s16, int16_t, a)
HANDLER(from_s32, int32_t, a)
HANDLER(extend_twice, uint64_t, type_extend(in->type, type_extend(in->source_type, a)))
HANDLER(clamp_integer, uint64_t,
        saturate(exact_value(in->source_type, a), type_bits(in->type), is_signed(in->type)))

static handler *decode_between_integers(struct statement *statement, const struct instruction *in)
{
    static handler *const extensions[TYPES] = {
        [TYPE_U8] = from_u8, [TYPE_U16] = from_u16, [TYPE_U32] = from_u32, [TYPE_U64] = from_u64,
        [TYPE_S8] = from_s8, [TYPE_S16] = from_s16, [TYPE_S32] = from_s32, [TYPE_S64] = from_u64,
    };
    if (take_modifier(statement, "sat"))
        return clamp_integer;
    if (type_bits(in->type) <= type_bits(in->source_type))
        return extensions[in->type];
    const bool loses_sign = is_signed(in->source_type) && !is_signed(in->type);
    return loses_sign && type_bits(in->type) < 64 ? extend_twice : extensions[in->source_type];
}

// .ftz applies only to the side that is f32, and an H100 ignores it on the way to f16.
static double source_value(const struct instruction *in, uint64_t bits)
{
    const bool flushes = in->flags & FTZ && in->source_type == TYPE_F32 && in->type != TYPE_F16;
    return float_value(in->source_type, flushes ? float_flush(TYPE_F32, bits) : bits);
}

static uint64_t result_bits(const struct instruction *in, double value)
{
    return float_round(in->type, value, in->mode,
                       in->type == TYPE_F32 ? in->flags : in->flags & ~(unsigned)FTZ);
}

static double whole(double value, enum rounding rounding)
{
    switch (rounding) {
    case TO_ZERO:
        return trunc(value);
    case DOWNWARD:
        return floor(value);
    case UPWARD:
        return ceil(value);
    default:
        return nearbyint(value);
    }
}

static void integer_to_float(const struct instruction *in, uint64_t *slots)
{
    const exact value = exact_value(in->source_type, OPERAND(1));
    const uint64_t magnitude = in->flags & SAT ? value > 0 : (uint64_t)(value < 0 ? -value : value);
    OPERAND(0) = float_from_integer(in->type, value < 0 && magnitude, magnitude, in->mode);
}

HANDLER(s32_to_f32, int32_t, f32_bits((float)a))
HANDLER(u32_to_f32, uint32_t, f32_bits((float)a))

static void float_to_integer(const struct instruction *in, uint64_t *slots)
{
    const double value = whole(source_value(in, OPERAND(1)), in->mode);
    const unsigned bits = type_bits(in->type);
    if (isnan(value)) {
        const bool is_wide = bits == 64 || in->source_type == TYPE_F64;
        OPERAND(0) = is_wide ? type_extend(in->type, 1ull << (bits - 1)) : 0;
        return;
    }
    const exact magnitude = fabs(value) < 0x1p64 ? (uint64_t)fabs(value) : UINT64_MAX;
    OPERAND(0) = saturate(value < 0 ? -magnitude : magnitude, bits, is_signed(in->type));
}

// Only the unit for doubles passes on a NaN's payload.
static uint64_t rounded(const struct instruction *in, uint64_t bits, double value)
{
    if (!isnan(value) || in->flags & SAT || (in->type != TYPE_F64 && in->source_type != TYPE_F64))
        return result_bits(in, value);
    const bool is_flushed_first = in->flags & FTZ && in->source_type == TYPE_F32;
    return float_convert_nan(in->type, in->source_type, is_flushed_first ? F32_NAN : bits);
}

static uint64_t converted(const struct instruction *in, uint64_t bits)
{
    return rounded(in, bits, source_value(in, bits));
}

// The GPU does this on the bits, and so treats a NaN as it does an infinity.
static uint32_t to_tf32_away(uint32_t bits, bool stays_finite)
{
    enum { LAST_PLACE = 0x2000 };
    bits = (bits + (isfinite(f32_value(bits)) ? LAST_PLACE / 2 : 0)) / LAST_PLACE * LAST_PLACE;
    return stays_finite && !isfinite(f32_value(bits)) ? bits - LAST_PLACE : bits;
}

// The first source becomes the upper element.
static uint64_t converted_pair(const struct instruction *in, uint64_t upper, uint64_t lower)
{
    return converted(in, upper) << type_bits(in->type) / 2 | converted(in, lower);
}

HANDLER(float_to_float, uint64_t, converted(in, a))
HANDLER(float_to_whole, uint64_t, rounded(in, a, whole(source_value(in, a), in->mode)))
HANDLER(bf16_to_f32, uint32_t, a << 16)
HANDLER(f32_to_tf32_away, uint32_t, to_tf32_away(a, in->flags &SATFINITE))
HANDLER(two_floats_to_pair, uint64_t, converted_pair(in, a, b))
HANDLER(pair_to_pair, uint64_t, converted_pair(in, a >> type_bits(in->source_type) / 2, a))

static void take_clamps(struct statement *statement, struct instruction *in)
{
    in->flags |= take_flag(statement, "relu", RELU);
    in->flags |= take_flag(statement, "satfinite", SATFINITE);
}

static handler *decode_between_floats(struct statement *statement, struct instruction *in)
{
    if (in->type == in->source_type) {
        in->mode = (uint8_t)take_choice(statement, INTEGER_ROUNDINGS);
        if (is_among(in->type, F32 | F64) && !in->mode && !in->flags)
            return from_u64;
        return in->mode ? float_to_whole : float_to_float;
    }
    if (in->type == TYPE_F32 && in->source_type == TYPE_BF16 && !in->flags)
        return bf16_to_f32;
    in->mode = (uint8_t)take_choice(statement, ROUNDINGS);
    if (in->source_type == TYPE_F32 && is_among(in->type, F16 | BF16) && !in->flags &&
        in->mode <= TO_ZERO)
        take_clamps(statement, in);
    return in->mode || type_bits(in->type) >= type_bits(in->source_type) ? float_to_float : NULL;
}

static handler *decode_scalar(struct statement *statement, struct instruction *in)
{
    const bool from_integer = is_among(in->source_type, ANY_INTEGER);
    const bool to_integer = is_among(in->type, ANY_INTEGER);
    if (from_integer && to_integer)
        return decode_between_integers(statement, in);
    if (in->type == TYPE_F32 || in->source_type == TYPE_F32)
        in->flags |= take_flag(statement, "ftz", FTZ);
    if (in->type != TYPE_BF16)
        in->flags |= take_flag(statement, "sat", SAT);
    if (!from_integer && !to_integer)
        return decode_between_floats(statement, in);

    in->mode = (uint8_t)take_choice(statement, to_integer ? INTEGER_ROUNDINGS : ROUNDINGS);
    if (!in->mode)
        return NULL;
    if (to_integer)
        return float_to_integer;
    if (in->type != TYPE_F32 || in->mode != TO_NEAREST || in->flags & SAT ||
        type_bits(in->source_type) != 32)
        return integer_to_float;
    return is_signed(in->source_type) ? s32_to_f32 : u32_to_f32;
}

static handler *decode_tf32(struct statement *statement, struct instruction *in)
{
    in->mode = (uint8_t)take_choice(statement, "rn rz");
    take_clamps(statement, in);
    if (in->source_type != TYPE_F32)
        return NULL;
    return in->mode ? float_to_float : take_modifier(statement, "rna") ? f32_to_tf32_away : NULL;
}

static handler *decode_pair(struct statement *statement, struct instruction *in)
{
    const bool to_fp8 = is_among(in->type, FP8_PAIRS);
    in->mode =
        (uint8_t)take_choice(statement, to_fp8 || in->source_type != TYPE_F32 ? "rn" : "rn rz");
    take_clamps(statement, in);
    if (!in->mode || (to_fp8 && !(in->flags & SATFINITE)))
        return NULL;
    if (in->source_type == TYPE_F32) {
        take_source(statement, TYPE_F32);
        return two_floats_to_pair;
    }
    if (to_fp8)
        return in->source_type == TYPE_F16X2 ? pair_to_pair : NULL;
    const bool widens = in->type == TYPE_F16X2 && is_among(in->source_type, FP8_PAIRS);
    return widens && !(in->flags & SATFINITE) ? pair_to_pair : NULL;
}

// cvt.pack clamps two integers to `mode` bits each, and shifts them in below its third source.
static void pack(const struct instruction *in, uint64_t *slots)
{
    const unsigned bits = in->mode;
    const uint64_t upper = saturate((int32_t)OPERAND(1), bits, is_signed(in->type));
    const uint64_t lower = saturate((int32_t)OPERAND(2), bits, is_signed(in->type));
    OPERAND(0) = (OPERAND(3) << bits | (upper & low_bits(bits))) << bits | (lower & low_bits(bits));
}

static handler *decode_pack(struct statement *statement, struct instruction *in)
{
    const int sub_byte = take_choice(statement, "u2 s2 u4 s4");
    in->type = !sub_byte      ? take_type_among(statement, U8 | S8 | U16 | S16)
               : sub_byte % 2 ? TYPE_U8
                              : TYPE_S8;
    in->mode = (uint8_t)(!sub_byte ? type_bits(in->type) : sub_byte <= 2 ? 2 : 4);
    if (!in->type || !take_modifier(statement, "sat") || !take_type_among(statement, S32))
        return NULL;
    take_operands(statement, TYPE_S32, in->mode == 16 ? 2 : 3);
    return in->mode == 16 || take_type_among(statement, B32) ? pack : NULL;
}

static handler *decode_cvt(struct statement *statement, struct instruction *in)
{
    if (take_modifier(statement, "pack"))
        return decode_pack(statement, in);
    in->type = (uint8_t)take_type(statement);
    in->source_type = (uint8_t)take_type(statement);
    if (!in->source_type)
        return NULL;
    take_operands(statement, in->source_type, 1);
    if (in->type == TYPE_TF32)
        return decode_tf32(statement, in);
    if (is_among(in->type, F16X2 | BF16X2 | FP8_PAIRS))
        return decode_pair(statement, in);
    const unsigned scalars = ANY_INTEGER | SCALAR_FLOATS;
    return is_among(in->type, scalars) && is_among(in->source_type, scalars)
               ? decode_scalar(statement, in)
               : NULL;
}

const struct opcode convert_opcodes[] = {{"cvt", decode_cvt}, {NULL}};
