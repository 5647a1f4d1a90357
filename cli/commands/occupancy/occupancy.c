#include "cli/commands/occupancy/occupancy.h"

#include "cli/commands/occupancy/options.h"
#include "cli/commands/occupancy/show.h"
#include "cli/foreign/import/import.h"
#include "cli/inputs/load.h"
#include "cli/model/capture/caveats.h"
#include "cli/model/view/view.h"
#include "cli/support/memory.h"
#include "cli/support/terminal.h"
#include "cli/support/usage.h"
#include "core/base/log.h"
#include "core/base/spelling.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#define DEFAULT_TOP 30

typedef bool row_test(const struct shader_row *row, const struct occupancy_options *options);

/* Returns a view of the rows that pass, which are moved to the front. The rest stay owned. */
static shader_rows keep_rows(shader_rows rows, row_test *passes,
                             const struct occupancy_options *options)
{
    size_t kept = 0;
    for (size_t i = 0; i < rows.count; i++) {
        struct shader_row row = rows.items[i];
        if (passes(&row, options)) {
            rows.items[i] = rows.items[kept];
            rows.items[kept++] = row;
        }
    }
    rows.count = kept;
    return rows;
}

static bool passes_filters(const struct shader_row *row, const struct occupancy_options *options)
{
    return (view_filter_accepts(&options->view, row->name) ||
            view_filter_accepts(&options->view, shader_row_title(row))) &&
           (!known(options->thread) || row->thread == options->thread);
}

static bool has_name(const struct shader_row *row, const struct occupancy_options *options)
{
    return strcmp(row->name, options->kernel) == 0 ||
           strcmp(shader_row_title(row), options->kernel) == 0;
}

static bool has_id(const struct shader_row *row, const struct occupancy_options *options)
{
    char *end = NULL;
    uint64_t id = strtoull(options->kernel, &end, 10);
    return end != options->kernel && !*end && known(id) && id == row->pipeline_id;
}

static bool has_name_part(const struct shader_row *row, const struct occupancy_options *options)
{
    return strcasestr(row->name, options->kernel) ||
           strcasestr(shader_row_title(row), options->kernel);
}

/* Empty after a printed fault. */
static shader_rows find_kernel(shader_rows rows, const struct occupancy_options *options)
{
    row_test *const tests[] = {has_name, has_id, has_name_part};
    shader_rows found = {0};
    for (size_t i = 0; i < COUNT_OF(tests) && found.count == 0; i++)
        found = keep_rows(rows, tests[i], options);
    for (size_t i = 1; i < found.count; i++) {
        if (strcmp(found.items[i].name, found.items[0].name) != 0) {
            log_line("--kernel: '%s' is part of both '%s' and '%s'; give the whole name",
                     options->kernel, shader_row_title(&found.items[0]),
                     shader_row_title(&found.items[i]));
            return (shader_rows){0};
        }
    }

    struct spelling spelling = {.typed = options->kernel};
    for (size_t i = 0; i < rows.count && found.count == 0; i++)
        spelling_offer(&spelling, shader_row_title(&rows.items[i]));
    if (found.count == 0 && spelling.nearest && spelling_is_close(&spelling))
        log_line("--kernel: there is no '%s'; did you mean '%s'?", options->kernel,
                 spelling.nearest);
    else if (found.count == 0)
        log_line("--kernel: there is no '%s'; without --kernel they are listed", options->kernel);
    return found;
}

