# Defines spirea::spirea, the shared library, and spirea::static.
get_filename_component(_spirea_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

if(NOT TARGET spirea::spirea)
  add_library(spirea::spirea SHARED IMPORTED)
  set_target_properties(spirea::spirea PROPERTIES
    IMPORTED_LOCATION "${_spirea_prefix}/lib/libspirea.so.0"
    IMPORTED_SONAME libspirea.so.0
    INTERFACE_INCLUDE_DIRECTORIES "${_spirea_prefix}/include")

  add_library(spirea::static STATIC IMPORTED)
  set_target_properties(spirea::static PROPERTIES
    IMPORTED_LOCATION "${_spirea_prefix}/lib/libspirea.a"
    INTERFACE_INCLUDE_DIRECTORIES "${_spirea_prefix}/include"
    INTERFACE_LINK_LIBRARIES "pthread;m;dl")
endif()

unset(_spirea_prefix)
