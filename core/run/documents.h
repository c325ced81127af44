/* The files of a run's documents. run.h has what reads and publishes them. */
#ifndef CORE_RUN_DOCUMENTS_H
#define CORE_RUN_DOCUMENTS_H

#include "core/run/run.h"

const char *run_document_name(document_id id);

#endif
