#include "cli/model/capture/mark_asking.h"

#include "cli/support/memory.h"
#include "core/base/os/clock.h"
#include "core/base/os/file_io.h"
#include "core/base/os/folder.h"
#include "core/base/quantity.h"
#include "core/base/spelling.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* A program in a container may have a pid that means nothing here, so it is always asked. */
#define UNSEEN_PATIENCE_NS (2 * SECOND_NS)
#define TAKING_PATIENCE_NS (5 * SECOND_NS)
#define ANSWER_PATIENCE_NS (10 * SECOND_NS)

static struct os_folder folder_of(const struct mark_asking *asking)
{
    struct os_folder folder = {.fd = AT_FDCWD};
    snprintf(folder.path, sizeof folder.path, "%s", asking->folder);
    return folder;
}

static bool has_own_request(const struct mark_asking *asking, const struct os_folder *folder)
{
    char text[MARK_FILE_BYTES];
    struct mark_request waiting;
    return os_folder_read_text(folder, MARK_REQUEST_FILE, text, sizeof text) &&
           mark_request_parse(text, &waiting) && waiting.token == asking->request.token;
}

void mark_asking_end(struct mark_asking *asking)
{
    if (asking->stage == ASKING_POSTED) {
        struct os_folder folder = folder_of(asking);
        if (has_own_request(asking, &folder))
            os_folder_remove(&folder, MARK_REQUEST_FILE);
    }
    asking->stage = ASKING_OVER;
    free(asking->folder);
    asking->folder = NULL;
}

static void give_up(struct mark_asking *asking, const char *why, const char *detail)
{
    asking->answer.mark = 0;
    snprintf(asking->answer.text, MARK_TEXT_BYTES, "no mark: %s%s", why, detail);
    mark_asking_end(asking);
}

static void give_up_if_complete(struct mark_asking *asking, const struct capture *capture)
{
    bool has_closed = spelling_equal(capture_text(capture, FACT_WINDOW), "closed");
    if (capture->coverage.is_complete)
        give_up(asking, "the program has ended",
                has_closed ? ", or its measuring has; see frames and duration" : "");
}

void mark_asking_begin(struct mark_asking *asking, const struct capture *capture,
                       const struct mark_request *request)
{
    *asking = (struct mark_asking){.folder = must_strdup(capture->folder),
                                   .pid = capture_number(capture, FACT_PID),
                                   .request = *request,
                                   .stage = ASKING_TO_POST,
                                   .since_ns = monotonic_ns()};
    asking->request.token = (asking->since_ns ^ (uint64_t)getpid() << 32) % QUANTITY_MAX + 1;
    give_up_if_complete(asking, capture);
    if (asking->stage != ASKING_OVER && !*capture_keyed_text(capture, "setting_mark_last"))
        give_up(asking, "the program runs under an older vklap, which has none", "");
}

/* Returns 0 or an errno value: EEXIST while another's request waits there. */
static int post(const struct mark_asking *asking, const struct os_folder *folder)
{
    char text[MARK_FILE_BYTES], draft[MARK_FILE_BYTES];
    mark_request_format(&asking->request, text);
    snprintf(draft, sizeof draft, MARK_REQUEST_FILE "-%" PRIu64, asking->request.token);
    char *from = must_format("%s/%s", folder->path, draft);
    char *to = must_format("%s/" MARK_REQUEST_FILE, folder->path);
    bool is_spoilt;
    int error = os_folder_append(folder, draft, 0, text, strlen(text), &is_spoilt);
    if (!error && renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) != 0)
        error = errno;
    if (error == EINVAL) /* on a file system that has no such flag */
        error = path_is_taken(to) ? EEXIST : os_folder_rename(folder, draft, MARK_REQUEST_FILE);
    os_folder_remove(folder, draft);
    free(from);
    free(to);
    return error;
}

static bool take_answer(struct mark_asking *asking, const struct os_folder *folder)
{
    char name[MARK_FILE_BYTES], text[MARK_FILE_BYTES];
    mark_answer_file(asking->request.token, name);
    if (!os_folder_read_text(folder, name, text, sizeof text))
        return false;
    os_folder_remove(folder, name);
    if (mark_answer_parse(text, &asking->answer))
        mark_asking_end(asking);
    else
        give_up(asking, "the layer's answer cannot be read", "");
    return true;
}

static void give_up_if_late(struct mark_asking *asking)
{
    uint64_t waited_ns = monotonic_ns() - asking->since_ns;
    bool is_gone = asking->pid - 1 < INT_MAX && kill((pid_t)asking->pid, 0) != 0 && errno == ESRCH;
    if (asking->stage == ASKING_TAKEN) {
        if (waited_ns >= ANSWER_PATIENCE_NS)
            give_up(asking, "the layer took the request, but has not answered",
                    "; it may yet be in the report");
    } else if (is_gone && waited_ns >= UNSEEN_PATIENCE_NS) {
        give_up(asking, "the program has ended", ", without completing its capture");
    } else if (waited_ns >= TAKING_PATIENCE_NS) {
        give_up(asking, "the program does not answer", "; it may be stopped, or its disk stalled");
    }
}

bool mark_asking_poll(struct mark_asking *asking)
{
    if (asking->stage == ASKING_OVER)
        return true;
    struct os_folder folder = folder_of(asking);
    int error = asking->stage == ASKING_TO_POST ? post(asking, &folder) : EEXIST;
    if (error && error != EEXIST) {
        give_up(asking, "cannot write to the capture's folder: ", strerror(error));
        return true;
    }
    if (!error)
        asking->stage = ASKING_POSTED;
    if (asking->stage == ASKING_POSTED && !has_own_request(asking, &folder)) {
        asking->stage = ASKING_TAKEN;
        asking->since_ns = monotonic_ns();
    }

    /* The layer's last answer comes before its capture is complete, so that is read first. */
    const struct capture *capture = capture_load_facts(asking->folder);
    if (!take_answer(asking, &folder)) {
        if (capture)
            give_up_if_complete(asking, capture);
        else
            give_up(asking, "the capture cannot be read", "");
    }
    capture_free(capture);
    if (asking->stage != ASKING_OVER)
        give_up_if_late(asking);
    return asking->stage == ASKING_OVER;
}