/* Costliest first, then what never ran, lowest occupancy first. */
static int compare_rows(const void *left, const void *right)
{
    const struct shader_row *a = left, *b = right;
    const uint64_t keys[][2] = {
        {b->gpu_total_ns + 1, a->gpu_total_ns + 1}, /* BLANK wraps to 0 */
        {b->count + 1, a->count + 1},
        {known(a->count) ? 0 : a->occupancy_bp, known(b->count) ? 0 : b->occupancy_bp},
        {a->index, b->index},
    };
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

static bool any_has(const shader_rows *rows, enum figure figure)
{
    for (size_t i = 0; i < rows->count; i++)
        if (shader_has(&rows->items[i].shader, figure))
            return true;
    return false;
}

/* Says, of rows that have been moved to another chip, where each input came from. */
static char *carried_inputs(const shader_rows *rows, const struct what_if *what_if,
                            bool kept_subgroup_size)
{
    char *text = must_strdup("carried over: workgroup size, shared memory");
    bool carries_registers = !what_if->registers && any_has(rows, FIGURE_REGISTERS);
    if (kept_subgroup_size && !what_if->subgroup_size)
        must_append(&text, ", ", "subgroup size");
    if (carries_registers)
        must_append(&text, ", ", "registers");
    if (any_has(rows, FIGURE_SCALAR_REGISTERS))
        must_append(&text, ", ", "scalar registers");
    if (!kept_subgroup_size && !what_if->subgroup_size)
        must_append(&text, ". ", "A subgroup size that it lacks becomes its usual one");
    if (carries_registers)
        must_append(&text, ". ", "Its own compiler would use another number of registers");
    else if (!what_if->registers)
        must_append(&text, ". ",
                    "There is no register count to carry over, so the figures are "
                    "upper bounds; --registers N supplies one");
    return text;
}

/* Applies the what-if options, and says what they changed. False after a printed fault. */
static bool suppose(shader_rows *rows, const struct occupancy_options *options)
{
    const struct what_if *what_if = &options->what_if;
    if (!what_if_is_asked(what_if))
        return true;

    bool kept_subgroup_size = true, moved = false;
    for (size_t i = 0; i < rows->count; i++) {
        struct shader_row *row = &rows->items[i];
        const struct gpu *gpu = what_if->gpu ? what_if->gpu : row->gpu;
        if (!gpu) {
            log_line("there is no occupancy model for this device; name a chip with --gpu");
            return false;
        }
        if (what_if->subgroup_size && !gpu_has_subgroup_size(gpu, what_if->subgroup_size)) {
            log_line("--subgroup-size: %s has subgroups of %u only", gpu->title,
                     gpu->subgroup_sizes[0]);
            return false;
        }
        moved |= gpu != row->gpu;
        kept_subgroup_size &= gpu_has_subgroup_size(gpu, row->shader.figures[FIGURE_SUBGROUP_SIZE]);
        shader_row_suppose(row, what_if);
    }

    char *text = NULL;
    if (what_if->gpu) {
        char *inputs = moved ? carried_inputs(rows, what_if, kept_subgroup_size)
                             : must_strdup("the same limits, so every input is carried over");
        must_append(&text, "", "%s (%s); %s", what_if->gpu->title, what_if->gpu->name, inputs);
        free(inputs);
    }
    if (what_if->registers)
        must_append(&text, ". ", "With %" PRIu64 " registers", what_if->registers);
    if (what_if->subgroup_size)
        must_append(&text, ". ", "With subgroups of %" PRIu64, what_if->subgroup_size);
    if (what_if->units)
        must_append(&text, ". ", "With %" PRIu64 " CUs or SMs", what_if->units);
    if (options->format == FORMAT_TABLE)
        print_paragraph(stdout, STYLE_WARNING, "What if", HEADING_WIDTH, "%s.", text);
    else
        log_line("what if: %s.", text);
    free(text);
    return true;
}

static void show_in_detail(const shader_rows *rows)
{
    for (size_t i = 0; i < rows->count; i++) {
        putchar('\n');
        show_shader(&rows->items[i]);
    }
    show_remarks(rows);
}

static void show_list(const shader_rows *rows, size_t total)
{
    putchar('\n');
    if (total == 0) {
        puts("No shaders.");
        return;
    }
    show_table(rows);
    if (rows->count < total)
        printf("%zu more; --top 0 shows all.\n", total - rows->count);
    show_remarks(rows);
}

static int present(shader_rows all, bool from_file, const struct occupancy_options *options)
{
    shader_rows rows = keep_rows(all, passes_filters, options);
    if (options->kernel) {
        rows = find_kernel(rows, options);
        if (rows.count == 0)
            return EXIT_BAD_USAGE;
    }
    if (!suppose(&rows, options))
        return EXIT_BAD_USAGE;
    if (rows.count > 0 && !from_file)
        qsort(rows.items, rows.count, sizeof *rows.items, compare_rows);

    size_t total = rows.count;
    bool is_table = options->format == FORMAT_TABLE;
    uint64_t top = known(options->top) ? options->top : is_table ? DEFAULT_TOP : 0;
    rows.count = top > 0 ? known_min(top, total) : total;
    if (is_table && (options->kernel || known(options->index)))
        show_in_detail(&rows);
    else if (is_table)
        show_list(&rows, total);
    else if (options->kernel)
        write_curves(&rows, options->format);
    else
        write_shaders(&rows, from_file, options->format);
    return EXIT_SUCCESS;
}

static void show_device(const char *device, const shader_rows *rows)
{
    const struct gpu *gpu = rows->count > 0 ? rows->items[0].gpu : NULL;
    print_paragraph(stdout, STYLE_BOLD, "Device", HEADING_WIDTH, "%s%s%s",
                    *device ? device : "(unknown)", gpu ? ", modelled as " : "",
                    gpu ? gpu->title : "");
}

static int present_capture(const struct occupancy_options *options)
{
    if (options->info || known(options->thread) || known(options->index))
        return usage_error("occupancy", "--info, --thread and --index are for an .occupancy file, "
                                        "such as a capture's kernels.occupancy");
    const struct capture *capture = input_load(options->input);
    shader_rows rows = {0};
    int status = EXIT_BAD_USAGE;
    if (capture && shader_rows_from_capture(&rows, capture)) {
        caveat_warn_if_stale(capture, "occupancy.csv");
        if (options->format == FORMAT_TABLE) {
            print_paragraph(stdout, STYLE_BOLD, "Program", HEADING_WIDTH, "%s",
                            capture_text(capture, FACT_PROGRAM));
            show_device(capture_text(capture, FACT_DEVICE), &rows);
        }
        status = present(rows, false, options);
    }
    shader_rows_free(&rows);
    capture_free(capture);
    return status;
}

/* The kernel that --thread and --index choose, or NULL after a printed fault. */
static const struct rcp_kernel *choose_kernel(const struct rcp_file *file,
                                              const struct occupancy_options *options)
{
    uint64_t thread = options->thread;
    if (!known(thread) && file->threads.count == 1)
        thread = file->threads.items[0].id;
    size_t count = rcp_file_kernel_count(file, thread);
    const struct rcp_kernel *kernel = rcp_file_kernel(file, thread, or_zero(options->index));
    if (!known(thread))
        log_line("--index needs --thread: the file has %zu threads", file->threads.count);
    else if (count == 0)
        log_line("--thread: the file has no thread %" PRIu64 "; --info lists them", thread);
    else if (!kernel)
        log_line("--index: thread %" PRIu64 " has kernels 0 to %zu", thread, count - 1);
    return kernel;
}

static int present_kernels(const struct rcp_file *file, const struct occupancy_options *options)
{
    bool is_table = options->format == FORMAT_TABLE;
    const struct rcp_kernel *kernel = file->kernels.items;
    if (known(options->thread) || known(options->index)) {
        kernel = choose_kernel(file, options);
        if (!kernel)
            return EXIT_BAD_USAGE;
    }
    if (known(options->index) && !is_table && !what_if_is_asked(&options->what_if)) {
        write_cells(file, kernel, options->format);
        return EXIT_SUCCESS;
    }

    shader_rows rows = {0};
    if (known(options->index)) {
        MUST_PUSH(rows, shader_row_from_kernel(kernel));
        if (is_table)
            show_cells(file, kernel);
    } else {
        shader_rows_from_file(&rows, file, is_table || options->kernel);
        if (is_table)
            show_file(file, false);
        if (is_table && kernel)
            show_device(file->kernels.items[0].device, &rows);
    }
    int status = present(rows, true, options);
    shader_rows_free(&rows);
    return status;
}

static int present_file(const struct occupancy_options *options)
{
    struct rcp_file file;
    int status = EXIT_SUCCESS;
    if (!rcp_file_read(&file, options->input))
        status = EXIT_BAD_USAGE;
    else if (!options->info)
        status = present_kernels(&file, options);
    else if (options->format == FORMAT_TABLE)
        show_file(&file, true);
    else
        write_file_facts(&file, options->format);
    rcp_file_free(&file);
    return status;
}

/* Any file but a capture's own CSV files, which stand for their capture, and those that
 * become one. */
static bool is_rcp_file(const char *path)
{
    struct stat status;
    if (!path || stat(path, &status) != 0 || S_ISDIR(status.st_mode))
        return false;
    char *folder = capture_around(path);
    free(folder);
    return !folder && !import_recognises(path);
}

int occupancy_command(int argc, char **argv)
{
    struct occupancy_options options;
    text_use_utf8();
    int status = EXIT_SUCCESS;
    if (occupancy_options_parse(&options, argc, argv, &status))
        status = is_rcp_file(options.input) ? present_file(&options) : present_capture(&options);
    view_options_free(&options.view);
    return status;
}
