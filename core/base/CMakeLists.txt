wringer_library(base PUBLIC m)
