/* An unnamed pass is stored with its attachments' formats in full. People are shown them short:
 * B8G8R8A8_UNORM+D24_UNORM_S8_UINT is BGRA8+D24S8. No two formats get the same short name. */
#ifndef VKLAP_CLI_SUPPORT_SHORT_FORMATS_H
#define VKLAP_CLI_SUPPORT_SHORT_FORMATS_H

/* The name as it is shown, which the caller frees. Any other name is copied. */
char *with_short_formats(const char *name);

#endif
