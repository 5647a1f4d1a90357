#include "cli/commands/annotate/annotate.h"

#include "cli/commands/annotate/choose.h"
#include "cli/commands/annotate/print.h"
#include "cli/inputs/load.h"
#include "cli/model/annotation/json.h"
#include "cli/support/parse.h"
#include "cli/support/usage.h"
#include "core/base/log.h"

struct annotate_options {
    const char *input, *name, *source;
    bool shows_all;
    enum format format;
};

#define AT(member) offsetof(struct annotate_options, member)

const struct syntax annotate_syntax = {
    .name = "annotate",
    .summary = "Count the work of each line of each shader",
    .forms = "[INPUT] [OPTIONS]",
    .description =
        "Ranks the shaders of a run that was made with 'vklap run --annotate' or '--shaders "
        "count'. With --name, prints one pipeline's source with the counts beside each line, and "
        "says what stands out. INPUT is as for 'vklap report'.",
    .options =
        (const struct command_option[]){
            {"name", "NAME", "A pipeline's name or title, part of one, or its hash",
             option_set_text, .offset = AT(name)},
            {"source", "DIR", "Look beneath DIR for source text that the capture lacks",
             option_set_text, AT(source), .completion = COMPLETE_FOLDERS},
            {"all", NULL, "Show every shader, or with --name every line", option_set_flag,
             .offset = AT(shows_all)},
            FORMAT_OPTION(AT(format)),
            {0}},
    .operands = COMPLETE_FILES,
    .only_operand = "INPUT",
    .notes = "The counts are of the code as written. They are not cache misses, stalls or the "
             "driver's optimised code.",
    .examples = "vklap run --annotate -- ./game\n"
                "vklap annotate\n"
                "vklap annotate --name blur\n"
                "vklap annotate --name blur --source . --format csv",
};

static void write_json(const struct annotation *annotation, const struct listed_pipeline *listed,
                       enum line_choice choice)
{
    struct records object = records_begin_object(stdout);
    struct records list = records_begin_list(&object, "shaders");
    annotation_write_shaders(&list, annotation,
                             listed ? listed->pipeline : annotation->pipelines.items,
                             listed ? 1 : annotation->pipelines.count);
    records_end(&list);
    if (listed)
        listed_pipeline_write_fields(&object, listed, choice);
    annotation_write_context(&object, annotation);
    records_end_output(&object);
}

/* CSV has no place for remarks, so they go to stderr. */
static void write_csv(const struct annotation *annotation, const struct listed_pipeline *listed,
                      enum line_choice choice)
{
    struct records rows = records_begin(stdout, FORMAT_CSV);
    if (listed)
        listed_pipeline_write_lines(&rows, listed, choice);
    else
        annotation_write_shaders(&rows, annotation, annotation->pipelines.items,
                                 annotation->pipelines.count);
    records_end_output(&rows);
    for (size_t i = 0; listed && i < listed->pipeline->stages.count; i++) {
        const struct annotated_stage *stage = &listed->pipeline->stages.items[i];
        if (*stage_note(stage))
            log_line("%s: %s", stage->shader->stage, stage_note(stage));
        for (size_t remark = 0; remark < listed->listings[i].remarks.count; remark++)
            log_line("%s: %s", stage->shader->stage, listed->listings[i].remarks.items[remark]);
    }
    for (size_t i = 0; i < annotation->caveats.count; i++)
        log_line("%s", annotation->caveats.items[i]);
}

/* `listed` is NULL for the ranking. */
static void write_answer(const struct annotation *annotation, const struct listed_pipeline *listed,
                         const struct annotate_options *options)
{
    if (options->format != FORMAT_TABLE)
        (options->format == FORMAT_CSV ? write_csv : write_json)(
            annotation, listed, options->shows_all ? LINES_ALL : LINES_WITH_CODE);
    else if (listed)
        print_listed_pipeline(listed, options->shows_all);
    else
        print_ranking(annotation, options->input, options->source, options->shows_all);
}

static bool answer(const struct annotation *annotation, const struct source_folder *folder,
                   const struct annotate_options *options)
{
    if (!annotation->counts.counted) {
        log_line("this run counted nothing inside its shaders; make one with "
                 "'vklap run --annotate -- PROGRAM'");
        return false;
    }
    if (!options->name) {
        write_answer(annotation, NULL, options);
        return true;
    }
    const struct annotated_pipeline *pipeline =
        choose_pipeline(annotation, options->name, options->input);
    if (!pipeline)
        return false;
    struct listed_pipeline listed = listed_pipeline_make(annotation, pipeline, folder);
    write_answer(annotation, &listed, options);
    listed_pipeline_free(&listed);
    return true;
}

int annotate_command(int argc, char **argv)
{
    struct annotate_options options = {0};
    struct command_line line;
    if (!command_line_parse(&line, &annotate_syntax, argc, argv, &options))
        return line.status;
    if (options.name && !*options.name)
        return usage_error("annotate", "--name: give a row of 'vklap annotate'");
    options.input = line.operands[0];
    struct source_folder *folder = options.source ? source_folder_open(options.source) : NULL;
    if (options.source && !folder)
        return EXIT_BAD_USAGE;

    struct annotation annotation = {.capture = input_load(options.input)};
    bool succeeded =
        annotation.capture && annotation_make(&annotation) && answer(&annotation, folder, &options);
    annotation_free(&annotation);
    capture_free(annotation.capture);
    source_folder_free(folder);
    return succeeded ? EXIT_SUCCESS : EXIT_BAD_USAGE;
}
