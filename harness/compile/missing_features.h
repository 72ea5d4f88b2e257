// Tells valid CUDA that the source front end lacks from a mistake in the program. The caller frees
// each name, which is NULL if there is none.
#pragma once

// The first header from a CUDA Toolkit or from CCCL that the compiler's -H lists.
char *toolkit_header_in(const char *log);
// The name from CUDA that the compiler missed in its first error, in gcc's words or in clang's.
char *missing_feature_in(const char *log);
