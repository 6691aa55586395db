get_property(libraries_so_far GLOBAL PROPERTY WRINGER_LIBRARIES)
wringer_library(oracle PUBLIC ${libraries_so_far} elfutils)
