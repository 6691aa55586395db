# The SPIR-V headers give the numbers by which inputs name built-ins and image formats.
wringer_library(hlsl PUBLIC wringer_base wringer_case wringer_numeric spirv_headers m)
