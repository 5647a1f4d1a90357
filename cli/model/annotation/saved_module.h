/* What annotating needs of a saved SPIR-V module: its source text, and the compiler that made it.
 * Any bytes are safe to read. */
#ifndef VKLAP_CLI_MODEL_ANNOTATION_SAVED_MODULE_H
#define VKLAP_CLI_MODEL_ANNOTATION_SAVED_MODULE_H

#include "cli/model/annotation/source_text.h"

struct module_string {
    uint32_t id;
    char *text;
    bool is_taken; /* as the text of a file, which needs it only once */
};

/* All zeros is a module that was not saved. */
struct saved_module {
    bool is_read;
    uint32_t generator;                  /* the tool's number in Khronos's registry */
    ARRAY(struct module_string) strings; /* by id */
    struct source_set sources;
};

/* Copies what it needs. Words that are no module leave `is_read` false. */
struct saved_module saved_module_read(const uint32_t *code, size_t code_bytes);

/* The same for a file, which may be absent. */
struct saved_module saved_module_load(const char *path);

void saved_module_free(struct saved_module *module);

/* The path in the OpString with that id, or NULL. */
const char *saved_module_path(const struct saved_module *module, uint64_t file_id);

#endif
