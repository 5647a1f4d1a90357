#include "cli/support/short_formats.h"

#include "cli/support/memory.h"
#include "core/format/name_forms.h"

char *with_short_formats(const char *name)
{
    char *shown = must_strdup(name);
    name_shorten_formats(shown, name);
    return shown;
}
