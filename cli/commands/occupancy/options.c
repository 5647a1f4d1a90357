#include "cli/commands/occupancy/options.h"

#include "cli/commands/occupancy/occupancy.h"
#include "cli/commands/occupancy/show.h"
#include "cli/support/memory.h"
#include "cli/support/parse.h"
#include "cli/support/usage.h"
#include "core/base/spelling.h"

#define COMMAND "occupancy"
#define MAX_REGISTERS 256
#define MAX_UNITS 65536

/* "list", then each model's name and its aliases. */
static struct term gpu_word_at(size_t index)
{
    if (index-- == 0)
        return (struct term){.name = "list"};
    for (size_t i = 0; gpu_at(i); i++) {
        if (index-- == 0)
            return (struct term){.name = gpu_at(i)->name};
        for (const char *const *alias = gpu_at(i)->aliases; *alias; alias++)
            if (index-- == 0)
                return (struct term){.name = *alias};
    }
    return (struct term){0};
}

static char *set_gpu(const struct option_use *use)
{
    struct occupancy_options *options = use->field;
    const char *text = use->value;
    options->lists_gpus = spelling_equal(text, "list");
    options->what_if.gpu = gpu_named(text);
    if (options->lists_gpus || options->what_if.gpu)
        return NULL;
    struct spelling spelling = {.typed = text};
    for (size_t i = 0; gpu_word_at(i).name; i++)
        spelling_offer(&spelling, gpu_word_at(i).name);
    if (spelling_is_close(&spelling))
        return must_format("no model of '%s'; did you mean '%s'? '--gpu list' names them all", text,
                           spelling.nearest);
    return must_format("no model of '%s'; '--gpu list' names the chips that have one", text);
}

static char *set_subgroup_size(const struct option_use *use)
{
    struct what_if *what_if = use->field;
    int chosen = 0;
    char *problem = choose_word(use->value, use->option->words, &chosen);
    what_if->subgroup_size = chosen ? 64 : 32;
    return problem;
}

#define AT(member) offsetof(struct occupancy_options, member)

static const struct command_option occupancy_options[] = {
    {"kernel", "NAME",
     "One pipeline, by name or id: how its occupancy varies with registers, shared memory and "
     "workgroup size",
     option_set_text, .offset = AT(kernel)},
    FILTER_OPTION(AT(view), "Only names that match, in any case"),
    {"top", "N", "Only the first N; 0 for all. A table's default is 30", option_set_whole,
     .offset = AT(top)},
    FORMAT_OPTION(AT(format)),

    {"gpu", "NAME",
     "Answer for another chip, such as rdna3, gfx1030, ada or rtx4070. '--gpu list' names them all",
     set_gpu, .heading = "What if", .word_at = gpu_word_at},
    {"units", "N", "That GPU's CUs or SMs, to find launches that are too small", option_set_whole,
     AT(what_if.units), .least = 1, .most = MAX_UNITS},
    {"registers", "N", "Suppose this many registers", option_set_whole, AT(what_if.registers),
     .least = 1, .most = MAX_REGISTERS},
    {"subgroup-size", "N", "Suppose subgroups of 32 or 64", set_subgroup_size, AT(what_if),
     .words = (const char *const[]){"32", "64", NULL}},

    {"info", NULL, "Its version, its columns in order and its threads", option_set_flag, AT(info),
     .heading = "For an .occupancy file"},
    {"thread", "ID", "Only that thread's kernels", option_set_whole, .offset = AT(thread)},
    {"index", "N", "With --thread, every column of one kernel, from 0", option_set_whole,
     .offset = AT(index)},
    {0},
};

const struct syntax occupancy_syntax = {
    .name = COMMAND,
    .summary = "Show what limits each shader's occupancy",
    .forms = "[INPUT] [OPTIONS]",
    .description =
        "Shows each shader's theoretical occupancy, what limits it and what would raise it, "
        "costliest pipeline first. INPUT is a capture, a folder of captures, an .occupancy file, "
        "or CSV from rocprofv3 or RCP; the default is the latest run.",
    .options = occupancy_options,
    .operands = COMPLETE_FILES,
    .only_operand = "INPUT",
    .notes = "Graphics shaders have figures only after 'vklap run --occupancy on'.",
    .examples = "vklap occupancy\n"
                "vklap occupancy --kernel blur\n"
                "vklap occupancy --gpu rtx4070 --units 46",
};

bool occupancy_options_parse(struct occupancy_options *options, int argc, char **argv, int *status)
{
    *options = (struct occupancy_options){.top = BLANK, .thread = BLANK, .index = BLANK};
    struct command_line line;
    bool parsed = command_line_parse(&line, &occupancy_syntax, argc, argv, options);
    *status = line.status;
    if (!parsed)
        return false;
    options->input = line.operands[0];
    if (options->lists_gpus)
        show_gpus();
    else if (known(options->index) && options->kernel)
        *status =
            usage_error(COMMAND, "--index and --kernel each choose a kernel; give one of them");
    return !options->lists_gpus && *status == EXIT_SUCCESS;
}
