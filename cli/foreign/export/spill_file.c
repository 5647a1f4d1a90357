#include "cli/foreign/export/spill_file.h"

#include "core/base/log.h"
#include "core/base/os/file_io.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static void check(struct spill_file *spill, int error)
{
    if (error)
        log_line("cannot use a temporary file in " P_tmpdir ": %s", strerror(error));
    spill->failed = error != 0;
}

void spill_file_write(struct spill_file *spill, uint64_t offset, const void *bytes, size_t size)
{
    if (spill->failed)
        return;
    spill->file = spill->file ? spill->file : tmpfile();
    if (!spill->file || lseek(fileno(spill->file), (off_t)offset, SEEK_SET) < 0)
        check(spill, errno);
    else
        check(spill, file_write_all(fileno(spill->file), bytes, size));
}

void spill_file_read(struct spill_file *spill, uint64_t offset, void *bytes, size_t size)
{
    ssize_t got = 0;
    if (spill->file && !spill->failed &&
        (got = pread(fileno(spill->file), bytes, size, (off_t)offset)) < 0) {
        check(spill, errno);
        got = 0;
    }
    memset((char *)bytes + got, 0, size - (size_t)got);
}

bool spill_file_close(struct spill_file *spill)
{
    if (spill->file)
        fclose(spill->file);
    return !spill->failed;
}
