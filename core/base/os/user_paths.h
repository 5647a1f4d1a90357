/* Absolute paths from what a user types or has in the environment. Nothing here touches the files.
 * Each function returns false if the result would be too long, or needs a home and there
 * is none. */
#ifndef VKLAP_CORE_BASE_OS_USER_PATHS_H
#define VKLAP_CORE_BASE_OS_USER_PATHS_H

#include <limits.h>
#include <stdbool.h>

/* Where `vklap run` began. It stands for the working folder in the settings, since launchers move.
 */
#define RUN_FOLDER_VARIABLE "VKLAP_RUN_FOLDER"

/* In a set-user-ID program, whoever chose the working folder and the variables has no say. */
bool user_is_privileged(void);

/* Every variable as NAME=VALUE, ended by NULL. The list itself may be NULL. */
char **user_variables(void);

/* The variable's value, or NULL if it is unset or empty, or the program is set-user-ID. */
const char *user_variable(const char *name);
const char *user_variable_or(const char *name, const char *fallback);

/* Expands a leading ~/, and puts a relative path under the folder in which `vklap run` began, or
 * else the working folder. */
bool user_path(char path[PATH_MAX], const char *typed);

/* `name` in an XDG base folder: that of `variable`, or else `fallback`, such as "~/.config". */
bool user_xdg_path(char path[PATH_MAX], const char *variable, const char *fallback,
                   const char *name);

#endif
