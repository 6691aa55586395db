# Only encoding.c calls ICU, so what does not read text files does not need it to run.
wringer_dependency(icu unicode/ucnv.h icuuc)
wringer_library(base PUBLIC icu m)
