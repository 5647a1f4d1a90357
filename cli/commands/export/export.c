#include "cli/commands/export/export.h"

#include "cli/foreign/export/formats.h"
#include "cli/inputs/load.h"
#include "cli/model/capture/withheld_times.h"
#include "cli/model/view/marks.h"
#include "cli/support/memory.h"
#include "cli/support/parse.h"
#include "cli/support/progress.h"
#include "cli/support/usage.h"
#include "core/base/log.h"

#include <string.h>
#include <unistd.h>

#define COMMAND "export"
#define NOT_GIVEN (-1)

struct export_options {
    const char *input, *output;
    int format, era;
    struct view_options range;
};

static struct term format_at(size_t index)
{
    return (struct term){export_formats[index].name, export_formats[index].help};
}

#define AT(member) offsetof(struct export_options, member)

static const struct command_option export_options[] = {
    {"to", "FORMAT", "What to write", option_set_word, AT(format), .word_at = format_at},
    {"output", "PATH", "Where to write it", option_set_text, AT(output), .letter = 'o',
     .completion = COMPLETE_FILES},
    RANGE_OPTIONS(AT(range)),
    MARK_OPTION(AT(range)),
    {"columns", "WHICH", "For rocprof: current (the default), or 6.2 for ROCm 6.2's",
     option_set_word, AT(era), .words = (const char *const[]){"current", "6.2", NULL}},
    {0},
};

const struct syntax export_syntax = {
    .name = COMMAND,
    .summary = "Write a capture as another tool's files",
    .forms = "[INPUT] --to FORMAT -o PATH [OPTIONS]",
    .description = "Writes a capture as another tool's files. INPUT is a capture, or a folder of "
                   "them, whose latest run is taken. The default is the output folder.",
    .options = export_options,
    .operands = COMPLETE_FOLDERS,
    .only_operand = "INPUT",
    .examples = "vklap export --to perfetto -o trace.json\n"
                "vklap export --to perfetto --frames 100:109 -o ten-frames.json\n"
                "vklap export vklap-out --to rocprof --columns 6.2 -o rocprof\n"
                "vklap export --to rcp -o session.csv",
};

static int check_options(const struct export_options *options)
{
    if (options->format == NOT_GIVEN) {
        char *formats = option_words_text(&export_options[0]);
        usage_error(COMMAND, "--to is missing: %s", formats);
        free(formats);
        return EXIT_BAD_USAGE;
    }
    const struct export_format *format = &export_formats[options->format];
    if (!*options->output)
        return usage_error(COMMAND, "-o PATH is missing");
    if (options->era != NOT_GIVEN && format->write != rocprof_export)
        return usage_error(COMMAND, "--columns is for --to rocprof");
    if (strcmp(options->output, "-") == 0 && !format->is_one_file)
        return usage_error(COMMAND, "--to %s writes several files, so -o cannot be -",
                           format->name);
    return EXIT_SUCCESS;
}

static bool write_files(struct source *source, const struct export_options *options)
{
    struct export_request request = {options->output,
                                     options->era == ROCPROF_6_2 ? ROCPROF_6_2 : ROCPROF_CURRENT};
    if (export_formats[options->format].is_timeline && capture_is_counted(source->capture)) {
        log_line("%s: " TIMES_ARE_WITHHELD, source->capture->folder);
        return false;
    }
    return export_formats[options->format].write(source, &request);
}

static bool export_input(const struct export_options *options)
{
    if (input_is_foreign(options->input)) {
        log_line("%s: this is not a capture, or a folder of captures, which is all that can be "
                 "exported",
                 options->input);
        return false;
    }
    if (strcmp(options->output, "-") == 0 && isatty(STDOUT_FILENO))
        progress_disable();
    const struct capture *capture = input_load(options->input);
    struct view_options range = options->range;
    if (!capture || !view_options_place(&range, capture)) {
        capture_free(capture);
        return false;
    }

    struct outputs outputs = {.input_folder = capture->folder};
    struct source source;
    bool succeeded =
        source_open(&source, capture, &range, &outputs) && write_files(&source, options);
    succeeded = outputs_finish(&outputs, source_close(&source, succeeded));
    capture_free(capture);
    return succeeded;
}

int export_command(int argc, char **argv)
{
    struct export_options options = {.output = "", .format = NOT_GIVEN, .era = NOT_GIVEN};
    struct command_line line;
    if (command_line_parse(&line, &export_syntax, argc, argv, &options)) {
        options.input = line.operands[0];
        line.status = check_options(&options);
        if (line.status == EXIT_SUCCESS && !export_input(&options))
            line.status = EXIT_BAD_USAGE;
    }
    view_options_free(&options.range);
    return line.status;
}
