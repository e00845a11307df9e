# flopgate_mlu_sources(TARGET SOURCES kernel.mlu... [HEADERS ...] [EMULATED_ARCH 270|372|592])
#
# Adds BANG C files to a target and links flopgate::mlu. They are compiled by cncc where flopgate
# was configured with the SDK, and as host C++ against the emulator elsewhere. HEADERS are the files
# whose change makes cncc run again. EMULATED_ARCH is __BANG_ARCH__ in the emulated build.
function(flopgate_mlu_sources target)
  cmake_parse_arguments(arg "" "EMULATED_ARCH" "SOURCES;HEADERS" ${ARGN})
  target_link_libraries(${target} PRIVATE flopgate::mlu)
  get_target_property(cncc flopgate::mlu FLOPGATE_CNCC_COMMAND)
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    if(cncc)
      file(RELATIVE_PATH name ${CMAKE_CURRENT_SOURCE_DIR} ${source})
      string(MAKE_C_IDENTIFIER ${target}_${name} name)
      set(object ${CMAKE_CURRENT_BINARY_DIR}/${name}.o)
      set(includes $<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>)
      add_custom_command(OUTPUT ${object}
        COMMAND ${cncc} "-I$<JOIN:${includes},;-I>" -c ${source} -o ${object}
        DEPENDS ${source} ${arg_HEADERS} COMMAND_EXPAND_LISTS VERBATIM)
      # The target may belong to another folder, which would not see the command.
      add_custom_target(${name} DEPENDS ${object})
      add_dependencies(${target} ${name})
      target_sources(${target} PRIVATE ${object})
    else()
      # cncc needs no #include for the language. Link-time optimisation would part the arrays from
      # the assembler's record of them.
      set(options -include bang.h -fno-lto)
      if(arg_EMULATED_ARCH)
        list(APPEND options -D__BANG_ARCH__=${arg_EMULATED_ARCH})
      endif()
      target_sources(${target} PRIVATE ${source})
      set_source_files_properties(${source} TARGET_DIRECTORY ${target}
        PROPERTIES LANGUAGE CXX COMPILE_OPTIONS "${options}")
    endif()
  endforeach()
endfunction()
