#include "source/diagnostic.h"

const char *diagnostic_name(DiagnosticCode code) {
    static const char *const names[] = {
#define X(code, meaning) #code,
        DIAGNOSTIC_CODES(X)
#undef X
    };
    return names[code];
}
