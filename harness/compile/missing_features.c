#include "compile/missing_features.h"

#include "base/base.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NAME "[A-Za-z0-9_]+"
#define CUDA_NAME                                                                                  \
    "((cuda|cu[A-Z]|CU|__|atomic[A-Z]|tex[123t]|surf[123a]|nvcuda|nv_|half|make_|"                 \
    "(u?(char|short|int|long|longlong)|float|double)[1-4]|"                                        \
    "(sin|cos|sincos)pi|rsqrt|rcbrt|rhypot|r?norm[34c]|normf|erfc?inv|erfcx|fdivide|cyl_bessel|"   \
    "u?l?lm(in|ax)|um(in|ax))[A-Za-z0-9_]*)"
#define CUDA_HEADER                                                                                \
    "((cub|cuda|cute|cutlass|thrust|cooperative_groups|crt|nv|nvtx3)/[^:' ]*|"                     \
    "(cuda_(fp[0-9]+|bf16|awbarrier|pipeline|occupancy|profiler_api|device_runtime_api|"           \
    "[a-z]+_interop)|cuda(Typedefs|Profiler|GL|EGL)|cuComplex|cu(blas|dnn|fft|pti|rand|solver|"    \
    "sparse|tensor)|mma|nccl|npp|nv(rtc|ml|functional|ToolsExt|JitLink)|sm_[0-9]+_|"               \
    "(builtin|device|driver|library|surface|texture|vector)_types|"                                \
    "(device|device_atomic|driver|math|vector)_functions|math_constants)[^:' ]*)"

// Where a toolkit lies in /usr/include, only its notice tells its headers from the system's.
static bool is_by_nvidia(const char *path)
{
    char start[2048] = "";
    FILE *file = fopen(path, "re");
    const bool is_read = file && fread(start, 1, sizeof start - 1, file);
    if (file)
        fclose(file);
    return is_read && strstr(start, "NVIDIA");
}

// The header's name within the toolkit's or CCCL's folder that holds it, or NULL.
static const char *name_in_toolkit(const char *path)
{
    static const char *const landmarks[] = {"crt/host_defines.h", "cub/cub.cuh", "thrust/version.h",
                                            "cuda/std/version"};
    for (const char *slash = strrchr(path, '/'); slash;
         slash = memrchr(path, '/', (size_t)(slash - path))) {
        for (size_t i = 0; i < COUNT_OF(landmarks); i++) {
            AUTO_FREE char *landmark =
                text_format("%.*s/%s", (int)(slash - path), path, landmarks[i]);
            if (access(landmark, F_OK) == 0)
                return slash + 1;
        }
    }
    return NULL;
}

char *toolkit_header_in(const char *log)
{
    for (const char *line = log; *line; line += strcspn(line, "\n"), line += *line == '\n') {
        const size_t depth = strspn(line, ".");
        if (depth == 0 || line[depth] != ' ')
            continue;
        const char *start = line + depth + 1;
        AUTO_FREE char *path = text_format("%.*s", (int)strcspn(start, "\n"), start);
        const char *name = is_by_nvidia(path) ? name_in_toolkit(path) : NULL;
        if (name)
            return text_format("%s", name);
    }
    return NULL;
}

char *missing_feature_in(const char *log)
{
    static const struct {
        const char *pattern;
        size_t group;
    } forms[] = {
        {"^error: '?" CUDA_HEADER "(: No such|' file not)", 1},
        {"'" CUDA_NAME "' (was not declared|has not been declared|does not name|that depend)", 1},
        {"(undeclared identifier|unknown type name|no template named) '" CUDA_NAME "'", 2},
        {"'(" NAME ")' (is not a member of|in namespace|in) '(cuda|cooperative_groups|cg)", 1},
        {"'[a-z ]*(cuda|cooperative_groups::).* has no member named '(" NAME ")'", 2},
        {"the simulator does not support ([^\"]*)", 1},
    };
    const char *error = strstr(log, "error: ");
    if (!error)
        return NULL;
    AUTO_FREE char *line = text_format("%.*s", (int)strcspn(error, "\n"), error);
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        regex_t pattern;
        regmatch_t groups[3];
        regcomp(&pattern, forms[i].pattern, REG_EXTENDED);
        bool found = regexec(&pattern, line, COUNT_OF(groups), groups, 0) == 0;
        regfree(&pattern);
        const regmatch_t *name = &groups[forms[i].group];
        if (found)
            return text_format("%.*s", name->rm_eo - name->rm_so, line + name->rm_so);
    }
    return NULL;
}
