/* The formats that a capture is exported in. docs/exchange.md describes them. */
#ifndef VKLAP_CLI_FOREIGN_EXPORT_FORMATS_H
#define VKLAP_CLI_FOREIGN_EXPORT_FORMATS_H

#include "cli/foreign/export/source.h"

enum rocprof_era {
    ROCPROF_CURRENT,
    ROCPROF_6_2,
};

struct export_request {
    const char *path;
    enum rocprof_era era;
};

/* Opens its files in the source's outputs. False after a printed fault. */
typedef bool exporter(struct source *source, const struct export_request *request);

exporter perfetto_export, kanata_export, rocprof_export, rcp_export;

/* One row here gives a format its word for --to, its help, man page and completion. */
static const struct export_format {
    const char *name;
    exporter *write;
    bool is_one_file; /* so it can go to standard output */
    bool is_timeline; /* so it is nothing without times */
    const char *help;
} export_formats[] = {
    {"perfetto", perfetto_export, true, true,
     "A timeline for ui.perfetto.dev. PATH is a JSON file, or - for standard output"},
    {"kanata", kanata_export, true, true,
     "Each batch's stages and what it waited on, for Konata. PATH is a file, or -"},
    {"rocprof", rocprof_export, false, false, "rocprofv3's CSV files. PATH is a folder"},
    {"rcp", rcp_export, false, false,
     "Radeon Compute Profiler's counters and occupancy. PATH is NAME.csv, which gets "
     "NAME.occupancy beside it, or a folder"},
    {0},
};

#endif
