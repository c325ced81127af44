#include "core/secrets/privacy.h"
