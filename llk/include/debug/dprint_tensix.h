// Another name that tt-metal has for it.
#pragma once

#include "debug/dprint.h"
