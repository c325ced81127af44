#include "core/report/export.h"
#define handout_write report_export_run
