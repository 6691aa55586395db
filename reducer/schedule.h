// Which pass runs when, and when a search is over.
#pragma once

#include "reducer/search.h"

void wr_schedule_run(wr_search *search);
