// What the words of the first release's signatures mean today, so that its suppressions hold.
#pragma once

#include "core/base/vector.h"

// For a word that no signature has any more, the records whose signatures had it, between spaces.
// NULL for any other word.
const char *wr_upgrade_records_of(const char *word);
// Whether that release named this optional part. Where a bug needed another, it gave the rewrite.
bool wr_upgrade_knew_part(const char *name);
