# Only the headers are needed: the loader is looked for when a device is first used.
option(WRINGER_VULKAN "Run shaders on Vulkan devices, if the headers are there" ON)
find_path(VULKAN_INCLUDE_DIR vulkan/vulkan_core.h)

wringer_library(device PUBLIC wringer_refinement wringer_tools m ${CMAKE_DL_LIBS})
if(WRINGER_VULKAN AND VULKAN_INCLUDE_DIR)
  target_include_directories(wringer_device SYSTEM PRIVATE "${VULKAN_INCLUDE_DIR}")
  target_compile_definitions(wringer_device PUBLIC WRINGER_VULKAN)
else()
  get_target_property(sources wringer_device SOURCES)
  list(FILTER sources EXCLUDE REGEX "/vulkan/[a-z_]+\\.c$")
  set_target_properties(wringer_device PROPERTIES SOURCES "${sources}")
endif()
