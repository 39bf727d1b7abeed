# A project that knows only the Vulkan SDK's tools. compare_tools.py builds it with the links of `spirea shims`.
cmake_minimum_required(VERSION 3.24)
project(shaders C)
find_package(Vulkan REQUIRED COMPONENTS glslc glslangValidator)

set(source ${CMAKE_CURRENT_SOURCE_DIR}/includes.comp)
add_custom_command(OUTPUT includes.spv DEPFILE includes.spv.d VERBATIM
  COMMAND Vulkan::glslc -O --target-env=vulkan1.2 -MD -MF includes.spv.d ${source} -o includes.spv)
add_custom_command(OUTPUT header.h DEPFILE header.d VERBATIM
  COMMAND Vulkan::glslangValidator -V --quiet --vn header --depfile header.d ${source} -o header.h)
add_custom_command(OUTPUT initializer.inc DEPFILE initializer.inc.d VERBATIM
  COMMAND Vulkan::glslc -mfmt=c -MD ${source} -o initializer.inc)

add_executable(embeds embeds.c header.h initializer.inc includes.spv)
target_include_directories(embeds PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
