wringer_dependency(z3_solver z3.h z3)
wringer_library(proof PUBLIC wringer_refinement z3_solver)
