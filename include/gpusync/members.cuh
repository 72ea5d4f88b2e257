// Whether a user's struct has a member of some name, whatever its type. That way a member with a
// wrong signature is a compile error, and is never passed over as if it were absent.
#pragma once

#include <type_traits>

// If T has the name too, it is ambiguous in a class derived from both. That finds overloads and
// templates as well, whose address cannot be taken.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define GPUSYNC_DETECT_MEMBER(name)                                                                \
    struct also_has_##name {                                                                       \
        int name;                                                                                  \
    };                                                                                             \
    template <class T>                                                                             \
    struct with_##name : T, also_has_##name {                                                      \
    };                                                                                             \
    template <class T>                                                                             \
    constexpr bool find_##name()                                                                   \
    {                                                                                              \
        if constexpr (std::is_final_v<T>)                                                          \
            return requires                                                                        \
            {                                                                                      \
                &T::name;                                                                          \
            };                                                                                     \
        else                                                                                       \
            return !requires                                                                       \
            {                                                                                      \
                &with_##name<T>::name;                                                             \
            };                                                                                     \
    }                                                                                              \
    template <class T>                                                                             \
    constexpr bool name = find_##name<T>();
// NOLINTEND(bugprone-macro-parentheses)

namespace gpusync::has_member
{

GPUSYNC_DETECT_MEMBER(setup)
GPUSYNC_DETECT_MEMBER(generate)
GPUSYNC_DETECT_MEMBER(reference)
GPUSYNC_DETECT_MEMBER(agrees)
GPUSYNC_DETECT_MEMBER(threads)
GPUSYNC_DETECT_MEMBER(registers)
GPUSYNC_DETECT_MEMBER(keep)
GPUSYNC_DETECT_MEMBER(prepare)
GPUSYNC_DETECT_MEMBER(run)
GPUSYNC_DETECT_MEMBER(reads)
GPUSYNC_DETECT_MEMBER(enqueue)
GPUSYNC_DETECT_MEMBER(streamed_weights)

} // namespace gpusync::has_member

#undef GPUSYNC_DETECT_MEMBER
