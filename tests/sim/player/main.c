#include "tests/sim/player/player.h"

#include <stdio.h>
#include <string.h>

struct player player;

struct name {
    struct name *next;
    uint64_t handle;
    char text[];
};

static struct name *names;
static bool plays_layer;

void announce(const char *function)
{
    sim_announce(plays_layer ? "vkSomethingElse" : function);
}

uint64_t *named(const char *kind, const char *name)
{
    char text[256];
    size_t bytes = snprintf(text, sizeof text, "%s %.200s", kind, name) + 1;
    for (struct name *entry = names; entry; entry = entry->next) {
        if (strcmp(entry->text, text) == 0)
            return &entry->handle;
    }
    struct name *entry = malloc(sizeof *entry + bytes);
    REQUIRE(entry);
    *entry = (struct name){.next = names};
    memcpy(entry->text, text, bytes);
    names = entry;
    return &entry->handle;
}

void forget_names(void)
{
    while (names) {
        struct name *next = names->next;
        free(names);
        names = next;
    }
}

static void run_line(struct line *line)
{
    static const struct verb *const lists[] = {device_verbs,  recording_verbs, work_verbs,
                                               query_verbs,   queue_verbs,     swapchain_verbs,
                                               blocking_verbs};
    plays_layer = *line->words[0] == '+';
    line->words[0] += plays_layer;
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (const struct verb *verb = lists[i]; verb->name; verb++) {
            if (strcmp(verb->name, line->words[0]) == 0) {
                verb->run(line);
                return;
            }
        }
    }
    fail("unknown verb %s", line->words[0]);
}

int main(int argc, char **argv)
{
    FILE *script = argc == 2 ? fopen(argv[1], "r") : NULL;
    if (!script)
        fail("usage: %s SCRIPT", argv[0]);
    setlinebuf(stdout);
    for (char text[2048]; fgets(text, sizeof text, script);) {
        struct line line = line_split(text, " \n");
        if (line.count)
            run_line(&line);
    }
    fclose(script);
    sim_announce("");
    return EXIT_SUCCESS;
}
