/* UTF-8 checks that do not depend on the locale, which belongs to the profiled program. */
#ifndef VKLAP_CORE_BASE_UTF8_H
#define VKLAP_CORE_BASE_UTF8_H

#include <stddef.h>

#define UTF8_REPLACEMENT "\xef\xbf\xbd"

/* The length of the well-formed character at the start of `text`, or 0. `length` is not 0. */
size_t utf8_character_bytes(const char *text, size_t length);

/* Copies `text` with U+FFFD for each ill-formed byte, and terminates it. `out` has room for
 * 3 * length + 1 bytes. Returns the length of the copy. */
size_t utf8_repair(char *out, const char *text, size_t length);

/* Overwrites control characters, C1 too, and ill-formed bytes with '?'. */
void utf8_mask_controls(char *text, size_t length);

#endif
