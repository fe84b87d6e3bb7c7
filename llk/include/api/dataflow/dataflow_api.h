// Where today's tt-metal keeps this header.
#pragma once

#include "../../dataflow_api.h"
