// The C core, as the addon sees it.
#pragma once

extern "C" {
#include "../arch/dispatch/cpu.h"
#include "../arch/dispatch/suites.h"
}
