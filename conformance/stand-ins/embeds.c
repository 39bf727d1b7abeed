#include <stdint.h>
#include <string.h>

#include "header.h"

static const uint32_t initializer[] =
#include "initializer.inc"
    ;

int main(void) {
    return header[0] != 0x07230203 || sizeof header != sizeof initializer || memcmp(header, initializer, sizeof header);
}
