#include "core/base/os/user_paths.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

bool user_is_privileged(void)
{
    return getauxval(AT_SECURE) != 0;
}

char **user_variables(void)
{
    return environ;
}

const char *user_variable(const char *name)
{
    const char *value = secure_getenv(name);
    return value && *value ? value : NULL;
}

const char *user_variable_or(const char *name, const char *fallback)
{
    const char *value = user_variable(name);
    return value ? value : fallback;
}

static const char *absolute_variable(const char *name)
{
    const char *value = user_variable(name);
    return value && *value == '/' ? value : NULL;
}

/* Appends each part of `more`. ".." stays, because what it means depends on symbolic links. */
static bool append_parts(char path[PATH_MAX], const char *more)
{
    size_t length = strcmp(path, "/") == 0 ? 0 : strlen(path);
    while (*more) {
        size_t part = strcspn(more, "/");
        if (part > 1 || (part == 1 && *more != '.')) {
            if (length + 1 + part >= PATH_MAX)
                return false;
            path[length++] = '/';
            memcpy(path + length, more, part);
            length += part;
            path[length] = '\0';
        }
        more += part + strspn(more + part, "/");
    }
    return true;
}

bool user_path(char path[PATH_MAX], const char *typed)
{
    const char *base = "";
    snprintf(path, PATH_MAX, "/");
    if (typed[0] == '~' && (typed[1] == '/' || typed[1] == '\0')) {
        base = absolute_variable("HOME");
        typed++;
    } else if (typed[0] != '/') {
        base = absolute_variable(RUN_FOLDER_VARIABLE);
        /* A working folder that was deleted, or leaves no room for a name in it, has this name. */
        if (!base)
            base = getcwd(path, PATH_MAX - NAME_MAX) ? "" : "/proc/self/cwd";
    }
    if (base && *base)
        snprintf(path, PATH_MAX, "/");
    return base && append_parts(path, base) && append_parts(path, typed);
}

bool user_xdg_path(char path[PATH_MAX], const char *variable, const char *fallback,
                   const char *name)
{
    const char *folder = absolute_variable(variable);
    return user_path(path, folder ? folder : fallback) && append_parts(path, name);
}
