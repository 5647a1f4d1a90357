/* The regular expressions of --filter and --group: POSIX extended, with \d for a digit. */
#ifndef VKLAP_CLI_MODEL_VIEW_PATTERN_H
#define VKLAP_CLI_MODEL_VIEW_PATTERN_H

#include <stdbool.h>

struct pattern;

/* NULL for a bad expression, with the cause in `problem`, which the caller frees. */
struct pattern *pattern_new(const char *text, bool ignore_case, char **problem);
void pattern_free(struct pattern *pattern);

/* Also true if the name contains the expression letter for letter, as when it was pasted. */
bool pattern_matches(const struct pattern *pattern, const char *name);

/* The name of the group that `name` belongs to, or NULL: what the parentheses matched, or else the
 * expression itself. The caller frees it. */
char *pattern_group_name(const struct pattern *pattern, const char *name);

#endif
