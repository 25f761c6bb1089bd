# tandem_firmware(IMAGE CONFIG [CORE NAME] SOURCE... [FLAGS FLAG...]) builds firmware as users do,
# with `tandem build`.

set(TANDEM_BUILT_FIRMWARE "" CACHE PATH "Take the images from this folder of another build")

set(python_environment PYTHONPATH=${PROJECT_BINARY_DIR}/python PYTHONDONTWRITEBYTECODE=1)
if(TANDEM_SANITIZE)
  list(APPEND python_environment "LD_PRELOAD=libasan.so.8 libstdc++.so.6" ASAN_OPTIONS=detect_leaks=0)
endif()

# The images name no folder of this machine. GCC passes only the second option to the assembler,
# and the last map that fits wins.
foreach(option -ffile-prefix-map -fdebug-prefix-map)
  list(APPEND relative_paths ${option}=${PROJECT_SOURCE_DIR}/= ${option}=${TANDEM_PACKAGE}/sw/=)
endforeach()

# The compiler is not asked what it read, so any change here builds everything again.
file(GLOB_RECURSE firmware_inputs CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/sw/*
  ${PROJECT_SOURCE_DIR}/configs/*.json ${PROJECT_SOURCE_DIR}/platform/python/tandem/*.py)

function(tandem_firmware image config)
  cmake_parse_arguments(given "" CORE FLAGS ${ARGN})
  set(sources ${given_UNPARSED_ARGUMENTS})
  cmake_path(GET image STEM name)
  cmake_path(GET image FILENAME file)
  set(symbol_files)
  if(image MATCHES "^(.*)\\.ihx$")
    set(symbol_files ${CMAKE_MATCH_1}.map ${CMAKE_MATCH_1}.cdb)
  endif()
  if(TANDEM_BUILT_FIRMWARE)
    foreach(output IN LISTS image symbol_files)
      cmake_path(GET output FILENAME file)
      configure_file(${TANDEM_BUILT_FIRMWARE}/${file} ${output} COPYONLY)
    endforeach()
    add_custom_target(${name})
    return()
  endif()
  add_custom_command(OUTPUT ${image} ${symbol_files}
    COMMAND ${CMAKE_COMMAND} -E env ${python_environment}
      ${Python_EXECUTABLE} -m tandem build ${config} ${sources} -o ${image}
      $<$<BOOL:${given_CORE}>:--core=${given_CORE}>
      -- -Wextra $<$<BOOL:${TANDEM_WARNINGS_AS_ERRORS}>:-Werror> ${given_FLAGS}
         ${relative_paths}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    DEPENDS tandem _core ${firmware_inputs} ${sources}
    COMMENT "Building firmware ${file}"
    COMMAND_EXPAND_LISTS VERBATIM)
  add_custom_target(${name} ALL DEPENDS ${image})
endfunction()
