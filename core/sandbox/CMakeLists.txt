wringer_library(sandbox PUBLIC wringer_case elfutils)
