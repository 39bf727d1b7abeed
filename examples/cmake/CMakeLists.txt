cmake_minimum_required(VERSION 3.21)
project(shaders NONE)

find_program(SPIREA spirea REQUIRED)

# Builds NAME.spv and NAME.wgsl from each GLSL file, again whenever it or a file that it includes changes.
function(add_shaders target)
  set(outputs)
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source FILENAME name)
    add_custom_command(
      OUTPUT ${name}.spv
      COMMAND ${SPIREA} compile ${source} -o ${name}.spv --depfile ${name}.d
              -g --target-env vulkan1.2 -I ${CMAKE_CURRENT_SOURCE_DIR}/shaders/lib
      DEPENDS ${source} ${SPIREA}
      DEPFILE ${name}.d
      VERBATIM)
    add_custom_command(
      OUTPUT ${name}.wgsl
      COMMAND ${SPIREA} wgsl ${name}.spv -o ${name}.wgsl
      DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/${name}.spv ${SPIREA}
      VERBATIM)
    list(APPEND outputs ${name}.wgsl)
  endforeach()
  add_custom_target(${target} ALL DEPENDS ${outputs})
endfunction()

add_shaders(shaders shaders/tint.frag)
