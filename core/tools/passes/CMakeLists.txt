wringer_library(passes PUBLIC wringer_base)
