#include "core/timing/step_pairs.h"
