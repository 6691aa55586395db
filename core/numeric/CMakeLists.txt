wringer_library(numeric PUBLIC wringer_base m)
