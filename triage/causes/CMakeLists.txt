wringer_library(causes PUBLIC wringer_judge wringer_hlsl)
